/* Type-checks one instruction: first against its op's signature string, then against the extra rules of
 * particular ops, and last its flags. */
#include "ir/signature.h"

#include "ir/invoke.h"
#include "ir/sampling.h"

enum {
    ANY_KIND = IR_KIND_BOOL | IR_KIND_INT | IR_KIND_FLOAT,
    FIRST_SOURCE_LETTER = 2
};

static const uint16_t letter_kinds[128] = {
    ['f'] = IR_KIND_FLOAT,
    ['i'] = IR_KIND_INT,
    ['n'] = IR_KIND_INT | IR_KIND_BOOL,
    ['a'] = ANY_KIND,
    ['b'] = IR_KIND_BOOL,
    ['F'] = IR_KIND_FLOAT,
    ['I'] = IR_KIND_INT,
    ['N'] = IR_KIND_INT | IR_KIND_FLOAT,
    ['A'] = ANY_KIND,
    ['*'] = ANY_KIND,
};

ir_type ir_letter_type(char letter)
{
    return letter == 'B' ? IR_BOOL : letter == '4' ? IR_I32 : letter == '8' ? IR_I64 : IR_VOID;
}

bool ir_letter_is_generic(char letter)
{
    return letter >= 'a' && letter != IR_LETTER_BOOLS;
}

char ir_result_letter(ir_op op)
{
    return ir_ops[op].signature[0];
}

char ir_source_letter(ir_op op, unsigned index)
{
    const char *letter = ir_ops[op].signature + FIRST_SOURCE_LETTER;
    for (; index && *letter && *letter != IR_LETTER_MORE; index--)
        letter++;
    return *letter;
}

bool ir_type_is_valid(ir_type type)
{
    static const ir_type scalars[] = {IR_F32, IR_I32, IR_BOOL, IR_I64, IR_I8, IR_I16, IR_F16, IR_F64};
    for (unsigned i = 0; i < COUNT_OF(scalars); i++) {
        if (ir_type_scalar(type) == scalars[i])
            return ir_type_count(type) <= IR_MAX_COMPONENTS;
    }
    return false;
}

ir_type ir_builtin_type(ir_builtin builtin)
{
    static const struct {
        ir_type scalar, count;
    } types[IR_BUILTIN_COUNT] = {
        [IR_BUILTIN_POSITION] = {IR_F32, 4},        [IR_BUILTIN_POINT_SIZE] = {IR_F32, 1},
        [IR_BUILTIN_VERTEX_INDEX] = {IR_I32, 1},    [IR_BUILTIN_INSTANCE_INDEX] = {IR_I32, 1},
        [IR_BUILTIN_BASE_VERTEX] = {IR_I32, 1},     [IR_BUILTIN_BASE_INSTANCE] = {IR_I32, 1},
        [IR_BUILTIN_DRAW_INDEX] = {IR_I32, 1},      [IR_BUILTIN_VIEW_INDEX] = {IR_I32, 1},
        [IR_BUILTIN_FRAG_COORD] = {IR_F32, 4},      [IR_BUILTIN_FRONT_FACING] = {IR_BOOL, 1},
        [IR_BUILTIN_POINT_COORD] = {IR_F32, 2},     [IR_BUILTIN_FRAG_DEPTH] = {IR_F32, 1},
        [IR_BUILTIN_FRAG_STENCIL] = {IR_I32, 1},    [IR_BUILTIN_SAMPLE_INDEX] = {IR_I32, 1},
        [IR_BUILTIN_SAMPLE_POSITION] = {IR_F32, 2}, [IR_BUILTIN_SAMPLE_MASK] = {IR_I32, 1},
        [IR_BUILTIN_WORKGROUP_ID] = {IR_I32, 3},    [IR_BUILTIN_WORKGROUP_COUNT] = {IR_I32, 3},
        [IR_BUILTIN_LOCAL_INDEX] = {IR_I32, 1},     [IR_BUILTIN_PRIMITIVE_ID] = {IR_I32, 1},
        [IR_BUILTIN_LAYER] = {IR_I32, 1},           [IR_BUILTIN_VIEWPORT_INDEX] = {IR_I32, 1},
        [IR_BUILTIN_INVOCATION_ID] = {IR_I32, 1},   [IR_BUILTIN_PATCH_VERTICES] = {IR_I32, 1},
        [IR_BUILTIN_TESS_COORD] = {IR_F32, 3},
    };
    return builtin < IR_BUILTIN_COUNT ? ir_type_vector(types[builtin].scalar, types[builtin].count) : IR_VOID;
}

