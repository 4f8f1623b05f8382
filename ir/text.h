/* The IR's text form. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "ir/ir.h"

void ir_print(FILE *out, const ir_module *module);

/* Reads and validates what ir_print writes. `path` is for messages. NULL on failure. Call it in ir_guard. */
ir_module *ir_parse(arena *a, arena *scratch, const char *path, const char *text, tw_error *error);
