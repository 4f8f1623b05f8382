/* Text decoding through the C library's iconv. We pick the encoding from the byte-order mark, or from the
 * position of the zero bytes around ASCII characters, and iconv converts it to UTF-8. A last pass removes
 * the marks and turns CR LF and CR into LF. */
#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DOS_END_OF_FILE = 0x1a,
    ASCII_END = 0x80,
    SAMPLED_UNITS = 256,
    LONGEST_UTF8 = 4
};

static const char utf8_mark[] = "\xef\xbb\xbf", replacement_character[] = "\xef\xbf\xbd";

typedef struct encoding {
    const char *name; /* as iconv knows it */
    size_t unit;      /* the bytes in a code unit */
    size_t low_byte;  /* the byte of a code unit that holds an ASCII character; the others are then zero */
    const char *mark; /* the byte-order mark */
} encoding;

/* UTF-32 comes first, because its little-endian mark starts with that of UTF-16. */
static const encoding wide_encodings[] = {
    {"UTF-32LE", 4, 0, "\xff\xfe\0\0"},
    {"UTF-32BE", 4, 3, "\0\0\xfe\xff"},
    {"UTF-16LE", 2, 0, "\xff\xfe"},
    {"UTF-16BE", 2, 1, "\xfe\xff"},
};
static const encoding utf8 = {.name = "UTF-8", .unit = 1};

/* iconv has to be told the encoding. A file without a byte-order mark still shows it, since source text is
 * largely ASCII: we ask that over a quarter of the first code units are. */
static bool is_encoded_as(const encoding *e, const uint8_t *bytes, size_t size)
{
    size_t units = MIN(size / e->unit, SAMPLED_UNITS), ascii = 0;
    for (const uint8_t *unit = bytes; unit < bytes + units * e->unit; unit += e->unit) {
        uint8_t alone[sizeof(uint32_t)] = {0}, low = unit[e->low_byte];
        alone[e->low_byte] = low;
        ascii += low && low < ASCII_END && memcmp(unit, alone, e->unit) == 0;
    }
    return 4 * ascii > units || (units && memcmp(bytes, e->mark, e->unit) == 0);
}

static const encoding *choose_encoding(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(wide_encodings); i++) {
        if (is_encoded_as(&wide_encodings[i], bytes, size))
            return &wide_encodings[i];
    }
    return &utf8;
}

#define NO_CONVERTER ((iconv_t) - 1)

/* Writes UTF-8 from `to` up to `limit`, and returns its end, or NULL with errno set. iconv stops at each
 * invalid code unit. In UTF-8 we read that byte as Latin-1, and in the other encodings the unit becomes
 * U+FFFD. */
static char *convert_to_utf8(char *to, const char *limit, const encoding *e, char *from, size_t left)
{
    iconv_t converter = iconv_open(utf8.name, e->name), latin1 = NO_CONVERTER;
    if (converter == NO_CONVERTER)
        return NULL;
    while (to && left >= e->unit) {
        iconv(converter, &from, &left, &to, &(size_t){limit - to});
        if (left < e->unit)
            break;
        if (e == &utf8 && latin1 == NO_CONVERTER)
            latin1 = iconv_open(utf8.name, "ISO-8859-1");
        if (latin1 != NO_CONVERTER)
            iconv(latin1, &(char *){from}, &(size_t){1}, &to, &(size_t){limit - to});
        else
            to = e == &utf8 ? NULL : stpcpy(to, replacement_character);
        from += e->unit;
        left -= e->unit;
    }
    if (latin1 != NO_CONVERTER)
        iconv_close(latin1);
    iconv_close(converter);
    return to;
}

/* Works in place, and returns the new end. Files that were concatenated have marks in the middle too. */
static char *drop_marks_and_unify_line_ends(char *text, const char *end)
{
    char *to = text;
    bool follows_return = false;
    for (const char *from = text; from < end;) {
        if (strncmp(from, utf8_mark, strlen(utf8_mark)) == 0) {
            from += strlen(utf8_mark);
            follows_return = false;
            continue;
        }
        char c = *from++;
        if (c != '\n' || !follows_return)
            *to++ = c == '\r' ? '\n' : c;
        follows_return = c == '\r';
    }
    return to;
}

char *text_decode(arena *a, const void *bytes, size_t size, tw_error *error)
{
    /* Latin-1 grows the most, to two bytes for one. */
    char *text = arena_alloc_raw(a, 2, size + 1);
    if (!text) {
        error_format(error, "out of memory");
        return NULL;
    }
    char *end = convert_to_utf8(text, text + 2 * size, choose_encoding(bytes, size), (char *)bytes, size);
    if (!end) {
        error_format(error, "%s",
                     errno == ENOMEM ? "out of memory"
                                     : "iconv cannot convert its encoding here; save it as UTF-8");
        return NULL;
    }
    *end = '\0';
    end = drop_marks_and_unify_line_ends(text, end);
    while (end > text && (end[-1] == '\0' || end[-1] == DOS_END_OF_FILE))
        end--;
    *end = '\0';
    if (text + strlen(text) == end)
        return text;
    error_format(error, "not a text file (it holds zero bytes)");
    return NULL;
}

size_t text_character_length(const char *text)
{
    enum {
        FIRST_NONCHARACTER = 0xfffe,
        LAST_NONCHARACTER = 0xffff,
        LAST_CHARACTER = 0x10ffff
    };
    if ((uint8_t)*text < ASCII_END)
        return *text >= ' ' || *text == '\t' || *text == '\n' || *text == '\r';
    iconv_t converter = iconv_open("WCHAR_T", utf8.name);
    if (converter == NO_CONVERTER)
        return 0;
    /* With room for one character, iconv stops after the first. */
    wchar_t code = 0;
    char *end = (char *)text;
    iconv(converter, &end, &(size_t){strnlen(text, LONGEST_UTF8)}, &(char *){(char *)&code},
          &(size_t){sizeof code});
    iconv_close(converter);
    bool is_allowed = code < FIRST_NONCHARACTER || (code > LAST_NONCHARACTER && code <= LAST_CHARACTER);
    return is_allowed ? (size_t)(end - text) : 0;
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

size_t text_read_numbers(const char *text, double *numbers, size_t most)
{
    for (size_t count = 0; count < most; count++) {
        char *end;
        numbers[count] = strtod(text, &end);
        if (end == text || !isfinite((float)numbers[count]) || (*end && *end != ','))
            return 0;
        if (!*end)
            return count + 1;
        text = end + 1;
    }
    return 0;
}
