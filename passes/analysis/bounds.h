/* Range analysis: the lowest and the highest value that an integer can have. loops/bounds_walk.h adds the
 * bounds of loop counters. */
#pragma once

#include "ir/ir.h"

/* Wide enough for any signed or unsigned value of the IR, and for sums of such values. */
typedef __int128 pass_integer;

/* Both ends are included. */
typedef struct pass_bounds {
    pass_integer low, high;
} pass_bounds;

/* The values of an `is_signed` argument. */
enum {
    PASS_UNSIGNED = false,
    PASS_SIGNED = true
};

/* The full range of an integer type of that many bits. */
pass_bounds pass_type_bounds(unsigned bits, bool is_signed);
/* The range that holds only the constant `value`, read as an integer of that many bits. */
pass_bounds pass_bits_bounds(uint64_t value, unsigned bits, bool is_signed);
/* Returns `found` if it lies within `any`, the range of the value's type. Otherwise the value may have
 * wrapped, so this returns `any`. */
pass_bounds pass_bounds_within(pass_bounds found, pass_bounds any);
/* The bounds of a scalar integer, found by looking at the few ops that lead to it. */
pass_bounds pass_value_bounds(const ir_instr *value, bool is_signed);

typedef struct pass_bounds_entry {
    bool is_known;
    pass_bounds by_sign[2]; /* indexed by PASS_UNSIGNED and PASS_SIGNED */
} pass_bounds_entry;

/* The bounds that pass_walk_bounds has found so far. */
typedef struct pass_bounds_table {
    pass_bounds_entry *values; /* by id */
    uint32_t count;
} pass_bounds_table;

/* Like pass_value_bounds, but uses the table. `value` must be visible at the instruction being visited. */
pass_bounds pass_known_bounds(const pass_bounds_table *table, const ir_instr *value, bool is_signed);
