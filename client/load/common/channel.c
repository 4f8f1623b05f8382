/* Loads a channel's picture, or generates one of the procedural textures that stand in for Shadertoy's own
 * media. */
#include "client/load/common/channel.h"

#include <math.h>

#include "base/os/file.h"
#include "base/picture/picture.h"
#include "client/scene/noise.h"

enum {
    SIDE = 256
};

typedef struct texel {
    vec3 color;
    double alpha;
} texel;

/* Every row wanders about one half, so this passes for a sound's spectrum or wave as well as for a picture.
 */
static texel clouds(uint32_t x, uint32_t y)
{
    double u = (x + 0.5) / SIDE, v = (y + 0.5) / SIDE;
    double shade = 0.56 + 0.27 * noise_fractal(u, v, 8, 8, 5, 1);
    vec3 tint = {0.08 * noise_fractal(u, v, 32, 32, 2, 2), 0.16 * noise_fractal(u, v, 4, 4, 2, 3) - 0.04,
                 0.24 * noise_fractal(u, v, 3, 3, 2, 4) - 0.04};
    return (texel){vec3_add((vec3){shade, shade, shade}, tint), 1};
}

static texel bricks(uint32_t x, uint32_t y)
{
    /* The texture's edges cut through the middle of bricks, where shaders that want a sound look. */
    uint32_t row = (y + 16) % SIDE / 32, along = (x + 16 + row % 2 * 32) % SIDE;
    double across_joint = 32 - fabs(along % 64 - 31.5), up_joint = 16 - fabs((y + 16) % 32 - 15.5);
    double grain = noise_fractal((x + 0.5) / SIDE, (y + 0.5) / SIDE, 16, 16, 4, 5);
    vec3 clay = vec3_mix((vec3){0.52, 0.27, 0.2}, (vec3){0.82, 0.58, 0.38}, noise_white(along / 64, row, 6));
    double on_brick = noise_smoothstep(1, 3, MIN(across_joint, up_joint) + grain);
    return (texel){vec3_scale(vec3_mix((vec3){0.3, 0.29, 0.28}, clay, on_brick), 1 + 0.25 * grain), 1};
}

/* Green and alpha repeat red and blue at an offset of (37, 17), which the site's 3D noise idiom relies on. */
static texel noise(uint32_t x, uint32_t y)
{
    uint32_t far_x = (x - 37) % SIDE, far_y = (y - 17) % SIDE;
    return (texel){{noise_white(x, y, 7), noise_white(far_x, far_y, 7), noise_white(x, y, 8)},
                   noise_white(far_x, far_y, 8)};
}

static texel checker(uint32_t x, uint32_t y)
{
    vec3 color = {0.25 + 0.7 * x / SIDE, 0.25 + 0.7 * y / SIDE, 0.75};
    return (texel){vec3_scale(color, (x / 32 + y / 32) % 2 ? 1 : 0.45), 1};
}

/* The site's layout for sound: the spectrum in row 0, and the wave in row 1. */
static texel audio(uint32_t x, uint32_t y)
{
    double u = (x + 0.5) / 512;
    double level = y == 0 ? 0.2 + 0.65 * (1 - u) * (1 - u) + 0.14 * noise_fractal(u, 0, 24, 1, 4, 9)
                          : 0.5 + 0.18 * angle_sin(6 * M_PI * u) + 0.12 * noise_fractal(u, 0, 16, 1, 3, 10);
    return (texel){{level, level, level}, 1};
}

/* The first four are the defaults. */
static const struct builtin {
    const char *name;
    texel (*generate)(uint32_t x, uint32_t y);
    uint32_t width, height;
    scene_sampler sampler;
} builtins[] = {
    {"builtin:clouds", clouds, SIDE, SIDE, {0}},
    {"builtin:bricks", bricks, SIDE, SIDE, {0}},
    {"builtin:noise", noise, SIDE, SIDE, {0}},
    {"builtin:checker", checker, SIDE, SIDE, {0}},
    {"builtin:audio",
     audio,
     512,
     2,
     {.between_levels = SCENE_NO_MIPMAPS, .wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP}},
};

const char *channel_default(uint32_t channel)
{
    return builtins[channel].name;
}

static const uint8_t *generate(arena *a, const struct builtin *builtin)
{
    uint8_t *pixels = arena_array(a, uint8_t, 4 * builtin->width * builtin->height), *out = pixels;
    for (uint32_t y = 0; y < builtin->height; y++) {
        for (uint32_t x = 0; x < builtin->width; x++) {
            texel t = builtin->generate(x, y);
            double values[4] = {t.color.x, t.color.y, t.color.z, t.alpha};
            for (int c = 0; c < 4; c++)
                *out++ = (uint8_t)CLAMP(values[c] * 256, 0, 255);
        }
    }
    return pixels;
}

bool channel_load(scene *s, const char *source, scene_texture *texture, tw_error *error)
{
    scene_image *image =
        scene_add_image(s, (scene_image){.name = arena_strdup(&s->memory, source), .mipmapped = true});
    *texture = (scene_texture){.image = image};
    for (const struct builtin *builtin = builtins; builtin < builtins + COUNT_OF(builtins); builtin++) {
        if (strcmp(source, builtin->name) == 0) {
            image->pixels = generate(&s->bulk, builtin);
            image->width = builtin->width;
            image->height = builtin->height;
            texture->sampler = builtin->sampler;
            return true;
        }
    }
    if (strncmp(source, "builtin:", strlen("builtin:")) == 0)
        return error_set(error, "%s: the built-in textures are clouds, bricks, noise, checker and audio",
                         source);
    image->flip = true;
    scene_note_file(s, source);
    image->encoded = file_read_at_most(&s->bulk, source, PICTURE_MAX_FILE_SIZE, &image->encoded_size, error);
    return image->encoded != NULL;
}
