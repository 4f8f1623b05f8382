/* The fixed-function state of a running command buffer, kept up to date with dirty bits.
 *
 * A draw takes each state group either from its pipeline or, if the pipeline makes the group dynamic, from
 * the latest vkCmdSet* command. The rasterizer wants the result as one flat raster_state. Building that for
 * every draw would dominate a frame of many small draws, so the result is kept. A command marks a group dirty
 * if it changes the group's value, binding another pipeline marks all groups, and the next draw rebuilds only
 * the parts that have a dirty group.
 *
 * For example, a vkCmdSetScissor between two draws rebuilds the pre-rasterization part and leaves the other
 * three. If the rectangle is the same as before, nothing is rebuilt. */
#pragma once

#include "driver/pipeline/state.h"

typedef struct driver_draw_state {
    driver_graphics_state dynamic; /* the values that commands have set */
    driver_state_mask dirty;

    /* What the rasterizer gets. A bind command writes a buffer's address and size here directly. */
    raster_fixed_state raster;
    raster_vertex_buffer vertex_buffers[RASTER_MAX_ATTRIBUTES];
    bool is_repeat; /* the rasterizer has had a draw since the state was last rebuilt */
} driver_draw_state;

/* Copies `value` over a field of state->dynamic, and marks `groups` dirty if that changes the field. Fields
 * are compared as bytes, so a field's type must have no padding. */
static inline void driver_set_dynamic_field(driver_draw_state *state, driver_state_mask groups, void *field,
                                            const void *value, size_t size)
{
    if (memcmp(field, value, size) != 0) {
        memcpy(field, value, size);
        state->dirty |= groups;
    }
}

/* The same by name: DRIVER_SET_DYNAMIC(state, SCISSOR, pre_rasterization.scissor, &rectangle). */
#define DRIVER_SET_DYNAMIC(state, group, field, value)                                       \
    driver_set_dynamic_field(state, DRIVER_STATE_BIT(group), &(state)->dynamic.field, value, \
                             sizeof(state)->dynamic.field)

/* Brings state->raster and state->vertex_buffers up to date for a draw with this pipeline. */
void driver_flush_draw_state(driver_draw_state *state, const driver_pipeline_state *pipeline);
