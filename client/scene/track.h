/* Keyframes, and the values between them. */
#pragma once

#include "base/util.h"

typedef enum track_interpolation {
    TRACK_LINEAR,
    TRACK_STEP,
    TRACK_CUBIC /* each key is three values: the slope into it, itself, and the slope out of it */
} track_interpolation;

typedef struct track {
    const float *times; /* at least one, in order */
    const float *keys;
    uint32_t key_count;
    uint32_t width; /* numbers in a value */
    track_interpolation interpolation;
    bool is_rotation; /* the values are quaternions */
    float period;     /* after which it starts again */
    double *target;
} track;

/* Writes the value at that time to the target. Before the first key and after the last, it is that key's. */
void track_apply(const track *t, double time);
