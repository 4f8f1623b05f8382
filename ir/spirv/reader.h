/* What the files of the SPIR-V reader share.
 *
 * The reader makes two passes. The first runs the module's declarations and indexes its functions. The second
 * translates the functions that the entry point reaches. Each file has a table of the instructions that it
 * handles, and a handler finds its instruction in the reader.
 *
 * Nothing here returns an error: spirv_fail jumps out of the reader, and all memory is in arenas.
 */
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "ir/annotation.h"
#include "ir/observation.h"
#include "ir/spirv/spirv.h"

typedef struct spirv_block spirv_block;
typedef struct spirv_function spirv_function;
typedef struct spirv_instance spirv_instance;
typedef struct spirv_op spirv_op;
typedef struct spirv_pointer spirv_pointer;
typedef struct spirv_reader spirv_reader;
typedef struct spirv_type spirv_type;
typedef struct spirv_value spirv_value;
typedef struct spirv_variable spirv_variable;

enum {
    SPIRV_MAX_SLOTS = 1 << 17, /* components in one value or variable */
    SPIRV_WHOLE = -1,          /* in place of a member's index, for a decoration of the id itself */
};

typedef enum spirv_kind {
    SPIRV_VOID,
    SPIRV_NUMBER, /* a scalar or vector, of bools too */
    SPIRV_IMAGE,
    SPIRV_SAMPLER,
    SPIRV_SAMPLED_IMAGE, /* two parts: the image, then the sampler */
    SPIRV_MATRIX,
    SPIRV_ARRAY,
    SPIRV_STRUCT,
    SPIRV_POINTER,
} spirv_kind;

typedef struct spirv_member {
    const spirv_type *type;
    uint32_t slot;   /* its first, within the struct */
    uint32_t offset; /* in shared memory, in bytes */
} spirv_member;

struct spirv_type {
    spirv_kind kind;
    uint32_t id;
    ir_type ir;                /* IR_VOID unless a value of it is one IR value */
    bool is_signed;            /* of an integer */
    uint32_t length;           /* components, columns, elements or members; 0 for a runtime array */
    const spirv_type *element; /* component, column, element, pointee, or a sampled image's image */
    const spirv_member *members;
    uint32_t slots, slot_bits; /* as a variable; more than SPIRV_MAX_SLOTS if none can hold it */
    uint32_t size, alignment;  /* in bytes, in shared memory that has no explicit layout */
    SpvStorageClass storage;   /* of a pointer */
    uint32_t depth;            /* of nesting */
    const spirv_type *shape;   /* the same for types that differ only in layout and signedness */
    SpvDim dimension;          /* these three are an image's */
    uint32_t format;           /* a SpvImageFormat */
    bool arrayed, multisampled;
};

/* Whether it is a pointer that holds a buffer's address, which is an i64 like any other. */
static inline bool spirv_is_address(const spirv_type *type)
{
    return type->kind == SPIRV_POINTER && type->storage == SpvStorageClassPhysicalStorageBuffer;
}

static inline bool spirv_is_numeric(const spirv_type *type)
{
    return type->kind == SPIRV_NUMBER || spirv_is_address(type);
}

/* A tree with IR values for leaves, or a pointer. It never changes, so trees share their parts. A pointer
 * that can be chosen at run time may have a leaf as well as `pointer`, or in its place. */
struct spirv_value {
    const spirv_type *type;
    ir_instr *leaf; /* take it through spirv_use */
    const spirv_value **parts;
    const spirv_pointer *pointer;
};

typedef enum spirv_id_kind {
    SPIRV_ID_UNDEFINED,
    SPIRV_ID_TYPE,
    SPIRV_ID_VALUE,
    SPIRV_ID_BLOCK,
    SPIRV_ID_FUNCTION,
    SPIRV_ID_STRING,
    SPIRV_ID_IMPORT,
} spirv_id_kind;

typedef struct spirv_id {
    spirv_id_kind kind;
    union {
        const spirv_type *type;
        const spirv_value *value;
        spirv_block *block;
        spirv_function *function;
        const char *text; /* of a string or import */
    };
    const ir_function *owner; /* of a value; NULL at module level */
    bool is_undef;            /* the value of an OpUndef */

    /* Known after the first pass. */
    const char *name;              /* from OpName, or NULL */
    uint32_t type_id;              /* of a value in a function */
    spirv_variable *variable;      /* that a pointer leads into */
    struct spirv_table *table;     /* a constant's bytes, once they are needed */
    const struct spirv_path *path; /* of an access chain, if there are observations */
    uint32_t file;                 /* a string's index in the module's files, plus one */
} spirv_id;

