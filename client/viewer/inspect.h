/* What the viewer can say about the frame that it shows. These print their results, or why there are none. */
#pragma once

#include "client/setup/render_settings.h"

/* Draws the frame again, on a device of its own, and prints the trace of a pixel. */
void inspect_trace(const char *path, const render_settings *settings, const scene_frame *frame,
                   const int pixel[2]);
/* Saves a picture in the current folder, under the scene's name and the first number that is free. */
void inspect_save_screenshot(const char *path, const picture *shown);
