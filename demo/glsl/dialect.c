/* Translates the web's GLSL token by token.
 *
 *   uniform float u_time;                        float u_time = float(iTime);
 *   vec4 sample = texture2D(iChannel0, p);  ->   vec4 sample_ = texture(iChannel0, p);
 *
 * Macros would be shorter, but would clash with the ones that authors write for the same purpose. The target
 * is desktop GLSL, which accepts all that GLSL ES does and is as lenient as browsers about initialisers.
 */
#include "demo/glsl/dialect.h"

#include "demo/glsl/inputs.h"
#include "demo/glsl/token.h"

typedef struct substitution {
    const char *words, *replacement;
} substitution;

static const char standard_inputs[] =
    "iResolution iTime iGlobalTime iTimeDelta iGlobalDelta iFrame iGlobalFrame iFrameRate iMouse iDate "
    "iSampleRate iChannelTime iChannelResolution iChannel0 iChannel1 iChannel2 iChannel3";

static const substitution old_names[] = {
    {"iGlobalTime", "iTime"},
    {"iGlobalDelta", "iTimeDelta"},
    {"iGlobalFrame", "iFrame"},
    {"texture2D textureCube texture3D", "texture"},
    {"texture2DLod texture2DLodEXT textureCubeLod textureCubeLodEXT", "textureLod"},
    {"texture2DGrad texture2DGradEXT textureCubeGradEXT", "textureGrad"},
    {"texture2DProj", "textureProj"},
    {"texture2DProjLod texture2DProjLodEXT", "textureProjLod"},
    {"gl_FragColor", "tilewave_color"},
    {"gl_VertexID", "gl_VertexIndex"},
    {"varying", "in"},
    {"GL_ES",
     "TILEWAVE_ES"}, /* it guards `precision mediump float`, and may not be defined under its own name */
};

/* The uniforms of GLSL Sandbox and glslViewer. */
static const substitution other_uniforms[] = {
    {"time u_time", "iTime"},  {"resolution u_resolution", "iResolution"},
    {"u_mouse", "iMouse"},     {"mouse", "iMouse.xy / iResolution.xy"},
    {"u_delta", "iTimeDelta"}, {"u_date", "iDate"},
    {"u_frame", "iFrame"},
};

/* Keywords of desktop or Vulkan GLSL that some version of WebGL leaves to the author. */
static const char newer_keywords[] =
    "sample buffer shared patch sampler samplerShadow subroutine filter active common partition resource "
    "coherent restrict readonly writeonly texture1D textureBuffer subpassInput image1D image2D image3D";

/* Built-in functions that some version of WebGL lacks, so that authors bring their own. */
static const char *const newer_functions[] = {
    "round",   "roundEven",       "trunc",           "fma",          "sinh",  "cosh",     "tanh",
    "asinh",   "acosh",           "atanh",           "modf",         "frexp", "ldexp",    "isnan",
    "inverse", "transpose",       "determinant",     "outerProduct", "isinf", "bitCount", "findLSB",
    "findMSB", "bitfieldExtract", "bitfieldReverse",
};
_Static_assert(COUNT_OF(newer_functions) <= 32, "dialect.own_functions has a bit for each");

static const char value_types[] = "float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 "
                                  "bvec2 bvec3 bvec4 mat2 mat3 mat4";

static const char *substitute(const substitution *table, size_t count, glsl_token token)
{
    for (size_t i = 0; i < count; i++) {
        if (glsl_token_in(token, table[i].words))
            return table[i].replacement;
    }
    return NULL;
}

static uint32_t newer_function_bit(glsl_token token)
{
    for (size_t i = 0; i < COUNT_OF(newer_functions); i++) {
        if (glsl_token_is(token, newer_functions[i]))
            return 1u << i;
    }
    return 0;
}

