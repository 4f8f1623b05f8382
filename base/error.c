/* Formats messages into the fixed buffer of a tw_error. Nothing is allocated, so running out of memory can
 * be reported too. A message that is too long is cut off. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(tw_error *error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(error->text, sizeof error->text, format, args);
    va_end(args);
}

void error_prepend(tw_error *error, const char *format, ...)
{
    tw_error cause = *error;
    va_list args;
    va_start(args, format);
    vsnprintf(error->text, sizeof error->text, format, args);
    va_end(args);
    size_t length = strlen(error->text);
    size_t kept = strnlen(cause.text, sizeof error->text - length - 1);
    memcpy(error->text + length, cause.text, kept);
    error->text[length + kept] = '\0';
}
