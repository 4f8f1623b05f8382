/* Detects a shader's dialect (Vulkan, OpenGL, WebGL or Shadertoy) in one pass over its tokens, without
 * parsing it. The same pass collects the names that the author declares but that GLSL 4.60 reserves, so
 * that translate.c can rename them. */
#include "client/glsl/dialect.h"

#include <ctype.h>

/* Built-in functions that some version of WebGL lacks, so that authors use the names. */
static const char newer_functions[] =
    "round roundEven trunc fma sinh cosh tanh asinh acosh atanh modf frexp ldexp isnan isinf inverse "
    "transpose "
    "determinant outerProduct bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse "
    "uaddCarry "
    "usubBorrow umulExtended imulExtended noise1 noise2 noise3 noise4 texture textureLod textureGrad "
    "textureProj "
    "textureOffset textureSize textureGather texelFetch floatBitsToInt floatBitsToUint intBitsToFloat "
    "uintBitsToFloat "
    "packHalf2x16 unpackHalf2x16 packUnorm2x16 unpackUnorm2x16 packSnorm2x16 unpackSnorm2x16 packUnorm4x8 "
    "unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8 dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidthFine "
    "fwidthCoarse min3 max3 mid3 texture2D texture3D textureCube texture2DLod textureCubeLod texture2DProj "
    "texture2DGrad st_assert";

/* Words that GLSL 4.60 has taken, but that an old GLSL or a lenient driver lets an author use as names.
 * Other shaders need them as they are in 4.60, so a word is renamed only in a shader that declares it. */
static const char later_words[] =
    "smooth flat noperspective centroid precise layout case uint texture input output half fixed long short "
    "class union enum template this public static external interface cast using dvec2 dvec3 dvec4 "
    "dmat2 dmat3 dmat4";

const dialect_old_input dialect_old_inputs[] = {
    {"iGlobalTime", "iTime"},
    {"iGlobalDelta", "iTimeDelta"},
    {"iGlobalFrame", "iFrame"},
    {0},
};

glsl_token dialect_current_name(glsl_token name)
{
    for (const dialect_old_input *input = dialect_old_inputs; input->old_name; input++) {
        if (glsl_token_is(name, input->old_name))
            return (glsl_token){input->name, strlen(input->name)};
    }
    return name;
}

static const struct {
    const char *names, *type;
} standard_inputs[] = {
    {"iResolution iChannelResolution", "vec3"},
    {"iTime iTimeDelta iFrameRate iSampleRate iChannelTime", "float"},
    {"iFrame", "int"},
    {"iMouse iDate", "vec4"},
    {"iChannel0 iChannel1 iChannel2 iChannel3", "sampler2D"},
};

const char *dialect_input_type(glsl_token name)
{
    if (*name.start != 'i')
        return NULL;
    name = dialect_current_name(name);
    for (size_t i = 0; i < COUNT_OF(standard_inputs); i++) {
        if (glsl_token_in(name, standard_inputs[i].names))
            return standard_inputs[i].type;
    }
    return NULL;
}

value_type dialect_value_type(glsl_token word)
{
    if (glsl_token_in(word, "bool int uint float double"))
        return (value_type){*word.start, 1, false};
    if (word.length < 4 || !strchr("234", word.start[word.length - 1]))
        return (value_type){0};
    unsigned last = (unsigned)(word.start[word.length - 1] - '0');
    char scalar = *word.start;
    if (scalar == 'v' || scalar == 'm')
        scalar = 'f';
    word.length--;
    if (glsl_token_in(word, "vec bvec ivec uvec dvec"))
        return (value_type){scalar, last, false};
    if (glsl_token_in(word, "mat dmat"))
        return (value_type){scalar, last * last, true};
    if (glsl_token_in(word, "mat2x mat3x mat4x dmat2x dmat3x dmat4x"))
        return (value_type){scalar, last * (unsigned)(word.start[word.length - 2] - '0'), true};
    return (value_type){0};
}

