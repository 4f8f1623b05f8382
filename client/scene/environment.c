/* Reflections read a prefiltered mip chain, and diffuse light comes from nine spherical harmonics
 * (Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001). */
#include "client/scene/environment.h"

#include <math.h>

#include "client/scene/panorama.h"

enum {
    WIDEST = 2048,
    NARROWEST = 16,
    BLUR_RADIUS = 3, /* in texels, at the equator */
    HARMONICS_WIDTH = 64
};

/* Beyond this, one texel of the sun would overflow a half-float target. */
static const double brightest = 60000;

static vec3 read_light(const picture *p, size_t pixel)
{
    double light[3];
    for (int c = 0; c < 3; c++)
        light[c] = picture_value(p, pixel, c) > 0 ? MIN(picture_value(p, pixel, c), brightest) : 0;
    return (vec3){light[0], light[1], light[2]};
}

static void write_light(picture *p, size_t pixel, vec3 light)
{
    vec3_store(light, (float *)p->pixels + 4 * pixel);
    picture_set_value(p, pixel, 3, 1);
}

/* Each texel is the mean of those of `from` that start within it, or else the nearest one. `curve` gives the
 * light of each 8-bit level, or is NULL. */
static void resample(const picture *from, const double *curve, bool flips, picture *to)
{
    for (size_t i = 0; i < picture_pixel_count(to); i++) {
        size_t x = i % to->width, y = flips ? to->height - 1 - i / to->width : i / to->width;
        size_t left = x * from->width / to->width, right = MAX((x + 1) * from->width / to->width, left + 1);
        size_t top = y * from->height / to->height,
               bottom = MAX((y + 1) * from->height / to->height, top + 1);
        vec3 sum = {0};
        for (size_t row = top; row < bottom; row++) {
            for (size_t at = row * from->width + left; at < row * from->width + right; at++) {
                vec3 light = read_light(from, at);
                if (curve)
                    light = (vec3){curve[picture_quantize(light.x, UINT8_MAX)],
                                   curve[picture_quantize(light.y, UINT8_MAX)],
                                   curve[picture_quantize(light.z, UINT8_MAX)]};
                sum = vec3_add(sum, light);
            }
        }
        write_light(to, i, vec3_scale(sum, 1.0 / (double)((right - left) * (bottom - top))));
    }
}

/* One direction of a separable blur. Texels narrow towards the poles, so there the blur takes in more of a
 * row. */
static void blur(const picture *from, bool along_rows, picture *to)
{
    int width = (int)from->width, height = (int)from->height;
    for (int y = 0; y < height; y++) {
        double radius =
            along_rows ? MIN(BLUR_RADIUS / angle_sin(M_PI * (y + 0.5) / height), width / 2.0) : BLUR_RADIUS;
        for (int x = 0; x < width; x++) {
            vec3 sum = {0};
            double total = 0;
            for (int step = -(int)radius; step <= (int)radius; step++) {
                double falloff = 1 - step * step / (radius * radius), weight = falloff * falloff;
                int at = along_rows ? y * width + (x + step + width) % width
                                    : CLAMP(y + step, 0, height - 1) * width + x;
                sum = vec3_add(sum, vec3_scale(read_light(from, (size_t)at), weight));
                total += weight;
            }
            write_light(to, (size_t)y * from->width + (size_t)x, vec3_scale(sum, 1 / total));
        }
    }
}

/* Each coefficient has its harmonic's constant and the cosine lobe's multiplied in, and is divided by pi. So
 * the light of a white surface is the sum of the coefficients times these polynomials of its normal. */
static void project_on_harmonics(const picture *p, vec3 coefficients[9])
{
    const double band_0 = 0.25, band_1 = 0.5, product = 15.0 / 16;
    const double scales[9] = {band_0, band_1, band_1, band_1, product, product, product, 5.0 / 64, 15.0 / 64};
    for (uint32_t i = 0; i < picture_pixel_count(p); i++) {
        vec3 d = panorama_direction(p, i % p->width, i / p->width);
        const double polynomials[9] = {
            1, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, 3 * d.z * d.z - 1, d.x * d.x - d.y * d.y};
        double area_over_pi = 2 * M_PI * sqrt(d.x * d.x + d.z * d.z) / (double)picture_pixel_count(p);
        for (int k = 0; k < 9; k++)
            coefficients[k] = vec3_add(
                coefficients[k], vec3_scale(read_light(p, i), scales[k] * polynomials[k] * area_over_pi));
    }
}

/* Where the light comes from on the whole, raised if need be so that shadows stay near the model. */
static vec3 find_main_light(const vec3 coefficients[9])
{
    const vec3 luminance = {0.2126, 0.7152, 0.0722};
    vec3 d = {vec3_dot(coefficients[1], luminance), vec3_dot(coefficients[2], luminance),
              vec3_dot(coefficients[3], luminance)};
    d.y = MAX(d.y, 0.6 * sqrt(d.x * d.x + d.z * d.z) + 1e-3 * vec3_dot(coefficients[0], luminance) + 1e-9);
    return vec3_normalize(d);
}

const scene_image *environment_add(scene *s, arena *scratch, const picture *panorama, bool is_bottom_up)
{
    double curve[UINT8_MAX + 1];
    for (size_t i = 0; i < COUNT_OF(curve); i++)
        curve[i] = picture_srgb_to_linear((double)i / UINT8_MAX);
    picture level = {.width = HARMONICS_WIDTH, .depth = PICTURE_FLOATS};
    while (level.width < WIDEST && level.width < panorama->width)
        level.width *= 2;
    level.height = level.width / 2;
    level.pixels = arena_alloc_raw(&s->bulk, picture_byte_count(&level), 2);
    resample(panorama, panorama->depth == PICTURE_FLOATS ? NULL : curve, is_bottom_up, &level);
    scene_image image = {.name = s->path,
                         .format = SCENE_RGBA32F,
                         .pixels = level.pixels,
                         .width = level.width,
                         .height = level.height,
                         .level_count = 1};

    for (picture sharp = level; level.width > NARROWEST; image.level_count++) {
        if (sharp.width == HARMONICS_WIDTH)
            project_on_harmonics(&sharp, s->stage.irradiance);
        level.pixels += picture_byte_count(&level);
        level.width /= 2;
        level.height /= 2;
        picture smaller = level, half_blurred = level;
        smaller.pixels = arena_alloc_raw(scratch, picture_byte_count(&level), 1);
        half_blurred.pixels = arena_alloc_raw(scratch, picture_byte_count(&level), 1);
        resample(&sharp, NULL, false, &smaller);
        blur(&smaller, true, &half_blurred);
        blur(&half_blurred, false, &level);
        sharp = smaller;
    }
    s->stage.shadow_light = find_main_light(s->stage.irradiance);
    return scene_add_image(s, image);
}
