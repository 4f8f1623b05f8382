add_compile_definitions(TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_BUILD_DIR="${PROJECT_BINARY_DIR}")

add_library(test_exit_status OBJECT exit_status.c)
target_link_libraries(test_exit_status PRIVATE PkgConfig::CMOCKA)
target_link_options(test_exit_status INTERFACE LINKER:--wrap=main,--wrap=_skip,--wrap=_cmocka_run_group_tests)

pkg_check_modules(VULKAN_LOADER REQUIRED IMPORTED_TARGET vulkan)
find_program(LLD NAMES ld.lld ld.lld-19 ld.lld-20 ld.lld-21 ld.lld-22)

# These spend 8 seconds or more, nearly all of it inside LLVM or another driver. They start first, and carry the
# label `slow`, which CI leaves out of its second run, under the sanitizers.
set(slow_tests cli.compare cli.drivers cli.shaders cli.suites driver.format gpu.amd gpu.kernels gpu.render
    packaging.install passes.debug passes.report passes.trip_counts profile.same_bits profile.survey)
# These compare compiled code with the interpreter. They are slow too, but are the best exercise that the compiler's
# asserts get, and only the run under the sanitizers has those on.
set(differential_tests gpu.random jit.memory jit.ops passes.random)
# Most tests draw too little to make a kernel hot. So those that match the first pattern run again with every kernel
# compiled, which counts as slow, and those that match the second with swaps at random moments.
set(tests_for.jit "^(check.findings|cli.timeout|compute|driver|goldens|profile.same_bits|raster|release)")
set(tests_for.swap "^(compute|driver.host|goldens|raster.(blocks|draws|order))")

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
