/* The targets of `tilewave run`. */
#pragma once

#include "cli/compiler/run/files.h"
#include "cli/compiler/shader.h"
#include "ir/eval/interp_dispatch.h"
#include "ir/profile/profile.h"

typedef struct run_job {
    compiler_source shader;
    const char *target; /* as the user spelled it */
    const ir_profile *profile;
    const run_files *files; /* the CPU target reads and writes the images itself */
    ir_dispatch dispatch;   /* the target changes the buffers in place; each is aligned to 16 bytes */
    const char *device;     /* a Vulkan device that takes the CPU target's place, or NULL */
    bool exact_math;        /* see gpu_options */
} run_job;

/* It runs in ir_try, with the run_job as its context, on a thread from thread_start. */
typedef bool run_target(arena *a, arena *scratch, void *job, tw_error *error);

run_target run_on_cpu, run_on_interpreter, run_on_gpu;

/* The job's compute shader after pass_prepare. NULL if it needs anything that the job does not bind. */
ir_module *run_read_shader(arena *a, arena *scratch, const run_job *job, tw_error *error);
