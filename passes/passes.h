/* Declares the function of each pass in passes.def, and the driver of peephole passes. Every pass includes
 * this. */
#pragma once

#include "ir/control.h"
#include "passes/runner.h"

#define PASS_TAKES_FUNCTION ir_function *fn
#define PASS_TAKES_RUNNER ir_function *fn, pass_runner *runner
#define PASS(id, name, takes, role, needs, summary) bool pass_##name(PASS_TAKES_##takes);
#include "passes/passes.def"

/* A rewrite rule. It returns a value to replace `instr`, built with `b`, which stands just before `instr`.
 * It returns NULL to leave `instr` alone, and `instr` itself after changing it in place. */
typedef ir_instr *pass_rule(ir_builder *b, ir_instr *instr, const void *context);
/* Applies a rule to each instruction that has a result, in program order. Returns whether the rule ever
 * matched. */
bool pass_rewrite(ir_function *fn, pass_rule *rule, const void *context);

/* Does what pass_canonicalize_nans does, for those outputs of a pre-rasterization shader whose bits the next
 * stage can see. `locations` has a bit for each, as in ir/shader/interface.h. */
void pass_canonicalize_outputs(ir_function *fn, uint64_t locations);
