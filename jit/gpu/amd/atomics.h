/* What RDNA's mnemonics call each atomic operation. */
#pragma once

#include "ir/ir.h"

/* NULL for a combiner that is not for atomics. */
static inline const char *amd_atomic_name(ir_combiner combiner)
{
    static const char *const names[IR_COMBINE_COMPARE_EXCHANGE + 1] = {
        [IR_COMBINE_IADD] = "add",      [IR_COMBINE_IMIN] = "smin",
        [IR_COMBINE_IMAX] = "smax",     [IR_COMBINE_UMIN] = "umin",
        [IR_COMBINE_UMAX] = "umax",     [IR_COMBINE_AND] = "and",
        [IR_COMBINE_OR] = "or",         [IR_COMBINE_XOR] = "xor",
        [IR_COMBINE_EXCHANGE] = "swap", [IR_COMBINE_COMPARE_EXCHANGE] = "cmpswap",
    };
    return names[combiner];
}
