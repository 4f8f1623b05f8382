/* The lowering from the IR to LLVM IR, which every target shares.
 *
 * On a CPU the model is SPMD-on-SIMD, as in ispc: each invocation is one lane of a vector, and a wave of
 * lanes runs together under an execution mask. A uniform value is a scalar. Any other value is a row of
 * "parts", each a vector that fills one register. A wave of 32 lanes on AVX2 has four parts, whose
 * independent chains of instructions hide each other's latency.
 *
 * On a GPU each lane is a thread, so the lowering runs at width 1. Everything is then a scalar, and every
 * branch is a real one, unless the shape asks for lockstep.
 *
 * The execution mask is never empty while code runs, so a uniform op needs no predication. Arithmetic
 * ignores the mask: an inactive lane holds garbage, which must never become visible or cause a fault.
 */
#pragma once

#include <llvm-c/Core.h>

#include "base/error.h"
#include "ir/ir.h"

enum {
    JIT_MAX_PARTS = IR_MAX_WIDTH / 4,
    JIT_MAX_PART_LANES = 16,
};

typedef struct jit_lowering jit_lowering;
typedef void jit_lower_op(jit_lowering *l, const ir_instr *instr);

/* What a target adds to the shared lowering. */
typedef struct jit_target {
    /* Adds the function, with the target's calling convention. */
    LLVMValueRef (*add_function)(jit_lowering *l, const char *name);
    /* Code before and after the body. Either may be NULL. */
    void (*begin)(jit_lowering *l), (*end)(jit_lowering *l);
    /* Emits the watchdog poll on the back edge of an IR_WATCHED loop. May be NULL. */
    jit_lower_op *watch;
    /* Where lanes are threads: an integer with a bit for each thread in which the i1 is true. */
    LLVMValueRef (*ballot)(const jit_lowering *l, LLVMValueRef condition);

    unsigned memory_space, read_only_space; /* LLVM's address spaces for the IR's addresses */
    bool aligns_accesses;                   /* an address must be a multiple of its component's size */
    unsigned local_limit;                   /* on the bytes of local arrays, of all the lanes in a shape */

    /* The ops that only the target can do; NULL for the others. */
    jit_lower_op *ops[IR_OP_COUNT];
} jit_target;

/* How a wave is laid out in registers. */
typedef struct jit_shape {
    unsigned width;
    unsigned register_lanes;
    bool has_mask_registers; /* without them, a lane's bool is an i32 of all ones or all zeros */
    bool is_avx512;
    /* At width 1: the wave's threads stay together under an execution mask, as the lanes of a vector do. */
    bool lockstep;
} jit_shape;

/* One component of a lowered value. */
typedef struct jit_component {
    LLVMValueRef *parts;  /* a single scalar for a uniform value */
    LLVMValueRef *quads;  /* a scalar for each quad, where that is known without taking a vector apart */
    LLVMValueRef *packed; /* where a per-quad value is held with one lane for each quad; see packed.h */
    const struct jit_affine *affine; /* its affine form, or NULL; see affine.h */
} jit_component;

typedef struct jit_mask {
    LLVMValueRef parts[JIT_MAX_PARTS];
} jit_mask;

struct jit_lowering {
    const ir_module *source;
    const jit_target *target;
    jit_shape shape;
    unsigned lanes, part_count; /* lanes in a part, and parts in the wave */

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    bool has_lines; /* the assembly is to say where its instructions come from; see lines.h */
    LLVMMetadataRef line_scope;
    LLVMBuilderRef prologue; /* at the end of the entry block */

    jit_component **values;            /* by id */
    struct jit_construct **constructs; /* by id */
    struct jit_frame *frame;           /* see frame.h */
    LLVMValueRef *tables;              /* by index, once used */
    LLVMValueRef sink;                 /* a dummy address for the loads and stores of inactive lanes */

    LLVMValueRef gather_room; /* stack memory for jit/cpu/pair_gather.c, once it is used */
    bool is_volatile;         /* the instruction being lowered is volatile */

    LLVMValueRef strip; /* the counter of the loop that strip_mine.c is emitting, or NULL */

    jit_mask exec;            /* variables that hold the execution mask */
    bool all_active;          /* the execution mask is known to be full here */
    unsigned loop_depth;      /* of the instruction being lowered */
    unsigned run_length;      /* about how many vector ops the current basic block has */
    LLVMBasicBlockRef resume; /* where to branch when no lane is left active; see flow.c */
};

/* The LLVM passes that clear up after the lowering. */
#define JIT_CLEAN_UP "mem2reg,early-cse,adce,simplifycfg"

/* Lowers the entry function of `l->source`, which has been through pass_finish, into `l->module`. The caller
 * fills in the first three fields, and owns the context, the module and the two builders. */
bool jit_lower(jit_lowering *l, const char *name, tw_error *error);

/* Shared ops, by file. */
jit_lower_op jit_lower_alu;
jit_lower_op jit_lower_table, jit_lower_load, jit_lower_store;
jit_lower_op jit_lower_local, jit_lower_load_local, jit_lower_store_local;
void jit_lower_instr(jit_lowering *l, const ir_instr *instr);
void jit_lower_body(jit_lowering *l, const ir_function *fn);

bool jit_needs_predication(const jit_lowering *l, const ir_instr *instr);
void jit_lower_predicated(jit_lowering *l, const ir_instr *instr, jit_lower_op *lower);

/* Gives a `param` its value, from the low bits of an i64. */
void jit_define_param(jit_lowering *l, const ir_instr *param, LLVMValueRef word);
/* A load or store of a value that is held as scalars, side by side from `pointer` on. */
void jit_load_scalars(jit_lowering *l, const ir_instr *load, LLVMValueRef pointer);
void jit_store_scalars(const jit_lowering *l, const ir_instr *value, LLVMValueRef pointer);

/* One scalar or one part of a componentwise op. Only a conversion looks at `instr`'s own sources. */
LLVMValueRef jit_emit_alu(const jit_lowering *l, const ir_instr *instr, bool vector, LLVMValueRef *x);
/* Applies the combiner of a reduction, a scan or an atomic to two scalars or two parts. */
LLVMValueRef jit_emit_combine(const jit_lowering *l, const ir_instr *instr, bool vector, LLVMValueRef left,
                              LLVMValueRef right);
/* One lane's atomic, for the whole machine. Returns what was there. */
LLVMValueRef jit_emit_atomic(const jit_lowering *l, ir_combiner combiner, LLVMValueRef pointer,
                             LLVMValueRef value, LLVMValueRef expected);

/* The address of a load or store in one quad's first lane, plus `extra` bytes. */
LLVMValueRef jit_quad_pointer(const jit_lowering *l, const ir_instr *access, unsigned quad, unsigned extra);