ir_type ir_data_type(const ir_instr *instr)
{
    for (unsigned i = 0; !instr->type && i < instr->source_count; i++) {
        char letter = ir_source_letter(instr->op, i);
        if (letter == 'N' || letter == 'A')
            return ir_source(instr, i)->type;
    }
    return instr->type;
}

/* Whether a type matches a letter of a signature. `generic` is the op's type T, which the first generic
 * letter sets. */
static bool fits(char letter, ir_type type, ir_type *generic)
{
    unsigned kinds = letter_kinds[(unsigned char)letter];
    if (!kinds)
        return type == ir_letter_type(letter);
    if (!(type & kinds) || !ir_type_is_valid(type))
        return false;
    if (!ir_letter_is_generic(letter))
        return true;
    if (!*generic)
        *generic = type;
    return type == *generic;
}

static const char *type_fault(const ir_instr *instr)
{
    ir_type generic = IR_VOID;
    if (!fits(ir_result_letter(instr->op), instr->type, &generic))
        return "the result has the wrong type";
    char next = ir_source_letter(instr->op, instr->source_count);
    if (next && next != IR_LETTER_MORE)
        return "too few sources";
    for (unsigned i = 0; i < instr->source_count; i++) {
        char letter = ir_source_letter(instr->op, i);
        ir_type type = ir_source(instr, i)->type;
        if (!letter)
            return "too many sources";
        if (!fits(letter, type, &generic))
            return "a source has the wrong type";
        if (ir_has_trait(instr, IR_COMPONENTWISE) && ir_type_count(type) != ir_type_count(instr->type))
            return "the numbers of components differ";
    }
    return ir_has_trait(instr, IR_MATH) && ir_type_scalar(generic) != IR_F32 ? "the op is for f32 only"
                                                                             : NULL;
}

static const char *unless(bool holds, const char *fault)
{
    return holds ? NULL : fault;
}

static const char *vec_fault(const ir_instr *vec)
{
    for (unsigned i = 0; i < vec->source_count; i++) {
        if (ir_source(vec, i)->type != ir_type_scalar(vec->type))
            return "a source is not a component of the result";
    }
    return unless(vec->source_count > 1 && vec->source_count == ir_type_count(vec->type),
                  "it takes a source for each of 2 to 4 components");
}

static const char *extract_fault(const ir_instr *extract)
{
    ir_type vector = ir_source(extract, 0)->type;
    if (extract->imm[0] >= ir_type_count(vector))
        return "there is no such component";
    return unless(extract->type == ir_type_scalar(vector), "the result is not a component of the source");
}

static const char *variable_access_fault(const ir_module *module, const ir_instr *variable, ir_type type)
{
    /* What a parameter stands for is known only at each call. */
    if (variable->op == IR_OP_PARAM)
        return NULL;
    if (variable->op != IR_OP_LOCAL && variable->op != IR_OP_GLOBAL)
        return "the first source is not a variable";
    uint32_t slot_bits =
        variable->op == IR_OP_LOCAL ? variable->imm[1] : module->globals.data[variable->imm[0]].slot_bits;
    return unless(ir_type_bits(type) <= slot_bits, "the value is wider than a slot");
}

static const char *interface_fault(const ir_instr *instr, ir_type type)
{
    if (instr->imm[1] >= IR_MAX_COMPONENTS || instr->imm[1] + ir_type_count(type) > IR_MAX_COMPONENTS)
        return "the components run past the end of the location";
    return unless(instr->imm[2] < IR_INTERPOLATION_COUNT, "there is no such interpolation");
}

static const char *interpolate_fault(const ir_instr *instr)
{
    ir_type where = ir_source(instr, 0)->type;
    if (where != IR_I32 && where != ir_type_vector(IR_F32, 2))
        return "the source is neither a sample nor an offset";
    return interface_fault(instr, instr->type);
}

static const char *word_fault(ir_type type)
{
    return unless(ir_type_count(type) == 1 && ir_type_bits(type) >= 32, "it takes a scalar of 32 or 64 bits");
}

