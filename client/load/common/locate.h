/* The line on which a JSON value stands, which Jansson does not keep. */
#pragma once

#include <jansson.h>

/* `root` was parsed from `text`, which has no duplicate keys. `json_path` is a path such as passes[1].mesh.
 * Returns 0 if there is no such value. */
unsigned locate_line(const char *text, json_t *root, const char *json_path);
