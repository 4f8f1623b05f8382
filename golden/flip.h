/* LDR-FLIP: how visible a difference is to someone who flips between two sRGB pictures.
 * Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, "FLIP: A Difference Evaluator for
 * Alternating Images", 2020. The viewer is the paper's default: 67 pixels a degree. */
#pragma once

#include "base/picture/picture.h"

/* An error from 0 to 1 for each pixel of two pictures of one size, in the arena; NULL if that fails. Alpha is
 * not looked at. */
float *golden_flip(arena *a, const picture *expected, const picture *actual);
