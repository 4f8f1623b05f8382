/* Renders scenes to pictures that carry their provenance: see golden/origin.h. */
#pragma once

#include "client/setup/render_settings.h"
#include "golden/judge.h"

/* A device on which scenes are rendered one after another. A scene that fails may have lost the device, so
 * the device is then closed, and opened again for the next scene. */
typedef struct golden_renderer {
    const char *spelling;
    const device_options *options;
    device *device;
    device_info info;
    ir_profile_spelling profile;
    bool records_source;         /* see golden_origin */
    overwrite_check *overwrites; /* gets each scene's files as inputs; or NULL */
    uint64_t max_samples; /* in a frame, over all its pixels, beyond which a scene fails; 0 for no limit */
} golden_renderer;

/* Whether or not it works, the caller calls golden_renderer_close. */
bool golden_renderer_open(golden_renderer *s, const char *spelling, const device_options *options,
                          tw_error *error);
/* The same for the one device of a command: see device_open_sole. */
bool golden_renderer_open_sole(golden_renderer *s, const render_settings *options, tw_error *error);
/* Gives a renderer that has been opened another device, unless it has that one. The spelling must outlive it.
 */
bool golden_renderer_switch(golden_renderer *s, const char *spelling, tw_error *error);
void golden_renderer_close(golden_renderer *s);
/* False for a renderer that was never opened. */
bool golden_renderer_is_tilewave(const golden_renderer *s);

/* Renders the scene at `path`. The picture and the scene's tolerance live in the arena. `tolerance` may be
 * NULL. */
bool golden_render_scene(golden_renderer *s, const char *path, const player_settings *settings, arena *a,
                         picture *rendered, golden_tolerance *tolerance, tw_error *error);

/* False if the arena fails. */
bool golden_tolerance_of(arena *a, const scene_test_settings *settings, golden_tolerance *tolerance);

/* One frame of a scene that is on the device already. */
bool golden_render_frame(const golden_renderer *s, player *prepared, const scene_frame *frame, arena *a,
                         picture *rendered, tw_error *error);

/* Declares the files that a scene has read as inputs. */
bool golden_declare_scene_files(overwrite_check *check, const scene *s, tw_error *error);

/* Takes the size, time and samples that a picture was made with, where no option has set them. A scene file
 * still comes first. */
void golden_adopt_settings(const picture *recorded, player_settings *settings);
/* The same for its pass, alpha and bit depth. `recorded` must outlive the settings. */
void golden_adopt_contents(const picture *recorded, player_settings *settings);
