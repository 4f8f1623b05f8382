/* A texture of letters with the layout of Shadertoy's font. */
#pragma once

#include "base/util.h"

enum {
    FONT_SIDE = 1024
};

/* Paints FONT_SIDE rows of RGBA, top row first. Character c is in column c % 16 and row c / 16 of a 16x16
 * grid, and only ASCII is drawn. Red is the coverage. Alpha is 0.5 plus the signed distance to the outline,
 * in cells, and green and blue are that distance's gradient. */
void font_paint(uint8_t *pixels);
