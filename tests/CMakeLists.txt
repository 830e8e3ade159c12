# Optimising a test's own code takes longer than running it.
if(NOT MSVC AND NOT STRANDKV_FUZZ)
  add_compile_options(-O0)
endif()
add_link_options(${STRANDKV_TEST_LINK_OPTIONS})
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

add_library(strandkv_test_main OBJECT)
strandkv_add_sources(strandkv_test_main ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
target_link_libraries(strandkv_test_main PUBLIC Boost::headers)

add_library(strandkv_test_support STATIC)
strandkv_add_folders(strandkv_test_support support)
target_link_libraries(strandkv_test_support PUBLIC strandkv_store)
# Most of the time that a test of the engine takes to compile would go into these headers. ccache keeps no unit
# that uses them precompiled, and a library can share them with programs only if neither is position-independent.
target_precompile_headers(strandkv_test_support PRIVATE <boost/test/unit_test.hpp> support/test_client.hpp)

# One program per folder of tests, at any depth: tests/store/types/hash becomes test_store_types_hash.
file(GLOB_RECURSE test_files CONFIGURE_DEPENDS proto/*.cpp store/*.cpp crash/*.cpp net/*.cpp app/*.cpp integration/*.cpp)
foreach(file IN LISTS test_files)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder)
  string(MAKE_C_IDENTIFIER test_${folder} program)
  if(NOT TARGET ${program})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE strandkv_test_main strandkv_test_support)
    if(folder MATCHES "^(net|app|integration)")
      target_link_libraries(${program} PRIVATE strandkv strandkv_net)
    else()
      target_precompile_headers(${program} REUSE_FROM strandkv_test_support)
    endif()
    add_test(NAME ${folder} COMMAND ${program})
  endif()
  strandkv_add_sources(${program} ${file})
endforeach()

if(WIN32 AND CMAKE_CROSSCOMPILING AND STRANDKV_BUILD_SERVER)
  add_subdirectory(windows)
endif()

add_test(NAME net/io-threads COMMAND test_net)
set_tests_properties(net/io-threads PROPERTIES ENVIRONMENT STRANDKV_IO_THREADS=4)

# One program per fuzz target. Without libFuzzer they are only compiled, so that they stay in step with the code.
add_custom_target(fuzzers)
file(GLOB fuzz_files CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(file IN LISTS fuzz_files)
  cmake_path(GET file STEM name)
  if(STRANDKV_FUZZ)
    add_executable(fuzz_${name})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT)
  endif()
  strandkv_add_sources(fuzz_${name} ${file})
  target_link_libraries(fuzz_${name} PRIVATE strandkv_test_support)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
