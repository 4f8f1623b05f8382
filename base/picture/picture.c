/* Picks the codec for some bytes, and connects the codecs to files. */
#include "base/picture/picture.h"

#include "base/os/file.h"
#include "base/picture/codec.h"

bool picture_allocate(arena *a, picture *p, tw_error *error)
{
    if (p->width > PICTURE_MAX_SIDE || p->height > PICTURE_MAX_SIDE ||
        picture_pixel_count(p) > PICTURE_MAX_PIXELS)
        return error_set(error, "the picture is too large: %ux%u (the limits are %d a side and %d pixels)",
                         p->width, p->height, PICTURE_MAX_SIDE, PICTURE_MAX_PIXELS);
    p->pixels = arena_alloc_raw(a, 1, picture_byte_count(p));
    return p->pixels || error_set(error, "not enough memory for a %ux%u picture", p->width, p->height);
}

bool picture_is_opaque(const picture *p)
{
    size_t pixel = p->wide ? 8 : 4, size = picture_byte_count(p);
    uint8_t all = 0xff;
    for (size_t end = pixel; end <= size; end += pixel)
        all &= p->pixels[end - 1] & p->pixels[end - pixel / 4];
    return all == 0xff;
}

static bool starts_with(const void *data, size_t size, const char *signature)
{
    return size >= strlen(signature) && memcmp(data, signature, strlen(signature)) == 0;
}

picture_codec picture_identify(const void *data, size_t size)
{
    if (starts_with(data, size, "\x89PNG"))
        return PICTURE_PNG;
    return starts_with(data, size, "\xff\xd8") ? PICTURE_JPEG : PICTURE_UNKNOWN;
}

static bool decode_by_content(arena *a, const void *data, size_t size, picture_depth depth, picture *out,
                              tw_error *error)
{
    picture_codec codec = picture_identify(data, size);
    if (codec == PICTURE_PNG)
        return picture_decode_png(a, data, size, depth, out, error);
    if (codec == PICTURE_JPEG)
        return picture_decode_jpeg(a, data, size, out, error);
    if (starts_with(data, size, "version https://git-lfs"))
        return error_set(error, "a Git LFS pointer, not a picture: run `git lfs pull`");
    return error_set(error, "%s", size ? "not a PNG or JPEG picture" : "the file is empty");
}

bool picture_decode(arena *a, const void *data, size_t size, picture_depth depth, picture *out,
                    tw_error *error)
{
    /* A jump out of a codec would leak its state. */
    jmp_buf *on_failure = a->on_failure;
    a->on_failure = NULL;
    *out = (picture){0};
    bool ok = decode_by_content(a, data, size, depth, out, error);
    a->on_failure = on_failure;
    if (!ok)
        *out = (picture){0};
    return ok;
}

bool picture_read(arena *a, const char *path, picture_depth depth, picture *out, tw_error *error)
{
    arena scratch = {0};
    size_t size;
    const char *data = file_read_at_most(&scratch, path, PICTURE_MAX_FILE_SIZE, &size, error);
    bool ok = data && (picture_decode(a, data, size, depth, out, error) || error_wrap(error, "%s: ", path));
    arena_free(&scratch);
    return ok;
}

const char *picture_find_text(const picture *p, const char *key)
{
    for (size_t i = 0; i < p->text_count; i++) {
        if (strcmp(p->texts[i].key, key) == 0)
            return p->texts[i].value;
    }
    return NULL;
}

bool picture_write_png(const char *path, const picture *p, tw_error *error)
{
    arena scratch = {0};
    size_t size;
    const uint8_t *data = picture_encode_png(&scratch, p, &size, error);
    bool ok = data ? file_write(path, data, size, error) : error_wrap(error, "%s: ", path);
    arena_free(&scratch);
    return ok;
}

bool picture_check_name(const char *path, tw_error *error)
{
    const char *extension = strrchr(basename(path), '.');
    return !extension || file_has_extension(path, ".png") ||
           error_set(error, "the output is a PNG, so '%s' must end in .png, not %s", path, extension);
}
