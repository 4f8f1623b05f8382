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
    RDNA_MAX_VECTORS = 256,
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

static inline bool rdna_is_register(const rdna_operand *operand)
{
    return operand->kind == RDNA_VECTOR || operand->kind == RDNA_SCALAR;
}

/* The registers that an instruction names. */
typedef struct rdna_use {
    uint8_t first, count;
    bool is_vector, is_written;
} rdna_use;

typedef struct rdna_uses {
    rdna_use items[16];
    unsigned count;
} rdna_uses;

typedef struct rdna_syntax {
    char mnemonic[64]; /* without the suffix that names the encoding */
    char *operands[12], *modifiers[16];
    unsigned operand_count, modifier_count;
    unsigned next_operand;
    unsigned vector_limit; /* the registers that the kernel has */
    rdna_uses *uses;       /* gets each register operand that is taken */
    bool failed;
    tw_error *error;
} rdna_syntax;

/* Cuts up `text`, which must outlive the result. Later failures, too, go to `error`. */
rdna_syntax rdna_parse(char *text, unsigned vector_limit, rdna_uses *uses, tw_error *error);

/* Sets `failed` if there is no operand left, or none that the simulator knows. */
rdna_operand rdna_take_operand(rdna_syntax *s);

/* The same, for an operand that the instruction writes. */
rdna_operand rdna_take_destination(rdna_syntax *s);

/* The text of the next operand, such as "attr0.x", for the caller to parse. It is "" if none is left. */
const char *rdna_take_word(rdna_syntax *s);
/* Whether the modifier was there. `value` may be NULL; it is left alone if the modifier is absent or bare. A
 * list such as [1,0,3,2] comes with `entry_bits` for each entry, the first lowest. */
bool rdna_take_list(rdna_syntax *s, const char *name, unsigned entry_bits, int64_t *value);
bool rdna_take_flag(rdna_syntax *s, const char *name);
int64_t rdna_take_number(rdna_syntax *s, const char *name, int64_t otherwise);

/* The text after the modifier's colon, or "" if it is absent. */
const char *rdna_take_text(rdna_syntax *s, const char *name);

/* Keeps the first failure, which explains the later ones. */
void rdna_fail(rdna_syntax *s, const char *cause, const char *word);

/* False, with the error set, if anything failed or was not taken. */
bool rdna_finish_syntax(rdna_syntax *s);

/* Removes the first occurrence of `part` from `text`. False if there is none. */
bool rdna_remove_text(char *text, const char *part);
