/* Reads a frame back, and develops it into the picture that the scene's `readout` asks for. */
#include <math.h>

#include "client/render/internal.h"

static const scene_image *shown_image(const renderer *r)
{
    return r->scene->readout.image ?: r->scene->output;
}

frame_size renderer_picture_size(const renderer *r)
{
    const device_image *image = renderer_image(r, shown_image(r), r->parity);
    return (frame_size){image->width, image->height * device_layer_count(image)};
}

static float float_from_half(uint16_t half)
{
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float size = exponent == 31
                     ? fraction ? NAN : INFINITY
                     : ldexpf((float)(exponent ? fraction + 1024 : fraction), MAX(exponent, 1) - 25);
    return half >> 15 ? -size : size;
}

static bool download(renderer *r, picture *p, tw_error *error)
{
    const device_image *image = renderer_image(r, shown_image(r), r->parity);
    ptrdiff_t stride = (ptrdiff_t)(image->width * device_texel_size(image->format));
    bool flips = r->scene->bottom_up && !image->kind;
    if (!device_download(r->device, image, p->pixels + (flips ? (image->height - 1) * stride : 0),
                         flips ? -stride : stride, error))
        return false;
    /* From the end, so that no half is overwritten before it is read. */
    for (size_t i = 4 * picture_pixel_count(p); shown_image(r)->format == SCENE_RGBA16F && i--;) {
        uint16_t half;
        memcpy(&half, p->pixels + i * sizeof half, sizeof half);
        memcpy(p->pixels + i * sizeof(float), &(float){float_from_half(half)}, sizeof(float));
    }
    return true;
}

/* By each format's custom, a picture of floats holds linear light with alpha multiplied in, and one of
 * integers holds sRGB with alpha apart. */
static void develop(const scene_readout *readout, const picture *raw, picture *out)
{
    bool is_for_display = out->depth != PICTURE_FLOATS;
    for (size_t i = 0; i < picture_pixel_count(out); i++) {
        float alpha = picture_value(raw, i, 3);
        for (int c = 0; c < 3; c++) {
            double value = picture_value(raw, i, c);
            if (is_for_display && readout->is_premultiplied)
                value = alpha > 0 ? value / alpha : 0;
            if (is_for_display && readout->is_linear)
                value = picture_linear_to_srgb(MIN(value, 1));
            picture_set_value(out, i, c, (float)value);
        }
        picture_set_value(out, i, 3, alpha);
    }
}

bool renderer_read(renderer *r, picture *out, tw_error *error)
{
    const scene_readout *readout = &r->scene->readout;
    arena scratch = {0};
    picture raw = *out;
    raw.depth = scene_depth_of_format(shown_image(r)->format);
    bool is_direct = raw.depth == out->depth;
    if (!is_direct)
        raw.pixels = arena_alloc_raw(&scratch, picture_byte_count(&raw), 1);
    bool ok = raw.pixels ? download(r, &raw, error) : error_set(error, "out of memory");
    if (ok && !is_direct)
        develop(readout, &raw, out);
    if (ok && !readout->keeps_alpha)
        picture_make_opaque(out);
    arena_free(&scratch);
    return ok || renderer_blame_scene(r, error);
}
