/* Makes JSON strings from text that may not be valid UTF-8, such as file names. Jansson would refuse such
 * text. */
#pragma once

#include <jansson.h>

/* A new JSON string, with ? in place of each byte that text_character_length refuses. */
json_t *json_of_text(const char *text);

/* People write comments in JSON, and commas after a last item. This turns both into spaces, and keeps the
 * lines. */
void json_blank_comments(char *text);
