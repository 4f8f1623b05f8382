/* Writes each image op as one PTX instruction, in inline assembly, since LLVM has intrinsics for only some.
 *
 * A descriptor holds a texture object, which is an image with its sampler, and a surface object. Stores go to
 * the surface, which converts them to its format. A surface's loads give raw bytes, which suit only a
 * format of 32-bit channels. Any other is loaded through the texture, whose cache does not see the shader's
 * stores.
 */
#include "jit/gpu/nvidia/image.h"

#include "ir/sampling.h"
#include "jit/lower/transpose.h"

static const struct {
    const char *name;
    unsigned dimensions;
} shapes[] = {
    [IR_IMAGE_1D] = {"1d", 1},
    [IR_IMAGE_2D] = {"2d", 2},
    [IR_IMAGE_3D] = {"3d", 3},
    [IR_IMAGE_CUBE] = {"cube", 3},
    [IR_IMAGE_ARRAYED + IR_IMAGE_1D] = {"a1d", 1},
    [IR_IMAGE_ARRAYED + IR_IMAGE_2D] = {"a2d", 2},
    [IR_IMAGE_ARRAYED + IR_IMAGE_3D] = {"3d", 3},
    [IR_IMAGE_ARRAYED + IR_IMAGE_CUBE] = {"acube", 3},
};

/* An instruction while it is written. Its results are the first operands. */
typedef struct instruction {
    const jit_lowering *l;
    const char *text, *constraints;
    LLVMValueRef arguments[20];
    unsigned result_count, count;
} instruction;

static void append(instruction *i, const char *text)
{
    i->text = arena_printf(i->l->source->scratch, "%s%s", i->text, text);
}

static void append_operand(instruction *i, const char *constraint, unsigned number)
{
    arena *a = i->l->source->scratch;
    append(i, arena_printf(a, "$%u", number));
    i->constraints = arena_printf(a, "%s%s%s", i->constraints, number ? "," : "", constraint);
}

static void append_value(instruction *i, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    append_operand(i,
                   type == gpu_float(i->l) ? "f"
                   : type == gpu_int(i->l) ? "r"
                                           : "l",
                   i->result_count + i->count);
    i->arguments[i->count++] = value;
}

/* A vector has 1, 2 or 4 elements, so the last of three is repeated. */
static void append_vector(instruction *i, const LLVMValueRef *values, unsigned count)
{
    for (unsigned k = 0; k < count + (count == 3); k++) {
        append(i, k ? ", " : ", {");
        append_value(i, values[MIN(k, count - 1)]);
    }
    append(i, "}");
}

static void append_components(instruction *i, const ir_instr *value, unsigned count)
{
    LLVMValueRef values[IR_MAX_COMPONENTS] = {0};
    for (unsigned k = 0; k < count; k++)
        values[k] = gpu_component(i->l, value, k);
    append_vector(i, values, count);
}

/* Writes the mnemonic, the results, and the start of the address: the handle at that offset in the
 * descriptor. */
static instruction begin(const jit_lowering *l, const ir_instr *instr, const char *mnemonic,
                         unsigned result_count, size_t handle)
{
    instruction i = {l, mnemonic, "", .result_count = result_count};
    for (unsigned k = 0; k < result_count; k++) {
        append(&i, k ? ", " : ir_has_trait(instr, IR_COSTLY) ? " {" : " ");
        append_operand(&i, "=r", k);
    }
    append(&i, !result_count ? " [" : ir_has_trait(instr, IR_COSTLY) ? "}, [" : ", [");
    LLVMValueRef descriptor = jit_to_pointer(l, jit_scalar(l, ir_source(instr, IR_SOURCE_IMAGE), 0));
    append_value(&i,
                 jit_load_at(l, jit_int_type(l, 64), jit_offset_pointer(l, descriptor, jit_i32(l, handle))));
    return i;
}

/* Returns a vector of the results, with zeros after them. */
static LLVMValueRef end(instruction *i, bool has_effect)
{
    const jit_lowering *l = i->l;
    LLVMTypeRef words[] = {gpu_int(l), gpu_int(l), gpu_int(l), gpu_int(l)};
    LLVMTypeRef type = i->result_count > 1
                           ? LLVMStructTypeInContext(l->context, words, i->result_count, /*Packed=*/false)
                       : i->result_count ? gpu_int(l)
                                         : gpu_void(l);
    append(i, ";");
    LLVMValueRef results = jit_assembly(l, i->text, i->constraints, type, i->arguments, i->count, has_effect);
    LLVMValueRef vector = LLVMConstNull(LLVMVectorType(gpu_int(l), IR_MAX_COMPONENTS));
    for (unsigned k = 0; k < i->result_count; k++)
        vector = LLVMBuildInsertElement(
            l->builder, vector,
            i->result_count > 1 ? LLVMBuildExtractValue(l->builder, results, k, "") : results, jit_i32(l, k),
            "");
    return vector;
}

static bool is_arrayed(unsigned shape)
{
    return shapes[shape].name[0] == 'a';
}

