find_package(Vulkan REQUIRED)
tilewave_library(raster tw_jit Vulkan::Headers)
