/* SPIR-V reflection: the types, variables and decorations of a compiled shader. The SPIR-V comes from
 * shaderc or has passed the validator, and is trusted to be well formed. */
#pragma once

#include <spirv/unified1/spirv.h>

#include "client/glsl/glsl.h"

enum {
    GLSL_VERSION_WORD = 1,
    GLSL_BOUND_WORD = 3,
    GLSL_HEADER_WORDS = 5
};

static inline SpvOp glsl_op_of(const uint32_t *instruction)
{
    return *instruction & SpvOpCodeMask;
}

/* In words, with the first. */
static inline uint32_t glsl_length_of(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

#define glsl_foreach_instruction(in, spirv)                                                                  \
    for (const uint32_t *in = (spirv)->words + GLSL_HEADER_WORDS; in < (spirv)->words + (spirv)->word_count; \
         in += glsl_length_of(in))

/* A decoration is a pointer to its word in the module, through which it can be changed; NULL if absent. */
typedef struct glsl_member {
    const char *name;
    uint32_t *offset, *matrix_stride;
    bool row_major;
} glsl_member;

typedef struct glsl_id {
    const uint32_t *definition; /* of a type, constant, OpUndef or variable */
    const char *name;           /* empty if it has none */
    uint32_t *set, *binding, *location, *array_stride;
    bool built_in;     /* of a struct: a member is */
    bool is_flat;      /* of a struct: a member is */
    bool is_per_patch; /* of a struct: a member is */
    bool is_storage_block;
    bool used;
    glsl_member *members;
    uint32_t member_count;
} glsl_id;

typedef struct glsl_module {
    glsl_spirv spirv; /* a copy */
    glsl_id *ids;
    uint32_t id_count;
} glsl_module;

/* Everything lives in the arena. False if that fails. */
bool glsl_reflect(arena *a, const glsl_spirv *spirv, glsl_module *module);

/* Makes each OpUndef of a shader from glsl_compile a zero. */
void glsl_zero_undefined(glsl_module *m);

static inline SpvOp glsl_opcode(const glsl_id *id)
{
    return id->definition ? glsl_op_of(id->definition) : SpvOpNop;
}

/* The id in a word of another's definition. */
static inline glsl_id *glsl_operand(const glsl_module *m, const glsl_id *id, uint32_t word)
{
    return &m->ids[id->definition[word]];
}

/* The next variable of a storage class that is not built in, or NULL. Start with NULL. */
glsl_id *glsl_next_variable(const glsl_module *m, SpvStorageClass storage, const glsl_id *after);
glsl_id *glsl_variable_type(const glsl_module *m, const glsl_id *variable);
/* The element of an array type, or any other type itself. */
const glsl_id *glsl_element_type(const glsl_module *m, const glsl_id *type);
bool glsl_has_mode(const glsl_spirv *spirv, SpvExecutionMode mode);
/* For a block, the name of its type if the variable has none. */
const char *glsl_variable_name(const glsl_module *m, const glsl_id *variable);

/* Of a vector, a matrix or an array: how many components, columns or elements. Otherwise 0. */
uint32_t glsl_part_count(const glsl_module *m, const glsl_id *type);
/* The type as GLSL spells it, such as "ivec2" or "mat4[3]". Only 32-bit numbers are known; for
 * others it is "?". */
typedef struct glsl_type_name {
    char text[96];
} glsl_type_name;
glsl_type_name glsl_name_type(const glsl_module *m, const glsl_id *type);

/* False unless the type is sampler2D, samplerCube or sampler3D. */
bool glsl_find_sampler_kind(const glsl_module *m, const glsl_id *type, glsl_sampler_kind *kind);

/* usage.c */

typedef struct glsl_usage {
    uint32_t varying_components; /* up to the end of the last location */
    uint32_t clip_distances, cull_distances;
    uint32_t workgroup_size;
} glsl_usage;

/* `varyings` is Output for a vertex shader, and Input for a fragment shader. */
glsl_usage glsl_measure_usage(const glsl_module *m, SpvStorageClass varyings);
/* Whether a vertex shader may set gl_PointSize to anything but 1. */
bool glsl_sizes_points(const glsl_spirv *spirv);
