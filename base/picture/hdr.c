/* Reads Radiance's HDR format through stb_image. It runs under picture_decode_apart, and so frees nothing. */
#include <stb/stb_image.h>

#include "base/picture/codec.h"

typedef struct source {
    const uint8_t *next;
    size_t left;
    jmp_buf cut_off;
} source;

/* stb_image asks for more only when it needs more, and would go on with zeros if it got none. */
static int read_bytes(void *context, char *to, int wanted)
{
    source *from = context;
    if (!from->left)
        longjmp(from->cut_off, 1);
    size_t count = MIN((size_t)wanted, from->left);
    memcpy(to, from->next, count);
    from->next += count;
    from->left -= count;
    return (int)count;
}

static int is_at_end(void *context)
{
    return !((source *)context)->left;
}

bool picture_decode_hdr(arena *a, const uint8_t *data, size_t size, picture_depth depth, picture *out,
                        tw_error *error)
{
    int width, height;
    if (!stbi_info_from_memory(data, (int)size, &width, &height, NULL) || width < 1 || height < 1)
        return error_set(error,
                         "unreadable HDR: its header is damaged, or its rows do not run from the top left");
    *out = (picture){.width = (uint32_t)width, .height = (uint32_t)height, .depth = depth};
    if (!picture_allocate(a, out, error))
        return false;
    arena_take_back(a, out->pixels);
    source from = {.next = data, .left = size};
    if (setjmp(from.cut_off))
        return error_set(error, "unreadable HDR: the file is cut off");
    out->pixels = (uint8_t *)stbi_loadf_from_callbacks(
        &(stbi_io_callbacks){.read = read_bytes, .eof = is_at_end}, &from, &width, &height, NULL, 4);
    return out->pixels || error_set(error, "unreadable HDR: %s", stbi_failure_reason());
}
