/* The workloads of points and lines: hilly ground as a scanner's point cloud, and as a plot of its profiles.
 */
#include "demo/workloads/builders.h"
#include "demo/workloads/parts.h"

/* `x` and `z` run from 0 to 1. */
static vec3 on_hills(double x, double z)
{
    return (vec3){10 * x - 5, 0.6 * noise_fractal(x, z, 4, 4, 3, 7), 10 * z - 5};
}

static void add_plot(scene *s, scene_mesh mesh)
{
    scene_material material = {.program =
                                   workload_solid(&workload_plot_vert, &workload_widget_frag, UNTEXTURED)};
    workload_add_draw(s, workload_add_pass(s, s->output, WITH_DEPTH), scene_add_mesh(s, mesh),
                      scene_add_material(s, material), (vec3){0}, 1);
}

void workload_build_points(scene *s)
{
    const uint32_t side = 700;
    float *positions = arena_array(&s->bulk, float, (size_t)3 * side * side);
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t row = i / side, column = i % side;
        vec3_store(on_hills((column + noise_white(i, 0, 1)) / side, (row + noise_white(i, 1, 1)) / side),
                   &positions[(size_t)3 * i]);
    }
    add_plot(s, (scene_mesh){.topology = SCENE_POINTS,
                             .vertex_count = side * side,
                             .attributes[SCENE_POSITION] = positions});
}

void workload_build_lines(scene *s)
{
    const uint32_t curves = 500, points = 300;
    float *positions = arena_array(&s->bulk, float, (size_t)3 * curves * points);
    uint32_t *indices = arena_array(&s->bulk, uint32_t, (size_t)2 * curves * points), count = 0;
    for (uint32_t i = 0; i < curves * points; i++) {
        uint32_t curve = i / points, point = i % points;
        vec3_store(on_hills((double)point / points, (double)curve / curves), &positions[(size_t)3 * i]);
        if (point) {
            indices[count++] = i - 1;
            indices[count++] = i;
        }
    }
    add_plot(s, (scene_mesh){.topology = SCENE_LINES,
                             .vertex_count = curves * points,
                             .index_count = count,
                             .attributes[SCENE_POSITION] = positions,
                             .indices = indices});
}
