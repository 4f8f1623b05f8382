/* Escapes text for HTML and XML with numeric character references, and encodes base64 for data URIs. */
#include "golden/markup.h"

#include <stdlib.h>

#include "base/os/file.h"
#include "base/text.h"

void markup_text(FILE *out, const char *text)
{
    while (*text) {
        size_t length = text_character_length(text);
        if (!length)
            fputs("&#xfffd;", out);
        else if (strchr("<>&\"'\t\n\r", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, length, out);
        text += MAX(length, 1);
    }
}

void markup_begin_page(FILE *out, const char *title, const char *style)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><title>",
          out);
    markup_text(out, title);
    fprintf(out, "</title>\n<style>\n%s</style></head>\n<body><h1>", style);
    markup_text(out, title);
    fputs("</h1>", out);
}

void markup_base64(FILE *out, const uint8_t *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        size_t count = MIN(size - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)data[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            putc_unlocked(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=', out);
    }
}

bool markup_write_file(const char *path, void (*write)(FILE *out, const void *context), const void *context,
                       tw_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    bool ok = out;
    if (out) {
        write(out, context);
        ok = !ferror(out);
        ok = fclose(out) == 0 && ok;
    }
    ok = ok ? file_write(path, text, size, error)
            : error_set(error, "%s: not enough memory to write it", path);
    free(text);
    return ok;
}
