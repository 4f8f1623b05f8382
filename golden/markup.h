/* Writing HTML and XML, in which names and messages from outside must stay text. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* Writes text that is safe in an element and in a quoted attribute. A byte that is no character of XML
 * becomes U+FFFD. */
void markup_text(FILE *out, const char *text);

/* Starts an HTML page, up to and with its heading. */
void markup_begin_page(FILE *out, const char *title, const char *style);

void markup_base64(FILE *out, const uint8_t *data, size_t size);

/* Puts all that `write` prints in the file at `path`, atomically. */
bool markup_write_file(const char *path, void (*write)(FILE *out, const void *context), const void *context,
                       tw_error *error);
