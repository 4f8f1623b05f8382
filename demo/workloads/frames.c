/* The workloads that are frames as programs draw them: textured and lit meshes in perspective, a deferred
 * frame, foliage, and a user interface. */
#include <math.h>

#include "demo/workloads/builders.h"
#include "demo/workloads/parts.h"

enum {
    LAMPS = 16,
    LAMP_ROWS = 4,
    ATLAS_SIDE = 512
};

static scene_program seen_from_eye(const glsl_spirv *fragment, scene_cull cull)
{
    scene_program program = workload_solid(&workload_object_vert, fragment, TEXTURED);
    program.constants[2] = true;
    program.cull = cull;
    return program;
}

/* Gives a material the maps of surface.glsl. */
static scene_material with_maps(scene *s, scene_material material, uint32_t side, uint32_t seed)
{
    material.textures[0] = workload_texture(s, side, 2 * seed, 140);
    material.textures[1] = workload_texture(s, side, 2 * seed + 1, 100);
    s->images.data[s->images.count - 1]->format = SCENE_RGBA8; /* the second map is not a colour */
    return material;
}

/* A floor, and blocks that stand on it as the walls of a street. */
void workload_build_ground(scene *s)
{
    scene_pass *pass = workload_add_pass(s, s->output, WITH_DEPTH);
    const scene_mesh *cube = workload_add_shape(s, SCENE_CUBE, 4, 4);
    scene_texture dirt = workload_texture(s, 1024, 9, 60);
    const scene_material *materials[2];
    for (uint32_t i = 0; i < COUNT_OF(materials); i++) {
        scene_material material =
            with_maps(s, (scene_material){.program = seen_from_eye(&workload_paving_frag, SCENE_CULL_BACK)},
                      2048 >> i, i);
        material.textures[2] = dirt;
        material.textures[0].sampler.anisotropy = material.textures[1].sampler.anisotropy = 8;
        materials[i] = scene_add_material(s, material);
    }
    workload_add_draw(s, pass, cube, materials[0], (vec3){0, -40, 0}, 40);
    for (uint32_t i = 0; i < 10; i++) {
        uint32_t row = i / 2;
        workload_add_draw(s, pass, cube, materials[1], (vec3){i % 2 ? 12 : -9, 4, 8 - 11.0 * row}, 5);
    }
}

/* Balls and crates of four materials, in a room. */
static void add_room(scene *s, scene_pass *pass, scene_material base)
{
    const scene_material *materials[4];
    for (uint32_t i = 0; i < COUNT_OF(materials); i++) {
        base.program.cull = i ? SCENE_CULL_BACK : SCENE_CULL_FRONT;
        materials[i] = scene_add_material(s, with_maps(s, base, i ? 512 : 1024, i));
    }
    const scene_mesh *shapes[] = {workload_add_shape(s, SCENE_SPHERE, 48, 24),
                                  workload_add_shape(s, SCENE_CUBE, 2, 2)};
    for (uint32_t i = 0; i < 64; i++) {
        double size = 0.3 + 0.4 * noise_white(i, 0, 2);
        workload_add_draw(s, pass, shapes[i % 3 == 0], materials[1 + i % 5 % 3],
                          workload_grid_position(i, 8, 13, size + 3 * (i % 5 == 0)), size);
    }
    scene_mesh room = scene_make_grid(&s->bulk, SCENE_CUBE, 2, 2);
    float *inwards = arena_array(&s->bulk, float, (size_t)3 * room.vertex_count);
    for (uint32_t i = 0; i < 3 * room.vertex_count; i++)
        inwards[i] = -room.attributes[SCENE_NORMAL][i];
    room.attributes[SCENE_NORMAL] = inwards;
    workload_add_draw(s, pass, scene_add_mesh(s, room), materials[0], (vec3){0, 10, 0}, 10);
}

void workload_build_meshes(scene *s)
{
    add_room(s, workload_add_pass(s, s->output, WITH_DEPTH),
             workload_lit(s, seen_from_eye(&workload_forward_frag, SCENE_CULL_BACK), LAMPS, LAMP_ROWS));
}

