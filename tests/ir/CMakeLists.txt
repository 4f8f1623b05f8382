tilewave_tests(tw_jit tw_llvm)
