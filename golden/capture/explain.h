/* Why two pictures of a scene differ: the findings that fall on those pixels, and the traits of a
 * profile that change them. */
#pragma once

#include <jansson.h>

#include "golden/render/renderer.h"

/* Sets the explanation of a verdict from golden_judge_devices, with memory from the arena. `ours` made the
 * actual picture, and `theirs`, if it is open, made the expected one. Returns the explanation as a new
 * JSON object too, with `traits`, `minor_traits` and `findings`. Traits need Tilewave on both sides. Findings
 * need it on one, and a verdict that failed. A failure to explain is a warning on standard error, and does
 * not change the verdict. */
json_t *explain_difference(arena *a, const char *path, const player_settings *settings,
                           const golden_renderer *ours, const golden_renderer *theirs, golden_verdict *v);
