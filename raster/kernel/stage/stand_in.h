/* The kernels of a shader that runs as a GPU's machine code; see raster/simulate/.
 *
 * Such a kernel keeps its fixed function. In place of the shader, it stores the wave's inputs in a gpu_wave,
 * calls the simulator, and runs a stand-in: a shader that only copies the outputs from there.
 */
#pragma once

#include "jit/gpu/execute/executor.h"
#include "raster/kernel/stage/builder.h"

/* The stand-in for a vertex or fragment shader, in `a`. */
ir_module *raster_build_stand_in(arena *a, arena *scratch, const raster_shader *shader);

/* Stores each lane's value, of 32 or 64 bits or a bool, in the row at that offset in the gpu_wave. */
void raster_pass_to_simulator(raster_builder *builder, size_t row, ir_instr *value);

/* Runs the wave. Call it after those, and before raster_builder_run_shader. */
void raster_call_simulator(raster_builder *builder, ir_instr *is_live);
