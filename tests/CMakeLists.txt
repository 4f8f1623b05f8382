add_compile_definitions(TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_BUILD_DIR="${PROJECT_BINARY_DIR}")


# These spend 8 seconds or more, nearly all of it inside LLVM or another driver. They start first, and carry the
# label `slow`, which CI leaves out of its second run, under the sanitizers.
set(slow_tests cli.compare cli.drivers cli.shaders cli.suites driver.format gpu.amd gpu.kernels gpu.random jit.memory
    jit.ops packaging.install passes.debug passes.random passes.report passes.trip_counts profile.same_bits)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
