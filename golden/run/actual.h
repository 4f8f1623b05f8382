/* The pictures of the tests that failed. They are saved beside the report, so that those of a run in CI can
 * be accepted as goldens on another machine. */
#pragma once

#include "golden/judge.h"

/* Where a golden's actual picture goes. The golden's name is from the suite's folder. The arena must have
 * `on_failure`. */
const char *actual_path(arena *a, const char *report, const char *golden);
/* Writes the picture of a test that has failed, or deletes an earlier run's after one that has not. */
void actual_save(golden_verdict *v, const char *path);
/* Replaces a golden by the saved picture. */
void actual_accept(arena *scratch, golden_verdict *v, const char *path, const char *golden);
