/* The calls that `run` makes to the CUDA driver, against a mock of it that runs no PTX. */
#include <unistd.h>

#include "tests/gpu/support.h"

#define MOCK ("LD_LIBRARY_PATH=" MOCK_FOLDER)

static int enter_with_ptx(void **state)
{
    int status = enter_with_buffers(state);
    succeed(WORDS(TILEWAVE, "compile", KERNEL("blur.comp"), "--target", "sm_90", "--emit", "asm", "-o",
                  "blur.ptx"));
    write_text("a", "ABC");
    write_text("b", "   !");
    return status;
}

static void a_shader_and_its_ptx_launch_alike(void **state)
{
    (void)state;
    const char *const shaders[] = {KERNEL("blur.comp"), "blur.ptx"};
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        outcome result = run(WORDS(MOCK, TILEWAVE, "run", shaders[i], "--target", "sm_90", "--groups",
                                   "4,3,2", "--buffer", "1=b", "--buffer", "0=a", "--out", "1=sum"));
        assert_string_equal(result.err, "");
        assert_string_equal(result.out, "grid 4 3 2, block 64 1 1, root 4 3 2\n");
        assert_string_equal(read_text("sum"), "abc!");
        assert_int_equal(unlink("sum"), 0);
    }
}

static void a_failure_is_explained_and_writes_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"cuInit", "blur.ptx: there is no NVIDIA GPU to run on: cuInit: told to fail"},
        {"cuModuleLoadDataEx", "blur.ptx: this GPU does not take the PTX: line 1: wrong chip; "},
        {"cuCtxSynchronize", "blur.ptx: cuCtxSynchronize: told to fail (CUDA error 100)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(WORDS(MOCK, format("MOCK_CUDA_FAILS=%s", cases[i][0]), TILEWAVE, "run", "blur.ptx",
                             KERNEL_FILES, "--out", "1=sum"),
                       cases[i][1]);
    assert_int_not_equal(access("sum", F_OK), 0);
}

static void a_driver_that_does_not_load_means_no_gpu(void **state)
{
    (void)state;
    write_text("libcuda.so.1", "not a library");
    expect_refusal(WORDS("LD_LIBRARY_PATH=.", TILEWAVE, "run", "blur.ptx", KERNEL_FILES),
                   "blur.ptx: there is no NVIDIA GPU to run on: its driver cannot be loaded");
}

static void bad_ptx_and_options_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {".version 7.8", "bad.ptx: this was not written by 'tilewave compile"},
        {"// tilewave abi 1, threads 4096", "its number of threads is not from 1 to 1024"},
        {"// tilewave abi 1, threads 1\n// tilewave set, binding, count 0 -1",
         "is not followed by three numbers"},
        {"// tilewave abi 1, threads 1\n// tilewave set, binding, count 2 0 1",
         "set 2, binding 0 cannot be bound"},
        {"// tilewave abi 1, threads 1\n// tilewave set, binding, count 0 7 1", "binding 7 has no file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("bad.ptx", cases[i][0]);
        expect_refusal(WORDS(MOCK, TILEWAVE, "run", "bad.ptx", KERNEL_FILES), cases[i][1]);
    }
    expect_refusal(WORDS(MOCK, TILEWAVE, "run", "blur.ptx", "--target", "cpu"),
                   "PTX runs only on an sm_ target");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_and_its_ptx_launch_alike),
        cmocka_unit_test(a_failure_is_explained_and_writes_nothing),
        cmocka_unit_test(a_driver_that_does_not_load_means_no_gpu),
        cmocka_unit_test(bad_ptx_and_options_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_with_ptx, scratch_leave);
}
