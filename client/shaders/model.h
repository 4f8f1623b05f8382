/* The specialization constants of model.frag and their values. Both C and GLSL include this file. */
#ifndef TILEWAVE_MODEL_H
#define TILEWAVE_MODEL_H

/* A map's number is both its binding and the id of a constant that holds its MAP_ flags. */
#define MODEL_BASE_COLOR_MAP 0
#define MODEL_METAL_ROUGH_MAP 1
#define MODEL_NORMAL_MAP 2
#define MODEL_OCCLUSION_MAP 3
#define MODEL_EMISSIVE_MAP 4
#define MODEL_MAP_COUNT 5

#define MAP_PRESENT 1u
#define MAP_SECOND_UV 2u
#define MAP_TRANSFORMED 4u

/* The id of the constant that holds the flags below. */
#define MODEL_FLAGS 5

#define MODEL_HAS_NORMALS 1u
#define MODEL_HAS_TANGENTS 2u
#define MODEL_HAS_COLORS 4u
#define MODEL_UNLIT 8u
#define MODEL_MASKED 16u
#define MODEL_DOUBLE_SIDED 32u

/* The id of the constant that says how many of the camera block's lights shine. With none, the studio's do.
 */
#define MODEL_LIGHT_COUNT 6

#endif
