/* The details of a finding that the compiler deals with too. */
#pragma once

#include <stdint.h>

enum {
    FINDING_MAX_CALLS = 7,
    FINDING_MAX_OPERANDS = 3
};

/* The lines of the calls that have led to a line, outermost first. A deeper chain keeps its outermost calls.
 */
typedef struct finding_calls {
    uint32_t count, lines[FINDING_MAX_CALLS];
} finding_calls;
