/* `tilewave check`: all the findings of a scene, and the forms in which they are presented. The arenas must
 * have `on_failure`. */
#pragma once

#include "client/explain/observation.h"
#include "golden/render/sequence.h"

typedef struct check_settings {
    frame_range frames;
    const char *silenced; /* a file of patterns, or NULL */
    const char *junit, *sarif;
} check_settings;

/* scene.c: draws the frames under the sanitizer, and the last of them again with other rounding. `frames` may
 * be NULL. The findings count rows as the picture does, and each that has a pixel has a map. */
bool check_scene(arena *a, const char *path, const render_settings *options, const frame_range *frames,
                 observation *o, tw_error *error);

/* unstable.c: appends the lines on whose last bits the observation's picture hangs. */
bool check_find_unstable(observation *o, const char *path, const render_settings *options,
                         const scene_frame *frame, tw_error *error);

/* silence.c: drops the findings that a comment in the source, or a pattern in the file, silences. `file` may
 * be NULL. */
bool check_silence(observation *o, const char *file, tw_error *error);

/* present.c */

/* The findings of a scene or a program, or why there are none. */
typedef struct check_result {
    const char *name;
    findings list;
    const char *failure; /* or NULL */
} check_result;

/* Prints one result as text, with what reaches the picture first. */
void check_print(arena *a, const check_result *result);
/* Prints the JSON if that is asked for, and writes the JUnit and SARIF files. */
bool check_write(arena *a, const check_result *results, size_t count, const check_settings *settings,
                 bool as_json, tw_error *error);
