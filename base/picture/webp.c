/* Reads WebP through libwebp, which is loaded when it is first needed. */
#include <webp/decode.h>

#include "base/os/library.h"
#include "base/picture/codec.h"

#define WEBP_SYMBOLS(X) X(WebP, GetInfo) X(WebP, DecodeRGBAInto)

typedef LIBRARY_TABLE(WEBP_SYMBOLS) webp_library;

static bool read_size(webp_library *webp, const uint8_t *data, size_t size, picture *out, tw_error *error)
{
    if (!LIBRARY_LOAD(webp, WEBP_SYMBOLS, "libwebp.so.7"))
        return error_set(error,
                         "a WebP picture needs the library libwebp; install it (libwebp7 on Debian and "
                         "Ubuntu)");
    int width = 0, height = 0;
    bool ok = webp->GetInfo(data, size, &width, &height);
    out->width = (uint32_t)width;
    out->height = (uint32_t)height;
    return ok || error_set(error, "unreadable WebP: its header is damaged");
}

uint64_t picture_measure_webp(const uint8_t *data, size_t size)
{
    webp_library webp;
    picture p = {0};
    tw_error left_to_the_decoder;
    read_size(&webp, data, size, &p, &left_to_the_decoder);
    return picture_pixel_count(&p);
}

bool picture_decode_webp(arena *a, const uint8_t *data, size_t size, picture_depth depth, picture *out,
                         tw_error *error)
{
    (void)depth;
    webp_library webp;
    return read_size(&webp, data, size, out, error) && picture_allocate(a, out, error) &&
           (webp.DecodeRGBAInto(data, size, out->pixels, picture_byte_count(out), 4 * (int)out->width) ||
            error_set(error, "unreadable WebP: it is cut off, damaged or animated"));
}
