/* The function of each pass in passes.def, and what passes share. */
#pragma once

#include "ir/control.h"
#include "passes/runner.h"

#define PASS_TAKES_FUNCTION ir_function *fn
#define PASS_TAKES_RUNNER ir_function *fn, pass_runner *runner
#define PASS(id, name, takes, role, needs, summary) bool pass_##name(PASS_TAKES_##takes);
#include "passes/passes.def"

/* A value that may stand for `instr`, made with the builder before it, or NULL to leave it. A rule that
 * changes `instr` in place returns it. */
typedef ir_instr *pass_rule(ir_builder *b, ir_instr *instr, const void *context);
/* Applies a rule to each instruction that has a value, in program order. Says whether it ever held. */
bool pass_rewrite(ir_function *fn, pass_rule *rule, const void *context);
