/* A program that the build runs. It paints the built-in textures, and writes them as the C file that
 * textures.h declares. Painting one takes longer than drawing a small picture does, so the command should not
 * do it. */
#include <math.h>
#include <stdio.h>

#include "client/scene/linear.h"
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

/* A panorama, bottom row first: clouds and a low sun above hills. */
static texel sky(uint32_t x, uint32_t y)
{
    double u = (x + 0.5) / (2 * SIDE), v = (y + 0.5) / SIDE, height = 2 * v - 1;
    vec3 color = vec3_mix((vec3){0.86, 0.88, 0.9}, (vec3){0.3, 0.5, 0.85}, sqrt(MAX(height, 0)));
    double cloud =
        noise_smoothstep(0, 0.6, noise_fractal(u, v, 8, 12, 5, 11)) * noise_smoothstep(0.9, 0.5, height);
    color = vec3_mix(color, (vec3){0.96, 0.95, 0.94}, 0.8 * cloud);
    double to_sun = vec3_length((vec3){4 * (u - 0.12), height - 0.45, 0});
    color = vec3_mix(color, (vec3){1, 0.98, 0.9},
                     MAX(0.6 * noise_smoothstep(0.4, 0, to_sun), noise_smoothstep(0.07, 0.04, to_sun)));
    double ridge = 0.02 + 0.035 * noise_fractal(u, 0, 10, 1, 4, 12),
           grain = noise_fractal(u, v, 24, 32, 3, 13);
    vec3 land =
        vec3_mix((vec3){0.45, 0.5, 0.5}, (vec3){0.36, 0.34, 0.24}, noise_smoothstep(0.03, -0.2, height));
    land = vec3_scale(land, 1 + 0.2 * grain * noise_smoothstep(-1, -0.5, height));
    return (texel){vec3_mix(land, color, noise_smoothstep(-0.008, 0.008, height - ridge)), 1};
}

typedef struct recipe {
    const char *name;
    texel (*paint)(uint32_t x, uint32_t y);
    uint32_t width, height;
    bool is_sound;
} recipe;

static const recipe recipes[] = {
    {"clouds", clouds, SIDE, SIDE, false}, {"bricks", bricks, SIDE, SIDE, false},
    {"noise", noise, SIDE, SIDE, false},   {"checker", checker, SIDE, SIDE, false},
    {"audio", audio, 512, 2, true},        {"sky", sky, 2 * SIDE, SIDE, false},
};

/* The pixels go in a string literal, which compiles far sooner than a list of numbers. */
static void write_texture(const recipe *r, FILE *out)
{
    fprintf(out, "{\"builtin:%s\", %u, %u, %d, (const uint8_t *)\n", r->name, r->width, r->height,
            r->is_sound);
    for (uint32_t y = 0; y < r->height; y++) {
        fputc('"', out);
        for (uint32_t x = 0; x < r->width; x++) {
            texel t = r->paint(x, y);
            double values[4] = {t.color.x, t.color.y, t.color.z, t.alpha};
            for (int c = 0; c < 4; c++)
                fprintf(out, "\\%o", (unsigned)CLAMP(values[c] * 256, 0, 255));
        }
        fputs("\"\n", out);
    }
    fputs("},\n", out);
}

int main(int argc, char **argv)
{
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!out)
        return 1;
    fputs("#include \"client/textures/textures.h\"\nconst builtin_texture builtin_textures[] = {\n", out);
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        write_texture(&recipes[i], out);
    fputs("{0}};\n", out);
    bool has_failed = ferror(out);
    return fclose(out) != 0 || has_failed;
}
