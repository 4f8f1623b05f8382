find_package(PNG REQUIRED)
# Debian and Ubuntu give libjpeg different packages and sonames. With its archive, one .deb installs on both.
find_library(JPEG_LIBRARY NAMES libjpeg.a jpeg)
find_package(JPEG REQUIRED)
tilewave_library(picture tw_base PNG::PNG JPEG::JPEG)
