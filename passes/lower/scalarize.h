/* Scalarization of a single instruction, for the passes that split only some vectors. */
#pragma once

#include "ir/ir.h"

/* Replaces a load_local or store_local of a vector by one for each component. */
void pass_split_local_access(ir_function *fn, ir_instr *access);

/* Replaces a vector phi by one for each component. */
void pass_split_phi(ir_function *fn, ir_instr *phi);
