/* The IR: SSA values in a tree of structured control flow.
 *
 * A block is a list of instructions. Three of them, the constructs, hold blocks of their own: `if`, `loop`
 * and `scope`. Control never falls off a block: its last instruction is a jump, or a construct that nothing
 * breaks from. `break` leaves any enclosing construct, and `repeat` ends a loop's own block.
 *
 *     loop {                          for (i = 0; i < n; i++) {
 *         if (i >= n) break loop          if (c) continue;
 *         scope {                         ...
 *             if (c) break scope      }
 *             ...
 *         }
 *         repeat (i + 1)              the continue section is what follows the scope
 *     }
 *
 * The places where control meets are joins: every construct has an exit, and a loop has a header too. A join
 * owns phis, and each edge into it (a jump, or for a header the loop itself) has a source for each phi.
 *
 * A value is visible to the rest of its block, and to the blocks nested there. So it leaves a construct, a
 * loop above all, only through an exit phi. Constants are shared within a function and visible everywhere.
 */
#pragma once

#include "base/array.h"
#include "base/hash.h"
#include "base/hash_set.h"
#include "ir/op.h"
#include "ir/profile/profile.h"
#include "ir/type.h"

typedef struct ir_instr ir_instr;
typedef struct ir_block ir_block;
typedef struct ir_function ir_function;
typedef struct ir_module ir_module;

enum {
    IR_MAX_WIDTH = 128,   /* lanes in a wave */
    IR_MAX_NESTING = 256, /* of constructs; it bounds the recursion of whatever walks a function */
    IR_MAX_IMMEDIATES = 3,
    IR_MAX_SHARED_SIZE = 256 * 1024,
};

/* One value's components. Each is zero-extended; a float is its bits and a bool is 0 or 1. */
typedef struct ir_value {
    uint64_t bits[IR_MAX_COMPONENTS];
} ir_value;

typedef enum ir_flag {
    IR_PRECISE = 1 << 0,   /* float arithmetic that must not be fused or rewritten */
    IR_READ_ONLY = 1 << 1, /* a load of memory that nothing changes while the function runs */
    /* The address is valid even in inactive lanes; for a store, no other thread uses it. */
    IR_SAFE = 1 << 2,
    IR_UNROLL = 1 << 3,      /* a loop with its author's hint */
    IR_DONT_UNROLL = 1 << 4, /* likewise */
    IR_MEDIUMP = 1 << 5,     /* f32 arithmetic that may be done in f16; pass_prepare decides */
    IR_PARTIAL = 1 << 6,     /* a resource that may name something destroyed, unless an op really uses it */
    IR_WATCHED = 1 << 7,     /* a loop that polls the watchdog's alarm on each back edge */
    IR_VOLATILE = 1 << 8,    /* a load or store that others may race with: never removed, merged or moved */
    /* A scope whose results in a lane do not depend on the other lanes, even through a `ballot`, and which is
     * best run on a few lanes at a time. The passes keep it. */
    IR_STRIP_MINED = 1 << 9,
} ir_flag;

/* How a value differs between lanes. Each level includes those before it. */
typedef enum ir_divergence {
    IR_UNIFORM,
    IR_PER_QUAD,
    IR_VARYING,
} ir_divergence;

/* A file and line of the shader's source. Line 0 means unknown. */
typedef struct ir_source_location {
    uint32_t file; /* index in the module's files */
    uint32_t line;
} ir_source_location;

/* One source of one instruction, and a link in its value's list of uses. */
typedef struct ir_use {
    ir_instr *value, *user;
    struct ir_use *previous, *next;
} ir_use;

typedef struct ir_join {
    ir_instr *construct;
    ARRAY(ir_instr *) phis;
    ir_instr *edges; /* linked by next_edge, in no order */
} ir_join;

struct ir_block {
    ir_instr *construct; /* the one that holds it */
    ir_instr *first, *last;
};

/* What only a construct has. */
typedef struct ir_control {
    ir_block blocks[2]; /* the second is the `else` of an `if` */
    ir_join exit, header;
    bool is_divergent;           /* from divergence analysis: lanes may reach the exit at different times */
    struct loop_info *loop_info; /* loop analysis */
} ir_control;

struct ir_instr {
    ir_op op;
    ir_type type;
    uint16_t flags;     /* ir_flag */
    uint8_t divergence; /* ir_divergence, from divergence analysis */
    uint16_t name;      /* the source variable that holds it: its `names` entry, counted from 1, or 0 */
    uint32_t id;        /* unique in the function and below its id_count, to index side tables */
    uint32_t source_count, source_capacity;
    uint32_t imm[IR_MAX_IMMEDIATES]; /* a phi's first is its index in its join */
    ir_source_location source_location;
    ir_use *sources, *uses;

    ir_block *block; /* NULL for a constant, a phi, a function's root, and anything removed */
    ir_instr *previous, *next;

    union {
        ir_control *control;      /* of a construct */
        const ir_value *constant; /* of a constant */
    };
    ir_join *join; /* where an edge leads; what owns a phi */
    ir_instr *previous_edge, *next_edge;
};

