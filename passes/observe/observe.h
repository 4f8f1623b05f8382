/* Instruments a shader for a trace, debugPrintfEXT, `render --show` and `cost`.
 *
 * The first three need the author's own values, which the optimizer would drop or merge. So their `observe`
 * ops are placed before any pass has run, in an instrumented copy of the shader (passes/instrument/copy.h).
 * If-conversion and fusion overlook these ops, so that the copy's values have the bits that the real shader's
 * have.
 *
 * The counters of `cost` go into the real shader, after pass_prepare. By then the bits of every result are
 * settled, and nothing depends on the CPU yet.
 */
#pragma once

#include "ir/observation.h"
#include "passes/check/check.h"

enum {
    /* After its site's values, an `observe` of a print has these, which order the output: the ID of the
     * invocation, and how many prints it has made before. One of a shown value or a total has the pixel's x
     * and y. */
    OBSERVE_ID_WORDS = 4,
    OBSERVE_PRINT_KEY_WORDS = OBSERVE_ID_WORDS + 1,

    OBSERVE_STEPS = 1 << OBSERVE_ASSIGN | 1 << OBSERVE_CALL | 1 << OBSERVE_RETURN | 1 << OBSERVE_LOOP |
                    1 << OBSERVE_SAMPLE | 1 << OBSERVE_DISCARD | 1 << OBSERVE_NAN | 1 << OBSERVE_OUTPUT,
};

/* Does the work of ir_read_spirv and pass_prepare, and adds the observations whose kinds `o` wants: any of
 * OBSERVE_STEPS, OBSERVE_PRINT, OBSERVE_SHOW and OBSERVE_WORK. The last excludes `check`, which may be NULL.
 * Call it in ir_try. */
ir_module *observe_read_shader(arena *a, arena *scratch, const ir_spirv_source *source,
                               const observe_request *request, ir_observations *o, check_context *check,
                               tw_error *error);
