/* Op signatures, and the rules of ops.def that can be checked on one instruction alone. */
#pragma once

#include "ir/ir.h"

/* The letters of a signature that code asks for by name. ops.def lists them all. */
enum {
    IR_LETTER_NONE = '-',  /* the op has no result */
    IR_LETTER_MORE = '*',  /* any number of further sources */
    IR_LETTER_BOOLS = 'b', /* as many bools as the generic type T has components */
    IR_LETTER_FLOAT = 'f', /* T, which must be a float */
};

/* The letter for an op's result. */
char ir_result_letter(ir_op op);

/* The type that a letter of a signature stands for in every op, or IR_VOID if it leaves a choice. */
ir_type ir_letter_type(char letter);
/* Whether the letter stands for the op's T. */
bool ir_letter_is_generic(char letter);
/* The letter for one of an op's sources: '*' for the further ones, and 0 past the last. */
char ir_source_letter(ir_op op, unsigned index);

bool ir_type_is_valid(ir_type type);
/* IR_VOID for an unknown one. */
ir_type ir_builtin_type(ir_builtin builtin);
/* The type of the result, or for a store of what it stores. */
ir_type ir_data_type(const ir_instr *instr);

/* What is wrong with the instruction's types, immediates or flags, or NULL. */
const char *ir_signature_fault(const ir_module *module, const ir_instr *instr);