/* The operands of a formula, and its result type. */
typedef struct spirv_args {
    ir_instr *x, *y, *z, *w;
    ir_type type;
    unsigned variant;
    const uint32_t *rounding; /* the SpvFPRoundingMode that the shader asks for, or NULL */
} spirv_args;

typedef enum spirv_level {
    SPIRV_IN_MODULE = 1 << 0,
    SPIRV_IN_BLOCK = 1 << 1,
    SPIRV_ANYWHERE = SPIRV_IN_MODULE | SPIRV_IN_BLOCK,
} spirv_level;

/* One instruction, with one kind of handler. For the last two kinds, operands count from after the result id.
 *
 * A formula takes numbers and gives a number. Its signature is `result:operands`, a letter for each:
 *   f  T, a float       i  T, an integer       b  T, a bool
 *   F  floats, as many as T has       I  likewise integers        B  likewise bools
 *   s  T's scalar       S  any one float       k  any one integer       N  any float or integer
 *   V  any floats       w  like f, but the formula sees f32 in place of f16
 */
struct spirv_op {
    uint32_t code;
    spirv_level level;
    const char *name; /* NULL ends a table */
    void (*statement)(spirv_reader *r);
    const spirv_value *(*value)(spirv_reader *r); /* NULL for a result of type void */
    ir_instr *(*formula)(ir_builder *b, const spirv_args *a);
    const char *text; /* a formula's signature; with no handler, the feature that the IR lacks */
    unsigned variant; /* for a handler that serves several instructions */
};

/* The part of a formula's signature after the colon. */
static inline const char *spirv_operand_letters(const spirv_op *op)
{
    return op->text + sizeof "r:" - 1;
}

#define SPIRV_OP(op, where, ...) {.code = SpvOp##op, .name = "Op" #op, .level = where, __VA_ARGS__}
#define SPIRV_DECLARATION(op, handler) SPIRV_OP(op, SPIRV_IN_MODULE, .statement = (handler))
#define SPIRV_STATEMENT(op, handler) SPIRV_OP(op, SPIRV_IN_BLOCK, .statement = (handler))
#define SPIRV_VALUE(op, handler, which) SPIRV_OP(op, SPIRV_IN_BLOCK, .value = (handler), .variant = (which))
#define SPIRV_FORMULA(op, signature, handler, which) \
    SPIRV_OP(op, SPIRV_IN_BLOCK, .formula = (handler), .text = (signature), .variant = (which))
/* One that shapes functions and blocks. The code that walks those reads it, so it has only a name. */
#define SPIRV_STRUCTURE(op) SPIRV_OP(op, 0, .text = NULL)
/* The same for GLSL.std.450. */
#define SPIRV_GLSL_OP(op, ...) {.code = GLSLstd450##op, .name = "GLSL.std.450 " #op, __VA_ARGS__}
#define SPIRV_GLSL_VALUE(op, handler) SPIRV_GLSL_OP(op, .value = (handler))
#define SPIRV_GLSL_FORMULA(op, signature, handler, which) \
    SPIRV_GLSL_OP(op, .formula = (handler), .text = (signature), .variant = (which))

extern const spirv_op spirv_metadata_ops[], spirv_type_ops[], spirv_constant_ops[], spirv_variable_ops[],
    spirv_memory_ops[], spirv_pointer_ops[], spirv_conversion_ops[], spirv_function_ops[],
    spirv_control_ops[], spirv_composite_ops[], spirv_arithmetic_ops[], spirv_bit_ops[], spirv_matrix_ops[],
    spirv_image_ops[], spirv_texel_ops[], spirv_subgroup_ops[], spirv_atomic_ops[], spirv_geometry_ops[],
    spirv_unsupported_ops[];
extern const spirv_op spirv_glsl_math_ops[], spirv_glsl_bit_ops[], spirv_glsl_matrix_ops[],
    spirv_glsl_interpolation_ops[];

