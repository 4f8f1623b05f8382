/* Values that are likely to show a mistake. */
#pragma once

#include "ir/type.h"

enum {
    TEST_SCALAR_TYPE_COUNT = 8
};

/* Bool first. */
extern const ir_type test_scalar_types[TEST_SCALAR_TYPE_COUNT];

/* The values of a scalar type that lie at the edge of some op's range. The index wraps around. */
unsigned test_edge_count(ir_type type);
uint64_t test_edge_value(ir_type type, unsigned index);
/* A seeded value of any magnitude; most floats are close enough to each other for a sum to round. */
uint64_t test_random_value(uint64_t *seed, ir_type type);