typedef struct detector {
    glsl_unit *unit;
    dialect found;
    glsl_token before;
    int depth; /* of brackets */
    bool in_layout, has_location;
    glsl_token uniform_type; /* within a uniform's declaration */
} detector;

static void claim_name(detector *at, glsl_token word, dialect_role role)
{
    if (dialect_own_role(&at->found, word) == DIALECT_FUNCTION)
        return;
    *hash_map_slot(&at->unit->scratch, &at->found.own_names, word.start, word.length) =
        arena_copy(&at->unit->scratch, &role, sizeof role);
    at->found.has_own_functions |= role == DIALECT_FUNCTION;
}

dialect_role dialect_own_role(const dialect *d, glsl_token word)
{
    const dialect_role *role = hash_map_get(&d->own_names, word.start, word.length);
    return role ? *role : DIALECT_NOT_OWN;
}

/* Notes a declared name that must be renamed. Besides the words in the two lists above, that is a global with
 * the name of a Shadertoy input, such as `float iTime = 0.0;`. A uniform of the input's own type is not
 * renamed, because it declares that input. Nor is iChannel0 to iChannel3, whose type starts with 's'. */
static void detect_declared(detector *at, glsl_token name, bool is_function)
{
    const char *input_type = dialect_input_type(name);
    if (glsl_token_in(name, later_words) || (is_function && glsl_token_in(name, newer_functions)))
        claim_name(at, name, is_function ? DIALECT_FUNCTION : DIALECT_VARIABLE);
    else if (input_type && !at->depth && *input_type != 's' && !glsl_token_is(at->uniform_type, input_type))
        claim_name(at, name, DIALECT_VARIABLE);
    at->found.uses_inputs |= !at->depth && uniform_is_supplied(at->unit, name);
}

static void detect_interface(detector *at, glsl_token token)
{
    dialect *d = &at->found;
    at->in_layout = glsl_token_is(token, "layout") || (at->in_layout && !glsl_token_in(token, ") ;"));
    d->declares_resources |= at->in_layout && glsl_token_in(token, "binding push_constant");
    at->has_location = at->in_layout ? at->has_location || glsl_token_is(token, "location")
                                     : at->has_location && !glsl_token_is(token, ";");
    d->states_input_locations |= at->has_location && glsl_token_is(token, "in");
    d->has_old_qualifiers |= glsl_token_in(token, "attribute varying");
    bool is_varying = !at->depth && glsl_token_in(token, "in out") &&
                      !glsl_token_in(glsl_code_after(token), "gl_PerVertex ;");
    d->has_opengl_habits |= (is_varying && !at->has_location) || glsl_token_is(token, "uniform");

    declaration decl;
    if (glsl_token_is(token, ";")) {
        at->uniform_type = (glsl_token){"", 0};
    } else if (glsl_token_is(token, "uniform") && !at->uniform_type.length) {
        at->uniform_type = token;
        if (!uniform_parse(at->unit, token, &decl))
            return;
        at->uniform_type = decl.type;
        d->has_loose_uniforms |= !uniform_is_opaque(&decl);
        if (glsl_token_in(decl.name, "iChannel0 iChannel1 iChannel2 iChannel3") &&
            glsl_token_in(decl.type, "samplerCube sampler3D"))
            d->declared_kinds[decl.name.start[decl.name.length - 1] - '0'] =
                glsl_token_is(decl.type, "sampler3D") ? GLSL_SAMPLER_3D : GLSL_SAMPLER_CUBE;
    }
}

const char *dialect_entry_name(const glsl_unit *u)
{
    return u->request->draws_cube_face ? "mainCubemap" : "mainImage";
}