struct ir_function {
    ir_module *module;
    const char *name;
    ir_instr *root; /* a scope with no phis; to break from it is to return */
    uint32_t id_count;
    hash_set constants;
    unsigned valid_analyses; /* kept by the pass runner */
};

typedef enum ir_stage {
    IR_STAGE_KERNEL, /* a plain function of its parameters, as the JIT takes it */
    IR_STAGE_VERTEX, /* the graphics stages are in the order in which they run */
    IR_STAGE_TESS_CONTROL,
    IR_STAGE_TESS_EVALUATION,
    IR_STAGE_GEOMETRY,
    IR_STAGE_FRAGMENT,
    IR_STAGE_COMPUTE,
    IR_STAGE_COUNT
} ir_stage;

static inline bool ir_is_pre_rasterization(ir_stage stage)
{
    return stage >= IR_STAGE_VERTEX && stage < IR_STAGE_FRAGMENT;
}

/* The execution modes of tessellation and geometry shaders. One that the shader does not state is zero. */
typedef enum ir_mode {
    IR_MODE_OUTPUT_VERTICES, /* of a patch, or the most that a geometry shader emits */
    IR_MODE_DOMAIN,          /* an ir_domain */
    IR_MODE_SPACING,         /* an ir_spacing */
    IR_MODE_WINDING,         /* an ir_winding */
    IR_MODE_POINTS,          /* 1 if the tessellator makes points */
    IR_MODE_INVOCATIONS,     /* of a geometry shader, for each primitive */
    IR_MODE_OUTPUT_SIZE,     /* the vertices in each primitive that a geometry shader emits */
    IR_MODE_CAPTURES,        /* 1 + the index of the table of ir_capture, for transform feedback */
    IR_MODE_COUNT
} ir_mode;

/* A variable that all functions share, with the immediates of `local`. */
typedef struct ir_global {
    uint32_t slots, slot_bits;
} ir_global;

typedef struct ir_table {
    const void *data;
    size_t size;
} ir_table;

/* What a shader states about itself. */
typedef struct ir_shader_info {
    ir_stage stage;
    uint32_t workgroup_size[3];
    uint32_t shared_size; /* in bytes */
    uint32_t modes[IR_MODE_COUNT];
    bool early_fragment_tests;
    bool interlocks;     /* the invocations for one pixel must run one after another, in drawing order */
    bool sample_shading; /* it runs once for each sample, and its inputs are interpolated there */
    bool loops_over_workgroup; /* of a kernel: it has a compute shader inside */
} ir_shader_info;

static inline uint32_t ir_workgroup_invocations(const ir_shader_info *info)
{
    return info->workgroup_size[0] * info->workgroup_size[1] * info->workgroup_size[2];
}

/* Everything in a module lives in `arena`, which must have an `on_failure`: see ir_try. */
struct ir_module {
    arena *arena;
    arena *scratch;            /* for side tables; the pass runner empties it after each pass */
    const ir_profile *profile; /* `portable` at first; another must outlive the module and its copies */
    ir_shader_info info;
    ARRAY(ir_function *) functions; /* the first is the entry; there is no recursion */
    ARRAY(ir_global) globals;
    ARRAY(ir_table) tables;
    ARRAY(const char *) files;
    /* The author's scalar variables and vector components, for the loop report. A local has the name of its
     * first slot, and those of its other slots follow. A copy of the module has none. */
    ARRAY(const char *) names;
};

ir_module *ir_module_create(arena *a, arena *scratch, ir_stage stage);
/* Appends a function whose root block is still empty. */
ir_function *ir_function_create(ir_module *module, const char *name);
/* The function's one constant of that type and value. Bits beyond the type are ignored. */
ir_instr *ir_constant(ir_function *fn, ir_type type, ir_value value);
/* "file:line: " for a message, or "" if the source location is unknown. The text lives in the scratch
 * arena. */
const char *ir_source_location_prefix(const ir_module *module, ir_source_location location);

static inline ir_function *ir_entry(const ir_module *module)
{
    return module->functions.data[0];
}

static inline ir_instr *ir_source(const ir_instr *instr, unsigned index)
{
    return instr->sources[index].value;
}

/* What `phi` is when its join is reached through `edge`. */
static inline ir_instr *ir_phi_source(const ir_instr *phi, const ir_instr *edge)
{
    return ir_source(edge, phi->imm[0]);
}

/* Whether its op has any of these ir_traits. */
static inline bool ir_has_trait(const ir_instr *instr, unsigned traits)
{
    return ir_ops[instr->op].traits & traits;
}

static inline bool ir_is_const(const ir_instr *instr)
{
    return instr->op == IR_OP_CONST;
}

/* Whether it is a constant with no bit set. */
static inline bool ir_is_zero(const ir_instr *instr)
{
    return ir_is_const(instr) && memcmp(instr->constant, &(ir_value){0}, sizeof(ir_value)) == 0;
}

