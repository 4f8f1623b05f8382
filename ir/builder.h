/* Writing instructions at a cursor.
 *
 * C leaves the order of a call's arguments open, so nested calls may emit in either order. That is harmless
 * for pure ops; give each op with an effect a statement of its own.
 */
#pragma once

#include "ir/edit.h"

typedef struct ir_builder {
    ir_function *fn;
    ir_cursor cursor;
    ir_source_location source_location; /* given to every new instruction */
    uint8_t flags;                      /* likewise, to float arithmetic: IR_PRECISE and IR_MEDIUMP */
} ir_builder;

/* A builder at the end of the function's root block. */
ir_builder ir_builder_at_end(ir_function *fn);
/* A builder before `instr`, with the source location and the IR_PRECISE flag of `instr`. */
ir_builder ir_builder_before(ir_function *fn, ir_instr *instr);

ir_instr *ir_emit_array(ir_builder *b, ir_op op, ir_type type, unsigned count, ir_instr *const *sources);
/* ir_emit(b, op, type, sources...); set immediates and flags on the result. */
#define ir_emit(b, op, type, ...)                                                                  \
    ir_emit_array(b, op, type, sizeof((ir_instr *[]){NULL, __VA_ARGS__}) / sizeof(ir_instr *) - 1, \
                  (ir_instr *[]){NULL, __VA_ARGS__} + 1)
/* An op with no sources and one immediate. */
ir_instr *ir_emit_imm(ir_builder *b, ir_op op, ir_type type, uint32_t imm);
/* A componentwise op whose type follows from its sources; the unused ones are NULL. */
ir_instr *ir_alu(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y, ir_instr *z);

/* ir_fadd(b, x, y), ir_select(b, condition, x, y), ir_i2f(b, type, x) and so on. */
#define OP(op, name, signature, immediates, traits)
#define UNARY(op, name, signature, traits)                        \
    static inline ir_instr *ir_##name(ir_builder *b, ir_instr *x) \
    {                                                             \
        return ir_alu(b, IR_OP_##op, x, NULL, NULL);              \
    }
#define BINARY(op, name, signature, traits)                                    \
    static inline ir_instr *ir_##name(ir_builder *b, ir_instr *x, ir_instr *y) \
    {                                                                          \
        return ir_alu(b, IR_OP_##op, x, y, NULL);                              \
    }
#define TERNARY(op, name, signature, traits)                                                \
    static inline ir_instr *ir_##name(ir_builder *b, ir_instr *x, ir_instr *y, ir_instr *z) \
    {                                                                                       \
        return ir_alu(b, IR_OP_##op, x, y, z);                                              \
    }
#define CONVERT(op, name, signature, traits)                                    \
    static inline ir_instr *ir_##name(ir_builder *b, ir_type type, ir_instr *x) \
    {                                                                           \
        return ir_emit(b, IR_OP_##op, type, x);                                 \
    }
#include "ir/ops.def"

/* Constants. The first two fill every component of `type`. */
ir_instr *ir_const_bits(ir_builder *b, ir_type type, uint64_t bits);
ir_instr *ir_const_float(ir_builder *b, ir_type type, double value);
ir_instr *ir_i32(ir_builder *b, uint32_t value);
ir_instr *ir_f32(ir_builder *b, float value);
ir_instr *ir_bool(ir_builder *b, bool value);

/* These two emit no instruction when the result already exists: for scalars, constants, and the sources of
 * a `vec`. */
ir_instr *ir_vec(ir_builder *b, unsigned count, ir_instr *const *components);
ir_instr *ir_extract(ir_builder *b, ir_instr *vector, unsigned component);

/* `offset` may be NULL for 0. */
ir_instr *ir_load(ir_builder *b, ir_type type, ir_instr *address, ir_instr *offset, uint32_t imm,
                  unsigned flags);
ir_instr *ir_store(ir_builder *b, ir_instr *address, ir_instr *offset, uint32_t imm, ir_instr *value);

ir_instr *ir_local(ir_builder *b, uint32_t slots, uint32_t slot_bits);
/* A local that holds one value, and its accesses. pass_promote_locals turns these into phis. */
ir_instr *ir_variable(ir_builder *b, ir_instr *initial);
ir_instr *ir_get(ir_builder *b, ir_type type, ir_instr *variable);
void ir_set(ir_builder *b, ir_instr *variable, ir_instr *value);

/* Each ir_begin_ puts the cursor inside the new construct. ir_end closes its open blocks, with a `break`
 * from it or for a loop a `repeat`, and puts the cursor after it. */
ir_instr *ir_begin_if(ir_builder *b, ir_instr *condition);
void ir_begin_else(ir_builder *b, ir_instr *branch);
ir_instr *ir_begin_loop(ir_builder *b);
ir_instr *ir_begin_scope(ir_builder *b);
void ir_end(ir_builder *b, ir_instr *construct);

/* The jump's phi sources are zeros, for ir_set_phi_source to fill in. */
ir_instr *ir_break(ir_builder *b, ir_instr *construct);
/* if (condition) break. Returns the jump. */
ir_instr *ir_break_if(ir_builder *b, ir_instr *condition, ir_instr *construct);
/* Adds a phi to the exit of an `if`, with the value from each side. Call it after ir_end, and only if
 * neither side jumps away. */
ir_instr *ir_if_phi(ir_builder *b, ir_instr *branch, ir_instr *then_value, ir_instr *else_value);
