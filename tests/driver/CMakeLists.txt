add_compile_definitions(TEST_VULKAN_HEADER="${VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h")
# The newer validation layer that ./dev installs needs its own C++ runtime, which must be found before the system's.
add_link_options("LINKER:--disable-new-dtags,-rpath,${PROJECT_BINARY_DIR}/layers/runtime")
tilewave_tests(tw_glsl PkgConfig::VULKAN_LOADER ${CMAKE_DL_LIBS})
add_dependencies(tests_driver vulkan_tilewave)
pkg_check_modules(XLIB REQUIRED IMPORTED_TARGET x11-xcb)
target_link_libraries(test_driver_swapchain PRIVATE PkgConfig::XLIB)
pkg_check_modules(WAYLAND REQUIRED IMPORTED_TARGET wayland-client wayland-server)
target_link_libraries(test_driver_wayland PRIVATE PkgConfig::WAYLAND)
