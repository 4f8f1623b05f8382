/* The fixed-function state of a running command buffer, kept up to date with dirty bits.
 *
 * A draw takes each state group either from its pipeline or, if the pipeline makes the group dynamic, from
 * the latest vkCmdSet* command. With shader objects, every group is dynamic. The rasterizer wants the result
 * as one raster_fixed_state. Building that for every draw would dominate a frame of many small draws, so the
 * result is kept. A command marks a group dirty if it changes the group's value, binding another pipeline
 * marks all groups, and the next draw rebuilds only the parts that have a dirty group.
 *
 * For example, a vkCmdSetScissor between two draws rebuilds the pre-rasterization part and leaves the other
 * three. If the rectangle is the same as before, nothing is rebuilt. */
#pragma once

#include "driver/pipeline/state.h"

typedef struct driver_draw_state {
    driver_graphics_state dynamic; /* the values that commands have set */
    driver_graphics_state current; /* those that the last draw took */
    driver_state_mask dirty;

    /* What the rasterizer gets. A bind command writes a buffer's address and size here directly. */
    raster_fixed_state raster;
    raster_vertex_buffer vertex_buffers[RASTER_MAX_ATTRIBUTES];
    bool is_repeat; /* the rasterizer has had a draw since the state was last rebuilt */
} driver_draw_state;

/* Copies `size` bytes to `offset` in a dynamic group, and marks the group dirty if that changes it. Groups
 * are compared as bytes, so their types must have no padding. */
static inline void driver_set_dynamic(driver_draw_state *state, driver_state_group group, size_t offset,
                                      const void *value, size_t size)
{
    char *field = (char *)&state->dynamic + driver_state_fields[group].offset + offset;
    if (memcmp(field, value, size) != 0) {
        memcpy(field, value, size);
        state->dirty |= (driver_state_mask)1 << group;
    }
}

/* Brings state->raster and state->vertex_buffers up to date for a draw with this pipeline, which is NULL for
 * shader objects. Returns NULL, or what is unsupported in the dynamic state. */
const char *driver_flush_draw_state(driver_draw_state *state, const driver_pipeline_state *pipeline);
