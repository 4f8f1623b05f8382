/* What every analysis and pass uses to look at a function: work lists, side tables indexed by instruction
 * id, and small queries. Nothing here changes the IR. All memory is in the module's scratch arena. */
#pragma once

#include "ir/float.h"
#include "ir/ir.h"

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

/* The phi that a use gives a value to, or NULL if the user is not an edge into a join. */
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

/* Whether ir_eval can compute the instruction. */
static inline bool pass_can_evaluate(const ir_instr *instr)
{
    return ir_has_trait(instr, IR_COMPONENTWISE) || instr->op == IR_OP_VEC || instr->op == IR_OP_EXTRACT;
}

/* Lists the constructs of a function in postorder: each comes after the constructs inside it and before
 * it. A construct that the caller removes meanwhile has a NULL `block`. */
pass_instrs pass_list_constructs(ir_function *fn);
/* Lists all the phis of a function, in the order of their constructs. */
pass_instrs pass_list_phis(ir_function *fn);

/* The block of an `if` that holds nothing but a break from it, or NULL. */
ir_block *pass_empty_branch(const ir_instr *branch);
/* The other block of the `if` that holds this one. */
ir_block *pass_other_branch(const ir_block *block);
