find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
tilewave_library(picture tw_base PNG::PNG JPEG::JPEG)
