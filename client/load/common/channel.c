/* Loads a channel's picture from a file, or takes one of the built-in textures. */
#include "client/load/common/channel.h"

#include "base/os/file.h"
#include "client/load/common/slices.h"
#include "client/scene/font.h"
#include "client/textures/textures.h"

enum {
    KEYBOARD_ROWS = 3
};

static const scene_sampler row_sampler = {
    .between_levels = SCENE_NO_MIPMAPS, .wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP};

const char *channel_default(uint32_t channel, glsl_sampler_kind kind)
{
    return kind == GLSL_SAMPLER_CUBE ? "builtin:sky"
           : kind                    ? "builtin:noise"
                                     : builtin_textures[channel].name;
}

glsl_sampler_kind channel_likely_kind(const char *source)
{
    return strcmp(source, "builtin:noise") == 0 || file_has_extension(source, ".bin") ? GLSL_SAMPLER_3D
                                                                                      : GLSL_SAMPLER_CUBE;
}

bool channel_is_builtin(const char *source)
{
    return strncmp(source, "builtin:", strlen("builtin:")) == 0;
}

static bool take_builtin(scene *s, const char *source, scene_image *image, scene_sampler *sampler,
                         tw_error *error)
{
    for (const builtin_texture *builtin = builtin_textures; builtin->name; builtin++) {
        if (strcmp(source, builtin->name) == 0) {
            image->pixels = builtin->pixels;
            image->width = builtin->width;
            image->height = builtin->height;
            *sampler = builtin->is_sound ? row_sampler : *sampler;
            return true;
        }
    }
    image->is_keyboard = strcmp(source, "builtin:keyboard") == 0;
    if (!image->is_keyboard && strcmp(source, "builtin:font") != 0)
        return error_set(
            error,
            "%s: the built-in textures are clouds, bricks, noise, checker, audio, sky, font and keyboard",
            source);
    image->width = image->is_keyboard ? SCENE_KEY_COUNT : FONT_SIDE;
    image->height = image->is_keyboard ? KEYBOARD_ROWS : FONT_SIDE;
    image->flip = image->mipmapped = !image->is_keyboard;
    uint8_t *pixels = arena_alloc(&s->bulk, (size_t)image->width * image->height, 4);
    image->pixels = pixels;
    if (image->is_keyboard) {
        *sampler = row_sampler;
        sampler->magnify = sampler->minify = SCENE_NEAREST;
    } else {
        font_paint(pixels);
    }
    return true;
}

bool channel_read_picture(scene *s, const char *source, picture *out, bool *is_bottom_up, tw_error *error)
{
    if (!channel_is_builtin(source)) {
        *is_bottom_up = false;
        scene_note_file(s, source);
        return picture_read(&s->bulk, source, PICTURE_FILE_DEPTH, out, error);
    }
    scene_image image = {0};
    bool ok = take_builtin(s, source, &image, &(scene_sampler){0}, error);
    *out = (picture){image.width, image.height, .pixels = (uint8_t *)image.pixels};
    *is_bottom_up = !image.flip;
    return ok;
}

/* A cube map or a volume is put together now, while a flat picture is decoded only as it is uploaded. */
static bool read_slices(scene *s, const char *source, scene_image *image, tw_error *error)
{
    picture p;
    bool is_bottom_up;
    if (image->kind == GLSL_SAMPLER_3D && strcmp(source, "builtin:noise") == 0) {
        slices_make_noise(s, image);
        return true;
    }
    if (image->kind == GLSL_SAMPLER_3D && file_has_extension(source, ".bin"))
        return slices_read_volume_file(s, source, image, error);
    return channel_read_picture(s, source, &p, &is_bottom_up, error) &&
           (slices_from_picture(s, source, p, is_bottom_up, image, error) ||
            error_wrap(error, "%s: ", source));
}

bool channel_load(scene *s, const char *source, glsl_sampler_kind kind, scene_texture *texture,
                  tw_error *error)
{
    scene_image *image = scene_add_image(
        s, (scene_image){.name = arena_strdup(&s->memory, source), .kind = kind, .mipmapped = true});
    *texture = (scene_texture){.image = image};
    if (kind)
        return read_slices(s, source, image, error);
    if (channel_is_builtin(source))
        return take_builtin(s, source, image, &texture->sampler, error);
    image->flip = true;
    scene_note_file(s, source);
    image->encoded = file_read_at_most(&s->bulk, source, PICTURE_MAX_FILE_SIZE, &image->encoded_size, error);
    return image->encoded != NULL;
}

void channel_set_reading(scene *s, const scene_texture *texture, bool is_srgb, bool is_upright)
{
    scene_image *image = scene_edit_image(s, texture->image);
    if (is_srgb && image->format == SCENE_RGBA8)
        image->format = SCENE_SRGBA8;
    image->flip &= is_upright;
}
