/* Measures a shader's use of the resources that Vulkan devices limit: varying components, clip and cull
 * distances, the workgroup size, and point sizes. Each is found by a scan of the SPIR-V. */
#include "client/glsl/reflect.h"

enum {
    LOCATION_COMPONENTS = 4
};

static uint32_t count_locations(const glsl_module *m, const glsl_id *type)
{
    uint32_t parts = glsl_part_count(m, type), sum = 0;
    switch (glsl_opcode(type)) {
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < type->member_count; i++)
            sum += count_locations(m, glsl_operand(m, type, 2 + i));
        return sum;
    case SpvOpTypeArray:
    case SpvOpTypeMatrix:
        return parts * count_locations(m, glsl_operand(m, type, 2));
    case SpvOpTypeVector:
        return parts > 2 && glsl_operand(m, type, 2)->definition[2] == 64 ? 2 : 1;
    default:
        return 1;
    }
}

/* The type of what a BuiltIn decoration is on. */
static const glsl_id *decorated_type(const glsl_module *m, const uint32_t *decoration)
{
    const glsl_id *target = &m->ids[decoration[1]];
    return glsl_op_of(decoration) == SpvOpMemberDecorate ? glsl_operand(m, target, 2 + decoration[2])
                                                         : glsl_variable_type(m, target);
}

static bool declares(const uint32_t *in, SpvBuiltIn built_in)
{
    const uint32_t *decoration = glsl_op_of(in) == SpvOpDecorate         ? &in[2]
                                 : glsl_op_of(in) == SpvOpMemberDecorate ? &in[3]
                                                                         : NULL;
    return decoration && decoration[0] == SpvDecorationBuiltIn && decoration[1] == built_in;
}

glsl_usage glsl_measure_usage(const glsl_module *m, SpvStorageClass varyings)
{
    glsl_usage usage = {0};
    for (const glsl_id *each = NULL; (each = glsl_next_variable(m, varyings, each));) {
        uint32_t end =
            (each->location ? *each->location : 0) + count_locations(m, glsl_variable_type(m, each));
        usage.varying_components = MAX(usage.varying_components, end * LOCATION_COMPONENTS);
    }
    /* glslang declares both distances in every vertex shader, but has the capability only for one that is
     * used. */
    bool clips = false, culls = false;
    glsl_foreach_instruction (in, &m->spirv) {
        clips |= glsl_op_of(in) == SpvOpCapability && in[1] == SpvCapabilityClipDistance;
        culls |= glsl_op_of(in) == SpvOpCapability && in[1] == SpvCapabilityCullDistance;
        if (clips && declares(in, SpvBuiltInClipDistance))
            usage.clip_distances = glsl_part_count(m, decorated_type(m, in));
        if (culls && declares(in, SpvBuiltInCullDistance))
            usage.cull_distances = glsl_part_count(m, decorated_type(m, in));
        if (glsl_op_of(in) == SpvOpExecutionMode && in[2] == SpvExecutionModeLocalSize)
            usage.workgroup_size = in[3] * in[4] * in[5];
    }
    return usage;
}

static bool leads_to_point_size(const glsl_module *m, const uint32_t *chain, const uint32_t *decoration)
{
    const glsl_id *base = &m->ids[chain[3]], *index = &m->ids[chain[4]];
    return glsl_opcode(base) == SpvOpVariable && glsl_variable_type(m, base) == &m->ids[decoration[1]] &&
           glsl_opcode(index) == SpvOpConstant && index->definition[3] == decoration[2];
}

/* gl_PointSize is a member of the gl_PerVertex block. So this finds the member's BuiltIn decoration, then
 * each access chain to that member, and then the stores through the chain. The answer is true if one of
 * them stores anything but the constant 1, or if the module cannot be reflected. */
bool glsl_sizes_points(const glsl_spirv *spirv)
{
    arena scratch = {0};
    glsl_module m;
    bool is_reflected = glsl_reflect(&scratch, spirv, &m), sizes = !is_reflected;
    const uint32_t *decoration = NULL;
    uint32_t pointer = 0;
    glsl_foreach_instruction (in, spirv) {
        if (glsl_op_of(in) == SpvOpMemberDecorate && declares(in, SpvBuiltInPointSize))
            decoration = in;
        if (is_reflected && decoration && glsl_op_of(in) == SpvOpAccessChain && glsl_length_of(in) > 4 &&
            leads_to_point_size(&m, in, decoration))
            pointer = in[2];
        if (glsl_op_of(in) == SpvOpStore && in[1] == pointer)
            sizes |=
                glsl_opcode(&m.ids[in[2]]) != SpvOpConstant || m.ids[in[2]].definition[3] != float_to_bits(1);
    }
    arena_free(&scratch);
    return sizes;
}
