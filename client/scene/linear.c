/* Linear algebra in double precision that gives the same bits on every machine. Sine, cosine and
 * arctangent are Taylor series after a range reduction, and vec3_rotate is Rodrigues' formula. */
#include "client/scene/linear.h"

#include <math.h>

void vec3_store(vec3 v, float *out)
{
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

double vec3_length(vec3 v)
{
    return sqrt(vec3_dot(v, v));
}

vec3 vec3_normalize(vec3 v)
{
    double length = vec3_length(v);
    return length > 0 ? vec3_scale(v, 1 / length) : v;
}

vec3 vec3_rotate(vec3 v, vec3 axis, double radians)
{
    vec3 along = vec3_scale(axis, vec3_dot(axis, v));
    vec3 across = vec3_add(vec3_scale(vec3_subtract(v, along), angle_cos(radians)),
                           vec3_scale(vec3_cross(axis, v), angle_sin(radians)));
    return vec3_add(along, across);
}

/* The Taylor series of sine (first_power 1) or cosine (0). Within half a turn, 15 terms reach rounding error.
 */
static double alternating_series(double radians, int first_power)
{
    double x = radians - 2 * M_PI * floor(radians / (2 * M_PI) + 0.5);
    double term = first_power ? x : 1, sum = 0;
    for (int power = first_power; power < 30; power += 2) {
        sum += term;
        term *= -x * x / ((power + 1) * (power + 2));
    }
    return sum;
}

double angle_sin(double radians)
{
    return alternating_series(radians, 1);
}

double angle_cos(double radians)
{
    return alternating_series(radians, 0);
}

/* Halving the angle three times leaves a tangent below 0.1, where 9 terms of the series are enough. */
double angle_atan(double tangent)
{
    double x = tangent, sum = 0;
    for (int i = 0; i < 3; i++)
        x /= 1 + sqrt(1 + x * x);
    for (int power = 17; power > 0; power -= 2)
        sum = 1.0 / power - x * x * sum;
    return 8 * x * sum;
}

mat4 mat4_from_axes(vec3 x, vec3 y, vec3 z, vec3 origin)
{
    return (mat4){
        {{x.x, x.y, x.z, 0}, {y.x, y.y, y.z, 0}, {z.x, z.y, z.z, 0}, {origin.x, origin.y, origin.z, 1}}};
}

/* The series of 2 atanh((m - 1) / (m + 1)), which is the logarithm of the mantissa. */
double number_log2(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent), ratio = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int power = 31; power > 0; power -= 2)
        sum = 1.0 / power + ratio * ratio * sum;
    return exponent + 2 * ratio * sum / M_LN2;
}

double number_exp2(double x)
{
    double whole = floor(x), sum = 1;
    for (int term = 16; term > 0; term--)
        sum = 1 + (x - whole) * M_LN2 / term * sum;
    return ldexp(sum, (int)whole);
}

mat4 mat4_identity(void)
{
    return mat4_from_axes((vec3){1, 0, 0}, (vec3){0, 1, 0}, (vec3){0, 0, 1}, (vec3){0, 0, 0});
}

/* Files round their quaternions, so the length is divided out. */
static vec3 rotate_by_quaternion(vec3 v, const double q[4])
{
    vec3 axis = {q[0], q[1], q[2]};
    double norm = vec3_dot(axis, axis) + q[3] * q[3];
    vec3 t = vec3_scale(vec3_cross(axis, v), norm > 0 ? 2 / norm : 0);
    return vec3_add(v, vec3_add(vec3_scale(t, q[3]), vec3_cross(axis, t)));
}

mat4 mat4_compose(vec3 translation, const double rotation[4], vec3 scale)
{
    return mat4_from_axes(rotate_by_quaternion((vec3){scale.x, 0, 0}, rotation),
                          rotate_by_quaternion((vec3){0, scale.y, 0}, rotation),
                          rotate_by_quaternion((vec3){0, 0, scale.z}, rotation), translation);
}

mat4 mat4_multiply(const mat4 *a, const mat4 *b)
{
    mat4 product = {0};
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 4; row++) {
            for (int k = 0; k < 4; k++)
                product.m[column][row] += a->m[k][row] * b->m[column][k];
        }
    }
    return product;
}

vec3 mat4_direction(const mat4 *a, vec3 direction)
{
    vec3 sum =
        vec3_add(vec3_scale(mat4_column(a, 0), direction.x), vec3_scale(mat4_column(a, 1), direction.y));
    return vec3_add(sum, vec3_scale(mat4_column(a, 2), direction.z));
}

vec3 mat4_point(const mat4 *a, vec3 point)
{
    return vec3_add(mat4_direction(a, point), mat4_column(a, 3));
}

bool mat4_mirrors(const mat4 *a)
{
    return vec3_dot(vec3_cross(mat4_column(a, 0), mat4_column(a, 1)), mat4_column(a, 2)) < 0;
}

mat4 mat4_for_normals(const mat4 *a)
{
    vec3 cofactors[3];
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        cofactors[i] = vec3_cross(mat4_column(a, (i + 1) % 3), mat4_column(a, (i + 2) % 3));
        longest = MAX(longest, vec3_length(cofactors[i]));
    }
    double factor = (mat4_mirrors(a) ? -1 : 1) / (longest > 0 ? longest : 1);
    return mat4_from_axes(vec3_scale(cofactors[0], factor), vec3_scale(cofactors[1], factor),
                          vec3_scale(cofactors[2], factor), (vec3){0, 0, 0});
}

mat4 mat4_invert_rigid(const mat4 *a)
{
    mat4 inverse = mat4_identity();
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            inverse.m[column][row] = a->m[row][column];
        inverse.m[3][row] = -vec3_dot(mat4_column(a, row), mat4_column(a, 3));
    }
    return inverse;
}

void mat4_store(const mat4 *a, int columns, float out[][4])
{
    for (int column = 0; column < columns; column++) {
        for (int row = 0; row < 4; row++)
            out[column][row] = (float)a->m[column][row];
    }
}

box3 box3_empty(void)
{
    return (box3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

void box3_include(box3 *box, vec3 point)
{
    box->low = (vec3){MIN(box->low.x, point.x), MIN(box->low.y, point.y), MIN(box->low.z, point.z)};
    box->high = (vec3){MAX(box->high.x, point.x), MAX(box->high.y, point.y), MAX(box->high.z, point.z)};
}

void box3_include_box(box3 *box, const box3 *other, const mat4 *transform)
{
    const vec3 ends[] = {other->low, other->high};
    for (int i = 0; i < 8; i++)
        box3_include(box, mat4_point(transform, (vec3){ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z}));
}

double box3_radius(const box3 *box)
{
    return vec3_length(vec3_subtract(box->high, box->low)) / 2;
}

vec3 box3_centre(const box3 *box)
{
    return vec3_mix(box->low, box->high, 0.5);
}
