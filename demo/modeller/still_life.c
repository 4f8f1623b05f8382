/* The textured scene: a vase, a jar and a bowl of oranges, on a table before a tiled wall.
 *
 * The renderer casts no shadows, so they are worked out here and kept in the vertex colours. */
#include <math.h>

#include "client/scene/noise.h"
#include "demo/modeller/model.h"

enum {
    MAX_KNOTS = 14,
    SHADOW_SEGMENTS = 40
};

typedef struct material {
    material_pattern *pattern;
    int side;
} material;

enum {
    PORCELAIN,
    BRASS,
    PEEL,
    PLANKS,
    TILES,
    MATERIAL_COUNT
};

static const material materials[MATERIAL_COUNT] = {[PORCELAIN] = {pattern_porcelain, 1024},
                                                   [BRASS] = {pattern_hammered_brass, 512},
                                                   [PEEL] = {pattern_orange_peel, 256},
                                                   [PLANKS] = {pattern_planks, 1024},
                                                   [TILES] = {pattern_star_tiles, 1024}};

/* An outline to revolve about the y axis, from the foot upwards: x is the radius. */
typedef struct outline {
    int columns, rows, material;
    double repeats_around, repeats_up;
    int knot_count;
    vec3 knots[MAX_KNOTS];
} outline;

static const outline vase = {48,
                             40,
                             PORCELAIN,
                             2,
                             1,
                             11,
                             {{0.3, 0, 0},
                              {0.34, 0.17, 0},
                              {0.46, 0.4, 0},
                              {0.57, 0.68, 0},
                              {0.61, 0.98, 0},
                              {0.53, 1.26, 0},
                              {0.33, 1.46, 0},
                              {0.19, 1.62, 0},
                              {0.18, 1.82, 0},
                              {0.27, 2, 0},
                              {0.17, 1.97, 0}}};
static const outline jar = {36,
                            33,
                            BRASS,
                            3,
                            2,
                            12,
                            {{0.24, 0, 0},
                             {0.39, 0.14, 0},
                             {0.48, 0.36, 0},
                             {0.46, 0.58, 0},
                             {0.34, 0.76, 0},
                             {0.3, 0.84, 0},
                             {0.34, 0.89, 0},
                             {0.22, 1, 0},
                             {0.06, 1.07, 0},
                             {0.04, 1.13, 0},
                             {0.075, 1.2, 0},
                             {0, 1.27, 0}}};
static const outline bowl = {48,
                             16,
                             PORCELAIN,
                             4,
                             1,
                             9,
                             {{0.3, 0, 0},
                              {0.34, 0.06, 0},
                              {0.52, 0.14, 0},
                              {0.66, 0.26, 0},
                              {0.74, 0.4, 0},
                              {0.7, 0.4, 0},
                              {0.58, 0.24, 0},
                              {0.34, 0.13, 0},
                              {0, 0.1, 0}}};
static const outline orange = {24,
                               12,
                               PEEL,
                               2,
                               1,
                               9,
                               {{0, 0, 0},
                                {0.1, 0.012, 0},
                                {0.177, 0.066, 0},
                                {0.228, 0.145, 0},
                                {0.245, 0.235, 0},
                                {0.228, 0.325, 0},
                                {0.177, 0.404, 0},
                                {0.1, 0.455, 0},
                                {0, 0.455, 0}}};

typedef struct object {
    const outline *outline;
    vec3 foot;
} object;

/* Nearest first, which spares a rasterizer the most shading. */
static const object objects[] = {
    {&orange, {-0.62, 0, 1.15}},  {&orange, {0.3, 0.2, 0.85}},  {&orange, {0.78, 0.2, 0.78}},
    {&orange, {0.5, 0.55, 0.68}}, {&orange, {0.48, 0.2, 0.38}}, {&bowl, {0.53, 0, 0.66}},
    {&jar, {1.55, 0, -0.1}},      {&vase, {-0.85, 0, -0.05}},
};

static const double wall_z = -1;
static const vec3 eye = {0.1, 1.75, 5.6}, gaze = {0.2, 0.82, 0};

static mat4 camera_pose(void)
{
    return model_aim(eye, vec3_subtract(eye, gaze), (vec3){0, 1, 0});
}

/* A Catmull-Rom spline through the knots. */
static vec3 outline_at(const outline *o, double t)
{
    int last = o->knot_count - 1, span = CLAMP((int)(t * last), 0, last - 1);
    double f = t * last - span;
    vec3 from = o->knots[span], to = o->knots[span + 1];
    vec3 leaving = vec3_subtract(to, o->knots[MAX(span - 1, 0)]);
    vec3 arriving = vec3_subtract(o->knots[MIN(span + 2, last)], from);
    vec3 bend = vec3_subtract(vec3_scale(leaving, 1 - f), vec3_scale(arriving, f));
    return vec3_add(vec3_mix(from, to, f * f * (3 - 2 * f)), vec3_scale(bend, f * (1 - f) / 2));
}

