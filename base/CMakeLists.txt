find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
tilewave_library(base Threads::Threads m)
target_include_directories(tw_base PRIVATE ${XXHASH_INCLUDE_DIR})
