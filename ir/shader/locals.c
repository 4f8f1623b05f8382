/* Sums the sizes of all the arrays, since each has its own memory for as long as a wave runs. */
#include "ir/shader/locals.h"

bool ir_check_local_size(const ir_module *module, unsigned width, unsigned limit, tw_error *error)
{
    uint64_t bytes = 0;
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (instr->op == IR_OP_LOCAL)
            bytes += (uint64_t)instr->imm[0] * (instr->imm[1] / 8) * width;
        if (bytes > limit)
            return error_set(error, "%sthe local arrays take more than the limit of %u KiB an invocation",
                             ir_source_location_prefix(module, instr->source_location), limit / 1024 / width);
    }
    return true;
}
