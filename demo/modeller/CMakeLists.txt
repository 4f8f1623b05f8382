# `cmake --build build --target demo-models` writes the models in demo/scenes again.
pkg_check_modules(MODELLER_JPEG REQUIRED IMPORTED_TARGET libjpeg)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(tilewave-modeller ${sources})
target_link_libraries(tilewave-modeller PRIVATE tw_scene PkgConfig::MODELLER_JPEG)
add_custom_target(demo-models COMMAND tilewave-modeller ${PROJECT_SOURCE_DIR}/demo/scenes)
