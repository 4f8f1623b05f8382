/* The kernel builder, which wraps a shader in a kernel. Every shader stage uses it.
 *
 * A stage calls raster_builder_begin, and emits its loop over waves and whatever comes before the shader. It
 * then calls raster_builder_run_shader, emits the code that uses the shader's outputs, and calls
 * raster_builder_end.
 */
#pragma once

#include "raster/kernel/observe.h"

typedef struct raster_builder {
    ir_builder b;
    const raster_kernel_source *source;
    ir_instr *uniforms;             /* the address of the raster_uniforms */
    ir_instr *shader;               /* the shader's code, as a scope */
    ir_instr *zeros;                /* the address that an out-of-range load reads */
    ir_instr *is_helper;            /* a variable that is true in helper lanes; NULL in other stages */
    ir_instr *pixel[2];             /* a fragment's x and y in its tile */
    ir_instr *records, *invocation; /* the sanitizer's records, and the lane's index among them */
    raster_traced_lanes traced;     /* set only in a traced fragment kernel */

    /* The variables that hold the shader's outputs, as i32 bits. NULL for an output that it never writes.
     * The built-ins of a vertex have locations, and only a fragment's are in `builtin_outputs`. */
    ir_instr *outputs[IR_IO_LOCATION_COUNT], *builtin_outputs[IR_BUILTIN_COUNT];
} raster_builder;

/* Emits the replacement for an op that only the stage understands. Returns its value, or NULL if it has
 * none. */
typedef ir_instr *raster_stage_op(raster_builder *builder, const ir_instr *instr, void *stage);

/* Starts a kernel as a copy of the shader's module, with an empty body. The kernel's first parameter must be
 * the address of the uniforms. */
void raster_builder_begin(raster_builder *builder, arena *a, arena *scratch,
                          const raster_kernel_source *source, const char *name);
/* Makes the lanes where `exists` is false, which only pad a wave, skip the shader. Call it before
 * raster_builder_run_shader. */
void raster_builder_limit_lanes(const raster_builder *builder, ir_instr *exists);
/* Inserts the shader at the cursor, and lowers its pipeline ops. `stage_op` lowers inputs, built-in inputs,
 * discards, emitted vertices and shared memory. The builder lowers outputs, resources and the sanitizer's
 * reports. */
void raster_builder_run_shader(raster_builder *builder, raster_stage_op *stage_op, void *stage);
/* A bool that is false in helper lanes, whose writes must be dropped. NULL in a stage without helper
 * lanes. */
ir_instr *raster_builder_may_write(raster_builder *builder);
/* Reads one component of an output variable, as `type`. It is zero if `variable` is NULL. */
ir_instr *raster_builder_output(raster_builder *builder, ir_instr *variable, ir_type type,
                                unsigned component);
/* The same for the word 4 * location + component of a vertex. */
ir_instr *raster_builder_word(raster_builder *builder, ir_type type, uint32_t word);
ir_module *raster_builder_end(raster_builder *builder);

/* These two open and close `i = 0; do { ... i += step; } while (i < count)`, so the body runs at least once.
 * The first returns i. The loop is never unrolled. */
ir_instr *raster_begin_counted_loop(ir_builder *b);
void raster_end_counted_loop(ir_builder *b, ir_instr *i, ir_instr *step, ir_instr *count);
/* The step of such a loop over quads, in a kernel that runs at any width. */
ir_instr *raster_quads_in_wave(ir_builder *b);
