/* The IR's text form as a string, for tests to compare. */
#pragma once

#include "ir/ir.h"

/* What ir_print writes, in the arena. */
char *test_print(arena *a, const ir_module *module);
