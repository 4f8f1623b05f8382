/* The sanitizer's findings, as the command gets them. The arenas must have `on_failure`. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/finding/finding.h"

typedef ARRAY(finding) findings;

/* Appends the findings of a JSON report. */
bool findings_read_report(arena *a, const char *path, findings *list, tw_error *error);
/* Appends a finding for a message of the form FILE:LINE: TEXT, about a line that WebGL refuses. */
void findings_add_refusal(arena *a, const char *text, findings *list);
/* Turns a finding's map upside down, and finds its first pixel anew. */
void findings_flip(arena *a, finding *f);
