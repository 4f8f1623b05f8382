/* The steps that compile.c runs on the IR before a vendor's back end lowers it. */
#pragma once

#include "jit/gpu/common/backend.h"
#include "jit/gpu/gpu.h"

/* targets.c: the back end of a target's vendor. */
const gpu_backend *gpu_backend_of(const gpu_target *target);

/* frame.c: rewrites a shader's view of its pipeline into what the lowering takes, and fills in the layout. */
bool gpu_lower_abi(ir_module *module, gpu_layout *layout, tw_error *error);

/* denormals.c: for code that will run with f32 denormals flushed. */
void gpu_leave_denormals_to_hardware(ir_function *fn);

/* lockstep.c: whether a finished module crosses lanes where they may have parted. */
bool gpu_needs_lockstep(const ir_module *module);
