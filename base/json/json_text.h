/* File names need not be UTF-8, but JSON must be. */
#pragma once

#include <jansson.h>

/* A new JSON string, with ? for each byte that is no character. */
json_t *json_of_text(const char *text);
