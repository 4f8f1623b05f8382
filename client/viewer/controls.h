/* What the mouse and the keys do to the next frame. */
#pragma once

#include <SDL.h>

#include "client/scene/scene.h"

typedef struct controls {
    scene_frame frame;
    scene_frame first;
    bool paused, quit;
    bool scene_has_keys; /* it reads the keyboard, so the viewer's own keys need Ctrl */

    int pointer[2]; /* in pixels from the top left; negative while it is outside the window */
    bool is_dragging;
    bool has_clicked, wants_screenshot; /* the viewer clears these */
} controls;

controls controls_start(scene_frame first);

/* Whether the event changes the picture. `height` is the window's. */
bool controls_handle(controls *c, const SDL_Event *event, uint32_t height);

/* Call after each frame: a click is new for one frame only. Returns whether that changes the picture. */
bool controls_end_click(controls *c);

/* Lets time pass. False while paused. */
bool controls_advance(controls *c, double seconds);
