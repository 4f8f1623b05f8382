/* The steps that compile.c runs on the IR before a vendor's back end lowers it. */
#pragma once

#include "jit/gpu/common/backend.h"
#include "jit/gpu/gpu.h"

/* targets.c: the back end of a target's vendor. */
const gpu_backend *gpu_backend_of(const gpu_target *target);

/* abi.c: rewrites descriptors, push constants and buffer accesses into plain memory ops, and fills in the
 * layout. */
bool gpu_lower_abi(const gpu_lowering *g, ir_module *module, gpu_layout *layout, tw_error *error);

/* denormals.c: removes the explicit flushes that the GPU's flush-to-zero mode makes redundant. */
void gpu_leave_denormals_to_hardware(const gpu_lowering *g, ir_function *fn);

/* lockstep.c, for a module that has been through pass_finish. The first finds, by id, the cross-lane ops that
 * are in divergent control flow, and the second whether any of those needs an execution mask. */
const bool *gpu_find_parted(const ir_module *module);
bool gpu_needs_lockstep(const ir_module *module, const bool *is_parted);
