/* The options that say how a model is staged, what the mouse and the keys do, and what a picture holds. */
#pragma once

#include "cli/options/options.h"

extern const option staging_option_table[]; /* into a `staging` */
extern const option input_option_table[];   /* into a `scene_input` */
extern const option picture_option_table[]; /* into a `player_settings` */

option_reader option_read_frames; /* frame_range */
