/* Bounds on a value, from the few ops nearest to it. */
#pragma once

#include "ir/ir.h"

/* It holds any signed or unsigned value of the IR, and sums of them. */
typedef __int128 pass_integer;

/* Both ends are included. */
typedef struct pass_bounds {
    pass_integer low, high;
} pass_bounds;

/* Of any number of that many bits. */
pass_bounds pass_type_bounds(unsigned bits, bool is_signed);
/* Of the one number that has these low bits. */
pass_bounds pass_bits_bounds(uint64_t value, unsigned bits, bool is_signed);
/* `found` if it lies within `any`, and otherwise, as the value may have wrapped, `any`. */
pass_bounds pass_bounds_within(pass_bounds found, pass_bounds any);
/* Of a scalar integer, read with or without a sign. */
pass_bounds pass_value_bounds(const ir_instr *value, bool is_signed);
