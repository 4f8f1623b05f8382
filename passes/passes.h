/* The function of each pass in passes.def, and what passes share. */
#pragma once

#include "ir/control.h"
#include "ir/float.h"
#include "passes/runner.h"

#define PASS_TAKES_FUNCTION ir_function *fn
#define PASS_TAKES_RUNNER ir_function *fn, pass_runner *runner
#define PASS(id, name, takes, role, needs, summary) bool pass_##name(PASS_TAKES_##takes);
#include "passes/passes.def"

/* Sets `divergence` on every instruction and phi, and `masked` on every construct. */
void pass_analyze_divergence(ir_function *fn);

typedef ARRAY(ir_instr *) pass_instrs;

/* A zeroed item for each instruction that there is now, by id, in the scratch arena. */
#define pass_side_table(fn, type) arena_array((fn)->module->scratch, type, (fn)->id_count)

static inline void pass_push(const ir_function *fn, pass_instrs *list, ir_instr *instr)
{
    array_push(fn->module->scratch, list, instr);
}

/* NULL when the list is empty. */
static inline ir_instr *pass_pop(pass_instrs *list)
{
    return list->count ? list->data[--list->count] : NULL;
}

/* The phi that a use gives a value to, or NULL when its user is no edge. */
static inline ir_instr *pass_phi_of_use(const ir_use *use)
{
    const ir_instr *user = use->user;
    return user->join ? user->join->phis.data[use - user->sources] : NULL;
}

/* The bits of a constant's first component. */
static inline uint64_t pass_bits(const ir_instr *constant)
{
    return constant->constant->bits[0];
}

/* A float constant's first component. */
static inline double pass_float(const ir_instr *constant)
{
    return ir_float_decode(pass_bits(constant), ir_type_bits(constant->type));
}

/* Whether ir_eval takes it. */
static inline bool pass_can_evaluate(const ir_instr *instr)
{
    return ir_has_trait(instr, IR_COMPONENTWISE) || instr->op == IR_OP_VEC || instr->op == IR_OP_EXTRACT;
}

/* The constructs in a function, each after those inside it and those before it, in the scratch arena. One
 * that has been removed since has no block. */
pass_instrs pass_list_constructs(ir_function *fn);
/* All its phis, likewise. */
pass_instrs pass_list_phis(ir_function *fn);

/* A value that may stand for `instr`, made with the builder before it, or NULL to leave it. A rule that
 * changes `instr` in place returns it. */
typedef ir_instr *pass_rule(ir_builder *b, ir_instr *instr, const void *context);
/* Applies a rule to each instruction that has a value, in program order. Says whether it ever held. */
bool pass_rewrite(ir_function *fn, pass_rule *rule, const void *context);

/* The block of an `if` that holds nothing but a break from it, or NULL. */
ir_block *pass_empty_branch(const ir_instr *branch);
/* The other block of the `if` that holds this one. */
ir_block *pass_other_branch(const ir_block *block);

/* Whether a side effect depends on each instruction, as a side table. A loop that may not end is kept without
 * that, and so is what decides its exits. */
bool *pass_find_live(ir_function *fn);

/* What an instruction is when its sources are constant enough to tell, or NULL. */
ir_instr *pass_fold_instr(ir_function *fn, const ir_instr *instr);
/* Whether it is float arithmetic, which may make any NaN, and not an op that hands bits on. */
bool pass_computes_float(const ir_instr *instr);
/* Whether it is arithmetic with an f32 denormal among its sources, all constants, or as its result. */
bool pass_meets_denormal(const ir_instr *instr, const ir_instr *result);
/* Replaces a load_local or store_local of a vector by one for each component. */
void pass_split_local_access(ir_function *fn, ir_instr *access);
/* Replaces a vector phi by one for each component. */
void pass_split_phi(ir_function *fn, ir_instr *phi);

/* About what an instruction costs, without what it holds, in plain ops. */
unsigned pass_cost(const ir_instr *instr);
