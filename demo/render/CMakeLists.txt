pkg_check_modules(VULKAN_LOADER REQUIRED IMPORTED_TARGET vulkan)
tilewave_library(render tw_scene PkgConfig::VULKAN_LOADER)
