tilewave_tests(tw_picture)