static void detect_word(detector *at, glsl_token token, glsl_token next)
{
    dialect *d = &at->found;
    bool is_call = glsl_token_is(next, "(");
    if (is_call && glsl_token_is(token, "main") && glsl_token_is(at->before, "void"))
        d->main = token.start;
    d->has_opengl_habits |= glsl_token_in(token, "gl_VertexID gl_InstanceID gl_DepthRange");
    d->uses_vertex_index |= glsl_token_in(token, "gl_VertexIndex gl_InstanceIndex");
    d->uses_inputs |= dialect_input_type(token) != NULL;
    d->uses_frag_color |= glsl_token_in(token, "gl_FragColor gl_FragData");
    if (glsl_token_is(token, dialect_entry_name(at->unit))) {
        d->calls_main_image_first |= !d->main_image && at->depth;
        d->main_image = d->main_image ? d->main_image : token.start;
        d->defines_main_image |= glsl_token_is(at->before, "define");
    }
    /* WebGL lets a struct have a member of this name, but glslang takes it for the method of arrays. */
    if (!is_call && glsl_token_is(token, "length") && glsl_token_is(at->before, "."))
        claim_name(at, token, DIALECT_VARIABLE);
    if (dialect_value_type(at->before).scalar || glsl_token_in(at->before, "void sampler2D samplerCube") ||
        (glsl_token_is(at->before, ",") && (!at->depth || glsl_token_in(next, "; ="))))
        detect_declared(at, token, is_call);
}

dialect dialect_detect(glsl_unit *u, const char *text)
{
    detector at = {u, {.text = text}, .before = {"", 0}, .uniform_type = {"", 0}};
    for (glsl_token token = glsl_code_at(text), next; token.length; at.before = token, token = next) {
        next = glsl_code_after(token);
        at.depth += glsl_token_nesting(token);
        detect_interface(&at, token);
        if (isalpha((unsigned char)*token.start))
            detect_word(&at, token, next);
    }
    return at.found;
}

/* GLSL for Vulkan starts at version 140, or 310 es, and has no gl_VertexID. */
static bool has_vulkan_syntax(const dialect *d, const char *source)
{
    glsl_token hash = glsl_token_at(source), number = glsl_token_after(glsl_token_after(hash));
    return glsl_token_directive(hash, "version").length && !glsl_token_in(number, "100 110 120 130 300") &&
           !strstr(d->text, "gl_VertexID") && !strstr(d->text, "gl_InstanceID");
}

bool dialect_is_vulkan(const glsl_unit *u, const dialect *d, const char *source)
{
    if (u->stage == GLSL_COMPUTE)
        return true;
    if (d->uses_frag_color || d->has_loose_uniforms || d->has_old_qualifiers)
        return false;
    bool is_lone_early_stage =
        u->stage < GLSL_FRAGMENT && u->request->purpose == GLSL_FOR_COMPILER && has_vulkan_syntax(d, source);
    return (d->main && d->declares_resources) || (is_lone_early_stage && !d->uses_inputs);
}

/* A shader without resources can suit both. Vulkan's own examples start with a bare `#version 450` or 460,
 * and OpenGL's with an earlier number or a profile. */
bool dialect_is_opengl(const dialect *d, const char *source)
{
    if (d->uses_frag_color || d->has_old_qualifiers || d->has_opengl_habits || !d->main)
        return true;
    glsl_token hash = glsl_token_at(source), number = glsl_token_after(glsl_token_after(hash));
    bool has_vulkan_version = glsl_token_directive(hash, "version").length &&
                              glsl_token_in(number, "450 460") &&
                              !glsl_token_in(glsl_token_after(number), "core compatibility");
    return !has_vulkan_version && !d->uses_vertex_index;
}

const char *dialect_location(glsl_unit *u, const char *text, const char *at)
{
    glsl_location location = glsl_location_of(text, at, u->request->shader.path);
    return arena_printf(&u->scratch, "%.*s:%u", GLSL_SPELL(location.file), location.line);
}

bool dialect_is_es(const char *source)
{
    glsl_token hash = glsl_token_at(source), number = glsl_token_after(glsl_token_after(hash));
    return glsl_token_directive(hash, "version").length &&
           (glsl_token_is(number, "100") || glsl_token_is(glsl_token_after(number), "es"));
}
