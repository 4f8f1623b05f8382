tilewave_tests(tw_raster tests_ir tw_llvm tw_glsl)