typedef struct spirv_instr {
    uint32_t code;
    const spirv_op *op; /* NULL if unknown */
    const uint32_t *operands;
    uint32_t count;
    size_t offset, end;     /* in the module, in words */
    uint32_t result;        /* these two are set for a value's handler */
    const spirv_type *type; /* of the result */
} spirv_instr;

/* The state of the function that is being translated. */
typedef struct spirv_body {
    const ir_function *fn; /* NULL at module level */
    const spirv_type *result_type;
    ir_instr *result; /* the caller's local */
    uint32_t parameter_count;
    hash_map spills, phis;     /* locals, by IR value and by id */
    struct spirv_frame *frame; /* the innermost open construct */
    bool is_entry_point;
} spirv_body;

typedef struct spirv_entry {
    uint32_t function; /* 0 until it is found */
    const uint32_t *interface;
    uint32_t interface_count;
    const uint32_t *size_ids; /* of LocalSizeId */
    uint32_t size_constant;   /* the id that is decorated WorkgroupSize */
    bool has_feedback;        /* its outputs may be captured by transform feedback */
    uint32_t output_function; /* the index of the function that stores a geometry shader's outputs, or 0 */
} spirv_entry;

struct spirv_reader {
    const ir_spirv_source *source;
    arena *scratch;
    tw_error *error;
    jmp_buf on_error;
    uint64_t steps;

    const spirv_op **ops, **glsl_ops; /* by code */
    spirv_id **ids;
    bool *is_decorated; /* by id; most ids are not, and need no search */
    uint32_t id_bound;
    hash_map decorations, shapes, member_names;
    uint32_t *listing_lines; /* by word offset; NULL unless source locations are those of the listing */
    spirv_entry entry;
    bool is_precise;          /* all arithmetic is: an output is invariant, or special values must survive */
    const uint32_t *rounding; /* of all conversions; see spirv_args */
    bool has_float_controls;  /* the module uses SPV_KHR_float_controls2 */
    bool has_shared_blocks;   /* shared memory has an explicit layout */
    bool zeroes_shared;       /* a variable in it has an initializer, which can only be zero */
    bool puts_joins_in_rows, is_too_deep; /* see structurize.c */

    ir_module *module;
    ir_builder b; /* at module level, in a function that only holds constants */
    spirv_instr in;
    spirv_body body;
    ARRAY(spirv_instance *) pending;
    ARRAY(spirv_variable *) globals; /* in the order of the module's */
    ARRAY(ir_instr *) storage_loads; /* read-only, unless the shader writes to a buffer */
    ARRAY(struct ir_capture) captures;
    bool writes_buffers;
    /* Something is decorated Volatile or Coherent. An image or a pointer that is passed as a value loses its
     * variable's decorations, so every access through one is then taken to be volatile. */
    bool declares_volatile;
    ARRAY(spirv_variable *) candidates;   /* the buffers that a variable pointer may lead into */
    ARRAY(struct spirv_choice *) choices; /* the accesses through such pointers */
};

/* instruction.c */

/* Ends the reading with an error. The message gets the source location and the name of the current
 * instruction. */
_Noreturn void spirv_fail(spirv_reader *r, const char *format, ...) PRINTF_LIKE(2);
#define spirv_require(r, condition, ...) ((condition) ? (void)0 : spirv_fail(r, __VA_ARGS__))
/* Counts work that allocates nothing, and fails past a limit. The arenas' limits bound all other work. */
void spirv_spend(spirv_reader *r, size_t steps);
void spirv_index_ops(spirv_reader *r);
/* Makes the instruction at a word offset the current one. */
void spirv_decode(spirv_reader *r, size_t offset);
void spirv_run(spirv_reader *r, spirv_level level);
/* Hands the current instruction, less `skipped` operands, to another op that gives a value. */
const spirv_value *spirv_delegate(spirv_reader *r, const spirv_op *op, uint32_t skipped);
/* NULL for an unknown code. */
const spirv_op *spirv_find_op(const spirv_reader *r, uint32_t code);
uint32_t spirv_word(spirv_reader *r, uint32_t operand);
const char *spirv_string(spirv_reader *r, uint32_t operand);
/* The record of an id. spirv_slot returns it in any state, spirv_find fails unless it is defined with that
 * kind, and spirv_define fails if it is already defined. */
