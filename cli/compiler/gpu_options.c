/* Parses --wave and --exact-math, picks a GPU target's default profile, and turns a fatal error in LLVM
 * into a message. */
#include "cli/compiler/gpu_options.h"

#include <stdlib.h>
#include <unistd.h>

static bool read_wave(const char *value, void *field, tw_error *error)
{
    bool is_size = strcmp(value, "32") == 0 || strcmp(value, "64") == 0;
    return is_size ? option_read_count(value, field, error) : error_set(error, "expected 32 or 64");
}

const option compiler_gpu_option_table[] = {
    {"wave", 0, "32|64", read_wave, offsetof(compiler_gpu_options, wave),
     "lanes in a wave (default: the profile's subgroup size)"},
    {"exact-math", 0, NULL, option_read_flag, offsetof(compiler_gpu_options, exact_math),
     "on a GPU, compute sin, exp and the like as the CPU does"},
    {0},
};

bool compiler_choose_profile(const char *spelling, const gpu_target *target,
                             const compiler_gpu_options *options, ir_profile *profile, tw_error *error)
{
    if (!spelling && target && !*config_read().profile)
        spelling = gpu_profile_name(target);
    if (!ir_profile_choose(spelling, profile, error))
        return false;
    if (options->wave)
        profile->subgroup_size = (uint8_t)options->wave;
    return true;
}

/* LLVM's handler takes no context. It is set once. */
static const char *blamed_shader;

static void fail(const char *reason)
{
    fprintf(stderr, "%s: LLVM cannot compile this shader: %.*s\n", blamed_shader, (int)strcspn(reason, "\n"),
            reason);
    _exit(STATUS_BAD_INPUT);
}

void compiler_catch_llvm_failure(const char *shader)
{
    blamed_shader = shader;
    gpu_on_fatal_error(fail);
}
