/* A code object in memory: its sections placed and relocated, and the settings of one kernel or shader read.
 */
#pragma once

#include "base/array.h"
#include "jit/gpu/sim/graphics.h"

typedef struct rdna_object {
    ARRAY(rdna_region) sections;
    const uint8_t *code; /* spans the executable sections */
    size_t code_size;
    uint64_t entry; /* an address */

    unsigned lanes, vector_count;
    uint32_t mode; /* the MODE register at the start */
    uint32_t shared_size, private_size, argument_size;
    unsigned user_scalars;      /* a bit for each input that is asked for, in the descriptor's order */
    unsigned user_scalar_count; /* the system's inputs follow these */
    unsigned system_scalars;    /* a bit each for the group's x, y and z, and for its shape */
    unsigned item_dimensions;   /* of the work-item id in v0 */
    uint32_t enabled_inputs, placed_inputs; /* of a pixel shader: SPI_PS_INPUT_ENA and SPI_PS_INPUT_ADDR */
} rdna_object;

/* Takes `name` as rdna_load does. `state` is NULL for a compute kernel. Everything lives in `memory`, which
 * must have an `on_failure`. */
bool rdna_read_object(arena *memory, const void *data, size_t size, const char *name,
                      const rdna_shader_state *state, rdna_object *object, tw_error *error);
