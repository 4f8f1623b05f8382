/* What each arithmetic opcode computes in one lane. The scalar unit, the vector unit and the atomics share
 * these functions; where operands come from, and what modifiers do to them, is the caller's business. */
#pragma once

#include "jit/gpu/sim/number.h"

typedef struct rdna_inputs {
    union {
        rdna_value sources[3];
        struct {
            rdna_value a, b, c;
        };
    };
    rdna_type type; /* the one that ends the mnemonic */
    unsigned variant, lane;
    uint32_t mode;
    bool flag; /* in and out: SCC, or this lane's bit of a mask */
} rdna_inputs;

/* The result may exceed its type, which then wraps, saturates or rounds it. */
typedef rdna_value rdna_function(rdna_inputs *x);

typedef enum rdna_trait {
    RDNA_REVERSED = 1 << 0,         /* the first two sources change places */
    RDNA_ACCUMULATES = 1 << 1,      /* the destination is also the last source */
    RDNA_TAKES_FLAG = 1 << 2,       /* from a mask, the last operand */
    RDNA_TAKES_VCC = 1 << 3,        /* as its flag, without naming it */
    RDNA_GIVES_FLAG = 1 << 4,       /* to SCC, or to a mask that follows the destination */
    RDNA_FLAGS_NONZERO = 1 << 5,    /* the flag given is whether the result is not zero */
    RDNA_ONLY_FLAG = 1 << 6,        /* there is no other destination */
    RDNA_MAY_SATURATE = 1 << 7,     /* an integer result, with `clamp` */
    RDNA_SATURATES = 1 << 8,        /* even without */
    RDNA_SHORT_CONSTANT = 1 << 9,   /* a literal has 16 bits */
    RDNA_PAIRS = 1 << 10,           /* runs on each of two sources, for the halves of the destination */
    RDNA_MIXED = 1 << 11,           /* op_sel_hi says which sources are f16 */
    RDNA_WRITES_HIGH = 1 << 12,     /* the upper half of the destination */
    RDNA_FLUSHES_F32 = 1 << 13,     /* denormals, whatever the mode */
    RDNA_KEEPS_DENORMALS = 1 << 14, /* in its sources, whatever the mode */
    RDNA_TRUNCATES = 1 << 15,       /* rounds toward zero, whatever the mode */
    RDNA_SIGNED_BY_NEG = 1 << 16,   /* neg_lo is the variant */
    RDNA_INTERPOLATES = 1 << 17,    /* the variant is the lane of its quad that the first source comes from */
} rdna_trait;

typedef struct rdna_opcode {
    const char *name;  /* the mnemonic, up to the type at its end */
    const char *types; /* those that may end it; NULL if the name is whole */
    rdna_function *function;
    unsigned traits;
    /* The types of the destination and the sources. Any that is `*` or left out is the mnemonic's. */
    const char *signature;
    unsigned variant;
} rdna_opcode;

/* Each ends with an entry that has no name. An atomic is named atomic_OP: `a` is the memory, `b` the data,
 * and `c` the value to compare with. A comparison is named without its condition, which is its variant. */
extern const rdna_opcode RDNA_INTEGER_OPCODES[], RDNA_FLOAT_OPCODES[];

/* The outcomes of a comparison. A condition is the set of those in which it holds. */
enum {
    RDNA_LESS = 1,
    RDNA_EQUAL = 2,
    RDNA_GREATER = 4,
    RDNA_UNORDERED = 8,
};

/* NULL if there is none. `type` receives the type that ends the mnemonic. */
const rdna_opcode *rdna_find_opcode(const char *mnemonic, rdna_type *type);
/* The type of the destination, at index 0, or of a source. */
rdna_type rdna_operand_type(const rdna_opcode *opcode, rdna_type type, unsigned index);

/* Define a function of one expression, by the kind of its result. */
#define RDNA_FUNCTION(name, member, expression)      \
    static rdna_value name(rdna_inputs *x)           \
    {                                                \
        return (rdna_value){.member = (expression)}; \
    }
#define INTEGER_FUNCTION(name, expression) RDNA_FUNCTION(name, u, expression)
#define FLOAT_FUNCTION(name, expression) RDNA_FUNCTION(name, f, expression)
#define FLAG_FUNCTION(name, expression) RDNA_FUNCTION(name, u, x->flag = (expression))
