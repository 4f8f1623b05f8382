pkg_check_modules(VULKAN_LOADER REQUIRED IMPORTED_TARGET vulkan)
tilewave_library(render tw_scene PkgConfig::VULKAN_LOADER)
# For VK_KHR_portability_subset.
target_compile_definitions(tw_render PUBLIC VK_ENABLE_BETA_EXTENSIONS)
