/* Runs the real executable, and other programs, as a user would. */
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "tests/client/support.h"

#define TILEWAVE (TEST_BUILD_DIR "/tilewave")

/* A command line. As in a shell, it may start with NAME=VALUE words. A NULL ends it early. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    PATIENCE_SECONDS = 60
};

#define eventually(condition)                                                                         \
    do {                                                                                              \
        for (double deadline = clock_seconds() + PATIENCE_SECONDS; !(condition); usleep(40 * 1000)) { \
            if (clock_seconds() > deadline)                                                           \
                fail_msg("never happened: %s", #condition);                                           \
        }                                                                                             \
    } while (0)

typedef struct outcome {
    int status; /* or 128 and the signal */
    const char *out, *err;
    long peak_kib; /* of resident memory */
} outcome;

/* Starts a program whose output goes to NAME.out and NAME.err. If there is no such program, it exits with
 * 127. */
pid_t run_start(const char *name, const char *const *words);
outcome run_wait(const char *name, pid_t pid);
outcome run(const char *const *words);

/* Ends a program of run_start, if `pid` is not 0, and sets that to 0. */
void run_stop(const char *name, pid_t *pid);
/* Starts an X server under the name "server", or skips the test. It keeps its screen in the file
 * Xvfb_screen0. Returns DISPLAY=... */
const char *run_start_display(const char *size, pid_t *server);

/* Runs `tilewave` with the words, and expects that exit status. */
#define tilewave(status, ...) run_expecting(status, WORDS(TILEWAVE, __VA_ARGS__))
outcome run_expecting(int status, const char *const *words);

picture read_picture(const char *path);

/* Runs `tilewave render` with `variable` (NAME=VALUE, or NULL) set, expects it to succeed with no message but
 * of stand-ins for channels, and reads the picture. `options` may be NULL. */
picture render_with(const char *variable, const char *device, const char *scene, const char *size,
                    const char *const *options);
/* The same on require_driver. */
picture render(const char *scene, const char *size, const char *const *options);

/* The share of pixels in which a channel differs by more than `levels`. */
double share_differing(const picture *a, const picture *b, int levels);
/* Whether the picture has many colours. */
bool is_lively(const picture *p);

/* Writes a shader that fills the picture with a GLSL expression of type vec4, which may use the pixel `p`. */
void write_fill(const char *path, const char *color);
bool exists(const char *path);
