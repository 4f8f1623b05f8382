/* Morph targets and skins, applied on the CPU so that every driver is given the same vertices. */
#pragma once

#include "client/scene/scene.h"

enum {
    DEFORM_JOINTS_PER_SET = 4
};

/* What a weight of 1 adds to each attribute. NULL adds nothing. */
typedef struct deform_target {
    const float *offsets[SCENE_ATTRIBUTE_COUNT];
} deform_target;

/* For each vertex, the joints that move it and by how much. A joint whose weight is 0 may be any number. */
typedef struct deform_influences {
    const uint32_t *joints;
    const float *weights;
} deform_influences;

/* A mesh at rest, and the ways in which it can bend. */
typedef struct deform_shape {
    scene_mesh rest;
    ARRAY(deform_target) targets;
    ARRAY(deform_influences) influences;
    uint64_t joints_needed;
} deform_shape;

typedef struct deform_pose {
    const double *weights; /* of the morph targets; those past the last are 0 */
    size_t weight_count;
    const mat4 *joints; /* as many as the shape needs; NULL without a skin */
} deform_pose;

/* A bit for each attribute that such a pose can change. */
uint32_t deform_changes(const deform_shape *shape, const deform_pose *pose);
/* Writes those attributes. The others are NULL in `posed`. */
void deform_apply(const deform_shape *shape, const deform_pose *pose, float *const posed[]);
