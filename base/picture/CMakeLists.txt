find_package(PNG REQUIRED)
# Debian and Ubuntu give libjpeg different packages and sonames. With its archive, one .deb installs on both.
find_library(LIBJPEG NAMES libjpeg.a jpeg REQUIRED)
find_path(JPEG_INCLUDE_DIR jpeglib.h REQUIRED)
tilewave_library(picture tw_base PNG::PNG ${LIBJPEG})
target_include_directories(tw_picture SYSTEM PUBLIC ${JPEG_INCLUDE_DIR})
