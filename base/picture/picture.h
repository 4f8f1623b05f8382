/* Pictures in memory, and the files that hold them. Its library is tw_picture, apart from tw_base, so that
 * the driver links no image codec. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum {
    PICTURE_MAX_SIDE = 1 << 15,
    PICTURE_MAX_PIXELS = 1 << 28,
    PICTURE_MAX_FLOAT_PIXELS = 1 << 25,
    PICTURE_MAX_FILE_SIZE = 1 << 30,
    PICTURE_WIDE_LEVEL = 257 /* one 8-bit level on the 16-bit scale */
};

/* A PNG's text chunk, or an EXR's string attribute. The key is 1 to 31 ASCII characters. */
typedef struct picture_text {
    const char *key, *value;
} picture_text;

/* What each channel of a pixel is. */
typedef enum picture_depth {
    PICTURE_8_BITS,
    PICTURE_16_BITS,
    PICTURE_FLOATS,
    PICTURE_FILE_DEPTH = PICTURE_FLOATS /* as the most that a reader may give, it changes no picture */
} picture_depth;

/* RGBA, top row first, with no padding. The values are the file's own: no gamma or colour profile is
 * applied, and alpha is neither multiplied in nor divided out. */
typedef struct picture {
    uint32_t width, height;
    uint8_t *pixels;
    picture_depth depth;
    uint8_t orientation; /* Exif's, until picture_turn_upright; 0 or 1 is upright */
    const picture_text *texts;
    size_t text_count;
} picture;

static inline size_t picture_pixel_count(const picture *p)
{
    return (size_t)p->width * p->height;
}

static inline size_t picture_pixel_size(const picture *p)
{
    return (size_t)4 << p->depth;
}

static inline size_t picture_byte_count(const picture *p)
{
    return picture_pixel_count(p) * picture_pixel_size(p);
}

static inline unsigned picture_bit_depth(picture_depth depth)
{
    return 8u << depth;
}

/* A value from 0 to 1 as a whole number up to `most`. Others are clamped, and NaN is 0. */
static inline int picture_quantize(double value, int most)
{
    return value > 0 ? (int)(MIN(value, 1) * most + 0.5) : 0;
}

/* A channel of a pixel on the 16-bit scale, whatever the picture's depth. */
static inline int picture_wide_value(const picture *p, size_t pixel, int channel)
{
    size_t at = pixel * 4 + channel;
    if (p->depth == PICTURE_FLOATS)
        return picture_quantize(((const float *)p->pixels)[at], UINT16_MAX);
    return p->depth ? ((const uint16_t *)p->pixels)[at] : p->pixels[at] * PICTURE_WIDE_LEVEL;
}

/* The same on the scale where white is 1. */
static inline float picture_value(const picture *p, size_t pixel, int channel)
{
    return p->depth == PICTURE_FLOATS ? ((const float *)p->pixels)[pixel * 4 + channel]
                                      : (float)picture_wide_value(p, pixel, channel) / UINT16_MAX;
}

static inline void picture_set_value(picture *p, size_t pixel, int channel, float value)
{
    size_t at = pixel * 4 + channel;
    if (p->depth == PICTURE_FLOATS)
        ((float *)p->pixels)[at] = value;
    else if (p->depth)
        ((uint16_t *)p->pixels)[at] = (uint16_t)picture_quantize(value, UINT16_MAX);
    else
        p->pixels[at] = (uint8_t)picture_quantize(value, UINT8_MAX);
}

/* pixels.c. Each function with an arena gives the picture new pixels there, if it has to. */

/* Checks the size that is set in `p` against the limits, and allocates its pixels. */
bool picture_allocate(arena *a, picture *p, tw_error *error);
bool picture_convert(arena *a, picture *p, picture_depth depth, tw_error *error);
/* Turns and mirrors a photograph as its camera has asked. */
bool picture_turn_upright(arena *a, picture *p, tw_error *error);
/* Rearranges a row of squares as a column of them. Any other picture stays as it is. */
bool picture_stack_squares(arena *a, picture *p, tw_error *error);
bool picture_is_opaque(const picture *p);
void picture_make_opaque(picture *p);
/* Sets the colour of each pixel whose alpha is 0 to black. */
void picture_clear_transparent(picture *p);

/* The sRGB curve, between 0 and 1, with the same bits on every machine. */
double picture_srgb_to_linear(double encoded);
double picture_linear_to_srgb(double linear);

/* difference.c */

/* For two pictures of one size: the largest difference of any channel of a pixel, on the 16-bit scale. It is
 * at least 1 where two floats differ at all. */
int picture_pixel_error(const picture *expected, const picture *actual, size_t pixel);
/* How many of their pixels have a channel that differs by more than `levels` 8-bit levels. */
size_t picture_count_beyond(const picture *expected, const picture *actual, unsigned levels);

/* picture.c */

typedef enum picture_codec {
    PICTURE_UNKNOWN,
    PICTURE_PNG,
    PICTURE_JPEG,
    PICTURE_WEBP,
    PICTURE_EXR,
    PICTURE_HDR /* Radiance's */
} picture_codec;

/* Tells the file format from the signature at the start of the data. */
picture_codec picture_identify(const void *data, size_t size);

/* Decodes a picture of any of those formats into the arena. One with more than that depth is rounded to it.
 * Cut-off or corrupt data is an error, whose message gives the cause alone. No function here jumps to the
 * arena's `on_failure`. */
bool picture_decode(arena *a, const void *data, size_t size, picture_depth depth, picture *out,
                    tw_error *error);
/* Like picture_decode, from a file, and upright. The message names the file. */
bool picture_read(arena *a, const char *path, picture_depth depth, picture *out, tw_error *error);

/* How many pixels the header of a PNG, JPEG or WebP claims. 0 for other data. */
uint64_t picture_measure(const void *data, size_t size);

/* The value of a text, or NULL. */
const char *picture_find_text(const picture *p, const char *key);

/* A PNG of the picture and its texts, in the arena; NULL on failure. Equal pictures give equal bytes, an
 * opaque one is stored without alpha, and floats are stored in 16 bits. */
uint8_t *picture_encode_png(arena *a, const picture *p, size_t *size, tw_error *error);

/* The format that a picture of this name is written in: PNG, JPEG or EXR. A name with no extension, such as
 * /dev/stdout, gets a PNG. */
picture_codec picture_codec_for_name(const char *path);
/* Fails where that is PICTURE_UNKNOWN. */
bool picture_check_name(const char *path, tw_error *error);
/* Writes in that format, as file_write does: `path` holds either its old bytes or the new. */
bool picture_write(const char *path, const picture *p, tw_error *error);
