/* Runs a function in a child process, with limits on processor time and memory. The child may crash or
 * pass a limit without harm to this process. This isolates faults; it is not a security sandbox. */
#pragma once

#include <stdio.h>

#include "base/text.h"

typedef enum subprocess_outcome {
    SUBPROCESS_DONE,
    SUBPROCESS_NOT_STARTED, /* errno has the cause */
    SUBPROCESS_OUT_OF_TIME,
    SUBPROCESS_CRASHED /* which is also how the end of its stack or memory shows */
} subprocess_outcome;

enum {
    SUBPROCESS_MEMORY = 1 << 30 /* enough for any job with a small input */
};

typedef struct subprocess_budget {
    double seconds; /* of processor time, so a busy machine takes none of them */
    size_t memory;  /* bytes that the job may take beyond what the process has */
} subprocess_budget;

/* Runs in the child. Only what it writes to `out` comes back, and it need not free anything. */
typedef void subprocess_job(void *context, FILE *out);

/* The output is appended in the arena. */
subprocess_outcome subprocess_run(arena *a, subprocess_job *job, void *context, subprocess_budget budget,
                                  text_buffer *output);
