/* Pictures in memory, and the PNG and JPEG files that hold them. Its library is tw_picture, apart from
 * tw_base, so that the driver links no image codec. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum {
    PICTURE_MAX_SIDE = 1 << 15,
    PICTURE_MAX_PIXELS = 1 << 28,
    PICTURE_MAX_FILE_SIZE = 1 << 30,
    PICTURE_WIDE_LEVEL = 257 /* one 8-bit level on the 16-bit scale */
};

/* A PNG text chunk. The key is 1 to 79 ASCII characters. */
typedef struct picture_text {
    const char *key, *value;
} picture_text;

/* RGBA, top row first, with no padding. The values are the file's own: no gamma or colour profile is
 * applied, and alpha is not multiplied in. */
typedef struct picture {
    uint32_t width, height;
    uint8_t *pixels;
    bool wide; /* `pixels` holds a uint16_t a channel, not a byte */
    const picture_text *texts;
    size_t text_count;
} picture;

typedef enum picture_depth {
    PICTURE_8_BITS,    /* 16-bit channels are rounded */
    PICTURE_FILE_DEPTH /* a 16-bit file gives a wide picture */
} picture_depth;

static inline size_t picture_pixel_count(const picture *p)
{
    return (size_t)p->width * p->height;
}

static inline size_t picture_byte_count(const picture *p)
{
    return picture_pixel_count(p) * (p->wide ? 8 : 4);
}

/* A channel of a pixel on the 16-bit scale, whatever the picture's depth. */
static inline int picture_wide_value(const picture *p, size_t pixel, int channel)
{
    size_t at = pixel * 4 + channel;
    return p->wide ? ((const uint16_t *)p->pixels)[at] : p->pixels[at] * PICTURE_WIDE_LEVEL;
}

bool picture_is_opaque(const picture *p);

/* For two pictures of one size: the largest difference of any channel of a pixel, on the 16-bit scale. */
int picture_pixel_error(const picture *expected, const picture *actual, size_t pixel);
/* How many of their pixels have a channel that differs by more than `levels` 8-bit levels. */
size_t picture_count_beyond(const picture *expected, const picture *actual, unsigned levels);

typedef enum picture_codec {
    PICTURE_UNKNOWN,
    PICTURE_PNG,
    PICTURE_JPEG
} picture_codec;

/* Tells the file format from the signature at the start of the data. */
picture_codec picture_identify(const void *data, size_t size);

/* Decodes any PNG or JPEG, told apart by content, into the arena. Cut-off or corrupt data is an error, whose
 * message gives the cause alone. No function here jumps to the arena's `on_failure`. */
bool picture_decode(arena *a, const void *data, size_t size, picture_depth depth, picture *out,
                    tw_error *error);
/* Like picture_decode, from a file. The message names the file. */
bool picture_read(arena *a, const char *path, picture_depth depth, picture *out, tw_error *error);

/* How many pixels the header of a PNG or JPEG claims. 0 for other data. */
uint64_t picture_measure(const void *data, size_t size);

/* The value of a text chunk, or NULL. */
const char *picture_find_text(const picture *p, const char *key);

/* A PNG of the picture and its texts, in the arena; NULL on failure. Equal pictures give equal bytes, and an
 * opaque one is stored without alpha. */
uint8_t *picture_encode_png(arena *a, const picture *p, size_t *size, tw_error *error);
/* Checks the name of a picture that is to be written. The extension chooses the format, and so must be .png.
 * A name with no extension, such as /dev/stdout, gets a PNG too. */
bool picture_check_name(const char *path, tw_error *error);
/* Writes a PNG as file_write does: `path` holds either its old bytes or the new. */
bool picture_write_png(const char *path, const picture *p, tw_error *error);
