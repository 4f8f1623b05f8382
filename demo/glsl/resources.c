/* Finds what a compiled fragment shader reads. A driver may crash on a resource that nobody bound, so a
 * shader that wants one is refused first. The SPIR-V comes straight from shaderc and is trusted to be well
 * formed. */
#include <spirv/unified1/spirv.h>
#include <stdlib.h>

#include "demo/glsl/glsl.h"
#include "demo/glsl/inputs.h"

enum {
    HEADER_WORDS = 5,
    BOUND_WORD = 3
};

typedef struct id_info {
    const uint32_t *definition; /* of a type or variable */
    const char *name;
    uint32_t set, binding, location;
    bool built_in, used;
} id_info;

static SpvOp opcode(const uint32_t *instruction)
{
    return *instruction & SpvOpCodeMask;
}

static void note_decoration(id_info *id, SpvDecoration decoration, const uint32_t *operand)
{
    if (decoration == SpvDecorationDescriptorSet)
        id->set = *operand;
    else if (decoration == SpvDecorationBinding)
        id->binding = *operand;
    else if (decoration == SpvDecorationLocation)
        id->location = *operand;
    id->built_in |= decoration == SpvDecorationBuiltIn;
}

static void note_instruction(id_info *ids, const uint32_t *words, uint32_t length)
{
    SpvOp op = opcode(words);
    if (op >= SpvOpTypeVoid && op <= SpvOpTypePointer) {
        ids[words[1]].definition = words;
    } else if (op == SpvOpVariable) {
        ids[words[2]].definition = words;
    } else if (op == SpvOpName) {
        ids[words[1]].name = (const char *)&words[2];
    } else if (op == SpvOpDecorate) {
        note_decoration(&ids[words[1]], words[2], &words[3]);
    } else if (op == SpvOpLoad || op == SpvOpAccessChain || op == SpvOpImageTexelPointer ||
               op == SpvOpArrayLength) {
        ids[words[3]].used = true;
    } else if (op == SpvOpFunctionCall) {
        for (uint32_t i = 4; i < length; i++)
            ids[words[i]].used = true;
    }
}

static bool is_float(const id_info *type)
{
    return opcode(type->definition) == SpvOpTypeFloat && type->definition[2] == 32;
}

static bool is_vec2(const id_info *ids, const uint32_t *type)
{
    return opcode(type) == SpvOpTypeVector && type[3] == 2 && is_float(&ids[type[2]]);
}

static bool is_sampler_2d(const id_info *ids, const uint32_t *type)
{
    if (opcode(type) != SpvOpTypeSampledImage)
        return false;
    const uint32_t *image = ids[type[2]].definition;
    bool shadow = image[4] == 1, arrayed = image[5], multisampled = image[6];
    return is_float(&ids[image[2]]) && image[3] == SpvDim2D && !shadow && !arrayed && !multisampled;
}

static bool check_variable(const id_info *ids, const id_info *variable, uint32_t *channels, tw_error *error)
{
    const id_info *type = &ids[ids[variable->definition[1]].definition[3]];
    const char *type_name = type->name ? type->name : "";
    const char *name = variable->name && *variable->name ? variable->name : type_name;
    switch (variable->definition[3]) {
    case SpvStorageClassInput:
        return variable->built_in || (variable->location == 0 && is_vec2(ids, type->definition)) ||
               error_set(error,
                         "nothing feeds the input '%s'; a lone fragment shader gets one vec2, at location 0",
                         name);
    case SpvStorageClassUniformConstant:
        if (variable->set || variable->binding >= BINDING_CHANNEL_COUNT ||
            !is_sampler_2d(ids, type->definition))
            return error_set(error,
                             "nothing is bound to '%s'; a lone fragment shader gets a sampler2D at each of "
                             "bindings 0 to 3",
                             name);
        *channels |= 1u << variable->binding;
        return true;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
        return strcmp(type_name, GLSL_INPUTS_BLOCK) == 0 ||
               error_set(error,
                         "nothing fills the block '%s'; a lone fragment shader gets iResolution, iTime and "
                         "the other Shadertoy inputs",
                         name);
    default:
        return true;
    }
}

bool glsl_check_full_screen(const glsl_spirv *spirv, const char *path, uint32_t *channels, tw_error *error)
{
    uint32_t bound = spirv->words[BOUND_WORD];
    id_info *ids = calloc(bound, sizeof *ids);
    if (!ids)
        return error_set(error, "%s: out of memory", path);
    for (size_t at = HEADER_WORDS; at < spirv->word_count; at += spirv->words[at] >> SpvWordCountShift)
        note_instruction(ids, &spirv->words[at], spirv->words[at] >> SpvWordCountShift);

    *channels = 0;
    bool ok = true;
    for (const id_info *id = ids; ok && id < ids + bound; id++) {
        if (id->used && id->definition && opcode(id->definition) == SpvOpVariable)
            ok = check_variable(ids, id, channels, error) || error_wrap(error, "%s: ", path);
    }
    free(ids);
    return ok;
}
