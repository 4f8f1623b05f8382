/* One run under observation: the command's end of base/observe/protocol.h. The arenas in this folder must
 * have `on_failure`. */
#pragma once

#include "base/hash.h"
#include "base/observe/protocol.h"
#include "client/explain/findings.h"
#include "client/setup/render_settings.h"

typedef struct observed_shader {
    observe_shader header;
    observe_site *sites;
    const observe_counter *counters;
} observed_shader;

typedef struct observed_event {
    observe_event facts;
    const char *label;             /* may be empty */
    const observed_shader *shader; /* NULL if it has no steps */
    const uint32_t *words;
    size_t word_count;
} observed_event;

typedef struct observed_map {
    uint32_t width, height;
    const observe_pixel *pixels;
} observed_map;

/* A zeroed one may be ended. */
typedef struct observation {
    arena *memory;
    observe_request request;
    const char *folder;

    ARRAY(const observed_shader *) shaders;
    ARRAY(observed_event) events;
    ARRAY(observe_event) passes;
    ARRAY(observed_map) maps;
    findings findings;

    hash_map sources;    /* see sources.h */
    bool reads_any_file; /* for its source; otherwise only those that have been offered */

    /* Only a scene has these. */
    scene_frame frame;
    picture picture;
    bool is_bottom_up;
    ARRAY(const char *) pass_names; /* NULL for a pass without one */
} observation;

/* Until observation_collect, each device that is created here or in a child process answers the request. */
bool observation_begin(arena *a, observe_request request, observation *o, tw_error *error);
/* Reads the answers, and prints the driver's notes. */
bool observation_collect(observation *o, tw_error *error);
/* Fails if no shader has run on Tilewave. */
bool observation_check_device(const observation *o, tw_error *error);
/* Deletes the temporary files, except for the disassemblies that have been written. */
void observation_end(observation *o);

const char *observation_path(const observation *o, const char *name);
const char *observation_frame_path(const observation *o, uint32_t number);
/* A frame that the program has presented, in `a`. False if there is none of that number. */
bool observation_read_frame(const observation *o, arena *a, uint32_t number, picture *frame);
/* The paths of the folder's files that match a pattern. */
glsl_strings observation_list_files(const observation *o, const char *pattern);

/* Draws a scene's frame under observation, on a device of its own. `frame` may be NULL for that of the
 * options. The request's pixel counts from the picture's top left. The caller ends the observation, even
 * after a failure. */
bool observation_of_scene(arena *a, const char *path, const render_settings *options,
                          const scene_frame *frame, observe_request request, observation *o, tw_error *error);

/* Converts a row of a map or a pass to a row of the picture, and back. */
static inline uint32_t observation_row(const observation *o, uint32_t row, uint32_t height)
{
    return o->is_bottom_up ? height - 1 - row : row;
}
