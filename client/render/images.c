/* A scene's images on the device: pictures with their mip levels, and the targets of passes. */
#include "client/render/internal.h"
#include "client/scene/mipmap.h"

VkFormat renderer_format(const device *d, scene_format format)
{
    static const VkFormat formats[] = {[SCENE_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
                                       [SCENE_SRGBA8] = VK_FORMAT_R8G8B8A8_SRGB,
                                       [SCENE_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
                                       [SCENE_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT,
                                       [SCENE_RGBA16] = VK_FORMAT_R16G16B16A16_UNORM};
    return format == SCENE_DEPTH ? d->depth_format : formats[format];
}

static bool is_target(const scene_image *image)
{
    return !image->encoded && !image->pixels;
}

/* A copy of the image's pixels, which making mip levels may overwrite. The picture is its first slice. */
static bool unpack(arena *a, const scene_image *source, picture *p, tw_error *error)
{
    if (source->encoded && source->is_from_model)
        return picture_decode(a, source->encoded, source->encoded_size, PICTURE_8_BITS, p, error);
    if (source->encoded)
        return picture_decode(a, source->encoded, source->encoded_size, PICTURE_FILE_DEPTH, p, error) &&
               picture_turn_upright(a, p, error) &&
               (source->format != SCENE_SRGBA8 || p->depth == PICTURE_FLOATS ||
                picture_convert(a, p, PICTURE_8_BITS, error));
    *p = (picture){source->width, source->height, (uint8_t *)source->pixels,
                   .depth = scene_depth_of_format(source->format)};
    if (!p->depth && !source->kind)
        p->pixels = arena_copy(a, source->pixels, picture_byte_count(p));
    return p->pixels || error_set(error, "out of memory");
}

static uint32_t count_levels(const scene_image *source, uint32_t width, uint32_t height)
{
    uint32_t depth = source->kind == GLSL_SAMPLER_3D ? source->slice_count : 1;
    return source->level_count ?: source->mipmapped ? mipmap_level_count(width, height | depth) : 1;
}

static bool upload_level(device *d, const scene_image *source, const picture *p, const device_image *image,
                         uint32_t level, tw_error *error)
{
    ptrdiff_t stride = (ptrdiff_t)(p->width * picture_pixel_size(p));
    const uint8_t *first_row = p->pixels + (source->flip ? (p->height - 1) * stride : 0);
    return device_upload(d, image, level, first_row, source->flip ? -stride : stride, error);
}

static bool blit_levels(device *d, const device_image *image, tw_error *error)
{
    if (!device_begin(d, error))
        return false;
    device_record_mipmaps(d, image);
    return device_submit(d, NULL, error);
}

/* The host makes the levels of a flat 8-bit picture, and the device those of any other. */
static bool upload_levels(device *d, const scene_image *source, picture *p, device_image *image,
                          tw_error *error)
{
    bool blits = (p->depth || source->kind) && !source->level_count;
    *image = (device_image){
        .format = renderer_format(d, p->depth ? scene_format_of_depth(p->depth) : source->format),
        .kind = source->kind,
        .width = p->width,
        .height = p->height,
        .slice_count = source->slice_count,
        .levels = count_levels(source, p->width, p->height),
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (blits ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT : 0)};
    if (!device_format_has(d, image->format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return error_set(error, "%s cannot filter a picture of %u bits a channel", d->info.name,
                         picture_bit_depth(p->depth));
    bool ok = device_create_image(d, image, error) && upload_level(d, source, p, image, 0, error);
    if (blits)
        return ok && blit_levels(d, image, error);
    for (uint32_t level = 1; ok && level < image->levels; level++) {
        if (source->level_count)
            *p = (picture){p->width / 2, p->height / 2, p->pixels + picture_byte_count(p), .depth = p->depth};
        else
            mipmap_shrink(p, source->format == SCENE_SRGBA8);
        ok = upload_level(d, source, p, image, level, error);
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
    if (!device_begin(d, error))
        return false;
    device_record_clear(d, image);
    return device_submit(d, NULL, error);
}

static bool create_target(renderer *r, const scene_image *source, device_image *image, tw_error *error)
{
    device_destroy_image(r->device, image);
    *image = (device_image){.format = renderer_format(r->device, source->format),
                            .kind = source->kind,
                            .slice_count = source->slice_count,
                            .width = source->width ? source->width : r->size.width,
                            .height = source->height ? source->height : r->size.height,
                            .samples = VK_SAMPLE_COUNT_1_BIT,
                            .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    image->levels = count_levels(source, image->width, image->height);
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

/* A key is newly down for one frame, and each press toggles it. */
bool renderer_update_keyboard(renderer *r, const scene_input *input, tw_error *error)
{
    uint8_t(*rows)[SCENE_KEY_COUNT][4] = r->keyboard;
    bool has_changed = false;
    for (size_t key = 0; key < SCENE_KEY_COUNT; key++) {
        uint8_t down = input->keys_down[key] ? UINT8_MAX : 0, pressed = down & ~*rows[KEYS_DOWN][key];
        has_changed |= down != *rows[KEYS_DOWN][key] || pressed != *rows[KEYS_PRESSED][key];
        *rows[KEYS_DOWN][key] = down;
        *rows[KEYS_PRESSED][key] = pressed;
        *rows[KEYS_TOGGLED][key] ^= pressed;
    }
    array_foreach (image, &r->scene->images) {
        if (has_changed && (*image)->is_keyboard &&
            !device_upload(r->device, renderer_image(r, *image, 0), 0, rows[0][0], sizeof *rows, error))
            return false;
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
