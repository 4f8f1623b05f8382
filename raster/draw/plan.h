/* Planning a draw: reducing its Vulkan state to a raster_draw_state. */
#pragma once

#include "raster/draw/draw_state.h"

/* What a draw's plan depends on, besides the draw. */
typedef struct raster_planner {
    raster_pass pass;
    raster_box area; /* the render area, within the attachments */
    raster_variants *early_z_kernels;
    unsigned register_lanes; /* in one of the CPU's SIMD registers */
    uint32_t draw_count;     /* before the one that is being planned */
} raster_planner;

/* Plans a draw into the arena, with copies of all that its structs hold. Its kernels may not have been
 * prepared yet. `previous` is the plan of the pass's previous draw, or NULL. Returns NULL if memory runs out.
 */
const raster_draw_state *raster_plan_draw(arena *a, const raster_planner *planner,
                                          const raster_draw_state *previous, const raster_draw *draw);
