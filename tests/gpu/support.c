/* Runs the `tilewave` command for the tests of the GPU targets, and writes its input files. */
#include "tests/gpu/support.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    BUFFER_WORDS = 8192
};

int enter_with_buffers(void **state)
{
    int status = scratch_enter(state);
    unsetenv("TILEWAVE_PROFILE");
    uint32_t words[BUFFER_WORDS] = {0};
    write_bytes("zeros", words, sizeof words);
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = (uint32_t)test_random(&seed);
    write_bytes("source", words, sizeof words);
    return status;
}

glob_t list_kernels(void)
{
    glob_t found;
    assert_int_equal(glob(TEST_SOURCE_DIR "/tests/{compute,gpu}/kernels/*.comp", GLOB_BRACE, NULL, &found),
                     0);
    assert_true(found.gl_pathc >= 30);
    return found;
}

const char *succeed(const char *const *words)
{
    outcome result = run(words);
    if (result.status != STATUS_DONE)
        fail_msg("%s %s: status %d\n%s%s", words[1], words[2], result.status, result.err, result.out);
    return result.out;
}

void expect_refusal(const char *const *words, const char *message)
{
    outcome result = run(words);
    assert_contains(result.err, message);
    assert_int_equal(result.status, STATUS_BAD_INPUT);
    assert_string_equal(strchr(result.err, '\n'), "\n");
    assert_string_equal(result.out, "");
}

bool has_ptxas(void)
{
    const char *home = getenv("CUDA_PATH");
    return access(format("%s/bin/ptxas", home ? home : "/usr/local/cuda"), X_OK) == 0 ||
           run(WORDS("ptxas", "--version")).status == 0;
}
