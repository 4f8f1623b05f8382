/* Reads and writes PNG through libpng, which reports a failure by jumping. */
#include <png.h>

#include "base/array.h"
#include "base/picture/codec.h"

enum {
    FAST_COMPRESSION = 2
};

static void on_error(png_structp png, png_const_charp message)
{
    error_format(png_get_error_ptr(png), "%s", message);
    png_longjmp(png, 1);
}

/* Warnings concern ancillary chunks. Of those, only transparency affects the pixels. */
static void on_warning(png_structp png, png_const_charp message)
{
    if (strcmp(message, "tRNS: CRC error") == 0)
        on_error(png, message);
}

typedef struct source {
    const uint8_t *next;
    size_t left;
} source;

/* libpng would allocate all that a chunk's header claims before it finds the data missing. */
static void read_bytes(png_structp png, png_bytep to, size_t count)
{
    source *from = png_get_io_ptr(png);
    bool is_header = png_get_io_state(png) & PNG_IO_CHUNK_HDR;
    if (count > from->left || (is_header && png_get_uint_32(from->next) > from->left))
        png_error(png, "the file is cut off");
    memcpy(to, from->next, count);
    from->next += count;
    from->left -= count;
}

static bool copy_texts(arena *a, png_structp png, png_infop info, picture *out)
{
    png_textp chunks;
    int count = png_get_text(png, info, &chunks, NULL);
    picture_text *texts = arena_array(a, picture_text, count);
    if (!texts)
        return false;
    for (int i = 0; i < count; i++) {
        texts[i] = (picture_text){arena_strdup(a, chunks[i].key), arena_strdup(a, chunks[i].text)};
        if (!texts[i].key || !texts[i].value)
            return false;
    }
    out->texts = texts;
    out->text_count = count;
    return true;
}

static bool read_picture(arena *a, png_structp png, png_infop info, picture_depth depth, picture *out,
                         tw_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return error_wrap(error, "corrupt PNG: ");
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_WARN_DISCARD);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* picture_allocate words it better */
    png_read_info(png, info);
    out->width = png_get_image_width(png, info);
    out->height = png_get_image_height(png, info);
    out->depth = depth && png_get_bit_depth(png, info) == 16 ? PICTURE_16_BITS : PICTURE_8_BITS;
    if (!picture_allocate(a, out, error))
        return false;

    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    if (out->depth)
        png_set_swap(png);
    else
        png_set_scale_16(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    size_t stride = picture_byte_count(out) / out->height;
    for (int pass = 0; pass < passes; pass++) {
        for (uint32_t y = 0; y < out->height; y++)
            png_read_row(png, out->pixels + y * stride, NULL);
    }
    png_read_end(png, info);
    return copy_texts(a, png, info, out) || error_set(error, "not enough memory for the PNG's text");
}

bool picture_decode_png(arena *a, const uint8_t *data, size_t size, picture_depth depth, picture *out,
                        tw_error *error)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    source from = {data, size};
    png_set_read_fn(png, &from, read_bytes);
    bool ok = info ? read_picture(a, png, info, depth, out, error) : error_set(error, "cannot start libpng");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

typedef struct sink {
    arena *memory;
    ARRAY(uint8_t) bytes;
} sink;

static void write_bytes(png_structp png, png_bytep from, size_t count)
{
    sink *to = png_get_io_ptr(png);
    if (!array_reserve(to->memory, &to->bytes, count))
        png_error(png, "not enough memory");
    memcpy(to->bytes.data + to->bytes.count, from, count);
    to->bytes.count += count;
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

/* A plain text chunk is Latin-1; UTF-8 needs the international kind. */
static int text_chunk_kind(const char *text)
{
    for (; *text; text++) {
        if (*text & 0x80)
            return PNG_ITXT_COMPRESSION_NONE;
    }
    return PNG_TEXT_COMPRESSION_NONE;
}

static bool write_picture(png_structp png, png_infop info, const picture *p, tw_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return error_wrap(error, "cannot encode a PNG: ");
    bool opaque = picture_is_opaque(p);
    png_set_IHDR(png, info, p->width, p->height, p->depth ? 16 : 8,
                 opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGB_ALPHA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, FAST_COMPRESSION);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    for (size_t i = 0; i < p->text_count; i++) {
        png_text chunk = {.compression = text_chunk_kind(p->texts[i].value),
                          .key = (char *)p->texts[i].key,
                          .text = (char *)p->texts[i].value};
        png_set_text(png, info, &chunk, 1);
    }
    png_write_info(png, info);
    if (opaque)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    if (p->depth)
        png_set_swap(png);
    size_t stride = picture_byte_count(p) / p->height;
    for (uint32_t y = 0; y < p->height; y++)
        png_write_row(png, p->pixels + y * stride);
    png_write_end(png, NULL);
    return true;
}

uint8_t *picture_encode_png(arena *a, const picture *p, size_t *size, tw_error *error)
{
    jmp_buf *on_failure = a->on_failure;
    a->on_failure = NULL;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    sink to = {.memory = a};
    png_set_write_fn(png, &to, write_bytes, flush_nothing);
    picture whole = *p;
    bool ok = (info || error_set(error, "cannot start libpng")) &&
              picture_convert(a, &whole, MIN(p->depth, PICTURE_16_BITS), error) &&
              write_picture(png, info, &whole, error);
    png_destroy_write_struct(&png, &info);
    a->on_failure = on_failure;
    *size = to.bytes.count;
    return ok ? to.bytes.data : NULL;
}
