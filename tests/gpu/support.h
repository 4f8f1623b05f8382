/* The kernels that the GPU targets are tested on, and the files that they run on. */
#pragma once

#include <glob.h>

#include "cli/options/options.h"
#include "tests/cli/run.h"

#define KERNEL(name) (TEST_SOURCE_DIR "/tests/gpu/kernels/" name)
#define SHADER(name) (TEST_SOURCE_DIR "/tests/gpu/shaders/" name)
/* The options that run a kernel as tests/compute/kernels.h describes. */
#define KERNEL_FILES "--groups", "3", "--buffer", "0=source", "--buffer", "1=zeros"

/* A group's set-up, in place of scratch_enter: it also writes the files `source` and `zeros`. */
int enter_with_buffers(void **state);

/* Those of tests/compute and tests/gpu. The caller frees them. */
glob_t list_kernels(void);

/* Runs a command that must succeed, and returns its output. */
const char *succeed(const char *const *words);
/* Runs one that must end with STATUS_BAD_INPUT and one line that holds `message`. */
void expect_refusal(const char *const *words, const char *message);
/* Whether the command can find ptxas. */
bool has_ptxas(void);
