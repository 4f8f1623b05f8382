/* The procedural materials of the still life. Each maps a texture coordinate to a colour, a height, a
 * roughness and a metalness, from gradient noise, cellular (Worley) noise and distances to simple shapes. */
#include <math.h>

#include "client/scene/noise.h"
#include "demo/modeller/model.h"

static double fraction(double x)
{
    return x - floor(x);
}

static double length2(double x, double y)
{
    return sqrt(x * x + y * y);
}

/* A number for the cell that holds the point, in a grid of `cells` by `cells`. */
static double cell_value(double u, double v, int cells, uint32_t seed)
{
    return noise_white((uint32_t)(fraction(u) * cells), (uint32_t)(fraction(v) * cells), seed);
}

/* The size of the eight-pointed star, made of two squares, whose edge passes through the point. */
static double star(double x, double y)
{
    return MIN(MAX(fabs(x), fabs(y)), (fabs(x) + fabs(y)) * M_SQRT1_2);
}

material_sample pattern_star_tiles(double u, double v)
{
    static const struct {
        double size;
        vec3 color;
    } rings[] = {{0.085, {0.86, 0.58, 0.16}},
                 {0.17, {0.07, 0.16, 0.36}},
                 {0.225, {0.9, 0.87, 0.78}},
                 {0.5 * M_SQRT1_2, {0.05, 0.45, 0.5}}};
    double size = star(fraction(4 * u) - 0.5, fraction(4 * v) - 0.5), to_joint = 1;
    vec3 glaze = {0.06, 0.2, 0.33};
    double batch = cell_value(u + 0.125, v + 0.125, 4, 1);
    for (int i = COUNT_OF(rings) - 1; i >= 0; i--) {
        to_joint = MIN(to_joint, fabs(size - rings[i].size));
        if (size < rings[i].size) {
            glaze = rings[i].color;
            batch = cell_value(u, v, 4, 2 + i);
        }
    }
    double on_tile = noise_smoothstep(0.005, 0.011, to_joint);
    glaze = vec3_scale(glaze, 0.84 + 0.26 * batch + 0.12 * noise_fractal(u, v, 24, 24, 3, 11));
    return (material_sample){.color = vec3_mix((vec3){0.68, 0.64, 0.56}, glaze, on_tile),
                             .height = 0.0022 * noise_smoothstep(0, 0.03, to_joint) +
                                       0.0014 * noise_fractal(u, v, 20, 20, 1, 12),
                             .roughness = 0.9 - 0.68 * on_tile};
}

material_sample pattern_planks(double u, double v)
{
    uint32_t plank = (uint32_t)(fraction(v) * 5);
    double across = fraction(5 * v), on_plank = noise_smoothstep(0.003, 0.02, MIN(across, 1 - across));
    double ring = fraction(7 * across + 2.6 * noise_fractal(u, v, 2, 7, 2, 20 + plank));
    double late_wood = noise_smoothstep(0.2, 0.85, ring) * noise_smoothstep(1, 0.85, ring);
    double fibre = noise_fractal(u, v, 8, 160, 2, 30 + plank);
    vec3 wood =
        vec3_mix((vec3){0.64, 0.42, 0.22}, (vec3){0.36, 0.19, 0.1}, 0.65 * late_wood + 0.3 * fibre + 0.15);
    return (material_sample){
        .color = vec3_scale(wood, (0.8 + 0.3 * noise_white(plank, 0, 21)) * (0.25 + 0.75 * on_plank)),
        .height = 0.002 * on_plank + 0.00016 * fibre - 0.0001 * late_wood,
        .roughness = 0.62 + 0.12 * late_wood + 0.08 * fibre};
}

static double stroke(double distance, double half_width)
{
    return noise_smoothstep(half_width + 0.0012, half_width - 0.0012, fabs(distance));
}

