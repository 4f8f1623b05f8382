tilewave_tests(tw_golden)
