/* What the codecs behind picture.h share. */
#pragma once

#include "base/picture/picture.h"

/* Checks the size that is set in `p` against the limits, and allocates its pixels. */
bool picture_allocate(arena *a, picture *p, tw_error *error);

/* These expect a zeroed `out`, and an arena that reports failure with NULL. */
bool picture_decode_png(arena *a, const uint8_t *data, size_t size, picture_depth depth, picture *out,
                        tw_error *error);
bool picture_decode_jpeg(arena *a, const uint8_t *data, size_t size, picture *out, tw_error *error);
