tilewave_tests(tests_ir)

# These start from GLSL, or run the command.
target_link_libraries(test_passes_scale PRIVATE tests_spirv)
foreach(name debug fission report)
    target_link_libraries(test_passes_${name} PRIVATE tests_cli)
endforeach()
