/* Variables and pointers. Most pointers exist only in the reader: each access through one becomes the IR op
 * for the memory that it leads into. pointer_values.c has those that are chosen at run time. */
#pragma once

#include "ir/spirv/reader.h"

typedef enum spirv_space {
    SPIRV_SLOTS,    /* a local or global; offsets count slots */
    SPIRV_TABLE,    /* a variable that only ever holds one constant; likewise */
    SPIRV_SHARED,   /* workgroup variables; offsets count bytes, from the start of them all */
    SPIRV_BUFFER,   /* offsets count bytes */
    SPIRV_ADDRESS,  /* likewise, from a buffer address */
    SPIRV_PUSH,     /* likewise */
    SPIRV_IO,       /* see arrayed_io.c; `base` is the vertex, and offsets count words */
    SPIRV_OPAQUE,   /* images and samplers */
    SPIRV_TEXEL,    /* for atomics alone: `base` is the image, and `dynamic` the texel's coordinates */
    SPIRV_BY_VALUE, /* in a function's signature: not a pointer at all */
} spirv_space;

typedef enum spirv_access_flag {
    SPIRV_STORAGE = 1 << 0,   /* a storage buffer, not a uniform one */
    SPIRV_IN_BUFFER = 1 << 1, /* past any array of descriptors */
    SPIRV_ROW_MAJOR = 1 << 2,
    SPIRV_NON_WRITABLE = 1 << 3,
    SPIRV_RESTRICT = 1 << 4,
    SPIRV_VOLATILE = 1 << 5,    /* or coherent */
    SPIRV_NON_PRIVATE = 1 << 6, /* a barrier may make another invocation's write visible to it */
    SPIRV_PER_VERTEX = 1 << 7,  /* an array whose index chooses a vertex */
    SPIRV_COMPACT = 1 << 8,     /* a built-in array, with a word and not a location for each element */
} spirv_access_flag;

enum {
    SPIRV_PAST_ANY_BUFFER = INT32_MAX /* an offset: no descriptor's range is longer */
};

struct spirv_variable {
    uint32_t id;
    SpvStorageClass storage;
    const spirv_type *type;
    const spirv_value *initializer;

    uint32_t write_count;   /* the instructions that may write to it, in any function */
    size_t first_write;     /* the offset of the first of them */
    uint32_t written_value; /* the id that the last of them stores to the whole, or 0 */

    struct spirv_table *table;
    uint32_t global;       /* its index in the module's globals, plus one */
    uint32_t shared_start; /* in shared memory, in bytes, plus one */
    bool can_be_chosen;    /* it is among the reader's candidates */
    uint64_t used_members; /* of a block of built-ins */
    ir_io io;              /* these three are the immediates of its `load_io` and `store_io` */
    uint32_t first_location, location_count;
};

/* What is known of a pointer at compile time. It has no padding, so it can be a hash key. */
typedef struct spirv_target {
    const spirv_type *type;
    spirv_variable *variable; /* NULL if it is chosen at run time, and may be for SPIRV_SLOTS */
    uint32_t matrix_stride;
    uint16_t space; /* spirv_space */
    uint16_t flags; /* spirv_access_flag */
} spirv_target;

struct spirv_pointer {
    spirv_target to;
    /* The variable's handle, an address, or the element in an array of descriptors. For a buffer that is
     * chosen at run time, the variable's id and then that element. */
    ir_instr *base;
    ir_instr *dynamic; /* added to `offset`; may be NULL */
    uint32_t offset;
    /* A computed component of a vector in slots is picked from the whole, which can then stay in registers.
     */
    ir_instr *component;
    ir_type vector;
};

/* The ir_flag of a load or store through a pointer. */
static inline unsigned spirv_volatility(const spirv_pointer *pointer)
{
    return pointer->to.flags & SPIRV_VOLATILE ? IR_VOLATILE : 0;
}

/* variables.c */

/* The first pass calls this for each instruction in a function, to learn what writes to each variable. */
void spirv_note_writes(spirv_reader *r);
/* A pointer to the whole of a module-level variable, which from now on counts as used. */
spirv_pointer spirv_variable_pointer(spirv_reader *r, spirv_variable *variable);
/* Stores the first value of a variable that lives in slots. */
void spirv_initialize(spirv_reader *r, spirv_pointer pointer, const spirv_variable *variable);
/* The bits of spirv_access_flag that an id's or member's decorations set. */
unsigned spirv_access_flags(const spirv_reader *r, uint32_t id, int member);

/* tables.c */

struct spirv_table *spirv_table_of(spirv_reader *r, uint32_t constant_id);
/* Loads a scalar or vector. */
ir_instr *spirv_load_table(spirv_reader *r, const spirv_pointer *pointer);

/* shared.c */

/* A pointer to the whole of a workgroup variable. The first call allocates the variable in shared memory. */
spirv_pointer spirv_shared_pointer(spirv_reader *r, spirv_variable *variable);
/* Fills all of shared memory with garbage, if the profile says so. It goes at the top of the entry function.
 */
