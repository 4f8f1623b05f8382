/* The words and numbers of the text form, for the printer and the parser alike. */
#pragma once

#include "ir/ir.h"

enum {
    IR_TEXT_VERSION = 1
};

/* Short text that is returned by value. */
typedef struct ir_word {
    char text[40];
} ir_word;

/* Each list ends with NULL. Flag N is bit N. */
extern const char *const ir_stage_words[], *const ir_mode_words[];
extern const char *const ir_flag_words[];

/* The names of the values of an op's immediate, or NULL where it is just a number. */
const char *const *ir_immediate_words(ir_op op, unsigned index);
/* The index of `word` in a list, or -1. */
int ir_find_word(const char *const *words, const char *word);

ir_word ir_type_word(ir_type type);
/* IR_VOID if the word is no type. */
ir_type ir_type_from_word(const char *word);

/* One component of `type`, so that it reads back exactly. An integer is signed, and a NaN is its bits in hex.
 */
ir_word ir_number_word(ir_type type, uint64_t bits);
/* False if the word is no value of that type. Hex digits are the bits themselves, for a float too. */
bool ir_number_from_word(const char *word, ir_type type, uint64_t *bits);
/* The type of a number that stands alone: bool, i32 or f32. */
ir_type ir_number_type(const char *word);
