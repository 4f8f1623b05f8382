/* What the kernels of all stages share: the loop over waves, the shader inside it, and its resources. */
#pragma once

#include "raster/kernel/idioms.h"
#include "raster/kernel/kernel.h"

typedef struct raster_builder {
    ir_builder b;
    const raster_kernel_source *source;
    ir_instr *uniforms;             /* a raster_uniforms */
    ir_instr *shader;               /* the shader's code, as a scope */
    ir_instr *zeros;                /* the address that an out-of-range load reads */
    ir_instr *is_helper;            /* a variable that keeps a lane from writing to buffers, or NULL */
    ir_instr *pixel[2];             /* a fragment's x and y in its tile */
    ir_instr *records, *invocation; /* for `report`: the parameter, and the lane's index there */

    /* Variables that take the shader's outputs, as i32. */
    ir_instr *outputs[IR_LOCATION_COUNT], *builtin_outputs[IR_BUILTIN_COUNT];
} raster_builder;

/* Emits the value of an op that only the stage understands. NULL for one that has none. */
typedef ir_instr *raster_stage_op(raster_builder *builder, const ir_instr *instr, void *stage);

/* Starts a kernel as a copy of the shader's module, with an empty body. Its first parameter is the uniforms.
 */
void raster_builder_begin(raster_builder *builder, arena *a, arena *scratch, const raster_kernel_source *source,
                          const char *name);
/* Keeps the lanes that only fill up a wave out of the shader. Call it before raster_builder_run_shader. */
void raster_builder_limit_lanes(const raster_builder *builder, ir_instr *exists);
/* Puts the shader at the cursor, with all its pipeline ops replaced: inputs, built-ins, discards and shared
 * memory by `stage_op`, and the rest here. */
void raster_builder_run_shader(raster_builder *builder, raster_stage_op *stage_op, void *stage);
/* A bool that is false in helper lanes, whose writes are dropped. NULL where there are none. */
ir_instr *raster_builder_may_write(raster_builder *builder);
/* A component that the shader wrote, or zero. */
ir_instr *raster_builder_output(raster_builder *builder, ir_instr *variable, ir_type type, unsigned component);
ir_module *raster_builder_end(raster_builder *builder);

/* for (i = 0; i < count; i += step), which runs at least once. Returns i. */
ir_instr *raster_begin_count(ir_builder *b);
void raster_end_count(ir_builder *b, ir_instr *i, ir_instr *step, ir_instr *count);
