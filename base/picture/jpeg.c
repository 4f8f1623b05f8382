/* Reads and writes JPEG through libjpeg-turbo. The library fills in damaged data and only warns; here that
 * fails. */
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include <jerror.h>

#include "base/picture/codec.h"

enum {
    QUALITY = 92,
    EXIF_MARKER = JPEG_APP0 + 1,
    EXIF_ORIENTATION_TAG = 0x112,
    MAX_SCANS = 256 /* encoders write about ten, and each costs a pass over the picture however short it is */
};

typedef struct handler {
    struct jpeg_error_mgr manager; /* first, so that libjpeg's pointer to it is one to the handler */
    struct jpeg_progress_mgr progress;
    jmp_buf exit;
    tw_error *error;
} handler;

static void on_error(j_common_ptr jpeg)
{
    handler *h = (handler *)jpeg->err;
    char message[JMSG_LENGTH_MAX];
    h->manager.format_message(jpeg, message);
    error_format(h->error, "unreadable JPEG: %s",
                 h->manager.msg_code == JWRN_JPEG_EOF ? "the file is cut off" : message);
    longjmp(h->exit, 1);
}

/* Whether a warning leaves the pixels whole. */
static bool is_harmless(int code)
{
    return code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
           code == JWRN_NOT_SEQUENTIAL;
}

static void on_message(j_common_ptr jpeg, int level)
{
    if (level < 0 && !is_harmless(jpeg->err->msg_code))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    handler *h = (handler *)jpeg->err;
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS) {
        error_format(h->error, "the JPEG has more than the limit of %d scans", MAX_SCANS);
        longjmp(h->exit, 1);
    }
}

/* Adobe's programs, the source of CMYK files, store each ink inverted. */
static void convert_inks(picture *p, bool inverted)
{
    unsigned flip = inverted ? 0 : 0xff;
    for (size_t i = 0; i < picture_pixel_count(p); i++) {
        uint8_t *pixel = p->pixels + i * 4;
        for (int c = 0; c < 3; c++)
            pixel[c] = ((pixel[c] ^ flip) * (pixel[3] ^ flip) + 127) / 255;
        pixel[3] = 0xff;
    }
}

/* A number in Exif's data, whose first letter gives the byte order. It is 0 past the end. */
static size_t read_exif_number(const uint8_t *exif, size_t size, size_t at, size_t length)
{
    size_t number = 0;
    for (size_t i = 0; at + length <= size && i < length; i++)
        number = number << 8 | exif[at + (*exif == 'M' ? i : length - 1 - i)];
    return number;
}

/* The data's second word locates a directory: a count, and then entries of 12 bytes, each with a tag in its
 * first two bytes and a value from its ninth. */
static uint8_t find_orientation(j_decompress_ptr jpeg)
{
    static const char signature[] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        if (marker->data_length <= sizeof signature || memcmp(marker->data, signature, sizeof signature) != 0)
            continue;
        const uint8_t *exif = marker->data + sizeof signature;
        size_t size = marker->data_length - sizeof signature, directory = read_exif_number(exif, size, 4, 4);
        for (size_t i = 0, at = directory + 2; i < read_exif_number(exif, size, directory, 2);
             i++, at += 12) {
            if (read_exif_number(exif, size, at, 2) == EXIF_ORIENTATION_TAG)
                return (uint8_t)read_exif_number(exif, size, at + 8, 2);
        }
    }
    return 0;
}

static bool read_picture(arena *a, j_decompress_ptr jpeg, const uint8_t *data, size_t size, picture *out)
{
    handler *h = (handler *)jpeg->err;
    if (setjmp(h->exit))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &h->progress;
    jpeg_mem_src(jpeg, data, size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    out->orientation = find_orientation(jpeg);
    out->width = jpeg->image_width;
    out->height = jpeg->image_height;
    if (!picture_allocate(a, out, h->error))
        return false;

    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < out->height) {
        JSAMPROW row = out->pixels + (size_t)jpeg->output_scanline * out->width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (jpeg->out_color_space == JCS_CMYK)
        convert_inks(out, jpeg->saw_Adobe_marker);
    jpeg_finish_decompress(jpeg);
    return true;
}

bool picture_decode_jpeg(arena *a, const uint8_t *data, size_t size, picture_depth depth, picture *out,
                         tw_error *error)
{
    (void)depth;
    handler h = {.progress.progress_monitor = on_progress, .error = error};
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&h.manager)};
    h.manager.error_exit = on_error;
    h.manager.emit_message = on_message;
    bool ok = read_picture(a, &jpeg, data, size, out);
    jpeg_destroy_decompress(&jpeg);
    return ok;
}

typedef struct encoding {
    struct jpeg_compress_struct jpeg;
    unsigned char *bytes; /* from malloc */
    unsigned long size;
} encoding;

static bool write_picture(encoding *e, const picture *p)
{
    j_compress_ptr jpeg = &e->jpeg;
    if (setjmp(((handler *)jpeg->err)->exit))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, &e->bytes, &e->size);
    jpeg->image_width = p->width;
    jpeg->image_height = p->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    /* Rendered pictures have sharp edges between colours, which chroma subsampling would smear. */
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < p->height)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){p->pixels + (size_t)jpeg->next_scanline * p->width * 4}, 1);
    jpeg_finish_compress(jpeg);
    return true;
}

uint8_t *picture_encode_jpeg(arena *a, const picture *p, size_t *size, tw_error *error)
{
    handler h = {.error = error};
    encoding e = {.jpeg.err = jpeg_std_error(&h.manager)};
    h.manager.error_exit = on_error;
    picture bytes = *p;
    bool ok = picture_convert(a, &bytes, PICTURE_8_BITS, error) && write_picture(&e, &bytes);
    uint8_t *kept = ok ? arena_copy(a, e.bytes, e.size) : NULL;
    jpeg_destroy_compress(&e.jpeg);
    if (ok)
        free(e.bytes); /* after a failure, libjpeg may have freed it in growing it */
    *size = e.size;
    if (!kept)
        error_format(error, "not enough memory to encode a JPEG");
    return kept;
}
