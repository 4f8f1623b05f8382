/* Bounds on a value, from the few ops nearest to it, or from all that come before it. */
#pragma once

#include "ir/ir.h"

/* It holds any signed or unsigned value of the IR, and sums of them. */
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

/* Of any number of that many bits. */
pass_bounds pass_type_bounds(unsigned bits, bool is_signed);
/* Of the one number that has these low bits. */
pass_bounds pass_bits_bounds(uint64_t value, unsigned bits, bool is_signed);
/* `found` if it lies within `any`, and otherwise, as the value may have wrapped, `any`. */
pass_bounds pass_bounds_within(pass_bounds found, pass_bounds any);
/* Of a scalar integer, read with or without a sign. */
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

/* As pass_value_bounds, for a value that is visible at the instruction being visited. */
pass_bounds pass_known_bounds(const pass_bounds_table *table, const ir_instr *value, bool is_signed);
