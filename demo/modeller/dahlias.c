/* The dense mesh: three dahlias. One finely divided petal is drawn several hundred times. */
#include <math.h>

#include "client/scene/noise.h"
#include "demo/modeller/model.h"

enum {
    PETALS = 240, /* to a flower */
    SHADES = 10   /* materials from a flower's heart to its rim */
};

typedef struct flower {
    vec3 centre, facing;
    double radius;
    vec3 heart, middle, rim;
} flower;

static const flower flowers[] = {
    {{-0.05, -0.02, 0.6}, {-0.12, 0.16, 1}, 1.08, {0.5, 0.005, 0.05}, {1, 0.09, 0.08}, {1, 0.45, 0.2}},
    {{1.85, 0.42, -0.9}, {0.1, 0.1, 1}, 1.02, {0.75, 0.22, 0.01}, {1, 0.55, 0.04}, {1, 0.85, 0.42}},
    {{-1.92, -0.4, -0.9}, {-0.1, 0.25, 1}, 1, {0.12, 0.004, 0.12}, {0.55, 0.03, 0.33}, {0.95, 0.5, 0.75}},
};

static const double golden_angle = 2.399963229728653;

/* A petal grows along y and opens towards z: rolled into a quill at its foot, and flatter at its pointed tip.
 */
static surface_point petal(const void *context, double s, double t)
{
    (void)context;
    t = t * (2 - t); /* more rows where the outline turns */
    double across = 2 * s - 1, taper = noise_smoothstep(0.55, 1.45, t) * 2;
    double half_width = (0.05 + 0.2 * t) * (1 - taper * taper * 0.995);
    double curl = 2.5 - 1.55 * noise_smoothstep(0.3, 1, t), radius = half_width / curl;
    radius *= 1 + 0.03 * angle_cos(4 * M_PI * across);
    double lift = half_width / curl - radius * angle_cos(curl * across) - 0.1 * t * t * t;
    return (surface_point){{radius * angle_sin(curl * across), t, lift}, 0, 0};
}

/* Little light reaches a petal's foot, and what does has been coloured by its neighbours. */
static vec3 petal_tint(const void *context, double s, double t, vec3 position, vec3 normal)
{
    (void)context, (void)t, (void)normal;
    double edge = (2 * s - 1) * (2 * s - 1), open = noise_smoothstep(0.62, 1.04, position.y + 0.13 * edge);
    return (vec3){0.1 + 0.9 * open, 0.02 + 0.98 * open * open, 0.04 + 0.96 * open * open};
}

static surface_point leaf(const void *context, double s, double t)
{
    (void)context;
    double across = 2 * s - 1, half_width = 0.002 + 0.3 * angle_sin(M_PI * t) * (1.15 - 0.5 * t);
    double vein = angle_cos(14 * M_PI * (t - 0.2 * fabs(across)));
    double x = across * half_width * (1 + 0.035 * vein);
    return (surface_point){{x, t, fabs(x) * (0.45 - 0.8 * fabs(x) + 0.035 * vein) - 0.25 * t * t}, 0, 0};
}

static vec3 leaf_tint(const void *context, double s, double t, vec3 position, vec3 normal)
{
    (void)context, (void)position, (void)normal;
    double light =
        (0.05 + 0.6 * noise_smoothstep(0.25, 1, t)) * (1 + 0.7 * noise_smoothstep(0.06, 0, fabs(s - 0.5)));
    return (vec3){light, light, light};
}

static int add_plain_mesh(model *m, const json_t *geometry, vec3 color, double roughness)
{
    json_t *material =
        json_pack("{s{s[ffff]sfsf}sb}", "pbrMetallicRoughness", "baseColorFactor", color.x, color.y, color.z,
                  1.0, "metallicFactor", 0.0, "roughnessFactor", roughness, "doubleSided", true);
    return model_add_mesh(m, geometry, model_add(m, "materials", material));
}

/* Places a blade that leans away from the flower's axis, at a bearing about it. */
static void place_blade(model *m, int mesh, const flower *f, double bearing, double lean, double offset,
                        double length)
{
    vec3 axis = {0, 0, 1}, hinge = vec3_rotate((vec3){1, 0, 0}, axis, bearing);
    vec3 along = vec3_rotate(axis, hinge, -lean), outwards = vec3_cross(axis, hinge);
    double size = length * f->radius;
    mat4 blade =
        mat4_from_axes(vec3_scale(hinge, size), vec3_scale(along, size),
                       vec3_scale(vec3_cross(hinge, along), size), vec3_scale(outwards, offset * f->radius));
    mat4 head = model_aim(f->centre, f->facing, (vec3){0, 1, 0}), placed = mat4_multiply(&head, &blade);
    model_place(m, mesh, &placed);
}

static void add_flower(model *m, const json_t *geometry, const flower *f)
{
    int meshes[SHADES];
    for (int i = 0; i < SHADES; i++) {
        double t = 2.0 * i / (SHADES - 1);
        vec3 color = t < 1 ? vec3_mix(f->heart, f->middle, t) : vec3_mix(f->middle, f->rim, t - 1);
        meshes[i] = add_plain_mesh(m, geometry, color, 0.75);
    }
    for (int i = 0; i < PETALS; i++) {
        double age = (i + 0.5) / PETALS, spread = sqrt(age), wobble = noise_white(i, 0, 70) - 0.5;
        place_blade(m, meshes[(int)(spread * SHADES)], f, i * golden_angle,
                    1.75 * age * (1.35 - 0.35 * age) - 0.12 + 0.04 * wobble, 0.14 * spread,
                    (0.42 + 0.5 * age) * (1 + 0.04 * wobble));
    }
}

void model_dahlias(model *m)
{
    json_t *petals =
        model_tessellate(m, &(surface){.shape = petal, .tint = petal_tint, .columns = 16, .rows = 18});
    json_t *leaves =
        model_tessellate(m, &(surface){.shape = leaf, .tint = leaf_tint, .columns = 16, .rows = 56});
    for (const flower *f = flowers; f < flowers + COUNT_OF(flowers); f++)
        add_flower(m, petals, f);
    int foliage = add_plain_mesh(m, leaves, (vec3){0.05, 0.2, 0.05}, 0.6);
    for (uint32_t i = 0; i < 7 * COUNT_OF(flowers); i++)
        place_blade(m, foliage, &flowers[i / 7], i * golden_angle, 2.05 + 0.2 * noise_white(i, 0, 71), 0.45,
                    0.95 + 0.3 * noise_white(i, 1, 71));
    json_decref(petals);
    json_decref(leaves);
    mat4 pose = model_aim((vec3){0, 0, 6.4}, (vec3){0, 0, 1}, (vec3){0, 1, 0});
    model_place_camera(m, &pose, 0.44);
}
