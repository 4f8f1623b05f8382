find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config-22 llvm-config-21 llvm-config-20 llvm-config REQUIRED)
foreach(query includedir libdir libs)
    execute_process(COMMAND ${LLVM_CONFIG} --link-shared --${query} OUTPUT_VARIABLE llvm_${query}
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

tilewave_library(jit tw_passes -L${llvm_libdir} ${llvm_libs})
target_include_directories(tw_jit SYSTEM PRIVATE ${llvm_includedir})
