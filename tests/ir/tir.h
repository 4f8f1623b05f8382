/* Tests as small text files. A `.tir` file is a module in the IR's text form, with directives in comments:
 *
 *     #! passes promote_locals unroll fold
 *     #! count loop == 0
 *     #! run 2 -> 6
 *     #! run -1 -> -3
 *     function main {
 *         %x = load_input.i32[0]
 *         ...
 *         store_output[0] %sum
 *     }
 *
 * These take effect in order:
 *
 *     passes NAME...           runs each with pass_run_named; the results of every `run` must stay the same
 *     inexact_passes NAME...   the same, for passes that may change results
 *     changed, unchanged       whether any pass of the last such line reported progress
 *     count WORD == N          how many instructions of the printed module have WORD as their op, `op.type`
 *                              or flag; `phi` counts phis. Also <= and >=
 *     count_in_loops WORD == N the same, inside loops only
 *     contains TEXT            the printed module has TEXT, with any run of white space taken as one space
 *     lacks TEXT
 *     target FIELD N           sets a field of the pass_target: has_fma, has_half_conversion (both start as
 * 1) or unroll_budget (512)
 *
 * These give the values to run it on, wherever they stand. A file needs at least one `run`.
 *
 *     run VALUE... -> VALUE... one lane's inputs and, optionally, the outputs expected at the end. There is a
 *                              value for each component of a `load_input` or `store_output`, in the order of
 *                              location (0 to 7) and component; `_` expects nothing
 *     params VALUE...          `param` 0, 1 and so on, which are uniform, for the `run` lines that follow.
 * The value `memory` is the address of 4096 bytes that the kernel may load and store, where the Nth i32
 * starts as N
 *     every_instruction_set    the JIT uses each one that this CPU has, and not just the best
 *
 * The `run` lines under one `params` are dealt out over the lanes of a wave, so they diverge. The interpreter
 * runs them before and after each pass, and at the end the JIT runs them at each width.
 */
#pragma once

#include "passes/pipeline.h"

/* Checks a directive that is none of the above, given the line without its `#!`. It runs in ir_try. */
typedef bool tir_extension(ir_module *module, const pass_target *target, const char *directive,
                           tw_error *error);

/* `extension` may be NULL. */
bool tir_check_text(const char *path, const char *text, tir_extension *extension, tw_error *error);

/* A test program's main: a cmocka test for each `.tir` file in `folder` and the folders directly below it, or
 * for each file that the arguments name. */
int tir_main(int argc, char **argv, const char *folder, tir_extension *extension);