void workload_build_deferred(scene *s)
{
    scene_material lighting =
        workload_lit(s, (scene_program){.fragment = &workload_deferred_frag}, LAMPS, LAMP_ROWS);
    for (uint32_t i = 0; i < 3; i++)
        lighting.textures[i] = (scene_texture){
            scene_add_image(s, (scene_image){.name = s->path, .format = i ? SCENE_RGBA16F : SCENE_SRGBA8}),
            {SCENE_NEAREST, SCENE_NEAREST, SCENE_NO_MIPMAPS, SCENE_CLAMP, SCENE_CLAMP, .compares = false},
            false};
    scene_pass *geometry = workload_add_pass(s, lighting.textures[0].image, WITH_DEPTH);
    for (uint32_t i = 1; i < 3; i++)
        geometry->more_targets[geometry->more_target_count++] = lighting.textures[i].image;
    add_room(s, geometry,
             (scene_material){.program = seen_from_eye(&workload_gbuffer_frag, SCENE_CULL_BACK)});
    scene_add_full_screen(s, workload_add_pass(s, s->output, NO_DEPTH), lighting);
}

/* A list of triangles, while it is filled in. */
typedef struct triangles {
    scene_mesh mesh;
    float *attributes[SCENE_ATTRIBUTE_COUNT];
} triangles;

static triangles begin_triangles(scene *s, size_t most_vertices)
{
    triangles t = {0};
    for (scene_attribute a = 0; a < SCENE_ATTRIBUTE_COUNT; a++)
        t.mesh.attributes[a] = t.attributes[a] =
            arena_array(&s->bulk, float, most_vertices *scene_attribute_size(a));
    return t;
}

/* A parallelogram, with a square of its texture. */
typedef struct card {
    vec3 corner, across, up;
    double u, v, texture_size;
    vec3 color;
    double alpha;
} card;

/* With 3 vertices it adds only half of the card, and with 6 all of it. */
static void add_card(triangles *t, const card *c, uint32_t vertex_count)
{
    static const uint8_t corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    for (uint32_t k = 0; k < vertex_count; k++) {
        size_t i = t->mesh.vertex_count++;
        vec3 offset = vec3_add(vec3_scale(c->across, corners[k][0]), vec3_scale(c->up, corners[k][1]));
        vec3_store(vec3_add(c->corner, offset), t->attributes[SCENE_POSITION] + 3 * i);
        vec3_store(vec3_normalize(vec3_cross(c->across, c->up)), t->attributes[SCENE_NORMAL] + 3 * i);
        t->attributes[SCENE_UV0][2 * i] = (float)(c->u + c->texture_size * corners[k][0]);
        t->attributes[SCENE_UV0][2 * i + 1] = (float)(c->v + c->texture_size * corners[k][1]);
        vec3_store(c->color, t->attributes[SCENE_COLOR] + 4 * i);
        t->attributes[SCENE_COLOR][4 * i + 3] = (float)c->alpha;
    }
}

static void add_triangles(scene *s, scene_pass *pass, const triangles *t, const scene_material *material)
{
    workload_add_draw(s, pass, scene_add_mesh(s, t->mesh), material, (vec3){0}, 1);
}

static vec3 random_vector(uint32_t i, uint32_t seed)
{
    return (vec3){noise_white(i, 0, seed), noise_white(i, 1, seed), noise_white(i, 2, seed)};
}

/* At 1920x1080, triangles of 50 to 500 pixels at random depths cover each pixel about eight times. */
void workload_build_debris(scene *s)
{
    const uint32_t count = 70000;
    triangles t = begin_triangles(s, (size_t)3 * count);
    for (uint32_t i = 0; i < count; i++) {
        vec3 shape = random_vector(i, 1), place = random_vector(i, 2);
        double side = 10 + 21.6 * shape.x, x = side * angle_cos(7 * shape.y),
               y = side * angle_sin(7 * shape.y);
        card c = {{place.x, place.y, 0.1 + 0.8 * place.z},
                  {x / 1920, y / 1080, 0.02 * shape.z},
                  {-y / 1920, x / 1080, 0},
                  place.x,
                  place.y,
                  side / 1024,
                  vec3_add((vec3){0.5, 0.5, 0.5}, vec3_scale(shape, 0.3)),
                  1};
        add_card(&t, &c, 3);
    }
    scene_material material = {.program =
                                   workload_solid(&workload_widget_vert, &workload_widget_frag, TEXTURED),
                               .textures = {workload_texture(s, 512, 0, 100)}};
    material.program.cull = SCENE_CULL_NONE;
    add_triangles(s, workload_add_pass(s, s->output, WITH_DEPTH), &t, scene_add_material(s, material));
}

/* Blots, which stand for leaves and for glyphs. A little under half of it is opaque. */
static scene_texture make_cutouts(scene *s, int cells, bool mipmapped)
{
    scene_texture texture = workload_texture(s, ATLAS_SIDE, 3, 60);
    scene_image *image = scene_edit_image(s, texture.image);
    uint8_t *pixels = (uint8_t *)image->pixels;
    for (uint32_t y = 0; y < ATLAS_SIDE; y++) {
        for (uint32_t x = 0; x < ATLAS_SIDE; x++) {
            double noise = noise_fractal((double)x / ATLAS_SIDE, (double)y / ATLAS_SIDE, cells, cells, 1, 5);
            pixels[4 * (y * ATLAS_SIDE + x) + 3] = (uint8_t)(255 * noise_smoothstep(-0.1, 0.2, noise));
        }
    }
    image->mipmapped = mipmapped;
    return texture;
}

