/* A player is a loaded scene together with its renderer. It takes the steps that every rendering command
 * needs: load the scene, settle its size and time, put it on a device, and draw frames. */
#pragma once

#include "base/picture/picture.h"
#include "client/load/load.h"
#include "client/render/renderer.h"

typedef struct player_settings {
    frame_size size;
    uint32_t samples;
    double time;
    bool size_is_set, samples_is_set, time_is_set; /* if not, what the scene asks for comes first */
    bool depth_is_set;
    bool is_quiet; /* player_load is not to print the scene's warnings */
    scene_options scene;
} player_settings;

/* It must not move once it has a renderer. A zeroed one is closed. */
typedef struct player {
    scene scene;
    renderer *renderer;
    frame_size size;
    uint32_t samples;
    double time;
    scene_input input;
    int64_t frames_drawn; /* as player_catch_up counts them */
} player;

/* Reads the file, prints its warnings, and settles the size, samples and time. This needs no device, so bad
 * input is found before one is opened. Whether or not it works, the caller calls player_close. */
bool player_load(player *p, const char *path, const player_settings *settings, tw_error *error);
void player_print_warnings(const player *p);
/* Puts the loaded scene on the device, and frees the host's copy of its pictures and vertices. */
bool player_prepare(player *p, device *d, tw_error *error);
/* As scene_frame_at, with the mouse and the keys that the options give. */
scene_frame player_frame_at(const player *p, double time, double rate);
/* Does nothing when the size is the same. */
bool player_resize(player *p, frame_size size, tw_error *error);
/* A scene with feedback reads its previous frame, so frame N needs all the frames before it. This draws
 * those that are still missing. The caller must draw `frame` next. */
bool player_catch_up(player *p, const scene_frame *frame, tw_error *error);
/* Draws a frame into a new picture in the arena. */
bool player_render(player *p, const scene_frame *frame, arena *a, picture *rendered, tw_error *error);
void player_close(player *p);
