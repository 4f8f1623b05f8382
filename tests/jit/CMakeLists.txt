tilewave_tests(tests_ir)
