/* The instruction sets that code can be generated for. */
#pragma once

#include "base/error.h"
#include "jit/wide/wide.h"
#include "passes/pipeline.h"

typedef struct jit_isa {
    const char *name;     /* as TILEWAVE_CPU spells it */
    const char *llvm_cpu; /* a baseline, so that the features do not depend on the host's model */
    unsigned register_lanes;
    bool has_mask_registers;
    pass_target passes;
    const wide_machine *wide;
    bool (*host_has_it)(void);
} jit_isa;

/* The best one that the host has, up to `cap`. A cap that is empty or of another architecture caps
 * nothing. NULL on failure. */
const jit_isa *jit_isa_choose(const char *cap, tw_error *error);
/* The one of this architecture with that name, whether or not the host has it; or NULL. */
const jit_isa *jit_isa_find(const char *name);
