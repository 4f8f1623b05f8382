/* The memory that a shader's local arrays take. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

/* False if the local arrays of `width` lanes take more than `limit` bytes. */
bool ir_check_local_size(const ir_module *module, unsigned width, unsigned limit, tw_error *error);
