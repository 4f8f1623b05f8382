/* Loads a channel's picture from a file, or takes one of the built-in textures. */
#include "client/load/common/channel.h"

#include "base/os/file.h"
#include "base/picture/picture.h"
#include "client/textures/textures.h"

static const scene_sampler sound_sampler = {
    .between_levels = SCENE_NO_MIPMAPS, .wrap_u = SCENE_CLAMP, .wrap_v = SCENE_CLAMP};

const char *channel_default(uint32_t channel)
{
    return builtin_textures[channel].name;
}

bool channel_load(scene *s, const char *source, scene_texture *texture, tw_error *error)
{
    scene_image *image =
        scene_add_image(s, (scene_image){.name = arena_strdup(&s->memory, source), .mipmapped = true});
    *texture = (scene_texture){.image = image};
    for (const builtin_texture *builtin = builtin_textures; builtin->name; builtin++) {
        if (strcmp(source, builtin->name) == 0) {
            image->pixels = builtin->pixels;
            image->width = builtin->width;
            image->height = builtin->height;
            if (builtin->is_sound)
                texture->sampler = sound_sampler;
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
