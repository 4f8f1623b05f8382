/* Finds those lines among a shader's tokens, and turns their words into a sampler. */
#include "client/load/fragment/headers.h"

#include "client/glsl/token.h"

void headers_read(arena *a, const char *text, channel_header headers[BINDING_CHANNEL_COUNT])
{
    memset(headers, 0, BINDING_CHANNEL_COUNT * sizeof *headers);
    for (glsl_token hash = glsl_token_at(text); hash.length; hash = glsl_token_after(hash)) {
        glsl_token name = glsl_token_after(hash);
        if (*hash.start != '#' || !glsl_token_in(name, "iChannel0 iChannel1 iChannel2 iChannel3"))
            continue;
        const char *rest = name.start + name.length, *quote = rest + strcspn(rest, "\"'\n");
        if (*quote != '"' && *quote != '\'')
            continue;
        const char *value = arena_printf(a, "%.*s", (int)strcspn(quote + 1, "\"'\n"), quote + 1);
        channel_header *header = &headers[rest[-1] - '0'];
        glsl_token property = glsl_token_at(rest + strspn(rest, ":"));
        *(glsl_token_is(property, "WrapMode")    ? &header->wrap_mode
          : glsl_token_is(property, "MinFilter") ? &header->min_filter
          : glsl_token_is(property, "MagFilter") ? &header->mag_filter
          : glsl_token_is(property, "Type")      ? &header->type
                                                 : &header->source) = glsl_without_file_scheme(value);
    }
}

/* The filters have OpenGL's names, such as NearestMipMapLinear. */
static scene_filter filter_of(const char *name)
{
    return strncmp(name, "Nearest", strlen("Nearest")) == 0 ? SCENE_NEAREST : SCENE_LINEAR;
}

void headers_apply(const channel_header *header, scene_sampler *sampler)
{
    if (header->wrap_mode)
        sampler->wrap_u = sampler->wrap_v = strcmp(header->wrap_mode, "Clamp") == 0    ? SCENE_CLAMP
                                            : strcmp(header->wrap_mode, "Mirror") == 0 ? SCENE_MIRROR
                                                                                       : SCENE_REPEAT;
    if (header->mag_filter)
        sampler->magnify = filter_of(header->mag_filter);
    if (header->min_filter) {
        const char *mipmap = strstr(header->min_filter, "MipMap");
        sampler->minify = filter_of(header->min_filter);
        sampler->between_levels = mipmap ? filter_of(mipmap + strlen("MipMap")) : SCENE_NO_MIPMAPS;
    }
}
