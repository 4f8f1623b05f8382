if(TARGET vulkan_tilewave)
    tilewave_tests(tests_cli tw_finding)
    add_dependencies(tests_check vulkan_tilewave)
endif()
