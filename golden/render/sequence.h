/* Renders one frame of a scene, or a sequence of frames, to pictures, a video or raw pixels on standard
 * output. */
#pragma once

#include <limits.h>

#include "client/setup/render_settings.h"

typedef struct frame_range {
    uint32_t first, last;
    bool is_set;
} frame_range;

typedef struct frame_sequence {
    const char *output; /* a path, or "-" */
    frame_range frames;
    double rate; /* in frames a second */
} frame_sequence;

/* Whether the output is raw RGBA on standard output. */
bool sequence_is_raw(const frame_sequence *f);
/* Whether the output's path has a %d, or %04d and the like, for the frame's number. */
bool sequence_is_numbered(const frame_sequence *f);
/* Where a frame goes; for a single frame, the output as it is. */
const char *sequence_frame_path(const frame_sequence *f, uint32_t number, char numbered[PATH_MAX]);

/* It sets `frames` if the output needs some. */
bool sequence_render(frame_sequence *f, const render_settings *options, const char *scene_path,
                     tw_error *error);
