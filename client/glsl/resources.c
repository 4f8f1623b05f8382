/* Finds what a lone fragment shader reads. A driver may crash on a resource that nobody bound, so a shader
 * that wants one is refused first. */
#include "client/glsl/inputs.h"
#include "client/glsl/reflect.h"

static uint32_t or_zero(const uint32_t *decoration)
{
    return decoration ? *decoration : 0;
}

static bool check_variable(const glsl_module *m, const glsl_id *variable, uint32_t *textures, tw_error *error)
{
    const char *name = glsl_variable_name(m, variable);
    glsl_type_name type = glsl_name_type(m, glsl_variable_type(m, variable));
    bool is_backbuffer = strcasestr(name, "backbuffer");
    switch (variable->definition[3]) {
    case SpvStorageClassInput:
        return variable->built_in || (or_zero(variable->location) == 0 && strcmp(type.text, "vec2") == 0) ||
               error_set(error,
                         "nothing feeds the input '%s'; a lone fragment shader gets one vec2, at location 0",
                         name);
    case SpvStorageClassUniformConstant:
        if (or_zero(variable->set) ||
            or_zero(variable->binding) >= (is_backbuffer ? BINDING_BACKBUFFER + 1 : BINDING_CHANNEL_COUNT) ||
            strcmp(type.text, "sampler2D") != 0)
            return error_set(error,
                             "nothing is bound to '%s'; a lone fragment shader gets a sampler2D at each of "
                             "bindings 0 to 3",
                             name);
        *textures |= 1u << or_zero(variable->binding);
        return true;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
        return strcmp(type.text, GLSL_INPUTS_BLOCK) == 0 ||
               error_set(error,
                         "nothing fills the block '%s'; a lone fragment shader gets iResolution, iTime and "
                         "the other Shadertoy inputs",
                         name);
    default:
        return true;
    }
}

bool glsl_check_full_screen(const glsl_spirv *spirv, const char *path, uint32_t *textures, tw_error *error)
{
    arena scratch = {0};
    glsl_module m;
    *textures = 0;
    bool ok = glsl_reflect(&scratch, spirv, &m) || error_set(error, "out of memory");
    for (uint32_t i = 0; ok && i < m.id_count; i++) {
        if (m.ids[i].used && glsl_opcode(&m.ids[i]) == SpvOpVariable)
            ok = check_variable(&m, &m.ids[i], textures, error);
    }
    arena_free(&scratch);
    return ok || error_wrap(error, "%s: ", path);
}
