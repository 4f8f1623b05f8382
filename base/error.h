/* The message that goes with a failure. A function that can fail returns false or NULL and fills one in. */
#pragma once

#include "base/util.h"

/* `file:line: cause`, with as much of the place as is known, and no newline at its end. Only a shader's
 * errors take several lines. */
typedef struct tw_error {
    char text[1024];
} tw_error;

/* Writes the message. */
void error_format(tw_error *error, const char *format, ...) PRINTF_LIKE(2);
/* Puts text before the message, such as the name of the file that was being read. */
void error_prepend(tw_error *error, const char *format, ...) PRINTF_LIKE(2);

/* error_format and error_prepend as expressions whose value is false, for `return error_set(...)`. */
#define error_set(...)             \
    __extension__({                \
        error_format(__VA_ARGS__); \
        false;                     \
    })
#define error_wrap(...)             \
    __extension__({                 \
        error_prepend(__VA_ARGS__); \
        false;                      \
    })
