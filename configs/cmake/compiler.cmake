# The newest cross compiler for Windows that comes as a package is one release behind.
if(MINGW)
  set(oldest_gcc 15)
else()
  set(oldest_gcc 16)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest_gcc)
  message(FATAL_ERROR "strandkv needs GCC ${oldest_gcc} or later, but ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name a newer one in CXX, and delete the build folder.")
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

if(STRANDKV_LTO)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
  # Over a whole program GCC's budget for inlining runs out, and it then calls even one-line functions.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=100>)
endif()

# No source uses modules, and scanning for them would keep CMake from making unity units.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
