if(TARGET vulkan_tilewave)
    tilewave_tests(tests_cli jansson)
endif()
