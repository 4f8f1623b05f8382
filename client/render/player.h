/* A scene file, loaded and ready to draw: the steps that every command which renders takes. */
#pragma once

#include "base/picture/picture.h"
#include "client/load/load.h"
#include "client/render/renderer.h"

typedef struct stage_settings {
    frame_size size;
    uint32_t samples;
    double time;
    bool size_is_set, samples_is_set, time_is_set; /* if not, what the scene asks for comes first */
    bool is_quiet;                                 /* stage_load is not to print the scene's warnings */
    scene_options scene;
} stage_settings;

/* It must not move once it has a renderer. A zeroed one is closed. */
typedef struct stage {
    scene scene;
    renderer *renderer;
    frame_size size;
    uint32_t samples;
    double time;
    int64_t frames_drawn; /* as stage_catch_up counts them */
} stage;

/* Reads the file, prints its warnings, and settles the size, samples and time. This needs no device, so bad
 * input is found before one is opened. Whether or not it works, the caller calls stage_close. */
bool stage_load(stage *s, const char *path, const stage_settings *settings, tw_error *error);
void stage_print_warnings(const stage *s);
/* Puts the loaded scene on the device, and frees the host's copy of its pictures and vertices. */
bool stage_prepare(stage *s, device *d, tw_error *error);
/* Does nothing when the size is the same. */
bool stage_resize(stage *s, frame_size size, tw_error *error);
/* If the scene has feedback, draws the frames that are still missing before this one, which is to come next.
 */
bool stage_catch_up(stage *s, const scene_frame *frame, tw_error *error);
/* Draws a frame into a new picture in the arena. */
bool stage_shoot(stage *s, const scene_frame *frame, arena *a, picture *shot, tw_error *error);
void stage_close(stage *s);