static const char *wave_arithmetic_fault(const ir_instr *instr)
{
    uint32_t combiner = instr->imm[0], mode = instr->imm[1];
    if (combiner >= IR_COMBINE_EXCHANGE || ir_combines_floats(combiner) != ir_type_is_float(instr->type))
        return "there is no such combiner for that type";
    if (instr->op == IR_OP_SCAN ? mode > 1 : mode & (mode - 1))
        return "a scan is inclusive or exclusive, and a cluster's size is a power of two";
    return word_fault(instr->type);
}

static const char *atomic_fault(const ir_instr *instr)
{
    uint32_t combiner = instr->imm[0];
    if ((combiner >= IR_COMBINE_IMUL && combiner < IR_COMBINE_EXCHANGE) || combiner >= IR_COMBINER_COUNT ||
        instr->imm[1] > IR_SCOPE_DEVICE)
        return "there is no such atomic";
    return word_fault(instr->type);
}

static const char *shared_fault(const ir_module *module, const ir_instr *instr, ir_type type)
{
    uint32_t size = module->info.shared_size;
    if (size < ir_type_size(type) || size > IR_MAX_SHARED_SIZE)
        return "the module's shared_size is too small for it, or past the limit";
    return instr->op == IR_OP_ATOMIC_SHARED ? atomic_fault(instr) : NULL;
}

static const char *shape_fault(const ir_instr *instr)
{
    return unless(instr->imm[0] <= IR_IMAGE_CUBE + IR_IMAGE_ARRAYED, "there is no such image shape");
}

static const char *sampling_fault(const ir_instr *instr)
{
    unsigned first_extra = (unsigned)strcspn(ir_ops[instr->op].signature + FIRST_SOURCE_LETTER, "*");
    if (instr->imm[1] > (IR_SAMPLE_REFERENCE | IR_SAMPLE_MIN_LOD) ||
        instr->source_count != first_extra + (unsigned)__builtin_popcount(instr->imm[1]))
        return "the extras are not those that the immediate lists";
    for (unsigned i = first_extra; i < instr->source_count; i++) {
        if (ir_source(instr, i)->type != IR_F32)
            return "an extra is an f32";
    }
    unsigned shape = instr->imm[0] % IR_IMAGE_ARRAYED;
    if (instr->op == IR_OP_GATHER && (instr->imm[2] > 3 || (shape != IR_IMAGE_2D && shape != IR_IMAGE_CUBE)))
        return "a gather takes one of the four channels of a 2D or cube image";
    return shape_fault(instr);
}

static const char *invoke_fault(const ir_instr *invoke)
{
    for (unsigned i = 0; i < invoke->source_count; i++) {
        if (ir_type_is_bool(ir_source(invoke, i)->type))
            return "an argument is a bool";
    }
    return unless(invoke->source_count <= IR_INVOKE_MAX_SOURCES, "too many sources");
}

/* This function and op_fault check the rules that the comments of ops.def add to the signatures. */
static const char *texel_access_fault(const ir_instr *instr)
{
    if (ir_source(instr, 1)->type != ir_type_vector(IR_I32, 4))
        return "a texel's place is an i32x4";
    if (instr->op == IR_OP_ATOMIC_IMAGE)
        return atomic_fault(instr);
    return unless(ir_type_as_int(ir_data_type(instr)) == ir_type_vector(IR_I32, 4),
                  "a texel is four components of 32 bits");
}

