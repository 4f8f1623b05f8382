/* Compute kernels give the same bits on the RDNA3 simulator as on the CPU, and their PTX assembles.
 *
 *     test_gpu_kernels [all]
 *
 * The kernels take wave32 and wave64 in turn, and a quarter go through ptxas. With `all`, each runs in both,
 * with and without --exact-math, and is assembled for gfx1030 and sm_90.
 */
#include <math.h>

#include "base/os/file.h"
#include "tests/gpu/support.h"

static bool all;

static bool uses_approximations(const char *kernel)
{
    return strstr(kernel, "/transcendentals.comp") || strstr(kernel, "/geometry.comp");
}

static void compare(const char *kernel, const char *target, const char *wave, bool exact)
{
    const char *verdict =
        succeed(WORDS(TILEWAVE, "run", kernel, KERNEL_FILES, "--out", "1=result", "--target", target,
                      "--against", "cpu", "--wave", wave, exact ? "--exact-math" : NULL));
    assert_contains(verdict, "agree in all");
    size_t size;
    const char *result = file_read(scratch_memory(), "result", &size, &(tw_error){0});
    assert_non_null(result);
    assert_memory_not_equal(result, read_text("zeros"), size);
}

static void simulator_agrees_with_cpu(void **state)
{
    (void)state;
    glob_t kernels = list_kernels();
    for (size_t i = 0; i < kernels.gl_pathc; i++) {
        const char *kernel = kernels.gl_pathv[i];
        for (size_t turn = i; turn < i + (all ? 4 : 1); turn++)
            compare(kernel, "gfx1100", turn % 2 ? "32" : "64", uses_approximations(kernel) || turn - i >= 2);
        if (all)
            succeed(
                WORDS(TILEWAVE, "compile", kernel, "--target", "gfx1030", "--emit", "obj", "-o", "object"));
    }
    globfree(&kernels);
}

static void ptx_passes_ptxas(void **state)
{
    (void)state;
    if (!has_ptxas())
        skip();
    glob_t kernels = list_kernels();
    for (size_t i = 0; i < kernels.gl_pathc; i += all ? 1 : 4) {
        succeed(WORDS(TILEWAVE, "compile", kernels.gl_pathv[i], "--target", "sm_90", "--emit", "obj", "-o",
                      "cubin"));
        assert_memory_equal(read_text("cubin"), "\177ELF", 4);
    }
    globfree(&kernels);
}

static void nvidia_gpu_agrees_with_cpu(void **state)
{
    (void)state;
    outcome first = run(WORDS(TILEWAVE, "run", KERNEL("collatz.comp"), KERNEL_FILES, "--target", "sm_75"));
    if (strstr(first.err, "there is no NVIDIA GPU"))
        skip();
    glob_t kernels = list_kernels();
    for (size_t i = 0; i < kernels.gl_pathc; i++)
        compare(kernels.gl_pathv[i], "sm_75", "32", true);
    globfree(&kernels);
}

/* The bounds that docs/gpu-targets.md states, for the columns of approximations.comp. A result may be that
 * many units in its last place from the CPU's, or else within the absolute bound. */
static const struct {
    const char *name;
    double ulps, absolute;
} bounds[] = {
    {"inversesqrt", 2, 0}, {"exp2", 24, 0},     {"log2", 4, 0x1p-21},
    {"sin", 0, 0x1p-20},   {"cos", 0, 0x1p-20}, {"pow", 64, 0},
};

static const float *approximate_on(const char *target)
{
    succeed(WORDS(TILEWAVE, "run", SHADER("approximations.comp"), KERNEL_FILES, "--out", "1=result",
                  "--target", target, "--profile", "amd-rdna"));
    return (const float *)read_text("result");
}

static void approximations_are_within_their_bounds(void **state)
{
    (void)state;
    const float *expected = approximate_on("cpu"), *actual = approximate_on("gfx1100");
    unsigned differing = 0;
    for (size_t i = 0; i < COUNT_OF(bounds) * 3 * 256; i++) {
        size_t column = i % COUNT_OF(bounds);
        double ulp = nextafterf(fabsf(expected[i]), INFINITY) - fabsf(expected[i]);
        if (!(fabs((double)actual[i] - expected[i]) <=
              fmax(bounds[column].ulps * ulp, bounds[column].absolute)))
            fail_msg("%s gives %.9g, and the CPU %.9g", bounds[column].name, actual[i], expected[i]);
        differing += actual[i] != expected[i];
    }
    assert_int_not_equal(differing, 0);
}

int main(int argc, char **argv)
{
    all = argc > 1 && strcmp(argv[1], "all") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simulator_agrees_with_cpu),
        cmocka_unit_test(approximations_are_within_their_bounds),
        cmocka_unit_test(ptx_passes_ptxas),
        cmocka_unit_test(nvidia_gpu_agrees_with_cpu),
    };
    return cmocka_run_group_tests(tests, enter_with_buffers, scratch_leave);
}
