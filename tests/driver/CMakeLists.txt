find_package(Vulkan REQUIRED)
add_compile_definitions(TEST_VULKAN_HEADER="${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h")
tilewave_tests(tw_glsl Vulkan::Vulkan ${CMAKE_DL_LIBS})
add_dependencies(tests_driver vulkan_tilewave)
