execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_includedir OUTPUT_STRIP_TRAILING_WHITESPACE)
tilewave_tests(tw_gpu)
target_include_directories(tests_sim SYSTEM PRIVATE ${llvm_includedir})

if(LLD)
    target_compile_definitions(test_sim_kernels PRIVATE LINKER="${LLD}")
endif()
