/* Constants as whole vectors in memory. */
#pragma once

#include "jit/lower/lower.h"

/* For AVX2, replaces the vector constants of float arithmetic by loads. It must follow LLVM's passes, which
 * would fold the loads again. */
void jit_load_constants(const jit_lowering *l);
