/* Vectors, matrices and angles that come out the same on every machine, since they reach pixels.
 *
 * libm's sine differs between versions and cglm fuses multiplications on AArch64, so all here is plain IEEE
 * arithmetic and square roots. */
#pragma once

#include "base/util.h"

typedef struct vec3 {
    double x, y, z;
} vec3;

/* m[column][row], as in GLSL and glTF. */
typedef struct mat4 {
    double m[4][4];
} mat4;

/* An axis-aligned box. */
typedef struct box3 {
    vec3 low, high;
} box3;

static inline vec3 vec3_load(const float *v)
{
    return (vec3){v[0], v[1], v[2]};
}

static inline vec3 vec3_add(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_subtract(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(vec3 v, double factor)
{
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline vec3 vec3_mix(vec3 a, vec3 b, double t)
{
    return vec3_add(a, vec3_scale(vec3_subtract(b, a), t));
}

static inline double vec3_dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vec3 mat4_column(const mat4 *a, int column)
{
    return (vec3){a->m[column][0], a->m[column][1], a->m[column][2]};
}

void vec3_store(vec3 v, float *out);
double vec3_length(vec3 v);
/* A zero vector stays zero. */
vec3 vec3_normalize(vec3 v);
/* Turns `v` counter-clockwise about a unit axis. */
vec3 vec3_rotate(vec3 v, vec3 axis, double radians);

double angle_sin(double radians);
double angle_cos(double radians);
/* For a tangent from -1 to 1. */
double angle_atan(double tangent);

/* For a positive number. */
double number_log2(double x);
double number_exp2(double x);

mat4 mat4_identity(void);
/* The affine transform that takes the axes and the origin to these. */
mat4 mat4_from_axes(vec3 x, vec3 y, vec3 z, vec3 origin);
/* Scales, rotates by a quaternion (x, y, z, w), then translates. */
mat4 mat4_compose(vec3 translation, const double rotation[4], vec3 scale);
mat4 mat4_multiply(const mat4 *a, const mat4 *b);

/* The rest take affine transforms. */
vec3 mat4_point(const mat4 *a, vec3 point);
vec3 mat4_direction(const mat4 *a, vec3 direction);
bool mat4_mirrors(const mat4 *a);
/* The transform for normals: the inverse transpose, scaled so that its longest column is of length one. */
mat4 mat4_for_normals(const mat4 *a);
/* The inverse of a rotation and a translation. */
mat4 mat4_invert_rigid(const mat4 *a);
void mat4_store(const mat4 *a, int columns, float out[][4]);

box3 box3_empty(void);
void box3_include(box3 *box, vec3 point);
/* Grows a box to hold the corners of another, transformed. */
void box3_include_box(box3 *box, const box3 *other, const mat4 *transform);
vec3 box3_centre(const box3 *box);
/* From the centre to a corner. */
double box3_radius(const box3 *box);
