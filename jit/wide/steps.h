/* Steps: the form of a kernel between the IR and the bytecode. A kernel is a list of steps, with labels and
 * jumps for its control flow, and with 32-bit words for its values (see run/bytecode.h). A word is a virtual
 * register. Most are written once, but those of phis and masks are written by several steps. */
#pragma once

#include "jit/wide/run/bytecode.h"
#include "jit/wide/wide.h"

typedef uint32_t wide_word; /* an index into the builder's words */
typedef uint32_t wide_label;

/* The words that every kernel has. */
enum {
    WIDE_ZERO,
    WIDE_ALL_ONES,
    WIDE_PARAMS,                     /* two words: the address of the parameters */
    WIDE_LOCALS = WIDE_PARAMS + 2,   /* two words: the address of the local arrays */
    WIDE_LANE_IDS = WIDE_LOCALS + 2, /* the only row among them */
};

/* One component of a value. `high` is WIDE_ZERO unless it has 64 bits. */
typedef struct wide_pair {
    wide_word low, high;
} wide_pair;

typedef struct wide_word_info {
    bool is_varying, is_constant;
    bool has_offset;         /* from the start, or once it is allocated */
    uint32_t value;          /* of a constant */
    uint32_t offset;         /* in the frame */
    uint32_t writes, reads;  /* how many there are in the steps */
    uint32_t first, last;    /* the steps that mention it first and last */
    const ir_join *phi_join; /* of a phi's word */
} wide_word_info;

typedef enum wide_step_kind {
    WIDE_STEP_ARITHMETIC,
    WIDE_STEP_CALL,
    WIDE_STEP_LABEL,
    WIDE_STEP_JUMP,   /* forwards, unless its one source is true in some lane */
    WIDE_STEP_REPEAT, /* backwards */
} wide_step_kind;

typedef struct wide_step {
    wide_step_kind kind;
    uint16_t result_count, source_count;
    uint32_t work; /* its estimated cycles */
    union {
        unsigned opcode;
        wide_label label;
    };
    union {
        wide_call *call;               /* still without its operands */
        const wide_watched_loop *loop; /* of a repeat, or NULL */
    };
    wide_word *words; /* the results, and then the sources */
} wide_step;

typedef struct wide_builder {
    const wide_machine *machine;
    const ir_module *module;
    unsigned width;
    arena *scratch, *kept;

    ARRAY(wide_word_info) words;
    ARRAY(wide_step) steps;
    ARRAY(uint32_t) labels;  /* the step at which each is placed */
    uint32_t straight_since; /* the first step after the latest label or jump */
    hash_map constants;      /* from a value to its word, plus 1 */

    wide_pair **values;   /* by IR id: the components of each value that has been translated */
    uint8_t *tree_height; /* by IR id; of the ops that values.c has deferred */
    wide_word exec;       /* the execution mask, which always has a lane set */
    wide_word quad_ids;
    const void **tables;    /* the program's copies of the module's tables */
    uint64_t locals_size;   /* in bytes */
    uint64_t invocation_at; /* where the ir_invocation is among the local arrays, plus 1 */
} wide_builder;

/* steps.c: making words and steps. */

void wide_begin(wide_builder *b, const wide_machine *machine, const ir_module *module, unsigned width,
                arena *kept);
wide_word wide_new_word(wide_builder *b, bool is_varying);
wide_word wide_constant(wide_builder *b, uint32_t value);
wide_pair wide_constant_pair(wide_builder *b, uint64_t value);
bool wide_any_varying(const wide_builder *b, const wide_word *words, size_t count);

/* Adds an arithmetic step, and returns its result. The sources that the opcode lacks are ignored. */
wide_word wide_compute(wide_builder *b, unsigned opcode, wide_word first, wide_word second, wide_word third);
/* The same, but for a word that exists already. */
void wide_compute_into(wide_builder *b, wide_word result, unsigned opcode, wide_word first, wide_word second,
                       wide_word third);
void wide_move(wide_builder *b, wide_word to, wide_word from);
/* Like wide_move, where nothing will read `from` again. */
void wide_move_last_use(wide_builder *b, wide_word to, wide_word from);

/* The words of a call. The caller sets all but `results`, which wide_add_call fills in. The results beyond
 * `result_count` stay WIDE_ZERO. */
