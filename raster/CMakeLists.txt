find_package(Vulkan REQUIRED)
tilewave_library(raster tw_jit tw_finding Vulkan::Headers)
