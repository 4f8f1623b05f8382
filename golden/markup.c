#include "golden/markup.h"

#include <stdlib.h>

#include "base/os/file.h"

size_t markup_character_length(const char *text)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80)
        return bytes[0] >= ' ' || bytes[0] == '\t' || bytes[0] == '\n' || bytes[0] == '\r';
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool allowed =
        code < 0xd800 || (code >= 0xe000 && code < 0xfffe) || (code >= 0x10000 && code <= 0x10ffff);
    return allowed && code >= smallest[length] ? length : 0;
}

void markup_text(FILE *out, const char *text)
{
    while (*text) {
        size_t length = markup_character_length(text);
        if (!length)
            fputs("&#xfffd;", out);
        else if (strchr("<>&\"'\t\n\r", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, length, out);
        text += MAX(length, 1);
    }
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
