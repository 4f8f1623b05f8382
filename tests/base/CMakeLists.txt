tilewave_tests(tw_base)
