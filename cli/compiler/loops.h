/* `tilewave compile --emit loops`: the report on a shader's loops, as text or JSON. */
#pragma once

#include <stdio.h>

#include "passes/pipeline.h"

/* Takes the module as it was read, and optimizes it. Call it in ir_guard. */
bool compiler_explain_loops(ir_module *module, const pass_target *target, bool as_json, FILE *out,
                            tw_error *error);
