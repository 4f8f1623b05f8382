/* Variables that are declared without a value, and `out` parameters.
 *
 * WebGL zeroes one each time that its declaration is reached or its function is called. SPIR-V moves every
 * variable to the top of its function, so one in a loop would keep its value from the trip before. We put the
 * lost moments back as stores of OpUndef, which Tilewave reads as zero or as garbage, by its profile, and
 * which tell `check` that the variable is unwritten again.
 *
 * GLSL cannot spell such a store, so it takes two steps. A marker in the text leaves a load and a store where
 * the declaration was, and those are then replaced:
 *
 *   float x;   ->   float x, tilewave_unset_0 = x;   ->   OpStore %x %undef
 */
#pragma once

#include "client/glsl/unit.h"

/* The preprocessed text with its markers, on the same lines. NULL if it needs none. */
const char *unset_mark_text(glsl_unit *u, const char *text);

/* Replaces the markers in the unit's SPIR-V, and adds a store before each call for each `out` argument. Every
 * OpUndef ends up outside the functions. */
void unset_rewrite_spirv(glsl_unit *u);

#define UNSET_MARKER "tilewave_unset_"