static unsigned count_newlines(const char *start, const char *end)
{
    unsigned count = 0;
    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

static glsl_token type_after(glsl_token keyword)
{
    glsl_token next = glsl_token_after(keyword);
    return glsl_token_in(next, "lowp mediump highp") ? glsl_token_after(next) : next;
}

/* Reads `uniform [precision] type name, ...;` and returns its end, if the renderer supplies every name. With
 * `out`, writes the variables that stand for them; the standard inputs are declared already. */
static const char *replace_uniforms(const dialect *d, glsl_token keyword, FILE *out)
{
    if (!glsl_token_is(keyword, "uniform"))
        return NULL;
    glsl_token type = type_after(keyword), at = type;
    do {
        glsl_token name = glsl_token_after(at);
        const char *value =
            d->wraps_uniforms ? NULL : substitute(other_uniforms, COUNT_OF(other_uniforms), name);
        if (!value && !glsl_token_in(name, standard_inputs))
            return NULL;
        if (value && out)
            fprintf(out, "%.*s %.*s = %.*s(%s);", (int)type.length, type.start, (int)name.length, name.start,
                    (int)type.length, type.start, value);
        at = glsl_token_after(name);
        while (glsl_token_in(at, "[ 4 ]"))
            at = glsl_token_after(at);
    } while (glsl_token_is(at, ","));
    return glsl_token_is(at, ";") ? at.start + at.length : NULL;
}

static dialect detect_more(dialect d, const char *text)
{
    glsl_token before = {text, 0};
    bool in_layout = false, has_location = false;
    for (glsl_token token = glsl_token_at(text); token.length;) {
        glsl_token next = glsl_token_after(token);
        bool is_call = glsl_token_is(next, "(");

        in_layout = glsl_token_is(token, "layout") || (in_layout && !glsl_token_is(token, ")"));
        d.declares_resources |= in_layout && glsl_token_in(token, "binding push_constant");
        has_location = in_layout ? has_location || glsl_token_is(token, "location")
                                 : has_location && !glsl_token_is(token, ";");
        d.states_input_locations |= has_location && glsl_token_is(token, "in");
        d.has_main |= is_call && glsl_token_is(token, "main") && glsl_token_is(before, "void");
        d.uses_inputs |= glsl_token_in(token, standard_inputs) || replace_uniforms(&d, token, NULL);
        d.uses_frag_color |= glsl_token_is(token, "gl_FragColor");
        if (is_call && glsl_token_in(before, value_types))
            d.own_functions |= newer_function_bit(token);
        if (!d.main_image_line && glsl_token_is(token, "mainImage"))
            d.main_image_line = 1 + count_newlines(text, token.start);
        before = token;
        token = next;
    }
    return d;
}

dialect dialect_detect(const char *common, const char *text)
{
    dialect d = detect_more((dialect){0}, text);
    return common && !dialect_is_vulkan(&d) ? detect_more(d, common) : d;
}

static void write_prelude(const dialect *d, FILE *out)
{
    fputs("#version 460\n#define HW_PERFORMANCE 0\n#define TILEWAVE_ES 1\n", out);
    if (d->uses_inputs || !d->has_main) {
        fprintf(out, "layout(std140, binding = %d) uniform %s { %s };\n", BINDING_INPUTS, GLSL_INPUTS_BLOCK,
                GLSL_INPUTS_MEMBERS);
        for (int i = 0; i < BINDING_CHANNEL_COUNT; i++)
            fprintf(out, "layout(binding = %d) uniform sampler2D iChannel%d;\n", i, i);
    }
    if (!d->is_vertex && (d->uses_frag_color || !d->has_main))
        fputs("layout(location = 0) out vec4 tilewave_color;\n", out);
}

/* If `keyword` starts `uniform TYPE NAME...;` with no block or texture in it, the semicolon's end. */
static const char *loose_uniform_end(glsl_token keyword)
{
    glsl_token token = type_after(keyword);
    if (!glsl_token_is(keyword, "uniform") || memmem(token.start, token.length, "sampler", strlen("sampler")))
        return NULL;
    while (token.length && !glsl_token_in(token, "; {"))
        token = glsl_token_after(token);
    return glsl_token_is(token, ";") ? token.start + 1 : NULL;
}

/* Writes what stands for the token, and perhaps for some after it. Returns the end of what it has replaced.
 */
static const char *translate_token(const dialect *d, glsl_token token, FILE *out)
{
    glsl_token next = glsl_token_after(token);
    if (glsl_token_is(token, "#") && glsl_token_is(next, "version"))
        return next.start + strcspn(next.start, "\n/");

    if (replace_uniforms(d, token, NULL))
        return replace_uniforms(d, token, out);

    /* Browsers clear an `out` parameter, and short shaders add to the colour without setting it first. */
    if (glsl_token_is(token, "mainImage") && glsl_token_is(next, "(")) {
        glsl_token qualifier = glsl_token_after(next);
        if (glsl_token_is(qualifier, "out")) {
            fputs("mainImage(inout", out);
            return qualifier.start + qualifier.length;
        }
    }

    if (d->is_vertex && glsl_token_in(token, "attribute varying")) {
        fputs(glsl_token_is(token, "varying") ? "out" : "in", out);
        return token.start + token.length;
    }

    const char *modern = substitute(old_names, COUNT_OF(old_names), token);
    bool is_qualifier = glsl_token_is(next, "in");
    bool clashes = (glsl_token_in(token, newer_keywords) && !is_qualifier) ||
                   (d->own_functions & newer_function_bit(token));
    if (modern)
        fputs(modern, out);
    else
        fprintf(out, "%.*s%s", (int)token.length, token.start, clashes ? "_" : "");
    return token.start + token.length;
}

static void translate_text(const dialect *d, const char *text, FILE *out)
{
    const char *block_end = NULL;
    while (*text) {
        glsl_token token = glsl_token_at(text);
        fwrite(text, 1, (size_t)(token.start - text), out);
        text = translate_token(d, token, out);
        for (unsigned lines = count_newlines(token.start, text); lines; lines--)
            fputc('\n', out);
        if (text == block_end)
            fputs(" };", out);
        bool is_as_written = text == token.start + token.length;
        if (d->wraps_uniforms && is_as_written && loose_uniform_end(token)) {
            block_end = loose_uniform_end(token);
            fprintf(out, " tilewave_block_%ld {", ftell(out));
        }
    }
}

void dialect_translate(const dialect *d, const char *common, const char *text, FILE *out)
{
    write_prelude(d, out);
    if (common) {
        fputs("#line 1 \"" DIALECT_COMMON "\"\n", out);
        translate_text(d, common, out);
        fputs("\n", out);
    }
    fputs(common ? "#line 1 \"shader\"\n" : "#line 1\n", out);
    translate_text(d, text, out);
}

void dialect_write_main(const dialect *d, FILE *out)
{
    fprintf(out,
            "\n\n#line %u\n"
            "void main() { highp vec4 tilewave_out = vec4(0); highp vec2 tilewave_at = gl_FragCoord.xy; "
            "mainImage(tilewave_out, tilewave_at); tilewave_color = tilewave_out; }\n",
            d->main_image_line);
}
