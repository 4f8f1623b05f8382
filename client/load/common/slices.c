/* The slices of an image lie one after another, so a column of squares is already in the right order. */
#include "client/load/common/slices.h"

#include <unistd.h>

#include "base/os/file.h"
#include "client/scene/noise.h"
#include "client/scene/panorama.h"

enum {
    NOISE_SIDE = 32,
    MAX_VOLUME_SIDE = 2048,
    MAX_VOLUME_TEXELS = 1 << 24
};

static void take_column(const picture *p, uint32_t slice_count, scene_image *image)
{
    image->format = scene_format_of_depth(p->depth);
    image->pixels = p->pixels;
    image->width = p->width;
    image->height = p->height / slice_count;
    image->slice_count = slice_count;
}

static const char *name_face(scene *s, const char *first, int face)
{
    const char *name = basename(first), *extension = strrchr(name, '.') ?: "";
    return arena_printf(&s->memory, "%.*s_%d%s", (int)(strlen(name) - strlen(extension)), name, face,
                        extension);
}

static bool gather_faces(scene *s, const char *first, picture *p, tw_error *error)
{
    const picture first_face = *p;
    path_boundary beside = {first, s->boundary.allows_outside};
    size_t size = picture_byte_count(p);
    p->height *= SCENE_CUBE_FACES;
    bool ok = picture_allocate(&s->bulk, p, error);
    if (ok)
        memcpy(p->pixels, first_face.pixels, size);
    for (int i = 1; ok && i < SCENE_CUBE_FACES; i++) {
        const char *path = path_follow(&s->memory, &beside, first, name_face(s, first, i), error);
        if (!path)
            return false;
        scene_note_file(s, path);
        arena scratch = {0};
        picture face;
        ok = picture_read(&scratch, path, p->depth, &face, error) &&
             picture_convert(&scratch, &face, p->depth, error) &&
             ((face.width == p->width && face.height == p->width) ||
              error_set(error, "the face %s is of another size", path));
        if (ok)
            memcpy(p->pixels + i * size, face.pixels, size);
        arena_free(&scratch);
    }
    return ok;
}

bool slices_from_picture(scene *s, const char *source, picture p, bool is_bottom_up, scene_image *image,
                         tw_error *error)
{
    if (image->kind == GLSL_SAMPLER_3D) {
        if (!picture_stack_squares(&s->bulk, &p, error))
            return false;
        take_column(&p, p.height % p.width ? 1 : p.height / p.width, image);
        return true;
    }
    bool is_first_face =
        p.width == p.height && access(path_beside(&s->memory, source, name_face(s, source, 1)), F_OK) == 0;
    if (is_first_face ? !gather_faces(s, source, &p, error)
                      : !panorama_to_cube_map(&s->bulk, &p, is_bottom_up, error))
        return false;
    take_column(&p, SCENE_CUBE_FACES, image);
    return true;
}

bool slices_read_volume_file(scene *s, const char *path, scene_image *image, tw_error *error)
{
    struct {
        char signature[4];
        uint32_t sides[3];
        uint8_t channel_count, layout;
        uint16_t format; /* 0 for bytes */
    } header;
    size_t size;
    const char *data = scene_read_file(s, path, &size, error);
    if (!data)
        return false;
    if (size < sizeof header || memcmp(data, "BIN", 3) != 0)
        return error_set(error, "%s: not a volume from Shadertoy", path);
    memcpy(&header, data, sizeof header);
    uint64_t count = 1;
    for (int i = 0; i < 3; i++)
        count *= header.sides[i] <= MAX_VOLUME_SIDE ? header.sides[i] : 0;
    if (!count || count > MAX_VOLUME_TEXELS)
        return error_set(error, "%s: the volume is empty, or passes the limits of %d a side and %d texels",
                         path, MAX_VOLUME_SIDE, MAX_VOLUME_TEXELS);
    if (header.format || header.channel_count < 1 || header.channel_count > 4)
        return error_set(error, "%s: only volumes of 1 to 4 bytes a texel are read", path);
    if (size - sizeof header < count * header.channel_count)
        return error_set(error, "%s: the file is cut off", path);
    uint8_t *pixels = arena_alloc(&s->bulk, count, 4);
    for (size_t i = 0; i < count; i++) {
        pixels[4 * i + 3] = UINT8_MAX;
        memcpy(pixels + 4 * i, data + sizeof header + i * header.channel_count, header.channel_count);
    }
    take_column(&(picture){header.sides[0], header.sides[1] * header.sides[2], .pixels = pixels},
                header.sides[2], image);
    return true;
}

void slices_make_noise(scene *s, scene_image *image)
{
    picture p = {.width = NOISE_SIDE, .height = NOISE_SIDE * NOISE_SIDE};
    p.pixels = arena_alloc_raw(&s->bulk, picture_byte_count(&p), 1);
    for (uint32_t i = 0; i < picture_byte_count(&p); i++)
        p.pixels[i] = (uint8_t)(256 * noise_white(i / 4 % NOISE_SIDE, i / 4 / NOISE_SIDE, 20 + i % 4));
    take_column(&p, NOISE_SIDE, image);
}