/* Bushes of three crossed cards, drawn in no order, on plain ground. */
void workload_build_foliage(scene *s)
{
    const uint32_t count = 1500;
    triangles t = begin_triangles(s, (size_t)6 * count);
    for (uint32_t i = 0; i < count; i++) {
        vec3 place = random_vector(i / 3, 3);
        double size = 0.8 + place.y, angle = place.y * 9 + i * M_PI / 3;
        vec3 across = {size * angle_cos(angle), 0, size * angle_sin(angle)},
             foot = {26 * place.x - 13, 0, 26 * place.z - 20};
        add_card(&t,
                 &(card){vec3_add(foot, vec3_scale(across, -0.5)), across, {0, size, 0}, .texture_size = 1},
                 6);
    }
    scene_pass *pass = workload_add_pass(s, s->output, WITH_DEPTH);
    scene_material ground = workload_tinted(s, seen_from_eye(&workload_lit_frag, SCENE_CULL_BACK), 4);
    ground.textures[0] = workload_texture(s, 1024, 4, 120);
    workload_add_draw(s, pass, workload_add_shape(s, SCENE_CUBE, 1, 1), scene_add_material(s, ground),
                      (vec3){0, -30, 0}, 30);
    add_triangles(s, pass, &t,
                  scene_add_material(
                      s, (scene_material){.program = seen_from_eye(&workload_leaves_frag, SCENE_CULL_NONE),
                                          .textures = {make_cutouts(s, 6, true)}}));
}

/* `x`, `y` and the sizes are in the pixels of a frame of 1920x1080. */
static card widget(double x, double y, double width, double height, vec3 color, double alpha)
{
    return (card){
        {x / 1920, y / 1080, 0}, {width / 1920, 0, 0}, {0, height / 1080, 0}, .color = color, .alpha = alpha};
}

/* Overlapping windows. Each is a draw of panels, and then a draw of glyphs. */
void workload_build_interface(scene *s)
{
    enum {
        WINDOWS = 60,
        LINES = 12,
        COLUMNS = 32,
        GLYPH = 16
    };
    scene_program program = {
        .vertex = &workload_widget_vert, .fragment = &workload_widget_frag, .blend = SCENE_BLEND_OVER};
    const scene_material *plain = scene_add_material(s, (scene_material){.program = program});
    program.constants[1] = true;
    scene_texture atlas = make_cutouts(s, 64, false);
    scene_edit_image(s, atlas.image)->format = SCENE_RGBA8;
    const scene_material *text =
        scene_add_material(s, (scene_material){.program = program, .textures = {atlas}});
    scene_pass *pass = workload_add_pass(s, s->output, NO_DEPTH);
    for (uint32_t w = 0; w < WINDOWS; w++) {
        vec3 place = random_vector(w, 6), shade = vec3_scale(random_vector(w, 7), 0.4);
        double left = floor(1580 * place.x), top = floor(840 * place.y);
        triangles panels = begin_triangles(s, (size_t)6 * (1 + LINES)),
                  glyphs = begin_triangles(s, (size_t)6 * LINES * COLUMNS);
        card c = widget(left, top, 340, 240, shade, 0.9);
        add_card(&panels, &c, 6);
        for (uint32_t line = 0; line < LINES; line++) {
            c = widget(left + 6, top + 6 + 19 * line, 328, 18, (vec3){1, 1, 1}, 0.05 * (1 + line % 2));
            add_card(&panels, &c, 6);
            for (uint32_t column = 0; column < COLUMNS; column++) {
                vec3 cell = vec3_scale(random_vector((w * LINES + line) * COLUMNS + column, 8),
                                       (double)ATLAS_SIDE / GLYPH);
                c = widget(left + 10 + 10 * column, top + 9 + 19 * line, 12, 12, (vec3){0.9, 0.9, 0.8}, 1);
                c.u = floor(cell.x) * GLYPH / ATLAS_SIDE;
                c.v = floor(cell.y) * GLYPH / ATLAS_SIDE;
                c.texture_size = 12.0 / ATLAS_SIDE;
                add_card(&glyphs, &c, 6);
            }
        }
        add_triangles(s, pass, &panels, plain);
        add_triangles(s, pass, &glyphs, text);
    }
}
