tilewave_tests(tests_cli)
add_dependencies(test_packaging_install product)
target_compile_definitions(test_packaging_install PRIVATE
    TEST_CMAKE="${CMAKE_COMMAND}" TEST_CPACK="${CMAKE_CPACK_COMMAND}")
target_compile_definitions(test_packaging_headers PRIVATE TEST_CMAKE="${CMAKE_COMMAND}")