static const char *op_fault(const ir_module *module, const ir_instr *instr)
{
    uint32_t imm = instr->imm[0];
    ir_type type = ir_data_type(instr);
    switch (instr->op) {
    case IR_OP_VEC:
        return vec_fault(instr);
    case IR_OP_EXTRACT:
        return extract_fault(instr);
    case IR_OP_BITCAST:
        return unless(ir_type_bits(type) == ir_type_bits(ir_source(instr, 0)->type), "the sizes differ");
    case IR_OP_CALL:
        return unless(imm > 0 && imm < module->functions.count, "there is no such function to call");
    case IR_OP_INVOKE:
        return invoke_fault(instr);
    case IR_OP_BALLOT:
        return unless(imm <= 1, "a ballot has two words");
    case IR_OP_SHUFFLE:
        return word_fault(type);
    case IR_OP_REDUCE:
    case IR_OP_SCAN:
        return wave_arithmetic_fault(instr);
    case IR_OP_ATOMIC:
    case IR_OP_ATOMIC_BUFFER:
        return atomic_fault(instr);
    case IR_OP_FENCE:
        return unless(imm <= IR_SCOPE_DEVICE, "there is no such scope");
    case IR_OP_LOAD_SHARED:
    case IR_OP_STORE_SHARED:
    case IR_OP_ATOMIC_SHARED:
        return shared_fault(module, instr, type);
    case IR_OP_LOCAL:
        return unless(imm > 0 && (instr->imm[1] == 32 || instr->imm[1] == 64),
                      "a variable has one or more slots, of 32 or 64 bits");
    case IR_OP_GLOBAL:
        return unless(imm < module->globals.count, "there is no such global");
    case IR_OP_TABLE:
        return unless(imm < module->tables.count, "there is no such table");
    case IR_OP_LOAD_LOCAL:
    case IR_OP_STORE_LOCAL:
        return variable_access_fault(module, ir_source(instr, 0), type);
    case IR_OP_LOAD_QUAD:
    case IR_OP_STORE_QUAD:
        return unless(ir_type_count(type) != 3, "an element has 1, 2 or 4 components");
    case IR_OP_LOAD_INPUT:
    case IR_OP_STORE_OUTPUT:
        return interface_fault(instr, type);
    case IR_OP_INTERPOLATE:
        return interpolate_fault(instr);
    case IR_OP_LOAD_IO:
    case IR_OP_STORE_IO:
        return unless(imm < IR_IO_COUNT, "there are no such variables");
    case IR_OP_LOAD_BUILTIN:
    case IR_OP_STORE_BUILTIN:
        return unless(type == ir_builtin_type(imm), "there is no such built-in of that type");
    case IR_OP_SAMPLE:
    case IR_OP_SAMPLE_LOD:
    case IR_OP_SAMPLE_GRAD:
    case IR_OP_GATHER:
        return sampling_fault(instr);
    case IR_OP_QUERY_LOD:
    case IR_OP_FETCH:
    case IR_OP_FETCH_SAMPLE:
    case IR_OP_IMAGE_SIZE:
        return shape_fault(instr);
    case IR_OP_LOAD_IMAGE:
    case IR_OP_STORE_IMAGE:
        return shape_fault(instr) ?: texel_access_fault(instr);
    case IR_OP_ATOMIC_IMAGE:
        return texel_access_fault(instr);
    default:
        return NULL;
    }
}

/* Whether it is a load or a store of memory that other invocations can reach. */
static bool may_be_shared(ir_op op)
{
    return op == IR_OP_LOAD || op == IR_OP_LOAD_BUFFER || op == IR_OP_LOAD_SHARED || op == IR_OP_LOAD_IMAGE ||
           op == IR_OP_STORE || op == IR_OP_STORE_BUFFER || op == IR_OP_STORE_SHARED ||
           op == IR_OP_STORE_IMAGE;
}

static const char *flag_fault(const ir_instr *instr)
{
    unsigned allowed = IR_PRECISE | IR_MEDIUMP;
    if (ir_has_trait(instr, IR_READS) && !ir_has_trait(instr, IR_WRITES))
        allowed |= IR_READ_ONLY | IR_SAFE;
    if (instr->op == IR_OP_STORE)
        allowed |= IR_SAFE;
    if (may_be_shared(instr->op) && !(instr->flags & IR_READ_ONLY))
        allowed |= IR_VOLATILE;
    if (instr->op == IR_OP_RESOURCE)
        allowed |= IR_PARTIAL;
    if (instr->op == IR_OP_LOOP)
        allowed |= IR_UNROLL | IR_DONT_UNROLL | IR_WATCHED;
    if (instr->op == IR_OP_SCOPE)
        allowed |= IR_STRIP_MINED;
    return unless(!(instr->flags & ~allowed), "a flag does not apply to the op");
}

const char *ir_signature_fault(const ir_module *module, const ir_instr *instr)
{
    const char *fault = type_fault(instr);
    if (!fault)
        fault = op_fault(module, instr);
    return fault ? fault : flag_fault(instr);
}