static double distance_to_object(const object *o, vec3 p)
{
    p = vec3_subtract(p, o->foot);
    vec3 flat = {sqrt(p.x * p.x + p.z * p.z), p.y, 0};
    double nearest = INFINITY;
    for (int i = 0; i <= SHADOW_SEGMENTS; i++)
        nearest = MIN(nearest,
                      vec3_length(vec3_subtract(outline_at(o->outline, (double)i / SHADOW_SEGMENTS), flat)));
    return nearest;
}

/* How much of a cone from the point passes the objects, leaving out the one that the point lies on. */
static double cone_visibility(vec3 point, vec3 direction, double spread, double reach, const void *own)
{
    double visible = 1;
    for (int step = 1; step <= 48; step++) {
        double t = reach * step * step / (48 * 48);
        vec3 p = vec3_add(point, vec3_scale(direction, t));
        for (const object *o = objects; o < objects + COUNT_OF(objects); o++) {
            double clearance = o == own ? INFINITY : distance_to_object(o, p);
            visible = MIN(visible, clearance / (0.03 + spread * t));
        }
    }
    return noise_smoothstep(0.1, 1, visible);
}

static vec3 shade(const void *own, double s, double t, vec3 position, vec3 normal)
{
    (void)s, (void)t;
    /* The main lamp of client/shaders/studio.glsl, which is fixed to the camera. */
    mat4 pose = camera_pose();
    vec3 to_lamp = vec3_normalize(mat4_direction(&pose, (vec3){-0.55, 0.6, 0.58}));
    double lit = cone_visibility(position, to_lamp, 0.14, 3.5, own);
    double open = cone_visibility(position, normal, 1.3, 0.4, own);
    double corner = (position.y + 0.25 * (normal.y + 1)) + (position.z - wall_z);
    double off_centre = vec3_length(vec3_subtract(position, (vec3){-0.4, 0.8, 0.6}));
    double pool = 0.14 + 0.86 * noise_smoothstep(4.4, 1.2, off_centre);
    vec3 light = vec3_scale(vec3_mix((vec3){0.22, 0.24, 0.3}, (vec3){1, 1, 1}, lit), 0.15 + 0.85 * open);
    if (own) /* the objects bounce warm light onto one another */
        light = vec3_mix((vec3){0.48, 0.38, 0.32}, (vec3){1, 1, 1}, light.x);
    return vec3_scale(light, pool * (0.45 + 0.55 * noise_smoothstep(0.1, 1.1, corner)));
}

static surface_point revolve(const void *context, double s, double t)
{
    const object *o = context;
    vec3 around = vec3_rotate(outline_at(o->outline, t), (vec3){0, 1, 0}, 2 * M_PI * (s + 0.25));
    return (surface_point){vec3_add(o->foot, around), s * o->outline->repeats_around,
                           (1 - t) * o->outline->repeats_up};
}

/* Crowds a sheet's columns towards the middle, where the shadows are. */
static double spread_x(double s)
{
    double x = 2 * s - 1;
    return 0.4 + 2.6 * x + 3.4 * x * x * x * x * x;
}

static surface_point table(const void *context, double s, double t)
{
    (void)context;
    double x = spread_x(s), z = wall_z + 2.4 * (1 - t) + 1.6 * (1 - t) * (1 - t) * (1 - t) * (1 - t);
    return (surface_point){{x, 0, z}, x / 3, z / 2.4};
}

static surface_point wall(const void *context, double s, double t)
{
    (void)context;
    double x = spread_x(s), y = 2 * t + 2 * t * t * t * t;
    return (surface_point){{x, y, wall_z}, x / 2.2, -y / 2.2};
}

static void add_surface(model *m, surface sheet, int material_index)
{
    sheet.tint = shade;
    sheet.textured = true;
    json_t *geometry = model_tessellate(m, &sheet);
    mat4 in_place = mat4_identity();
    model_place(m, model_add_mesh(m, geometry, material_index), &in_place);
    json_decref(geometry);
}

void model_still_life(model *m)
{
    for (int i = 0; i < MATERIAL_COUNT; i++)
        model_bake_material(m, materials[i].pattern, materials[i].side);
    for (const object *o = objects; o < objects + COUNT_OF(objects); o++)
        add_surface(
            m,
            (surface){
                .shape = revolve, .context = o, .columns = o->outline->columns, .rows = o->outline->rows},
            o->outline->material);
    add_surface(m, (surface){.shape = table, .columns = 52, .rows = 28}, PLANKS);
    add_surface(m, (surface){.shape = wall, .columns = 44, .rows = 18}, TILES);
    mat4 pose = camera_pose();
    model_place_camera(m, &pose, 0.5);
}