typedef struct wide_call_words {
    wide_word results[2 * IR_MAX_COMPONENTS], sources[4 + 2 * IR_MAX_COMPONENTS];
    unsigned result_count, source_count;
    bool is_uniform;    /* the routine runs once, and has uniform results */
    unsigned lane_work; /* the estimated cycles for each lane */
} wide_call_words;

static inline void wide_pass(wide_call_words *words, wide_word source)
{
    words->sources[words->source_count++] = source;
}

static inline void wide_pass_pair(wide_call_words *words, wide_pair source)
{
    wide_pass(words, source.low);
    wide_pass(words, source.high);
}

void wide_add_call(wide_builder *b, wide_call call, wide_call_words *words);

wide_label wide_new_label(wide_builder *b);
void wide_place_label(wide_builder *b, wide_label label);
/* With a `condition` of WIDE_ZERO it always jumps. */
void wide_jump_if_none(wide_builder *b, wide_word condition, wide_label target);
void wide_repeat(wide_builder *b, wide_label target, const wide_watched_loop *loop);

static inline wide_word wide_binary(wide_builder *b, unsigned opcode, wide_word first, wide_word second)
{
    return wide_compute(b, opcode, first, second, WIDE_ZERO);
}

static inline wide_word wide_with_constant(wide_builder *b, unsigned opcode, wide_word first, uint32_t second)
{
    return wide_binary(b, opcode, first, wide_constant(b, second));
}

/* The lanes of `mask` in which a bool is true. */
static inline wide_word wide_where(wide_builder *b, wide_word mask, wide_word condition)
{
    if (mask == WIDE_ALL_ONES || condition == WIDE_ALL_ONES)
        return mask == WIDE_ALL_ONES ? condition : mask;
    return wide_binary(b, IR_OP_AND, condition, mask);
}

/* The words in one component. */
static inline unsigned wide_word_count(ir_type type)
{
    return ir_type_bits(type) == 64 ? 2 : 1;
}

static inline uint32_t wide_row_size(const wide_builder *b)
{
    return MAX(b->width, b->machine->vector_lanes) * WIDE_WORD_SIZE;
}

static inline const wide_simd_routines *wide_routines(const wide_builder *b)
{
    return b->width >= b->machine->vector_lanes ? b->machine->routines : &wide_simd_routines_4;
}

/* flow.c: control flow. */

/* False for an op that is not for the CPU. */
bool wide_translate_body(wide_builder *b, tw_error *error);

/* values.c: the words of each IR value. */

/* Translates an instruction that is not control flow. False for an op that is not for the CPU. */
bool wide_translate_instr(wide_builder *b, const ir_instr *instr);
/* The components of a value that is visible at this point. */
const wide_pair *wide_value(wide_builder *b, const ir_instr *value);
/* Makes room for the components of a value, all WIDE_ZERO. */
wide_pair *wide_define(wide_builder *b, const ir_instr *value);
/* The bits of a bool that is already masked, for 64 lanes from lane 64 * `half` on. */
wide_pair wide_ballot_of(wide_builder *b, wide_word condition, unsigned half);

/* The first component of one of an instruction's sources. */
static inline wide_pair wide_source(wide_builder *b, const ir_instr *instr, unsigned index)
{
    return *wide_value(b, ir_source(instr, index));
}

/* arithmetic.c */

/* A scalar componentwise op, with the types of ir_eval_scalar. */
wide_pair wide_translate_arithmetic(wide_builder *b, ir_op op, ir_type type, ir_type source_type,
                                    const wide_pair sources[WIDE_MAX_SOURCES]);

/* access.c: the ops that touch memory. */

typedef void wide_translation(wide_builder *b, const ir_instr *instr);
wide_translation wide_translate_param, wide_translate_table, wide_translate_access, wide_translate_atomic,
    wide_translate_local, wide_translate_local_access, wide_translate_invoke;

/* allocate.c */

/* Gives every word its offset, and fills in the program's frame. False if the frame is too large. */
bool wide_allocate(wide_builder *b, wide_program *program, tw_error *error);

/* encode.c */

/* Fills in the program's ops and least work. */
void wide_encode(const wide_builder *b, wide_program *program);
