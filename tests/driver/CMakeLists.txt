find_package(Vulkan REQUIRED)
add_compile_definitions(TEST_VULKAN_HEADER="${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h")
# tw_glsl brings shaderc, whose archives need the maths library even where a test does not.
add_link_options(LINKER:--no-as-needed)
tilewave_tests(tw_glsl Vulkan::Vulkan ${CMAKE_DL_LIBS})
add_dependencies(tests_driver vulkan_tilewave)
