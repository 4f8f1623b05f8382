/* Recognizes the shader languages and dialects that we do not take, so that a user gets one message that
 * names the cause, and not a compiler's complaints about its symptoms. */
#include "base/os/file.h"
#include "client/glsl/glsl.h"
#include "client/glsl/token.h"

static const struct {
    const char *extension; /* or NULL */
    const char *words;     /* any of which gives it away, outside comments */
    const char *name, *advice;
} dialects[] = {
    {".wgsl", "vec2f vec3f vec4f", "WGSL",
     "convert it to SPIR-V with naga or tint, or run the program that uses it with 'tilewave exec'"},
    {".metal", "metal_stdlib stage_in", "the Metal Shading Language", "port it to GLSL or HLSL"},
    {".gdshader", "shader_type", "Godot's shading language",
     "port it to GLSL, or run Godot with 'tilewave exec'"},
    {".shader", "SubShader CGPROGRAM HLSLPROGRAM", "Unity's ShaderLab",
     "move its fragment function into a .hlsl file that needs none of Unity's includes"},
    {".slang", "", "Slang", "convert it to SPIR-V with slangc"},
    {NULL, "isf_FragNormCoord vv_FragNormCoord RENDERSIZE IMG_NORM_PIXEL IMG_THIS_PIXEL IMG_PIXEL",
     "the Interactive Shader Format (ISF)",
     "declare its INPUTS as uniforms, and write iTime for TIME and iResolution.xy for RENDERSIZE"},
    {NULL, "glslify", "GLSL for glslify", "run glslify on it first, or use #include"},
    {NULL, "SV_Target SV_TARGET SV_Position SV_POSITION", "HLSL", "give the file a name that ends in .hlsl"},
};

static bool has_word(const char *text, const char *words)
{
    glsl_token token = glsl_token_at(text);
    while (token.length && !glsl_token_in(token, words))
        token = glsl_token_after(token);
    return token.length;
}

static bool explain(const char *path, const char *text, tw_error *error)
{
    bool is_shadertoy =
        has_word(text, "mainImage"); /* ports often define another language's words as macros */
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        if ((dialects[i].extension && file_has_extension(path, dialects[i].extension)) ||
            (!is_shadertoy && has_word(text, dialects[i].words))) {
            error_format(error, "%s: this is %s, which Tilewave does not take here; %s", path,
                         dialects[i].name, dialects[i].advice);
            return true;
        }
    }
    if (!has_word(text, "FC") || has_word(text, "main mainImage"))
        return false;
    error_format(
        error,
        "%s: this is a shader for twigl, which Tilewave does not take; put it inside 'void mainImage(out "
        "vec4 o, vec2 p) { vec4 FC = gl_FragCoord; vec2 r = iResolution.xy; float t = iTime; ... }'",
        path);
    return true;
}

bool glsl_explain_foreign(glsl_source source, tw_error *error)
{
    arena scratch = {0};
    tw_error ignored;
    const char *text = source.text ?: file_read_text(&scratch, source.path, &ignored);
    bool is_foreign = text && explain(source.path, text, error);
    arena_free(&scratch);
    return is_foreign;
}
