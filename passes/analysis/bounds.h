/* Bounds on a value, from the few ops nearest to it, or from all that come before it. */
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

typedef struct pass_bounds_table pass_bounds_table;
/* Says whether it changed anything. It may replace `instr`, unless that is a construct. */
typedef bool pass_bounds_visitor(ir_function *fn, ir_instr *instr, const pass_bounds_table *table);

/* Visits each instruction in program order, with the bounds that hold there in every lane, active or not.
 * Loop counters have bounds if the loop analysis is valid. Says whether any visit changed anything. */
bool pass_walk_bounds(ir_function *fn, pass_bounds_visitor *visit);
/* As pass_value_bounds, for a value that is visible at the instruction being visited. */
pass_bounds pass_known_bounds(const pass_bounds_table *table, const ir_instr *value, bool is_signed);
