/* TILEWAVE_DEBUG: a comma list of words that switch on dumps and checks, or switch off passes. */
#pragma once

#include "base/util.h"

/* Whether the list holds `word`, or with a `value`, `word=value`. */
bool debug_has(const char *word, const char *value);
/* The N of `word=N`, or `otherwise`. */
unsigned debug_number(const char *word, unsigned otherwise);
