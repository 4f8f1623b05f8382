/* The user's settings: all the TILEWAVE_* environment variables, in one struct.
 *
 * The driver reads them when an instance or a device is created, and passes the struct down. So a program
 * may change them between devices, and no worker thread ever reads the environment. Each module parses its
 * own setting, and says what is wrong with a bad one.
 */
#pragma once

#include "base/util.h"

/* A text is "" where its variable is not set. The texts are the environment's own, so copy any that must
 * last. */
typedef struct tw_config {
    const char *profile;    /* TILEWAVE_PROFILE: the GPU to imitate */
    const char *threads;    /* TILEWAVE_THREADS */
    const char *cpu;        /* TILEWAVE_CPU: the best instruction set to use */
    const char *target;     /* TILEWAVE_TARGET: the GPU whose machine code to simulate */
    const char *timeout;    /* TILEWAVE_TIMEOUT, in seconds */
    const char *cache;      /* TILEWAVE_CACHE: a folder, or "off" */
    const char *cache_size; /* TILEWAVE_CACHE_SIZE, in MiB */
    const char *check;      /* TILEWAVE_CHECK: "1", or the report's path; "" when the sanitizer is off */
    const char *debug;      /* TILEWAVE_DEBUG: see base/debug.h */
    const char *use_mark;   /* TILEWAVE_USE_MARK: see base/process/use_mark.h */
    const char *observe;    /* TILEWAVE_OBSERVE: see base/observe/protocol.h */
    bool check_maps;        /* TILEWAVE_CHECK_MAPS: a finding keeps the pixels that it fell on */
    bool allows_wgpu;       /* TILEWAVE_ALLOW_WGPU */
} tw_config;

tw_config config_read(void);
