tilewave_tests(tests_client tw_raster tw_llvm tw_scene)

foreach(target spirv ir gltf scene profile shader picture model)
    add_executable(fuzz_${target} EXCLUDE_FROM_ALL libfuzzer/entry.c)
    target_compile_definitions(fuzz_${target} PRIVATE FUZZ_TARGET=fuzz_${target})
    target_link_libraries(fuzz_${target} PRIVATE tests_fuzz)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()
