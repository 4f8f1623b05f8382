/* Tessellates the quad, the cube and the sphere. Each face is a parametric surface that is sampled on a
 * regular grid. */
#include "client/scene/shapes.h"

#include <math.h>

typedef struct surface_point {
    vec3 position, normal, tangent;
} surface_point;

static surface_point on_quad(uint32_t face, double u, double v)
{
    (void)face;
    return (surface_point){{2 * u - 1, 2 * v - 1, 0}, {0, 0, 1}, {1, 0, 0}};
}

static surface_point on_cube(uint32_t face, double u, double v)
{
    static const vec3 normals[] = {{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    static const vec3 tangents[] = {{1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 0}};
    vec3 across = vec3_scale(tangents[face], 2 * u - 1);
    vec3 up = vec3_scale(vec3_cross(normals[face], tangents[face]), 2 * v - 1);
    return (surface_point){vec3_add(normals[face], vec3_add(across, up)), normals[face], tangents[face]};
}

static surface_point on_sphere(uint32_t face, double u, double v)
{
    (void)face;
    double around = u < 1 ? 2 * M_PI * u : 0, ring = angle_sin(M_PI * v); /* the seam's two sides must meet */
    vec3 point = {-ring * angle_sin(around), -angle_cos(M_PI * v), -ring * angle_cos(around)};
    return (surface_point){point, point, {-angle_cos(around), 0, angle_sin(around)}};
}

static const struct shape {
    surface_point (*point)(uint32_t face, double u, double v);
    uint32_t faces, columns, rows;
} shapes[] = {[SCENE_QUAD] = {on_quad, 1, 1, 1},
              [SCENE_CUBE] = {on_cube, 6, 1, 1},
              [SCENE_SPHERE] = {on_sphere, 1, 48, 24}};

scene_mesh scene_make_grid(arena *a, scene_shape kind, uint32_t columns, uint32_t rows)
{
    const struct shape *shape = &shapes[kind];
    uint32_t stride = columns + 1, per_face = stride * (rows + 1);
    scene_mesh mesh = {.vertex_count = shape->faces * per_face};
    float *values[SCENE_UV0 + 1];
    for (scene_attribute i = 0; i <= SCENE_UV0; i++)
        mesh.attributes[i] = values[i] = arena_array(a, float, mesh.vertex_count *scene_attribute_size(i));
    uint32_t *indices = arena_array(a, uint32_t, 6 * mesh.vertex_count);
    mesh.indices = indices;

    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        uint32_t column = i % stride, row = i % per_face / stride;
        double u = (double)column / columns, v = (double)row / rows;
        surface_point point = shape->point(i / per_face, u, v);
        vec3_store(point.position, &values[SCENE_POSITION][3 * i]);
        vec3_store(point.normal, &values[SCENE_NORMAL][3 * i]);
        vec3_store(point.tangent, &values[SCENE_TANGENT][4 * i]);
        values[SCENE_TANGENT][4 * i + 3] = 1;
        values[SCENE_UV0][2 * i] = (float)u;
        values[SCENE_UV0][2 * i + 1] = (float)v;
        if (column < columns && row < rows) {
            uint32_t quad_indices[] = {i, i + 1, i + stride + 1, i, i + stride + 1, i + stride};
            memcpy(indices + mesh.index_count, quad_indices, sizeof quad_indices);
            mesh.index_count += COUNT_OF(quad_indices);
        }
    }
    return mesh;
}

scene_mesh scene_make_shape(arena *a, scene_shape kind)
{
    return scene_make_grid(a, kind, shapes[kind].columns, shapes[kind].rows);
}