spirv_id *spirv_slot(spirv_reader *r, uint32_t id);
spirv_id *spirv_find(spirv_reader *r, uint32_t id, spirv_id_kind kind);
spirv_id *spirv_define(spirv_reader *r, uint32_t id, spirv_id_kind kind);

/* metadata.c */

/* The decoration's first literal, which is 0 if it has none. NULL if the id or member lacks it. */
const uint32_t *spirv_decoration(const spirv_reader *r, uint32_t id, int member, SpvDecoration decoration);
uint32_t spirv_require_decoration(spirv_reader *r, uint32_t id, int member, SpvDecoration decoration,
                                  const char *name);

/* types.c */

const spirv_type *spirv_type_operand(spirv_reader *r, uint32_t operand);
const spirv_type *spirv_part_type(const spirv_type *type, uint32_t index);
void spirv_require_shape(spirv_reader *r, const spirv_type *type, const spirv_type *expected);
/* Fails unless a variable can hold the type. That bounds every walk over it. */
void spirv_require_holdable(spirv_reader *r, const spirv_type *type);

/* values.c */

const spirv_value *spirv_leaf(spirv_reader *r, const spirv_type *type, ir_instr *leaf);
/* The caller fills in its parts. */
spirv_value *spirv_composite(spirv_reader *r, const spirv_type *type);
/* The current instruction's result, when that is a struct of two numbers. */
const spirv_value *spirv_pair(spirv_reader *r, ir_instr *first, ir_instr *second);
const spirv_value *spirv_zero(spirv_reader *r, const spirv_type *type);
/* What a variable with no initializer starts as under the profile. NULL for the zeros that it has anyway. */
const spirv_value *spirv_uninitialised(spirv_reader *r, const spirv_type *type);
/* These two, in mediump.c, take the current instruction's result and a varying that are mediump. */
const spirv_value *spirv_narrow_result(spirv_reader *r, const spirv_value *value);
ir_instr *spirv_narrow_varying(spirv_reader *r, ir_instr *value);
const spirv_value *spirv_value_of(spirv_reader *r, uint32_t id);
const spirv_value *spirv_operand(spirv_reader *r, uint32_t operand);
/* An operand that is a scalar or vector of one of the IR_KIND_ bits in `kinds`, ready for use. */
ir_instr *spirv_number(spirv_reader *r, uint32_t operand, unsigned kinds);
/* Likewise, of exactly one type. */
ir_instr *spirv_typed(spirv_reader *r, uint32_t operand, ir_type type);
/* Signed integers of any size, as the nearest i32s. */
ir_instr *spirv_saturate_to_i32(ir_builder *b, ir_instr *value);
/* A scalar integer operand of any size, as an i32. */
ir_instr *spirv_index(spirv_reader *r, uint32_t operand);
/* Likewise as `type`, with its sign extended. */
ir_instr *spirv_signed_index(spirv_reader *r, uint32_t operand, ir_type type);
/* Returns a value that can be used at the cursor in place of `value`, which may not be visible there. */
ir_instr *spirv_use(spirv_reader *r, ir_instr *value);
/* A local that the whole function sees. */
ir_instr *spirv_local(spirv_reader *r, const spirv_type *type);

/* pointer_values.c */

/* In a function, gives a pointer its leaf if its type has one. Any other value is returned as it is. */
const spirv_value *spirv_encode_pointer(spirv_reader *r, const spirv_value *value);
/* Reads an OpBitcast of a pointer that is not an address. SPIR-V forbids that, but Zink's float atomics use
 * it. */
const spirv_value *spirv_cast_pointer(spirv_reader *r);

/* formula.c */

const spirv_value *spirv_apply_formula(spirv_reader *r);
/* The formula that is one IR op, its variant. */
ir_instr *spirv_plain(ir_builder *b, const spirv_args *a);
/* A scalar as each component of a vector that is as long as `like`. */
ir_instr *spirv_splat(ir_builder *b, ir_instr *scalar, ir_type like);
/* Emits nothing if `x` has that type already. */
ir_instr *spirv_convert(ir_builder *b, ir_op op, ir_type type, ir_instr *x);
/* `count` components of `x`, from `first` on. */
ir_instr *spirv_slice(ir_builder *b, ir_instr *x, unsigned first, unsigned count);
/* Joins the components of `x` with a binary op, from left to right. */
ir_instr *spirv_reduce(ir_builder *b, ir_op op, ir_instr *x);
ir_instr *spirv_clamp(ir_builder *b, ir_instr *x, double low, double high);
ir_instr *spirv_inverse_sqrt(ir_builder *b, ir_instr *x);

