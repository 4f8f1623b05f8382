/* Builds a table of the module's ids in two passes over its instructions. The first records definitions,
 * names, decorations and uses. The second records the members of structs, once the first has counted them. */
#include "client/glsl/reflect.h"

#include <stdio.h>

#include "client/glsl/token.h"

static void note_decoration(glsl_id *id, SpvDecoration decoration, uint32_t *operand)
{
    if (decoration == SpvDecorationDescriptorSet)
        id->set = operand;
    else if (decoration == SpvDecorationBinding)
        id->binding = operand;
    else if (decoration == SpvDecorationLocation)
        id->location = operand;
    else if (decoration == SpvDecorationArrayStride)
        id->array_stride = operand;
    id->built_in |= decoration == SpvDecorationBuiltIn;
    id->is_per_patch |= decoration == SpvDecorationPatch;
    id->is_flat |= decoration == SpvDecorationFlat;
    id->is_storage_block |= decoration == SpvDecorationBufferBlock;
}

static void note_id(glsl_id *ids, uint32_t *words, uint32_t length)
{
    SpvOp op = *words & SpvOpCodeMask;
    if (op >= SpvOpTypeVoid && op <= SpvOpTypePointer) {
        ids[words[1]].definition = words;
        ids[words[1]].member_count = op == SpvOpTypeStruct ? length - 2 : 0;
    } else if (op == SpvOpVariable || op == SpvOpConstant || op == SpvOpSpecConstant || op == SpvOpUndef) {
        ids[words[2]].definition = words;
    } else if (op == SpvOpName) {
        ids[words[1]].name = (const char *)&words[2];
    } else if (op == SpvOpDecorate) {
        note_decoration(&ids[words[1]], words[2], &words[3]);
    } else if (op == SpvOpLoad || op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain ||
               op == SpvOpCopyObject || op == SpvOpImageTexelPointer || op == SpvOpArrayLength) {
        ids[words[3]].used = true;
    } else if (op == SpvOpCopyMemory) {
        ids[words[2]].used = true;
    } else if (op == SpvOpFunctionCall) {
        for (uint32_t i = 4; i < length; i++)
            ids[words[i]].used = true;
    }
}

static void note_member(glsl_id *ids, uint32_t *words, uint32_t length)
{
    (void)length;
    SpvOp op = *words & SpvOpCodeMask;
    if (op == SpvOpMemberName)
        ids[words[1]].members[words[2]].name = (const char *)&words[3];
    if (op != SpvOpMemberDecorate)
        return;
    glsl_member *member = &ids[words[1]].members[words[2]];
    if (words[3] == SpvDecorationOffset)
        member->offset = &words[4];
    else if (words[3] == SpvDecorationMatrixStride)
        member->matrix_stride = &words[4];
    member->row_major |= words[3] == SpvDecorationRowMajor;
    ids[words[1]].is_per_patch |= words[3] == SpvDecorationPatch;
    ids[words[1]].is_flat |= words[3] == SpvDecorationFlat;
    ids[words[1]].built_in |= words[3] == SpvDecorationBuiltIn;
}

static void note_all(glsl_module *m, uint32_t *words, void (*note)(glsl_id *, uint32_t *, uint32_t))
{
    for (size_t at = GLSL_HEADER_WORDS; at < m->spirv.word_count; at += words[at] >> SpvWordCountShift)
        note(m->ids, &words[at], words[at] >> SpvWordCountShift);
}

static bool restore_name(arena *a, const char **name)
{
    if (!*name || !strstr(*name, GLSL_OWN_SUFFIX))
        return true;
    char *restored = arena_strdup(a, *name);
    if (restored)
        glsl_restore_names(restored);
    *name = restored;
    return restored != NULL;
}

static bool restore_names(arena *a, const glsl_module *m)
{
    bool ok = true;
    for (glsl_id *id = m->ids; id < m->ids + m->id_count; id++) {
        ok &= restore_name(a, &id->name);
        for (uint32_t i = 0; i < id->member_count; i++)
            ok &= restore_name(a, &id->members[i].name);
    }
    return ok;
}

