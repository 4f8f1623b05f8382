/* A faulty file and its corrected twin, in one text. `[[wrong|right]]` stands for a place where the two
 * differ. */
#pragma once

#include <jansson.h>

#include "tests/cli/run.h"

const char *twin_text(const char *both, bool is_faulty);

/* Runs `tilewave check --json` with the words, and returns `kind@line` for each finding, with a space after
 * each. A race has
 * `/other_line` too. */
const char *twin_findings(const char *const *words);
