/* A short list of strings that needs no allocator, such as the values of a repeated command-line option.
 * It does not own the strings. */
#pragma once

#include "base/util.h"

enum {
    STRING_LIST_CAPACITY = 64
};

typedef struct string_list {
    const char *items[STRING_LIST_CAPACITY];
    size_t count;
} string_list;