/* bits.c */

/* Regroups bits, low ones first. It returns `x` if the sizes differ. */
ir_instr *spirv_bitcast(ir_builder *b, ir_type type, ir_instr *x);

/* composites.c: these clamp the index. */

ir_instr *spirv_extract_dynamic(ir_builder *b, ir_instr *vector, ir_instr *index);
ir_instr *spirv_insert_dynamic(ir_builder *b, ir_instr *vector, ir_instr *index, ir_instr *scalar);

/* subgroups.c */

/* A built-in input that describes the subgroup, or a lane's position in it. */
ir_instr *spirv_subgroup_builtin(spirv_reader *r, SpvBuiltIn builtin);

/* annotate.c: these do nothing unless the source wants annotations. */

/* Annotates the instruction that has just been translated. `result` may be NULL. */
void spirv_annotate(spirv_reader *r, const spirv_value *result);
/* Annotates an index before it is clamped. A `length` of 0 means that the length is unknown. */
void spirv_annotate_index(spirv_reader *r, ir_instr *index, uint32_t length);

/* Whether the current instruction is float arithmetic, with only values for operands. */
bool spirv_is_arithmetic(const spirv_reader *r);

/* variables.c: false for no name, and for the names of glslang's own temporaries. */
bool spirv_is_authors_name(const char *name);

/* observe.c: these do nothing unless the source wants their kind of observation. */

/* Numbers the instructions, if the source asks for that. */
void spirv_start_listing(spirv_reader *r);
/* Does nothing unless annotations are wanted. */
void spirv_annotate_point(spirv_reader *r, ir_annotation which, ir_instr *source);
/* The value, which is undefined where the condition holds. Annotations must be wanted. */
ir_instr *spirv_mark_undefined(spirv_reader *r, ir_instr *value, ir_instr *condition, ir_undefined why);
/* What a use of an OpUndef gets. */
const spirv_value *spirv_annotate_undef(spirv_reader *r, const spirv_value *zero);

/* mediump.c: converts to f16 and back. */
ir_instr *spirv_through_half(ir_builder *b, ir_instr *x);

/* nudge.c: translates the current instruction in place of spirv_delegate, with other rounding if its line is
 * chosen. */
const spirv_value *spirv_nudge(spirv_reader *r, const spirv_op *op);

/* The offset of the instruction after the one at `offset`. */
static inline size_t spirv_next_offset(const ir_spirv_source *source, size_t offset)
{
    return offset + MAX(source->words[offset] >> SpvWordCountShift, 1);
}

/* Observes the instruction that has just been translated. `result` may be NULL. */
void spirv_observe(spirv_reader *r, const spirv_value *result);
/* Observes an assignment to a parameter, or to `return`. A pointer stands for what it points to. */
void spirv_observe_named(spirv_reader *r, const char *name, const spirv_value *value);
/* Observes a point that has no values. */
void spirv_observe_parameter(spirv_reader *r, uint32_t id, const spirv_value *value);
void spirv_observe_point(spirv_reader *r, observe_kind kind, const char *name);
/* Handles the current OpExtInst, of a set that has no effect on results. */
void spirv_observe_print(spirv_reader *r, const char *set);
void spirv_note_resource(spirv_reader *r, ir_binding binding, uint32_t variable);
void spirv_read_member_name(spirv_reader *r);

/* constants.c */

/* A constant of the module that is an integer scalar or vector. */
const ir_value *spirv_integer_constant(spirv_reader *r, uint32_t id);

/* ops/special_values.c */

ir_instr *spirv_copy_sign(ir_builder *b, ir_instr *magnitude, ir_instr *from);
/* Corrects the `value` that the formula of a function of GLSL.std.450 gave. */
ir_instr *spirv_keep_special_values(ir_builder *b, uint32_t function, const spirv_args *a, ir_instr *value);
