/* How much a model or scene file may ask for. docs/limits.md lists these. */
#pragma once

#include <stdint.h>

enum {
    SCENE_MAX_JSON_VALUES = 8000000,
    SCENE_MAX_NODES = 1000000,
    SCENE_MAX_DRAWS = 1000000,
    SCENE_MAX_DRAWN_VERTICES = 300000000, /* indices, or else vertices, summed over all draws */
    SCENE_MAX_DEFORM_STEPS = 1 << 29, /* in a frame: one for each vertex, morph target and set of joints */
    SCENE_MAX_ELEMENTS = 1 << 27,     /* of one accessor */
    SCENE_MAX_UNSTORED_ELEMENTS = 1 << 24,

    SCENE_MAX_MEGAPIXELS = 2000, /* in all of its pictures */
    SCENE_MAX_FILE_MIB = 1024,
    SCENE_MAX_TOTAL_FILE_MIB = 4096,
    /* A model's arrays may take so much, and so many times the size of its files. */
    SCENE_FREE_ARRAY_MIB = 512,
    SCENE_ARRAY_GROWTH = 16
};

static inline uint64_t scene_mebibytes(uint64_t count)
{
    return count << 20;
}
