#pragma once

#include "base/error.h"
#include "ir/ir.h"

/* Checks every rule of ir.h and ops.def. The message names the instruction at fault. */
bool ir_validate(const ir_module *module, tw_error *error);
