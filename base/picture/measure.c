/* Reads a picture's size from the IHDR chunk of a PNG or the start-of-frame segment of a JPEG. That is
 * quick enough to total a scene's pictures against a limit before any is decoded. */
#include "base/picture/codec.h"

enum {
    PNG_WIDTH_AT = 16,
    PNG_HEIGHT_AT = 20,
    JPEG_FRAME_HEADER_SIZE = 9
};

static uint64_t big_endian(const uint8_t *bytes, size_t count)
{
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* The markers from C0 to CF start a frame (SOF), except for C4 (DHT), C8 (reserved) and CC (DAC). */
static bool starts_frame(uint8_t marker)
{
    return marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
}

static bool has_length(uint8_t marker)
{
    return marker > 0x01 && marker != 0xff && (marker < 0xd0 || marker > 0xd9);
}

/* As a decoder does, it steps over stray bytes between the segments. */
static uint64_t measure_jpeg(const uint8_t *data, size_t size)
{
    for (size_t at = 0; at + JPEG_FRAME_HEADER_SIZE <= size;) {
        if (data[at] != 0xff || !has_length(data[at + 1]))
            at++;
        else if (starts_frame(data[at + 1]))
            return big_endian(data + at + 5, 2) * big_endian(data + at + 7, 2);
        else
            at += 2 + big_endian(data + at + 2, 2);
    }
    return 0;
}

uint64_t picture_measure(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    picture_codec codec = picture_identify(data, size);
    if (codec == PICTURE_PNG && size >= PNG_HEIGHT_AT + 4)
        return big_endian(bytes + PNG_WIDTH_AT, 4) * big_endian(bytes + PNG_HEIGHT_AT, 4);
    if (codec == PICTURE_WEBP)
        return picture_measure_webp(bytes, size);
    return codec == PICTURE_JPEG ? measure_jpeg(bytes, size) : 0;
}