/* A flower of eight petals with a ringed heart, at the origin. */
static double blossom(double x, double y, double radius)
{
    double r = length2(x, y) + 1e-9, cosine = x / r;
    for (int doubling = 0; doubling < 2; doubling++)
        cosine = 2 * cosine * cosine - 1;
    double rim = radius * (0.62 + 0.38 * fabs(cosine));
    double wash = stroke(r, rim) * (0.25 + 0.7 * r / rim) * noise_smoothstep(0.1, 0.4, fabs(cosine));
    double lines = MAX(stroke(r - rim, 0.0018), stroke(r - 0.3 * radius, 0.0018));
    return MAX(MAX(wash * (r > 0.3 * radius), lines), stroke(r, 0.17 * radius));
}

/* Rows of overlapping arcs, like waves. */
static double scales(double u, double v)
{
    double size = 1.0 / 16, row = floor(2 * v / size);
    for (int below = 1; below >= 0; below--) {
        double r =
            length2((fraction(u / size + (row + below) / 2) - 0.5) * size, v - (row + below) * size / 2);
        if (r < 0.56 * size)
            return stroke((fraction(r / size * 6) - 0.2) * size / 6, 0.0028);
    }
    return 1;
}

material_sample pattern_porcelain(double u, double v)
{
    static const double lines[] = {0.1, 0.112, 0.34, 0.352, 0.748, 0.76};
    double ink = v < 0.1 || v > 0.93 ? 0.92 : 0;
    if ((v > 0.112 && v < 0.34) || (v > 0.76 && v <= 0.93))
        ink = scales(u, v);
    if (v > 0.352 && v < 0.748) {
        double x = (fraction(3 * u) - 0.5) / 3, side = x < 0 ? 1 : -1, y = v - 0.55;
        double vine = y - 0.125 * angle_sin(6 * M_PI * u), from_middle = fabs(x) - 1.0 / 12;
        ink = MAX(blossom(from_middle, y + 0.01 * side, 0.066), stroke(vine, 0.0045));
        ink = MAX(ink, blossom(from_middle, y + 0.14 * side, 0.036));
        ink = MAX(ink, blossom((fraction(6 * u + 0.5) - 0.5) / 6, fabs(y) - 0.15, 0.024));
    }
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        ink = MAX(ink, stroke(v - lines[i], 0.0025));
    double brush = noise_fractal(u, v, 40, 40, 2, 40);
    return (material_sample){
        .color = vec3_mix((vec3){0.9, 0.91, 0.9}, (vec3){0.07, 0.16, 0.5}, ink * (0.92 + 0.1 * brush)),
        .height = 0.0002 * noise_fractal(u, v, 12, 12, 1, 41),
        .roughness = 0.12};
}

/* The squared distance, in cells, to the nearest of a scattering of points, one to a cell. */
static double nearest_dent(double u, double v, int cells)
{
    double x = fraction(u) * cells, y = fraction(v) * cells, nearest = 2;
    for (int row = (int)y - 1; row <= (int)y + 1; row++) {
        for (int column = (int)x - 1; column <= (int)x + 1; column++) {
            uint32_t i = (column + cells) % cells, j = (row + cells) % cells;
            double dx = column + 0.15 + 0.7 * noise_white(i, j, 50) - x,
                   dy = row + 0.15 + 0.7 * noise_white(i, j, 51) - y;
            nearest = MIN(nearest, dx * dx + dy * dy);
        }
    }
    return nearest;
}

material_sample pattern_hammered_brass(double u, double v)
{
    double tarnish = noise_smoothstep(-0.4, 1, noise_fractal(u, v, 5, 5, 4, 52));
    return (material_sample){.color = vec3_mix((vec3){0.96, 0.78, 0.46}, (vec3){0.8, 0.56, 0.3}, tarnish),
                             .height = 0.0065 * nearest_dent(u, v, 16),
                             .roughness = 0.3 + 0.12 * tarnish,
                             .metallic = 1};
}

material_sample pattern_orange_peel(double u, double v)
{
    double ripeness = 0.5 + 0.5 * noise_fractal(u, v, 3, 3, 3, 60),
           pore = noise_smoothstep(0.25, 0, nearest_dent(u, v, 36));
    return (material_sample){
        .color = vec3_mix((vec3){0.93, 0.4, 0.03}, (vec3){0.98, 0.57, 0.07}, ripeness - 0.25 * pore),
        .height = -0.0014 * pore,
        .roughness = 0.42};
}
