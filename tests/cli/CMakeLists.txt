tilewave_tests(tests_client tw_golden tw_workloads)
add_dependencies(tests_cli tilewave)

# The demo scenes and the examples are golden suites. Add --update to either command to renew its goldens.
tilewave_add_test(goldens.scenes tilewave test ${PROJECT_SOURCE_DIR}/demo/scenes --size 192x108)
tilewave_add_test(goldens.examples tilewave test ${PROJECT_SOURCE_DIR}/demo/examples)
set_tests_properties(goldens.scenes goldens.examples PROPERTIES ENVIRONMENT TILEWAVE_CACHE=off)

add_library(mock_gpu MODULE mock/gpu.c)
target_compile_definitions(mock_gpu PRIVATE VK_ENABLE_BETA_EXTENSIONS)
target_link_libraries(mock_gpu PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_cli_gpus mock_gpu)
target_compile_definitions(test_cli_gpus PRIVATE MOCK_GPU="$<TARGET_FILE:mock_gpu>")
