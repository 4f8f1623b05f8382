/* A module as bytes, for the caches and their keys. Only the build that packed them can read them. Call
 * these in ir_try. */
#pragma once

#include "ir/ir.h"

/* All that ir_clone_module would copy except the profile, in the module's scratch arena. Values are numbered
 * in program order, so equal modules give equal bytes. */
const void *ir_pack(const ir_module *module, size_t *size);

/* The bytes must be exactly those of ir_pack: they are not checked. The module shares no memory with them. */
ir_module *ir_unpack(arena *a, arena *scratch, const void *bytes, const ir_profile *profile);