/* Whether it is the constant f32 with the very bits of that number. */
static inline bool ir_is_f32(const ir_instr *instr, float number)
{
    return ir_is_const(instr) && instr->type == IR_F32 && instr->constant->bits[0] == float_to_bits(number);
}

/* Whether it is a `discard` that may end its lane (OpKill), as opposed to one that only demotes the lane to a
 * helper. */
static inline bool ir_is_kill(const ir_instr *instr)
{
    return instr->op == IR_OP_DISCARD && instr->imm[0];
}

static inline bool ir_has_one_use(const ir_instr *instr)
{
    return instr->uses && !instr->uses->next;
}

/* Whether it is a scope that serves only as the target of its breaks. */
static inline bool ir_is_plain_scope(const ir_instr *instr)
{
    return instr->op == IR_OP_SCOPE && !(instr->flags & IR_STRIP_MINED);
}

/* 0 for anything but a construct. */
static inline unsigned ir_block_count(const ir_instr *instr)
{
    return instr->op == IR_OP_IF ? 2 : ir_has_trait(instr, IR_CONSTRUCT);
}

/* The block of a loop or scope, or the `then` of an `if`. */
static inline ir_block *ir_body(const ir_instr *construct)
{
    return &construct->control->blocks[0];
}

/* The construct around an instruction, or NULL for the root. */
static inline ir_instr *ir_parent(const ir_instr *instr)
{
    return instr->block ? instr->block->construct : NULL;
}

/* The block where a value becomes visible, which for an exit phi is its construct's. NULL for a constant. */
ir_block *ir_defining_block(const ir_instr *value);
/* Whether a value or instruction is defined somewhere inside `construct`; a header phi is inside its loop. */
bool ir_is_inside(const ir_instr *instr, const ir_instr *construct);
/* The number of loops around an instruction. */
unsigned ir_loop_depth(const ir_instr *instr);

/* Whether control never continues to the next instruction: true of a jump, and of a construct that nothing
 * breaks from. */
static inline bool ir_is_terminator(const ir_instr *instr)
{
    return ir_has_trait(instr, IR_JUMP) || (ir_has_trait(instr, IR_CONSTRUCT) && !instr->control->exit.edges);
}

/* Whether it must run even if nothing uses its value: a write, or a volatile load. */
static inline bool ir_has_side_effect(const ir_instr *instr)
{
    return ir_has_trait(instr, IR_WRITES) || (instr->flags & IR_VOLATILE);
}

/* Whether the instruction's value depends only on its sources, so that two equal instructions can be
 * merged. */
static inline bool ir_is_pure(const ir_instr *instr)
{
    if (ir_has_trait(instr, IR_READS))
        return instr->flags & IR_READ_ONLY;
    return instr->op != IR_OP_PHI &&
           !ir_has_trait(instr, IR_WRITES | IR_CONVERGENT | IR_PINNED | IR_CONSTRUCT | IR_JUMP);
}

/* Whether a descriptor may refer to a destroyed object: it is a `partial` resource, or its origin is
 * unknown. */
bool ir_may_be_stale(const ir_instr *descriptor);
/* Whether the instruction is pure, and safe to run speculatively, on paths where it would not have run. */
bool ir_can_speculate(const ir_instr *instr);
/* The general case of ir_next_nested. */
ir_instr *ir_next_across_blocks(const ir_instr *instr, const ir_instr *top);

/* The instruction after `instr` in program order, going into constructs and staying inside `top`. */
static inline ir_instr *ir_next_nested(const ir_instr *instr, const ir_instr *top)
{
    bool is_plain = instr->next && !instr->control && instr != top;
    return is_plain ? instr->next : ir_next_across_blocks(instr, top);
}

/* In the loops over a block, uses or edges, the body may remove or move the current item. */
#define ir_foreach_instr(instr, block)                                                                 \
    for (ir_instr *instr = (block)->first, *instr##_next; instr && (instr##_next = instr->next, true); \
         instr = instr##_next)
#define ir_foreach_instr_reverse(instr, block)                                                            \
    for (ir_instr *instr = (block)->last, *instr##_next; instr && (instr##_next = instr->previous, true); \
         instr = instr##_next)
#define ir_foreach_use(use, instr) \
    for (ir_use *use = (instr)->uses, *use##_next; use && (use##_next = use->next, true); use = use##_next)
#define ir_foreach_edge(edge, join)                                                                   \
    for (ir_instr *edge = (join)->edges, *edge##_next; edge && (edge##_next = edge->next_edge, true); \
         edge = edge##_next)
#define ir_foreach_block(block, instr)                                    \
    for (ir_block *block = ir_block_count(instr) ? ir_body(instr) : NULL; \
         block && block < ir_body(instr) + ir_block_count(instr); block++)
/* Every instruction inside a construct, in program order. The body may remove the current one unless that is
 * a construct, and does not visit what it inserts before it. */
#define ir_foreach_nested(instr, top)                               \
    for (ir_instr *instr = ir_next_nested(top, top), *instr##_next; \
         instr && (instr##_next = ir_next_nested(instr, top), true); instr = instr##_next)