/* An array's layer comes first. `layer` is ignored for any other shape. */
static void append_place(instruction *i, unsigned shape, LLVMValueRef layer, const LLVMValueRef *coordinates)
{
    LLVMValueRef values[IR_MAX_COMPONENTS] = {layer};
    memcpy(values + is_arrayed(shape), coordinates, shapes[shape].dimensions * sizeof *values);
    append_vector(i, values, shapes[shape].dimensions + is_arrayed(shape));
    append(i, "]");
}

static void get_coordinates(const jit_lowering *l, const ir_instr *value, LLVMValueRef coordinates[3])
{
    for (unsigned k = 0; k < 3; k++)
        coordinates[k] = gpu_component(l, value, k);
}

static const char *texel_type(const ir_instr *instr)
{
    return ir_type_is_float(instr->type) ? "f32" : "u32";
}

/* A compute shader has no quads, so the bias of a `sample` is its LOD. */
static void lower_sample(jit_lowering *l, const ir_instr *instr)
{
    static const char *const gathers[] = {"tld4.r", "tld4.g", "tld4.b", "tld4.a"};
    unsigned shape = instr->imm[0], dimensions = shapes[shape].dimensions;
    const char *kind = instr->op == IR_OP_GATHER        ? gathers[instr->imm[2]]
                       : instr->op == IR_OP_SAMPLE_GRAD ? "tex.grad"
                                                        : "tex.level";
    instruction i = begin(
        l, instr,
        arena_printf(l->source->scratch, "%s.%s.v4.%s.f32", kind, shapes[shape].name, texel_type(instr)), 4,
        offsetof(gpu_descriptor, texture));
    LLVMValueRef coordinates[3],
        layer = gpu_component(l, ir_source(instr, IR_SOURCE_COORDINATES), IR_MAX_COMPONENTS);
    get_coordinates(l, ir_source(instr, IR_SOURCE_COORDINATES), coordinates);
    layer = jit_intrinsic(l, "llvm.roundeven", &layer, 1);
    layer =
        jit_emit_alu(l, &(ir_instr){.op = IR_OP_F2U, .type = IR_I32}, JIT_SCALAR, (LLVMValueRef[3]){layer});
    append_place(&i, shape, layer, coordinates);
    if (instr->op == IR_OP_SAMPLE_GRAD) {
        append_components(&i, ir_source(instr, IR_SOURCE_LOD), dimensions);
        append_components(&i, ir_source(instr, IR_SOURCE_LOD + 1), dimensions);
    } else if (instr->op != IR_OP_GATHER) {
        append(&i, ", ");
        append_value(&i, jit_scalar(l, ir_source(instr, IR_SOURCE_LOD), 0));
    }
    if (!ir_is_zero(ir_source(instr, IR_SOURCE_OFFSET)))
        append_components(&i, ir_source(instr, IR_SOURCE_OFFSET), dimensions);
    gpu_define_from_vector(l, instr, end(&i, /*has_effect=*/false), 0);
}

static void fetch(jit_lowering *l, const ir_instr *instr, unsigned shape, unsigned layer_index,
                  LLVMValueRef level)
{
    instruction i = begin(
        l, instr,
        arena_printf(l->source->scratch, "tex.level.%s.v4.%s.s32", shapes[shape].name, texel_type(instr)), 4,
        offsetof(gpu_descriptor, texture));
    LLVMValueRef coordinates[3];
    get_coordinates(l, ir_source(instr, 1), coordinates);
    append_place(&i, shape, gpu_component(l, ir_source(instr, 1), layer_index), coordinates);
    append(&i, ", ");
    append_value(&i, level);
    gpu_define_from_vector(l, instr, end(&i, /*has_effect=*/false), 0);
}

static void lower_fetch(jit_lowering *l, const ir_instr *instr)
{
    fetch(l, instr, instr->imm[0], shapes[instr->imm[0]].dimensions, jit_scalar(l, ir_source(instr, 2), 0));
}

/* A storage image takes a cube's faces as layers. */
static unsigned storage_shape(const ir_instr *access)
{
    return access->imm[0] % IR_IMAGE_ARRAYED == IR_IMAGE_CUBE ? IR_IMAGE_ARRAYED + IR_IMAGE_2D
                                                              : access->imm[0];
}

/* A descriptor that is not a plain resource may be any. */
static bool is_written(const ir_module *module, const ir_instr *image)
{
    ir_foreach_nested (instr, ir_entry(module)->root) {
        const ir_instr *other = instr->op == IR_OP_STORE_IMAGE ? ir_source(instr, 0) : NULL;
        if (other && (other->op != IR_OP_RESOURCE || image->op != IR_OP_RESOURCE ||
                      (other->imm[0] == image->imm[0] && other->imm[1] == image->imm[1])))
            return true;
    }
    return false;
}

/* A surface's first coordinate counts bytes when it is loaded, and texels when it is stored. */
static void append_texel(instruction *i, const ir_instr *access, unsigned scale)
{
    LLVMValueRef coordinates[3];
    get_coordinates(i->l, ir_source(access, 1), coordinates);
    coordinates[0] = LLVMBuildMul(i->l->builder, coordinates[0], jit_i32(i->l, scale), "");
    append_place(i, storage_shape(access), coordinates[2], coordinates);
}

