/* `tilewave compile --emit loops`: the report on a shader's loops, as JSON. Call these in ir_try.
 */
#pragma once

#include <stdio.h>

#include "passes/loops/report.h"

/* If the module was compiled from the GLSL at `path`, places each of its `do` loops at the `do`. */
void compiler_find_do_lines(const ir_module *module, const char *path, loop_report *report);

bool compiler_print_loops_json(FILE *out, const ir_module *module, const loop_report *report,
                               tw_error *error);
