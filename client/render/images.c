/* A scene's images on the device: pictures with their mip levels, and the targets of passes. */
#include <stdlib.h>

#include "client/render/internal.h"
#include "client/scene/mipmap.h"

VkFormat renderer_format(const device *d, scene_format format)
{
    static const VkFormat formats[] = {[SCENE_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
                                       [SCENE_SRGBA8] = VK_FORMAT_R8G8B8A8_SRGB,
                                       [SCENE_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
                                       [SCENE_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT};
    return format == SCENE_DEPTH ? d->depth_format : formats[format];
}

static bool is_target(const scene_image *image)
{
    return !image->encoded && !image->pixels;
}

/* A copy of the image's pixels, which making mip levels will overwrite. */
static bool unpack(arena *a, const scene_image *source, picture *p, tw_error *error)
{
    if (source->encoded)
        return picture_decode(a, source->encoded, source->encoded_size, PICTURE_8_BITS, p, error);
    *p = (picture){.width = source->width, .height = source->height};
    p->pixels = arena_copy(a, source->pixels, picture_byte_count(p));
    return p->pixels || error_set(error, "out of memory");
}

static bool upload_levels(device *d, const scene_image *source, picture *p, device_image *image,
                          tw_error *error)
{
    *image = (device_image){.format = renderer_format(d, source->format),
                            .width = p->width,
                            .height = p->height,
                            .levels = source->mipmapped ? mipmap_level_count(p->width, p->height) : 1,
                            .samples = VK_SAMPLE_COUNT_1_BIT,
                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    bool ok = device_create_image(d, image, error);
    for (uint32_t level = 0; ok && level < image->levels; level++) {
        if (level > 0)
            mipmap_shrink(p, source->format == SCENE_SRGBA8);
        ptrdiff_t stride = (ptrdiff_t)p->width * 4;
        const uint8_t *first_row = p->pixels + (source->flip ? (p->height - 1) * stride : 0);
        ok = device_upload(d, image, level, first_row, source->flip ? -stride : stride, error);
    }
    return ok;
}

static bool upload_picture(device *d, const scene_image *source, device_image *image, tw_error *error)
{
    arena scratch = {0};
    picture p;
    bool ok = unpack(&scratch, source, &p, error) && upload_levels(d, source, &p, image, error);
    arena_free(&scratch);
    return ok || error_wrap(error, "%s: ", source->name);
}

bool renderer_upload_pictures(renderer *r, tw_error *error)
{
    array_foreach (source, &r->scene->images) {
        if (!is_target(*source) &&
            !upload_picture(r->device, *source, r->images[(*source)->index].copies, error))
            return false;
    }
    scene_image white = {
        .name = r->scene->path, .pixels = (uint8_t[]){255, 255, 255, 255}, .width = 1, .height = 1};
    return upload_picture(r->device, &white, &r->white, error);
}

static bool fill_with_zero(device *d, const device_image *image, tw_error *error)
{
    uint8_t *row = calloc(image->width, device_texel_size(image->format));
    bool ok = row ? device_upload(d, image, 0, row, 0, error) : error_set(error, "out of memory");
    free(row);
    return ok;
}

static bool create_target(renderer *r, const scene_image *source, device_image *image, tw_error *error)
{
    device_destroy_image(r->device, image);
    *image = (device_image){.format = renderer_format(r->device, source->format),
                            .width = source->width ? source->width : r->size.width,
                            .height = source->height ? source->height : r->size.height,
                            .levels = 1,
                            .samples = VK_SAMPLE_COUNT_1_BIT,
                            .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (source->format == SCENE_DEPTH)
        image->usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    /* Depths and the output are drawn before anything can see them, unless they feed back. */
    bool seen_undrawn =
        (source != r->scene->output && source->format != SCENE_DEPTH) || r->images[source->index].has_history;
    return device_create_image(r->device, image, error) &&
           (!seen_undrawn || fill_with_zero(r->device, image, error));
}

bool renderer_create_targets(renderer *r, tw_error *error)
{
    array_foreach (source, &r->scene->images) {
        render_image *image = &r->images[(*source)->index];
        for (int copy = 0; is_target(*source) && copy < (image->has_history ? PARITIES : 1); copy++) {
            if (!create_target(r, *source, &image->copies[copy], error))
                return false;
        }
    }
    return true;
}

const device_image *renderer_image(const renderer *r, const scene_image *image, uint32_t parity)
{
    const render_image *uploaded = &r->images[image->index];
    return &uploaded->copies[uploaded->has_history ? parity : 0];
}

const device_image *renderer_texture_image(const renderer *r, const scene_texture *texture, uint32_t parity)
{
    return texture->image ? renderer_image(r, texture->image, parity ^ texture->previous_frame) : &r->white;
}
