tilewave_tests(tw_raster tw_llvm tw_glsl)
