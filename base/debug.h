/* TILEWAVE_DEBUG: a comma list of words that switch on dumps and checks, or switch off passes. */
#pragma once

#include "base/config.h"

/* Unlike the other settings, the list is one for the whole process, so that any pass can ask for a word. It
 * is read at the first such question, and this replaces it. */
void debug_configure(const tw_config *config);

/* Whether the list holds `word`, or with a `value`, `word=value`. */
bool debug_has(const char *word, const char *value);
/* The N of `word=N`, or `otherwise`. */
unsigned debug_number(const char *word, unsigned otherwise);
