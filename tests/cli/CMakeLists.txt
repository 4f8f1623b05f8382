tilewave_tests(tests_demo tw_golden)
add_dependencies(tests_cli tilewave)
