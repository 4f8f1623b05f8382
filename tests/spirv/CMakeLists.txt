pkg_check_modules(SPIRV_TOOLS REQUIRED IMPORTED_TARGET SPIRV-Tools)
tilewave_tests(tw_passes tw_glsl PkgConfig::SPIRV_TOOLS stdc++)
add_dependencies(test_spirv_compile tilewave)
