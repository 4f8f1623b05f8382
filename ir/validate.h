/* Checking a module. It takes linear time, changes nothing, and needs no ir_try. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

/* Checks every rule of ir.h and ops.def. The message names the instruction at fault, as ir_print does. */
bool ir_validate(const ir_module *module, tw_error *error);

/* The same, but the message is the cause alone. On failure `culprit` is the instruction, or NULL. */
bool ir_find_fault(const ir_module *module, const ir_instr **culprit, tw_error *error);
