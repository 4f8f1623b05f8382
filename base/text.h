/* Decodes text files to UTF-8, in whichever encoding an editor saved them, and builds strings piece by
 * piece. */
#pragma once

#include "base/array.h"
#include "base/error.h"

enum {
    TEXT_MAX_SIZE = 16 << 20 /* of a file, in bytes */
};

/* The bytes as UTF-8 in the arena, with no byte-order mark and with \n alone between lines. They may be
 * UTF-8, UTF-16 or UTF-32 in either order, with or without a mark; a byte that is not UTF-8 is taken as
 * Latin-1. NULL on failure, with the cause alone. */
char *text_decode(arena *a, const void *bytes, size_t size, tw_error *error);

/* The length of the UTF-8 character at `text`. It is 0 for invalid UTF-8, and for a character that XML
 * forbids, such as most control characters. What passes is safe to put in XML, HTML and JSON. */
size_t text_character_length(const char *text);

/* Reads a text that is finite numbers with commas between them, and returns their count. That is 0 for any
 * other text, or for more than `most` numbers. */
size_t text_read_numbers(const char *text, double *numbers, size_t most);

/* A zeroed buffer is empty. After any append, `data` ends with a NUL that `count` leaves out. */
typedef ARRAY(char) text_buffer;

/* Both fail as array_reserve does. */
bool text_append(arena *a, text_buffer *buffer, const char *text, size_t length);
bool text_print(arena *a, text_buffer *buffer, const char *format, ...) PRINTF_LIKE(3);
