#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/os/file.h"

enum {
    BYTE_ORDER_MARK = 0xfeff,
    REPLACEMENT = 0xfffd,
    LAST_CHARACTER = 0x10ffff,
    DOS_END_OF_FILE = 0x1a,
    SNIFFED_UNITS = 256
};

typedef struct decoder {
    const uint8_t *next, *end;
    size_t unit; /* in bytes */
    bool big_endian;
} decoder;

static bool has_unit(const decoder *d)
{
    return (size_t)(d->end - d->next) >= d->unit;
}

static uint32_t take_unit(decoder *d)
{
    uint32_t value = 0;
    for (size_t i = 0; i < d->unit; i++)
        value |= (uint32_t)*d->next++ << 8 * (d->big_endian ? d->unit - 1 - i : i);
    return value;
}

/* Source text is mostly ASCII, which gives an encoding away where there is no mark. */
static bool suits(decoder d)
{
    size_t units = 0, ascii = 0;
    for (; units < SNIFFED_UNITS && has_unit(&d); units++) {
        uint32_t value = take_unit(&d);
        if (units == 0 && value == BYTE_ORDER_MARK)
            return true;
        ascii += value > 0 && value < 0x80;
    }
    return 4 * ascii > units;
}

static decoder choose_encoding(const uint8_t *bytes, size_t size)
{
    for (size_t unit = 4; unit > 1; unit /= 2) {
        for (int big_endian = 0; big_endian < 2; big_endian++) {
            decoder d = {bytes, bytes + size, unit, big_endian};
            if (suits(d))
                return d;
        }
    }
    return (decoder){bytes, bytes + size, 1, false};
}

static bool is_character(uint32_t code)
{
    return code <= LAST_CHARACTER && (code < 0xd800 || code > 0xdfff);
}

/* The lowest character that takes so many bytes after its first. */
static const uint32_t utf8_starts[] = {0, 0x80, 0x800, 0x10000};

static uint32_t finish_utf8(decoder *d, uint32_t first)
{
    size_t more = (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    if (!more || first >= 0xf8 || more > (size_t)(d->end - d->next))
        return first;
    uint32_t code = first & 0x3fu >> more;
    for (size_t i = 0; i < more; i++) {
        if ((d->next[i] & 0xc0) != 0x80)
            return first;
        code = code << 6 | (d->next[i] & 0x3f);
    }
    if (code < utf8_starts[more] || !is_character(code))
        return first;
    d->next += more;
    return code;
}

static uint32_t take_character(decoder *d)
{
    uint32_t code = take_unit(d);
    if (d->unit == 1)
        return finish_utf8(d, code);
    decoder after = *d;
    uint32_t low = d->unit == 2 && code >> 10 == 0xd800 >> 10 && has_unit(d) ? take_unit(&after) : 0;
    if (low >> 10 != 0xdc00 >> 10)
        return is_character(code) ? code : REPLACEMENT;
    *d = after;
    return 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
}

static char *put_utf8(char *to, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= utf8_starts[1]) + (code >= utf8_starts[2]) + (code >= utf8_starts[3]);
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return to;
}

char *text_decode(arena *a, const void *bytes, size_t size, tw_error *error)
{
    char *text = arena_alloc_raw(a, 2, size + 1), *to = text; /* Latin-1 grows the most */
    if (!text) {
        error_format(error, "out of memory");
        return NULL;
    }
    uint32_t before = 0;
    for (decoder d = choose_encoding(bytes, size); has_unit(&d);) {
        uint32_t code = take_character(&d);
        /* Files that were joined have marks in the middle. */
        if (code != BYTE_ORDER_MARK && !(code == '\n' && before == '\r'))
            to = put_utf8(to, code == '\r' ? '\n' : code);
        before = code;
    }
    while (to > text && (to[-1] == '\0' || to[-1] == DOS_END_OF_FILE))
        to--;
    *to = '\0';
    if (text + strlen(text) == to)
        return text;
    error_format(error, "not a text file (it holds zero bytes)");
    return NULL;
}

char *text_read(arena *a, const char *path, tw_error *error)
{
    size_t size;
    const char *bytes = file_read_at_most(a, path, TEXT_MAX_SIZE, &size, error);
    char *text = bytes ? text_decode(a, bytes, size, error) : NULL;
    if (bytes && !text)
        error_prepend(error, "%s: ", path);
    return text;
}

bool text_append(arena *a, text_buffer *buffer, const char *text, size_t length)
{
    if (!array_reserve(a, buffer, length + 1))
        return false;
    memcpy(buffer->data + buffer->count, text, length);
    buffer->count += length;
    buffer->data[buffer->count] = '\0';
    return true;
}

bool text_print(arena *a, text_buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length < 0 || !array_reserve(a, buffer, (size_t)length + 1))
        return false;
    va_start(args, format);
    buffer->count += (size_t)vsnprintf(buffer->data + buffer->count, (size_t)length + 1, format, args);
    va_end(args);
    return true;
}
