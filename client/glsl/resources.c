/* Finds what a lone fragment shader reads. A driver may crash on a resource that nobody bound, so a shader
 * that wants one is refused first. */
#include "client/glsl/inputs.h"
#include "client/glsl/reflect.h"

static uint32_t or_zero(const uint32_t *decoration)
{
    return decoration ? *decoration : 0;
}

/* The texture that a sampler's binding stands for, or -1. Those past the channels must be asked for by name.
 */
static int texture_of(const glsl_id *variable, const char *name)
{
    bool is_buffer = strcasestr(name, "buffer");
    for (int i = 0;
         !or_zero(variable->set) && i < (is_buffer ? BINDING_TEXTURE_COUNT : BINDING_CHANNEL_COUNT); i++) {
        if (or_zero(variable->binding) == (uint32_t)BINDING_OF_TEXTURE(i))
            return i;
    }
    return -1;
}

static bool note_sampler(const glsl_module *m, const glsl_id *variable, glsl_textures *textures,
                         tw_error *error)
{
    const char *name = glsl_variable_name(m, variable);
    int index = texture_of(variable, name);
    glsl_sampler_kind kind;
    if (index < 0 || !glsl_find_sampler_kind(m, glsl_variable_type(m, variable), &kind) ||
        (kind && index >= BINDING_CHANNEL_COUNT))
        return error_set(error,
                         "nothing is bound to '%s'; a lone fragment shader gets a sampler2D, samplerCube or "
                         "sampler3D at each of bindings 0 to 3",
                         name);
    if (textures->used >> index & 1 && textures->kinds[index] != kind)
        return error_set(error,
                         "'%s' shares channel %d with a sampler of another kind; end their names in "
                         "different digits from 0 to 3",
                         name, index);
    textures->used |= 1u << index;
    textures->kinds[index] = kind;
    return true;
}

static bool check_variable(const glsl_module *m, const glsl_id *variable, glsl_textures *textures,
                           tw_error *error)
{
    const char *name = glsl_variable_name(m, variable);
    glsl_type_name type = glsl_name_type(m, glsl_variable_type(m, variable));
    switch (variable->definition[3]) {
    case SpvStorageClassInput:
        return variable->built_in || (or_zero(variable->location) == 0 && strcmp(type.text, "vec2") == 0) ||
               error_set(error,
                         "nothing feeds the input '%s'; a lone fragment shader gets one vec2, at location 0",
                         name);
    case SpvStorageClassUniformConstant:
        return note_sampler(m, variable, textures, error);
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

bool glsl_check_full_screen(const glsl_spirv *spirv, const char *path, glsl_textures *textures,
                            tw_error *error)
{
    arena scratch = {0};
    glsl_module m;
    *textures = (glsl_textures){0};
    bool ok = glsl_reflect(&scratch, spirv, &m) || error_set(error, "out of memory");
    for (uint32_t i = 0; ok && i < m.id_count; i++) {
        if (m.ids[i].used && glsl_opcode(&m.ids[i]) == SpvOpVariable)
            ok = check_variable(&m, &m.ids[i], textures, error);
    }
    arena_free(&scratch);
    return ok || error_wrap(error, "%s: ", path);
}
