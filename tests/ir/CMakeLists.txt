tilewave_tests(tw_jit)
