/* The calling convention of `invoke`, the op with which a kernel calls a C function of the host. */
#pragma once

#include "ir/ir.h"

enum {
    IR_INVOKE_FIRST_ARGUMENT = 3, /* among its sources */
    IR_INVOKE_MAX_SOURCES = 12,
    IR_INVOKE_LANE_ROOM = 8, /* a row has this many bytes for each lane of the wave */
};

typedef struct ir_invocation {
    uint32_t active[IR_MAX_WIDTH / 32]; /* a bit a lane */
    uint64_t uniform; /* a bit for each argument that is known to be the same in all lanes */
    /* A row for each of the IR_MAX_COMPONENTS that a result can have, and then for each component of each
     * argument. A row's lanes lie side by side, at the size of their type. */
    _Alignas(64) uint8_t rows[];
} ir_invocation;

/* It gets the `invoke`'s second and third source, and fills in the result's rows for the active lanes. */
typedef void ir_host_function(void *context, const void *data, ir_invocation *invocation);
