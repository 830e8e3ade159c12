option(STRANDKV_TLS "TLS, with OpenSSL's libssl" ON)

add_library(strandkv_net STATIC)
strandkv_add_folders(strandkv_net .)
target_link_libraries(strandkv_net PUBLIC strandkv_store Threads::Threads $<$<PLATFORM_ID:Windows>:ws2_32 mswsock>)
if(STRANDKV_TLS)
  target_compile_definitions(strandkv_net PUBLIC STRANDKV_TLS)
  target_link_libraries(strandkv_net PUBLIC OpenSSL::SSL)
endif()
