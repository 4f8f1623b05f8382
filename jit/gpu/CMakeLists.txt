# These are apart from tw_llvm, so that the driver holds none of them.
add_subdirectory(launch)

file(GLOB sources CONFIGURE_DEPENDS *.c common/*.c amd/*.c nvidia/*.c sim/*.c)
add_library(tw_gpu STATIC ${sources})
target_link_libraries(tw_gpu PUBLIC tw_lower tw_launch)
target_include_directories(tw_gpu SYSTEM PRIVATE ${llvm_includedir})
add_subdirectory(execute)
