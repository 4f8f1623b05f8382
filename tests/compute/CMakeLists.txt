tilewave_tests(tw_raster tw_glsl)
