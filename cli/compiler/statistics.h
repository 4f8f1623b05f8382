/* compile --emit stats: a GPU shader's figures, as a table or as JSON. */
#pragma once

#include "jit/gpu/gpu.h"

void compiler_print_statistics(FILE *out, const gpu_target *target, const gpu_statistics *statistics,
                               bool json);
