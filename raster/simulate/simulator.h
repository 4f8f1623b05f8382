/* Shaders as a GPU's machine code, for TILEWAVE_TARGET. The GPU back end compiles each vertex, fragment and
 * compute shader, and the RDNA3 simulator runs it in the middle of the ordinary pipeline. */
#pragma once

#include "jit/gpu/execute/executor.h"
#include "jit/kernel.h"
#include "raster/kernel/kernel.h"

typedef struct raster_simulator {
    const gpu_executor *executor; /* NULL while shaders run on the CPU */
    bool exact_math;
    atomic_bool has_warned;    /* of the stages that stay on the CPU */
    _Atomic uint64_t executed; /* instructions, by all waves */
    atomic_bool failed;
    tw_error error; /* belongs to whoever sets `failed` first */
} raster_simulator;

/* Reads the value of TILEWAVE_TARGET into a zeroed simulator. */
bool raster_simulator_init(raster_simulator *simulator, const gpu_executor *executor, const char *target,
                           tw_error *error);

/* Prints the count of instructions, for TILEWAVE_DEBUG=executed. */
void raster_simulator_report(const raster_simulator *simulator);

/* Gives a linked shader its machine code, if it is of a stage that has any. */
bool raster_simulator_adopt(raster_simulator *simulator, raster_shader *shader, const ir_spirv_source *source,
                            tw_error *error);
void raster_simulator_release(raster_shader *shader);

/* raster_run_kernel, for such a shader. After a failure it draws nothing. */
void raster_run_simulated_kernel(jit_kernel *code, const raster_kernel_source *source, const void *params);

/* False, with the reason, if a wave has failed. No kernel may be running. */
bool raster_simulator_check(const raster_simulator *simulator, tw_error *error);
