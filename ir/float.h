/* Floats of 16, 32 and 64 bits, to and from their encodings. */
#pragma once

#include "base/util.h"

/* The exact value of an encoding. */
double ir_float_decode(uint64_t encoding, unsigned bits);
/* The nearest encoding. For 16 bits the value is first rounded to 32, as the IR's conversions do. */
uint64_t ir_float_encode(double value, unsigned bits);
/* The NaN that `fcanon` makes. */
uint64_t ir_float_canonical_nan(unsigned bits);
