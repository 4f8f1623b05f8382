/* Scenes rendered to pictures that record what made them. */
#pragma once

#include "cli/render_options.h"
#include "golden/judge.h"

/* A device for one scene after another. A scene that fails on it may have lost it, so it is opened anew. */
typedef struct shooter {
    const char *spelling;
    const driver_options *options;
    device *device;
    device_info info;
    ir_profile_spelling profile;
    bool records_source; /* see golden_origin */
    file_guard *guard;   /* is told the files of each scene; or NULL */
} shooter;

/* Whether or not it works, the caller calls shooter_close. */
bool shooter_open(shooter *s, const char *spelling, const driver_options *options, tw_error *error);
/* The same for the one device of a command: see driver_open_alone. */
bool shooter_open_alone(shooter *s, const render_options *options, tw_error *error);
void shooter_close(shooter *s);
/* False for one that was never opened. */
bool shooter_is_tilewave(const shooter *s);

/* Renders the scene at `path`. The picture, and what the scene allows if that is wanted, live in the arena.
 */
bool shooter_take(shooter *s, const char *path, const stage_settings *settings, arena *a, picture *shot,
                  golden_allowance *allowance, tw_error *error);

/* One frame of a scene that is on the device already. */
bool shooter_take_frame(const shooter *s, stage *prepared, const scene_frame *frame, arena *a, picture *shot,
                        tw_error *error);

/* Declares the files that a scene has read as inputs. */
bool shot_guard_scene(file_guard *g, const scene *s, tw_error *error);

/* Takes the size, time and samples that a picture was made with, where no option has set them. A scene file
 * still comes first. */
void shot_adopt_settings(const picture *recorded, stage_settings *settings);
