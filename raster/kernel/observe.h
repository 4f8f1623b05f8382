/* How a kernel reports to raster/observe/.
 *
 * A counter is added to in place, in memory that belongs to one run of the kernel. Anything else is a report:
 * a call of the C function in raster_observing. Its second word has the site in its low half, and the number
 * of 32-bit words that follow in its high half. The first of those words is the triangle's `event`. */
#pragma once

#include "raster/kernel/idioms.h"
#include "raster/kernel/kernel.h"

/* The sites of the fixed-function code in a traced kernel, and the words that each reports after the event.
 */
enum {
    RASTER_TAP_TEST =
        1 << 30,      /* whether stencil passed; whether all tests did; the depth; the stored depth */
    RASTER_TAP_SHADE, /* a bit for each sample that the shader is about to run for */
    RASTER_TAP_WRITE, /* whether the fragment is kept; a bit for each sample that has been written */
};

/* The lanes whose pixel is the traced one, and their triangles' events. */
typedef struct raster_traced_lanes {
    ir_instr *is_traced, *event;
} raster_traced_lanes;

/* Reports scalars from the lanes of `condition`. `event` may be NULL. */
void raster_build_report(ir_builder *b, ir_instr *condition, uint32_t site, ir_instr *event, unsigned count,
                         ir_instr *const *values);

/* Lowers an `observe`. `is_real` is false in helper lanes, or is NULL. */
void raster_build_observation(ir_builder *b, const raster_kernel_source *source, const ir_instr *observe,
                              ir_instr *is_real, raster_traced_lanes traced);
