add_library(tw_options STATIC options.c)
target_link_libraries(tw_options PUBLIC tw_base)

if(NOT TILEWAVE_CLIENT_ONLY AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/compiler/CMakeLists.txt)
    add_subdirectory(compiler)
endif()
