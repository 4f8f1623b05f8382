/* Reads JPEG through libjpeg-turbo. The library fills in damaged data and only warns; here that fails. */
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "base/picture/codec.h"

enum {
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

static bool read_picture(arena *a, j_decompress_ptr jpeg, const uint8_t *data, size_t size, picture *out)
{
    handler *h = (handler *)jpeg->err;
    if (setjmp(h->exit))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &h->progress;
    jpeg_mem_src(jpeg, data, size);
    jpeg_read_header(jpeg, TRUE);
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

bool picture_decode_jpeg(arena *a, const uint8_t *data, size_t size, picture *out, tw_error *error)
{
    handler h = {.progress.progress_monitor = on_progress, .error = error};
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&h.manager)};
    h.manager.error_exit = on_error;
    h.manager.emit_message = on_message;
    bool ok = read_picture(a, &jpeg, data, size, out);
    jpeg_destroy_decompress(&jpeg);
    return ok;
}
