find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tw_base STATIC ${sources})
target_link_libraries(tw_base PUBLIC Threads::Threads m)
target_include_directories(tw_base PRIVATE ${XXHASH_INCLUDE_DIR})

add_subdirectory(finding)
add_subdirectory(picture)
