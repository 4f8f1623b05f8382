/* Splits every vector phi, for a lowering that keeps each component in a register of its own.
 *
 *   v = phi a, b   ->   v = vec (phi a.x, b.x), (phi a.y, b.y)
 */
#include "passes/lower/scalarize.h"
#include "passes/passes.h"

void pass_split_phi(ir_function *fn, ir_instr *phi)
{
    ir_join *join = phi->join;
    ir_instr *construct = join->construct, *components[IR_MAX_COMPONENTS];
    unsigned count = ir_type_count(phi->type);
    for (unsigned i = 0; i < count; i++)
        components[i] = ir_add_phi(fn, join, ir_type_scalar(phi->type));
    ir_builder b = ir_builder_before(fn, construct);
    b.cursor = join == &construct->control->header ? ir_at_start(ir_body(construct)) : ir_after(construct);
    ir_replace_uses(phi, ir_vec(&b, count, components));

    ir_foreach_edge (edge, join) {
        b.cursor = ir_before(edge);
        for (unsigned i = 0; i < count; i++)
            ir_set_phi_source(components[i], edge, ir_extract(&b, ir_phi_source(phi, edge), i));
    }
    ir_remove_phi(phi);
}

bool pass_split_phis(ir_function *fn)
{
    bool progress = false;
    pass_instrs phis = pass_list_phis(fn);
    array_foreach (phi, &phis) {
        if (ir_type_count((*phi)->type) > 1 && (*phi)->join->edges) {
            pass_split_phi(fn, *phi);
            progress = true;
        }
    }
    return progress;
}
