/* The instrumented copy of a shader, which the sanitizer and the observations both use.
 *
 * Instrumentation changes what can be if-converted and fused, and with that the last bits of a result. To
 * keep the picture the same, it goes into a copy of the shader. The copy runs first, with its effects
 * stripped, and the picture comes from the unchanged shader:
 *
 *   shader   ->   scope { instrumented copy }; shader
 *
 * A shader that writes to memory cannot run twice, so there the instrumented copy is the only one.
 */
#pragma once

#include "passes/passes.h"

/* These take a function whose calls are inlined. */

bool instrument_writes_memory(const ir_function *fn);
/* Removes every side effect but the instrumentation's own. `own_outputs` has a bit for each output location
 * that is the shader's; a store to another stays. With `ends_at_kill`, a discarded lane leaves the copy at
 * once. */
void instrument_strip_effects(ir_function *fn, uint64_t own_outputs, bool ends_at_kill);
/* Puts a copy of `instrumented` at the start of `module`. Both have been through pass_prepare. Returns its
 * scope. */
ir_instr *instrument_prepend(ir_module *module, const ir_module *instrumented);

static inline ir_builder instrument_builder_at_start(ir_function *fn)
{
    return (ir_builder){.fn = fn, .cursor = ir_at_start(ir_body(fn->root))};
}
