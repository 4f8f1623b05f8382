/* Validation with an error message that quotes the IR. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

/* False if the module breaks a rule of ir.h or ops.def. The message quotes the instruction at fault as
 * ir_print writes it. This needs no ir_try. */
bool ir_validate(const ir_module *module, tw_error *error);
