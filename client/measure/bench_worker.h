/* A child process that draws one scene on one device when told to. Its peak memory is that device's alone. */
#pragma once

#include <sys/types.h>

#include "client/setup/render_settings.h"

/* A zeroed worker is stopped. */
typedef struct bench_worker {
    pid_t pid;
    int socket;
    const char *scene, *device;
    picture picture; /* shared with the child, and filled by bench_worker_finish */
} bench_worker;

typedef struct bench_reply {
    bool ok;
    bool is_refused; /* the device was opened, but could not take the scene */
    tw_error error;
    device_info device;
    double seconds;
    double cpu_seconds;    /* of all the process's threads, recording included */
    double shader_seconds; /* from the first shader module to the end of the first frame */
    size_t peak_bytes;
} bench_reply;

/* Waits for the first frame. `seconds` runs from opening the device to the end of that frame. */
bool bench_worker_start(bench_worker *w, const char *scene, const render_settings *options,
                        bench_reply *reply);
/* Draws the frame that many steps after the first. `seconds` runs from its submission to its fence. */
bool bench_worker_draw(bench_worker *w, uint32_t step, bench_reply *reply);
/* Reports `peak_bytes` so far, then draws the first frame again and reads it back. */
bool bench_worker_finish(bench_worker *w, bench_reply *reply);
/* Ends the process, and keeps its picture until bench_worker_stop. */
void bench_worker_kill(bench_worker *w);
void bench_worker_stop(bench_worker *w);
