/* Textures: their images, still encoded, and their samplers. */
#include "base/picture/picture.h"
#include "client/load/gltf/reader.h"

/* glTF uses OpenGL's codes. */
enum {
    GL_NEAREST = 9728,
    GL_LINEAR,
    GL_NEAREST_MIPMAP_NEAREST = 9984,
    GL_LINEAR_MIPMAP_NEAREST,
    GL_NEAREST_MIPMAP_LINEAR,
    GL_LINEAR_MIPMAP_LINEAR,
    GL_REPEAT = 10497,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648
};

static const struct filter {
    uint32_t code;
    scene_filter within_level, between_levels;
} filters[] = {
    {GL_NEAREST, SCENE_NEAREST, SCENE_NO_MIPMAPS},
    {GL_LINEAR, SCENE_LINEAR, SCENE_NO_MIPMAPS},
    {GL_NEAREST_MIPMAP_NEAREST, SCENE_NEAREST, SCENE_NEAREST},
    {GL_LINEAR_MIPMAP_NEAREST, SCENE_LINEAR, SCENE_NEAREST},
    {GL_NEAREST_MIPMAP_LINEAR, SCENE_NEAREST, SCENE_LINEAR},
    {GL_LINEAR_MIPMAP_LINEAR, SCENE_LINEAR, SCENE_LINEAR},
};

static const uint32_t wrap_codes[] = {
    [SCENE_REPEAT] = GL_REPEAT, [SCENE_CLAMP] = GL_CLAMP_TO_EDGE, [SCENE_MIRROR] = GL_MIRRORED_REPEAT};

static const struct filter *read_filter(doc_value value, uint32_t fallback)
{
    uint32_t code = doc_unsigned(value, fallback);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (filters[i].code == code)
            return &filters[i];
    }
    doc_fail(value, "%u is not a filter", code);
}

static scene_wrap read_wrap(doc_value value)
{
    uint32_t code = doc_unsigned(value, GL_REPEAT);
    for (scene_wrap wrap = 0; wrap < COUNT_OF(wrap_codes); wrap++) {
        if (wrap_codes[wrap] == code)
            return wrap;
    }
    doc_fail(value, "%u is not a wrapping mode", code);
}

static scene_sampler read_sampler(doc_value sampler)
{
    const struct filter *minify = read_filter(doc_member(sampler, "minFilter"), GL_LINEAR_MIPMAP_LINEAR);
    scene_sampler result = {.minify = minify->within_level, .between_levels = minify->between_levels};
    result.magnify = read_filter(doc_member(sampler, "magFilter"), GL_LINEAR)->within_level;
    result.wrap_u = read_wrap(doc_member(sampler, "wrapS"));
    result.wrap_v = read_wrap(doc_member(sampler, "wrapT"));
    return result;
}

static bool is_picture(gltf_bytes bytes)
{
    return bytes.data && bytes.size > 4 && picture_identify(bytes.data, bytes.size) != PICTURE_UNKNOWN;
}

/* Models in other formats often come without their pictures, or with kinds that glTF lacks: NULL for those.
 */
static scene_image *read_image(doc_value image, scene_format format)
{
    scene *s = image.reader->scene;
    doc_value uri = doc_member(image, "uri");
    const char *path = NULL;
    gltf_bytes bytes = uri.json
                           ? gltf_load_uri(uri, &path)
                           : gltf_view_bytes(gltf_follow(doc_required(image, "bufferView"), "bufferViews"));
    if (gltf_of(image.reader)->is_converted && !is_picture(bytes)) {
        scene_warn(s, "drawn without %s, which %s", path ? path : "a picture in it",
                   bytes.data ? "is not a PNG, JPEG or WebP" : "cannot be read");
        return NULL;
    }
    const char *name = path ? path : arena_printf(&s->memory, "%s: %s", s->path, image.json_path);
    return scene_add_image(s, (scene_image){.name = name,
                                            .format = format,
                                            .encoded = bytes.data,
                                            .encoded_size = bytes.size,
                                            .is_from_model = true});
}

scene_texture gltf_read_texture(doc_value texture, scene_format format)
{
    scene_texture result = {.sampler = read_sampler(gltf_follow(doc_member(texture, "sampler"), "samplers"))};
    /* A PNG or JPEG beside a WebP is the same picture, and needs no further library. */
    doc_value source = gltf_follow(doc_member(texture, "source"), "images");
    if (!source.json)
        source = gltf_follow(doc_member(gltf_extension(texture, "EXT_texture_webp"), "source"), "images");
    if (source.json) {
        void **cached = gltf_cached(source, format);
        if (!*cached)
            *cached = read_image(source, format);
        scene_image *image = *cached;
        if (image)
            image->mipmapped |= result.sampler.between_levels != SCENE_NO_MIPMAPS;
        result.image = image;
    }
    return result;
}
