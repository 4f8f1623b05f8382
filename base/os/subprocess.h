/* Runs a job in a child process, which may crash, or run out of time or memory, without harm to this one. */
#pragma once

#include <stdio.h>

#include "base/text.h"

typedef enum confine_outcome {
    CONFINE_DONE,
    CONFINE_NOT_STARTED, /* errno has the cause */
    CONFINE_OUT_OF_TIME,
    CONFINE_CRASHED /* which is also how the end of its stack or memory shows */
} confine_outcome;

enum {
    CONFINE_MEMORY = 1 << 30 /* enough for any job with a small input */
};

typedef struct confine_budget {
    double seconds; /* of processor time, so a busy machine takes none of them */
    size_t memory;  /* bytes that the job may take beyond what the process has */
} confine_budget;

/* What it writes to `out` is all that comes back. It need free nothing. */
typedef void confine_job(void *context, FILE *out);

/* The output is appended in the arena. */
confine_outcome confine_run(arena *a, confine_job *job, void *context, confine_budget budget,
                            text_buffer *output);
