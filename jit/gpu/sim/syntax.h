/* An instruction as LLVM's disassembler prints it, taken apart:
 *
 *   v_add_f32_e64 v0, -|v1|, 1.0 clamp   ->   "v_add_f32", three operands, one modifier
 *
 * A decoder takes the operands and modifiers that it understands, and whatever is left is an error.
 */
#pragma once

#include "base/error.h"

enum {
    RDNA_VCC = 106,
    RDNA_M0 = 125,
    RDNA_EXEC = 126,
    RDNA_SCC = 128, /* no register on the hardware, but an operand like one */
    RDNA_SCALAR_COUNT,
};

/* Flat addresses in the 4 GiB from these reach the LDS and a lane's scratch memory. */
#define RDNA_SHARED_BASE ((uint64_t)1 << 60)
#define RDNA_PRIVATE_BASE ((uint64_t)2 << 60)

typedef enum rdna_operand_kind {
    RDNA_NOTHING, /* reads as zero, and drops what is written */
    RDNA_VECTOR,
    RDNA_SCALAR,
    RDNA_CONSTANT,
    RDNA_LITERAL,        /* 32 bits, which a 64-bit operand extends by its type */
    RDNA_FLOAT_CONSTANT, /* a double, which the operand rounds to its size */
} rdna_operand_kind;

typedef struct rdna_operand {
    rdna_operand_kind kind;
    uint16_t first, count; /* registers */
    bool high;             /* the upper 16 bits */
    bool absolute, negate;
    uint64_t constant;
} rdna_operand;

typedef struct rdna_syntax {
    char mnemonic[64]; /* without the suffix that names the encoding */
    char *operands[8], *modifiers[16];
    unsigned operand_count, modifier_count;
    unsigned next_operand;
    unsigned vector_limit; /* the registers that the kernel has */
    bool failed;
    tw_error *error;
} rdna_syntax;

/* Cuts up `text`, which must outlive the result. Later failures, too, go to `error`. */
rdna_syntax rdna_parse(char *text, unsigned vector_limit, tw_error *error);

/* Sets `failed` if there is no operand left, or none that the simulator knows. */
rdna_operand rdna_take_operand(rdna_syntax *s);
/* Passes over an operand that the caller reads from the encoding. */
void rdna_skip_operand(rdna_syntax *s);

/* Whether the modifier was there. `value` may be NULL; it is left alone if the modifier is absent or bare. A
 * list such as [1,0,3,2] comes with `entry_bits` for each entry, the first lowest. */
bool rdna_take_list(rdna_syntax *s, const char *name, unsigned entry_bits, int64_t *value);
bool rdna_take_flag(rdna_syntax *s, const char *name);
int64_t rdna_take_number(rdna_syntax *s, const char *name, int64_t otherwise);

/* False, with the error set, if anything failed or was not taken. */
bool rdna_finish_syntax(rdna_syntax *s);

/* Removes the first occurrence of `part` from `text`. False if there is none. */
bool rdna_remove_text(char *text, const char *part);
