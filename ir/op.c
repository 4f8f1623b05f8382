/* The table of op descriptions, generated from ops.def. */
#include "ir/op.h"

const ir_op_info ir_ops[IR_OP_COUNT] = {
#define OP(op, name, signature, immediates, traits) [IR_OP_##op] = {#name, signature, immediates, traits},
#include "ir/ops.def"
};
