tilewave_tests(tests_cli)
