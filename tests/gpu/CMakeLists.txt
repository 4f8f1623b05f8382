tilewave_tests(tests_cli)
target_link_libraries(test_gpu_random PRIVATE tests_passes tw_llvm tw_gpu)
target_link_libraries(test_gpu_compile PRIVATE jansson tw_gpu)
target_link_libraries(test_gpu_listing PRIVATE jansson)

execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_includedir OUTPUT_STRIP_TRAILING_WHITESPACE)
target_include_directories(test_gpu_amd SYSTEM PRIVATE ${llvm_includedir})
target_link_libraries(test_gpu_amd PRIVATE tw_gpu)
target_compile_definitions(test_gpu_amd PRIVATE GLSLC="${GLSLC}" LINKER="${LLD}")

add_library(mock_cuda MODULE mock/cuda.c)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
add_dependencies(test_gpu_cuda mock_cuda)
target_compile_definitions(test_gpu_cuda PRIVATE MOCK_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/mock")
