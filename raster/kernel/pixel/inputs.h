/* Emits the values that a fragment shader reads: its interpolated inputs and its built-ins. */
#pragma once

#include "raster/kernel/pixel/pixel.h"
#include "raster/kernel/stage/stand_in.h"

typedef struct raster_inputs {
    const raster_kernel_source *source;
    raster_pixels pixels;
    ir_instr *sample; /* the sample's index with per-sample shading, and otherwise NULL */
} raster_inputs;

/* Emits the value of a `load_input`, `interpolate` or `load_builtin`. */
ir_instr *raster_read_input(const raster_inputs *inputs, const ir_instr *instr);
/* The share of the pixel that a smooth line covers. */
ir_instr *raster_line_coverage(const raster_inputs *inputs);

/* Stores what the hardware gives a pixel shader, for one that runs on the simulator. */
void raster_pass_inputs_to_simulator(raster_builder *builder, const raster_inputs *inputs);
