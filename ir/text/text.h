/* The IR's text form. docs/ir.md has the whole of it.
 *
 *     function main {                                 # a comment
 *         %out = param.i64[0]                         # op.type[immediates] sources flags
 *         %lane = lane_id                             # the type may be left out where it follows
 *         loop @count (%i = 0, %sum = 0.0) -> (%total: f32) unroll {
 *             if (ile %lane, %i) { break @count %sum }
 *             %x = i2f.f32 %i
 *             if (flt %x, 2.5) -> (%term: f32) { yield %x } else { yield 1.0 }
 *             repeat (iadd %i, 1), (fadd %sum, %term precise)
 *         }
 *         store %out, (imul %lane, 4), %total
 *     }
 *
 * `yield` breaks from the innermost construct and `return` from the function. A jump that would end its own
 * block and carry no values may be left out, and so may an `else`. A bare number takes the type that its op
 * needs, or else i32 or f32; `i8(3)` and `f32x2(1.0, 0x7fc00001)` state theirs.
 */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "ir/ir.h"

/* Values are numbered in program order, so equal modules print alike. It needs no ir_try. */
void ir_print(FILE *out, const ir_module *module);
/* The line that ir_print writes for an instruction of `fn`, cut to `size`, for a message. */
void ir_describe(char *text, size_t size, const ir_function *fn, const ir_instr *instr);

/* Reads and validates what ir_print writes. `path` is for messages. NULL on failure. Call it in ir_try. */
ir_module *ir_parse(arena *a, arena *scratch, const char *path, const char *text, tw_error *error);
