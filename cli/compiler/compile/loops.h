/* `tilewave compile --emit loops`: the report on a shader's loops, as JSON. Call these in ir_try.
 */
#pragma once

#include <jansson.h>

#include "passes/loops/report.h"

/* If the module was compiled from the GLSL at `path`, places each of its `do` loops at the `do`. */
void compiler_find_do_lines(const ir_module *module, const char *path, loop_report *report);

/* Appends an object for each loop. */
bool compiler_add_loops_json(json_t *list, const ir_module *module, const loop_report *report,
                             tw_error *error);
