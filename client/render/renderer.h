/* Draws any scene description on any Vulkan device, or says what the device lacks for it. */
#pragma once

#include "client/render/device.h"
#include "client/scene/scene.h"

typedef struct renderer renderer;

typedef struct frame_size {
    uint32_t width, height;
} frame_size;

/* Uploads the scene and builds its pipelines. `samples` (1 or 4) applies to the pass that draws the output.
 * The device and the scene must outlive the renderer, but the scene's bulk need not. NULL on failure. Every
 * error here names the scene, or the picture at fault. */
renderer *renderer_create(device *d, scene *s, frame_size size, uint32_t samples, tw_error *error);
/* NULL is allowed. */
void renderer_destroy(renderer *r);

/* When it handed the driver its first shader, by clock_seconds. */
double renderer_shaders_started_at(const renderer *r);

/* Clears every target. After a failure the renderer can only be destroyed. */
bool renderer_resize(renderer *r, frame_size size, tw_error *error);

/* Poses the scene, draws a frame and waits for it. `seconds`, if given, gets the time from submission to
 * completion. */
bool renderer_draw(renderer *r, const scene_frame *frame, double *seconds, tw_error *error);

/* The frame's size, unless the scene's `readout` names a pass of another. A cube map's faces form a column.
 */
frame_size renderer_picture_size(const renderer *r);
/* Copies the last frame into a picture of that size and of any depth, whose pixels the caller has allocated.
 */
bool renderer_read(renderer *r, picture *out, tw_error *error);