static void lower_load_image(jit_lowering *l, const ir_instr *instr)
{
    unsigned shape = storage_shape(instr), words = instr->imm[1];
    if (!words) {
        fetch(l, instr, shape, 2, jit_i32(l, 0));
        return;
    }
    instruction i = begin(l, instr,
                          arena_printf(l->source->scratch, "suld.b.%s%s.b32.zero", shapes[shape].name,
                                       words == 4   ? ".v4"
                                       : words == 2 ? ".v2"
                                                    : ""),
                          words, offsetof(gpu_descriptor, surface));
    append_texel(&i, instr, words * sizeof(uint32_t));
    jit_component *result = gpu_define_from_vector(l, instr, end(&i, /*has_effect=*/true), 0);
    if (words < 4 && ir_type_count(instr->type) == 4)
        result[3].parts[0] = ir_type_is_float(instr->type) ? LLVMConstReal(gpu_float(l), 1) : jit_i32(l, 1);
}

static void lower_store_image(jit_lowering *l, const ir_instr *instr)
{
    instruction i =
        begin(l, instr,
              arena_printf(l->source->scratch, "sust.p.%s.v4.b32.zero", shapes[storage_shape(instr)].name), 0,
              offsetof(gpu_descriptor, surface));
    append_texel(&i, instr, 1);
    append_components(&i, ir_source(instr, 2), 4);
    end(&i, /*has_effect=*/true);
}

/* `level` may be NULL. */
static LLVMValueRef query(const jit_lowering *l, const ir_instr *instr, const char *what, LLVMValueRef level)
{
    instruction i =
        begin(l, instr, arena_printf(l->source->scratch, "txq%s.%s.b32", level ? ".level" : "", what), 1,
              offsetof(gpu_descriptor, texture));
    append(&i, level ? "], " : "]");
    if (level)
        append_value(&i, level);
    return LLVMBuildExtractElement(l->builder, end(&i, /*has_effect=*/false), jit_i32(l, 0), "");
}

static void lower_size(jit_lowering *l, const ir_instr *instr)
{
    static const char *const sides[] = {"width", "height", "depth"};
    unsigned shape = instr->imm[0];
    unsigned dimensions = shape % IR_IMAGE_ARRAYED == IR_IMAGE_CUBE ? 2 : shapes[shape].dimensions;
    jit_component *result = jit_define(l, instr);
    for (unsigned c = 0; c < ir_type_count(instr->type); c++)
        result[c].parts[0] = c < dimensions ? query(l, instr, sides[c], jit_scalar(l, ir_source(instr, 1), 0))
                                            : query(l, instr, "array_size", NULL);
}

static void lower_levels(jit_lowering *l, const ir_instr *instr)
{
    gpu_define(l, instr, query(l, instr, "num_mipmap_levels", NULL));
}

const char *nvidia_image_objection(const ir_module *module, const ir_instr *instr)
{
    if (instr->op == IR_OP_QUERY_LOD || instr->op == IR_OP_ATOMIC_IMAGE)
        return "PTX has no level-of-detail queries, and no image atomics that return a value";
    bool is_storage = instr->op == IR_OP_LOAD_IMAGE || instr->op == IR_OP_STORE_IMAGE;
    const ir_instr *texel = is_storage ? ir_source(instr, 1) : NULL;
    if (instr->op == IR_OP_FETCH_SAMPLE || instr->op == IR_OP_IMAGE_SAMPLES ||
        (texel && texel->op == IR_OP_VEC && !ir_is_zero(ir_source(texel, 3))))
        return "CUDA has no multisampled images";
    if (!gpu_has_only_words(instr))
        return "its images take and give 32-bit values";
    if (ir_takes_sampler(instr) && ir_source(instr, IR_SOURCE_IMAGE) != ir_source(instr, IR_SOURCE_SAMPLER))
        return "a CUDA texture object is a combined image sampler";
    if (ir_takes_sampler(instr) && instr->imm[1])
        return "CUDA has no depth comparison or minimum level of detail";
    if (instr->op == IR_OP_LOAD_IMAGE && !instr->imm[1] && is_written(module, ir_source(instr, 0)))
        return "an image that is both read and written needs a declared format with 32-bit channels";
    return NULL;
}

void nvidia_set_up_images(jit_target *target)
{
    jit_lower_op **ops = target->ops;
    ops[IR_OP_SAMPLE] = ops[IR_OP_SAMPLE_LOD] = ops[IR_OP_SAMPLE_GRAD] = ops[IR_OP_GATHER] = lower_sample;
    ops[IR_OP_FETCH] = lower_fetch;
    ops[IR_OP_LOAD_IMAGE] = lower_load_image;
    ops[IR_OP_STORE_IMAGE] = lower_store_image;
    ops[IR_OP_IMAGE_SIZE] = lower_size;
    ops[IR_OP_IMAGE_LEVELS] = lower_levels;
}
