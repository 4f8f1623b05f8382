/* A compute dispatch on the reference interpreter. */
#pragma once

#include "base/thread/watchdog.h"
#include "ir/ir.h"

enum {
    IR_DISPATCH_PUSH_BYTES = 256
};

/* The buffer at one binding of set 0. */
typedef struct ir_buffer {
    uint32_t binding;
    uint8_t *data;
    size_t size; /* below 2^31 */
} ir_buffer;

typedef struct ir_dispatch {
    uint32_t counts[3]; /* of workgroups */
    const ir_buffer *buffers;
    size_t buffer_count;
    uint8_t push_constants[IR_DISPATCH_PUSH_BYTES];
    watchdog_alarm *alarm; /* as an ir_wave has; the other targets ignore it */
} ir_dispatch;

/* NULL if nothing is bound there. */
static inline const ir_buffer *ir_find_buffer(const ir_dispatch *dispatch, uint32_t binding)
{
    for (size_t i = 0; i < dispatch->buffer_count; i++) {
        if (dispatch->buffers[i].binding == binding)
            return &dispatch->buffers[i];
    }
    return NULL;
}

/* Runs the workgroups of a compute shader one after another, in waves of its profile's subgroup size. False
 * if it uses anything but those buffers and push constants. */
bool ir_interpret_dispatch(const ir_module *module, const ir_dispatch *dispatch, tw_error *error);
