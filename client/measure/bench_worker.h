/* A child process that draws one scene on one device when told to. Its peak memory is that device's alone. */
#pragma once

#include <sys/types.h>

#include "cli/render_options.h"

/* A zeroed worker is stopped. */
typedef struct worker {
    pid_t pid;
    int socket;
    const char *scene, *device;
    picture picture; /* shared with the child, and filled by worker_finish */
} worker;

typedef struct worker_reply {
    bool ok;
    tw_error error;
    device_info device;
    double seconds;
    double cpu_seconds;    /* of all the process's threads, recording included */
    double shader_seconds; /* from the first shader module to the end of the first frame */
    size_t peak_bytes;
} worker_reply;

/* Waits for the first frame. `seconds` runs from opening the device to the end of that frame. */
bool worker_start(worker *w, const char *scene, const render_options *options, worker_reply *reply);
/* Draws the frame that many steps after the first. `seconds` runs from its submission to its fence. */
bool worker_draw(worker *w, uint32_t step, worker_reply *reply);
/* Reports `peak_bytes` so far, then draws the first frame again and reads it back. */
bool worker_finish(worker *w, worker_reply *reply);
void worker_stop(worker *w);
