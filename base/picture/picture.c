/* Picks the codec for some bytes, and connects the codecs to files. */
#include "base/picture/picture.h"

#include "base/os/file.h"
#include "base/picture/codec.h"

static bool starts_with(const void *data, size_t size, const char *signature)
{
    return size >= strlen(signature) && memcmp(data, signature, strlen(signature)) == 0;
}

picture_codec picture_identify(const void *data, size_t size)
{
    if (starts_with(data, size, "\x89PNG"))
        return PICTURE_PNG;
    if (starts_with(data, size, "RIFF") && size >= 12 && starts_with((const char *)data + 8, 4, "WEBP"))
        return PICTURE_WEBP;
    if (starts_with(data, size, "v/1\x01"))
        return PICTURE_EXR;
    if (starts_with(data, size, "#?RADIANCE") || starts_with(data, size, "#?RGBE"))
        return PICTURE_HDR;
    return starts_with(data, size, "\xff\xd8") ? PICTURE_JPEG : PICTURE_UNKNOWN;
}

static bool decode_by_content(arena *a, const void *data, size_t size, picture_depth depth, picture *out,
                              tw_error *error)
{
    static picture_decoder *const decoders[] = {[PICTURE_PNG] = picture_decode_png,
                                                [PICTURE_JPEG] = picture_decode_jpeg,
                                                [PICTURE_WEBP] = picture_decode_webp,
                                                [PICTURE_EXR] = picture_decode_exr,
                                                [PICTURE_HDR] = picture_decode_hdr};
    picture_codec codec = picture_identify(data, size);
    if (codec >= PICTURE_EXR)
        return picture_decode_apart(decoders[codec], a, data, size, out, error) &&
               picture_convert(a, out, depth, error);
    if (codec)
        return decoders[codec](a, data, size, depth, out, error);
    if (starts_with(data, size, "\xabKTX"))
        return error_set(error, "a KTX texture, which is not supported; convert it to PNG, JPEG or WebP");
    if (starts_with(data, size, "version https://git-lfs"))
        return error_set(error, "a Git LFS pointer, not a picture: run `git lfs pull`");
    return error_set(error, "%s",
                     size ? "not a PNG, JPEG, WebP, EXR or Radiance HDR picture" : "the file is empty");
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
    bool ok =
        data && ((picture_decode(a, data, size, depth, out, error) && picture_turn_upright(a, out, error)) ||
                 error_wrap(error, "%s: ", path));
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

picture_codec picture_codec_for_name(const char *path)
{
    if (!strchr(basename(path), '.') || file_has_extension(path, ".png"))
        return PICTURE_PNG;
    if (file_has_extension(path, ".jpg") || file_has_extension(path, ".jpeg"))
        return PICTURE_JPEG;
    return file_has_extension(path, ".exr") ? PICTURE_EXR : PICTURE_UNKNOWN;
}

bool picture_check_name(const char *path, tw_error *error)
{
    return picture_codec_for_name(path) ||
           error_set(error, "'%s' must end in .png, .jpg or .exr, not %s", path, strrchr(path, '.'));
}

bool picture_write(const char *path, const picture *p, tw_error *error)
{
    picture_codec codec = picture_codec_for_name(path);
    arena scratch = {0};
    size_t size;
    const uint8_t *data = (codec == PICTURE_EXR    ? picture_encode_exr
                           : codec == PICTURE_JPEG ? picture_encode_jpeg
                                                   : picture_encode_png)(&scratch, p, &size, error);
    bool ok = data ? file_write(path, data, size, error) : error_wrap(error, "%s: ", path);
    arena_free(&scratch);
    return ok;
}