void spirv_spoil_shared(spirv_reader *r);
/* These two move a scalar or vector. */
ir_instr *spirv_load_shared(spirv_reader *r, const spirv_pointer *pointer);
void spirv_store_shared(spirv_reader *r, const spirv_pointer *pointer, ir_instr *value);

/* arrayed_io.c */

/* Whether an input or output is accessed with `load_io` and `store_io`, and has no copy in a global. */
bool spirv_is_in_io(const spirv_reader *r, const spirv_variable *variable);
spirv_pointer spirv_io_pointer(spirv_reader *r, spirv_variable *variable);
/* Moves a pointer to a struct on to a member. The caller sets the new type. */
void spirv_step_to_io_member(spirv_reader *r, spirv_pointer *pointer, int member);
/* The words from one element, column or component to the next. */
uint32_t spirv_io_stride(spirv_reader *r, const spirv_pointer *pointer);
/* These two move a scalar or vector. */
ir_instr *spirv_load_io(spirv_reader *r, const spirv_pointer *pointer);
void spirv_store_io(spirv_reader *r, const spirv_pointer *pointer, ir_instr *value);

/* pointers.c */

/* A value or an operand that is a pointer, ready for use. */
spirv_pointer spirv_pointer_of(spirv_reader *r, const spirv_value *value);
spirv_pointer spirv_pointer_operand(spirv_reader *r, uint32_t operand);
const spirv_value *spirv_pointer_value(spirv_reader *r, const spirv_type *type, const spirv_pointer *pointer);
spirv_pointer spirv_slots_pointer(const spirv_type *type, ir_instr *handle);
/* A pointer to a member, element, column or component. */
spirv_pointer spirv_step(spirv_reader *r, spirv_pointer pointer, ir_instr *index);
/* Moves by `index` times `stride`. The index is an i32, or for an address any integer. */
void spirv_advance(spirv_reader *r, spirv_pointer *pointer, ir_instr *index, uint32_t stride);
/* Moves along an array of descriptors. */
void spirv_next_descriptor(spirv_reader *r, spirv_pointer *pointer, ir_instr *count);
/* The result of an access chain whose indices begin at `operand`. */
const spirv_value *spirv_follow_indices(spirv_reader *r, spirv_pointer pointer, uint32_t operand);
ir_instr *spirv_offset(spirv_reader *r, const spirv_pointer *pointer);
/* Whether decorations say where the parts of what it points to are. */
bool spirv_has_layout(const spirv_reader *r, const spirv_pointer *pointer);
/* The bytes from such a pointer to the end of its last part. */
uint32_t spirv_explicit_size(spirv_reader *r, const spirv_pointer *pointer);

/* pointer_values.c */

/* The pointer that a value with only a leaf stands for. */
spirv_pointer spirv_decode_pointer(spirv_reader *r, const spirv_value *value);
/* The set of buffers that a variable pointer may point into is known only at the end.
 * spirv_chosen_resource returns a placeholder for the pointer's `resource`, for one user, and
 * spirv_resolve_choices replaces all the placeholders. */
ir_instr *spirv_chosen_resource(spirv_reader *r, const spirv_pointer *pointer);
void spirv_resolve_choices(spirv_reader *r);

/* memory.c */

/* The `resource` of the buffer, image or sampler that it leads into. */
ir_instr *spirv_resource(spirv_reader *r, const spirv_pointer *pointer);
const spirv_value *spirv_load(spirv_reader *r, spirv_pointer pointer);
void spirv_store(spirv_reader *r, spirv_pointer pointer, const spirv_value *value);
/* The `resource` or address of a storage buffer that is about to change. Fails for any other memory. */
ir_instr *spirv_written_buffer(spirv_reader *r, const spirv_pointer *pointer);

/* builtins.c */

/* Fails if an input or output, or that member of it, is a built-in that the IR lacks. */
void spirv_use_interface(spirv_reader *r, spirv_variable *variable, int member);
/* Copies a built-in variable, or a member of a block of them, between `pointer` and the stage's interface.
 * Returns the first word of an output, as in ir/shader/interface.h. */
uint32_t spirv_move_builtin(spirv_reader *r, const spirv_variable *variable, int member,
                            spirv_pointer pointer);

/* interface.c */

/* The type of the 32-bit words that hold a scalar or vector in an interface, and the conversions to and from
 * it. A location has room for two components of 64 bits. */
ir_type spirv_interface_type(ir_type type);
ir_instr *spirv_to_interface(ir_builder *b, ir_instr *value, bool is_signed);
ir_instr *spirv_from_interface(ir_builder *b, ir_instr *words, ir_type type);
/* Fills a local of an input's type with that input, at the source of an `interpolate`, or with `where` NULL
 * at the centroid. */
void spirv_read_input(spirv_reader *r, const spirv_variable *variable, ir_instr *local, ir_instr *where);
/* Fills in the entry function, once every other one is translated. */
void spirv_build_entry(spirv_reader *r, uint32_t main_index);

/* undefined.c: handles the current OpStore, if it stores OpUndef to the whole of one of the shader's own
 * variables. */
bool spirv_store_undefined(spirv_reader *r, spirv_pointer pointer);