bool glsl_reflect(arena *a, const glsl_spirv *spirv, glsl_module *module)
{
    uint32_t *words = arena_copy(a, spirv->words, spirv->word_count * sizeof *words);
    uint32_t bound = spirv->words[GLSL_BOUND_WORD];
    *module = (glsl_module){
        {words, spirv->word_count, spirv->expects_zeros}, arena_array(a, glsl_id, bound), bound};
    if (!words || !module->ids)
        return false;
    note_all(module, words, note_id);
    for (glsl_id *id = module->ids; id < module->ids + bound; id++) {
        id->name = id->name ? id->name : "";
        id->members = arena_array(a, glsl_member, id->member_count);
        if (!id->members)
            return false;
        for (uint32_t i = 0; i < id->member_count; i++)
            id->members[i].name = "";
    }
    note_all(module, words, note_member);
    return restore_names(a, module);
}

const glsl_id *glsl_element_type(const glsl_module *m, const glsl_id *type)
{
    return glsl_opcode(type) == SpvOpTypeArray ? &m->ids[type->definition[2]] : type;
}

bool glsl_has_mode(const glsl_spirv *spirv, SpvExecutionMode mode)
{
    glsl_foreach_instruction (in, spirv) {
        if (glsl_op_of(in) == SpvOpExecutionMode && in[2] == mode)
            return true;
    }
    return false;
}

glsl_id *glsl_next_variable(const glsl_module *m, SpvStorageClass storage, const glsl_id *after)
{
    for (size_t i = after ? (size_t)(after - m->ids) + 1 : 0; i < m->id_count; i++) {
        glsl_id *id = &m->ids[i];
        if (glsl_opcode(id) == SpvOpVariable && id->definition[3] == storage && !id->built_in &&
            !glsl_element_type(m, glsl_variable_type(m, id))->built_in)
            return id;
    }
    return NULL;
}

glsl_id *glsl_variable_type(const glsl_module *m, const glsl_id *variable)
{
    return glsl_operand(m, glsl_operand(m, variable, 1), 3);
}

const char *glsl_variable_name(const glsl_module *m, const glsl_id *variable)
{
    return *variable->name ? variable->name : glsl_variable_type(m, variable)->name;
}

uint32_t glsl_part_count(const glsl_module *m, const glsl_id *type)
{
    SpvOp op = glsl_opcode(type);
    if (op == SpvOpTypeArray) {
        const glsl_id *length = glsl_operand(m, type, 3);
        return length->definition ? length->definition[3] : 0;
    }
    return op == SpvOpTypeVector || op == SpvOpTypeMatrix ? type->definition[3] : 0;
}

static const char *name_scalar(const glsl_id *type)
{
    SpvOp op = glsl_opcode(type);
    if ((op != SpvOpTypeFloat && op != SpvOpTypeInt) || type->definition[2] != 32)
        return "?";
    return op == SpvOpTypeFloat ? "float" : type->definition[3] ? "int" : "uint";
}

bool glsl_find_sampler_kind(const glsl_module *m, const glsl_id *type, glsl_sampler_kind *kind)
{
    if (glsl_opcode(type) != SpvOpTypeSampledImage)
        return false;
    const glsl_id *image = glsl_operand(m, type, 2);
    const uint32_t *words = image->definition;
    bool shadow = words[4] == 1, arrayed = words[5], multisampled = words[6];
    *kind = words[3] == SpvDimCube ? GLSL_SAMPLER_CUBE
            : words[3] == SpvDim3D ? GLSL_SAMPLER_3D
                                   : GLSL_SAMPLER_2D;
    return glsl_opcode(glsl_operand(m, image, 2)) == SpvOpTypeFloat && (*kind || words[3] == SpvDim2D) &&
           !shadow && !arrayed && !multisampled;
}

glsl_type_name glsl_name_type(const glsl_module *m, const glsl_id *type)
{
    glsl_type_name name;
    SpvOp op = glsl_opcode(type);
    uint32_t count = glsl_part_count(m, type);
    const glsl_id *part = count ? glsl_operand(m, type, 2) : type;
    if (op == SpvOpTypeArray)
        snprintf(name.text, sizeof name.text, "%.80s[%u]", glsl_name_type(m, part).text, count);
    else if (op == SpvOpTypeVector)
        snprintf(name.text, sizeof name.text, "%.*svec%u", *name_scalar(part) != 'f', name_scalar(part),
                 count);
    else if (op == SpvOpTypeMatrix && glsl_part_count(m, part) == count)
        snprintf(name.text, sizeof name.text, "mat%u", count);
    else if (op == SpvOpTypeMatrix)
        snprintf(name.text, sizeof name.text, "mat%ux%u", count, glsl_part_count(m, part));
    else
        snprintf(name.text, sizeof name.text, "%s", op == SpvOpTypeStruct ? type->name : name_scalar(type));
    return name;
}
