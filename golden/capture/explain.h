/* Why two pictures of a scene really differ: the findings that fall on those pixels, and the traits of a
 * profile that change them. */
#pragma once

#include <jansson.h>

#include "cli/shot.h"

/* Sets the explanation of a verdict from golden_judge_devices, with memory from the arena. `ours` made its
 * actual picture, and `theirs`, if it is open, the other. Returns the same as a new JSON object, with
 * `traits` and `findings`. Those need Tilewave on both sides, and on one. What else stands in the way is said
 * on standard error, and leaves the verdict as it is. */
json_t *explain_difference(arena *a, const char *path, const stage_settings *settings, const shooter *ours,
                           const shooter *theirs, golden_verdict *v);
