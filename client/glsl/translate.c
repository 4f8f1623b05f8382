/* Translates the web's GLSL token by token.
 *
 *   uniform float u_time;                        float u_time = float(iTime);
 *   vec4 sample = texture2D(iChannel0, p);  ->   vec4 sample_tilewave = texture(iChannel0, p);
 *
 * The target is desktop GLSL, which accepts all that GLSL ES does and is as lenient as browsers about
 * initialisers. */
#include <stdlib.h>

#include "client/glsl/dialect.h"
#include "client/glsl/inputs.h"

static const struct {
    const char *words, *replacement;
} old_names[] = {
    {"texture2D textureCube texture3D", "texture"},
    {"texture2DLod texture2DLodEXT textureCubeLod textureCubeLodEXT", "textureLod"},
    {"texture2DGrad texture2DGradEXT textureCubeGradEXT", "textureGrad"},
    {"texture2DProj", "textureProj"},
    {"texture2DProjLod texture2DProjLodEXT", "textureProjLod"},
    {"texture2DProjGradEXT", "textureProjGrad"},
    {"gl_FragColor", "tilewave_color"},
    {"gl_FragDepthEXT", "gl_FragDepth"},
    {"gl_VertexID", "gl_VertexIndex"},
    {"gl_InstanceID", "gl_InstanceIndex"},
    {"gl_DepthRange", "tilewave_depth_range"},
};

/* Keywords of desktop or Vulkan GLSL that some version of WebGL leaves to the author. */
static const char newer_keywords[] = "sample buffer shared sampler samplerShadow subroutine filter "
                                     "active common partition resource coherent "
                                     "restrict readonly writeonly texture1D texture1DArray texture2DArray "
                                     "texture2DRect textureBuffer textureCubeArray "
                                     "subpassInput image1D image2D image3D imageCube imageBuffer atomic_uint";

/* On the site, a failed assertion turns its pixel red, green, blue or yellow. */
static const char assert_functions[] = "highp int tilewave_failed = -1; "
                                       "void st_assert(bool holds, int n) { if (!holds) tilewave_failed = "
                                       "max(tilewave_failed, uint(n) < 3u ? n : 3); } "
                                       "void st_assert(bool holds) { st_assert(holds, 0); } ";
static const char assert_color[] = "if (tilewave_failed >= 0) tilewave_out = vec4(tilewave_failed % 3 == 0, "
                                   "tilewave_failed % 2, tilewave_failed == 2, 1); ";

/* The direction through a point of a cube map's face, by the table in Vulkan's "Cube Map Face Selection". */
static const char face_direction[] =
    "highp vec2 tilewave_st = 2. * tilewave_at / iResolution.xy - 1.; "
    "highp vec3 tilewave_ray = vec3[](vec3(1, -tilewave_st.yx), vec3(-1, -tilewave_st.y, tilewave_st.x), "
    "vec3(tilewave_st.x, 1, tilewave_st.y), vec3(tilewave_st.x, -1, -tilewave_st.y), "
    "vec3(tilewave_st.x, -tilewave_st.y, 1), vec3(-tilewave_st, -1))[tilewave_face]; ";

static bool has_asserts(const dialect *d)
{
    return !d->main && strstr(d->text, "st_assert");
}

#define CONVERT_DEPTH "gl_Position.z = (gl_Position.z + gl_Position.w) * .5"

static bool converts_depth(const translator *t)
{
    return t->unit->request->converts_depth && t->dialect->main && strstr(t->dialect->text, "gl_Position");
}

/* Without a replacement, each word gets the suffix. */
static void replace(translator *t, const char *words, const char *replacement)
{
    arena *a = &t->unit->scratch;
    for (glsl_token word = glsl_token_at(words); word.length; word = glsl_token_after(word))
        *hash_map_slot(a, &t->replacements, word.start, word.length) =
            replacement ? arena_strdup(a, replacement)
                        : arena_printf(a, "%.*s" GLSL_OWN_SUFFIX, GLSL_SPELL(word));
}

static void choose_replacements(translator *t)
{
    for (size_t i = 0; i < COUNT_OF(old_names); i++)
        replace(t, old_names[i].words, old_names[i].replacement);
    for (const dialect_old_input *input = dialect_old_inputs; input->old_name; input++)
        replace(t, input->old_name, input->name);
    replace(t, newer_keywords, NULL);
    if (t->unit->stage != GLSL_TESS_CONTROL && t->unit->stage != GLSL_TESS_EVALUATION)
        replace(t, "patch", NULL);
    replace(t, "varying", t->unit->stage == GLSL_VERTEX ? "out" : "in");
    if (t->unit->stage == GLSL_VERTEX)
        replace(t, "attribute", "in");
    if (converts_depth(t) && t->unit->stage == GLSL_GEOMETRY)
        replace(t, "EmitVertex", CONVERT_DEPTH ", EmitVertex");
    else if (converts_depth(t))
        replace(t, "main", NULL);
    if (t->unit->request->flips_point_coord && t->unit->result.is_for_opengl)
        replace(t, "gl_PointCoord", "vec2(gl_PointCoord.x, 1. - gl_PointCoord.y)");
}

static void write_word(translator *t, glsl_token word)
{
    arena *a = &t->unit->scratch;
    dialect_role role = dialect_own_role(t->dialect, word);
    if (role == DIALECT_VARIABLE && glsl_token_is(glsl_code_after(word), "("))
        role = DIALECT_NOT_OWN; /* as in `vec4 texture = texture(s, p)` */
    bool is_own = role == DIALECT_VARIABLE || (role == DIALECT_FUNCTION && !t->dialect->overloads_functions);
    const char *replacement = is_own ? NULL : hash_map_get(&t->replacements, word.start, word.length);
    if (replacement && !(glsl_token_is(word, "sample") && glsl_token_in(glsl_code_after(word), "in out")))
        text_append(a, t->out, replacement, strlen(replacement));
    else
        text_append(a, t->out, word.start, word.length);
    if (is_own)
        text_print(a, t->out, GLSL_OWN_SUFFIX);
}

/* Shadertoy also offers each channel as a struct, such as iCh0, but Vulkan has no sampler in a struct.
 * Returns the member that it has replaced, or an empty token. */
static glsl_token translate_channel_member(translator *t, glsl_token token)
{
    glsl_token dot = glsl_token_after(token), member = glsl_token_after(dot);
    arena *a = &t->unit->scratch;
    char channel = token.start[token.length - 1];
    if (!glsl_token_is(dot, ".") || !glsl_token_in(member, "sampler size time loaded"))
        return (glsl_token){0};
    if (glsl_token_is(member, "sampler"))
        text_print(a, t->out, "iChannel%c", channel);
    else if (glsl_token_is(member, "loaded"))
        text_print(a, t->out, "1");
    else
        text_print(a, t->out, "iChannel%s[%c]", glsl_token_is(member, "size") ? "Resolution" : "Time",
                   channel);
    return member;
}

/* Writes what stands for the token, and perhaps for some after it. Returns the last that it has replaced. */
static glsl_token translate_token(translator *t, glsl_token token)
{
    if (glsl_is_hidden_string(token)) {
        for (size_t at = strlen(GLSL_HIDDEN_STRING); at + 2 <= token.length; at += 2)
            text_print(&t->unit->scratch, t->out, "%c",
                       (int)strtol((char[]){token.start[at], token.start[at + 1], 0}, NULL, 16));
        return token;
    }
    if (glsl_token_in(token, "iCh0 iCh1 iCh2 iCh3") && !t->dialect->main) {
        glsl_token member = translate_channel_member(t, token);
        if (member.length)
            return member;
    }
    if (glsl_token_is(token, "gl_FragData")) {
        glsl_token bracket = glsl_token_after(token), inside = glsl_token_after(bracket),
                   after = glsl_token_after(inside);
        if (glsl_token_is(bracket, "[") && glsl_token_is(inside, "0") && glsl_token_is(after, "]")) {
            text_print(&t->unit->scratch, t->out, "tilewave_color");
            return after;
        }
    }
    write_word(t, token);
    return token;
}

void translate_words(translator *t, const char *start, const char *end)
{
    for (glsl_token token = glsl_code_at(start); token.start < end; token = glsl_code_after(token)) {
        text_append(&t->unit->scratch, t->out, start, (size_t)(token.start - start));
        token = translate_token(t, token);
        start = token.start + token.length;
    }
    if (start < end)
        text_append(&t->unit->scratch, t->out, start, (size_t)(end - start));
}

/* It takes one line, so that none of its code claims a line that the user's file lacks. */
static void write_prelude(translator *t)
{
    const dialect *d = t->dialect;
    arena *a = &t->unit->scratch;
    text_print(a, t->out, "#version 460\n#extension GL_EXT_null_initializer : enable\n%s#line 1\n",
               strstr(d->text, "debugPrintfEXT") ? "#extension GL_EXT_debug_printf : enable\n" : "");
    if (d->uses_inputs || !d->main) {
        text_print(a, t->out, "layout(std140, binding = %d) uniform %s { %s }; ", BINDING_INPUTS,
                   GLSL_INPUTS_BLOCK, GLSL_INPUTS_MEMBERS);
        for (int i = 0; i < BINDING_CHANNEL_COUNT; i++)
            text_print(
                a, t->out, "layout(binding = %d) uniform sampler%s iChannel%d; ", i,
                (const char *[]){"2D", "Cube", "3D"}[d->declared_kinds[i] ?: t->unit->channel_kinds[i]], i);
    }
    if (t->unit->stage == GLSL_FRAGMENT && (d->uses_frag_color || !d->main))
        text_print(a, t->out, "layout(location = 0) out vec4 tilewave_color; ");
    if (strstr(d->text, "gl_DepthRange"))
        text_print(a, t->out,
                   "const struct { float near, far, diff; } tilewave_depth_range = {0., 1., 1.}; ");
    if (t->unit->has_es_precision)
        text_print(a, t->out, "precision lowp sampler2D; precision lowp samplerCube; %s",
                   t->unit->stage == GLSL_FRAGMENT ? "precision mediump int; " : "");
    if (d->calls_main_image_first && !t->unit->request->draws_cube_face)
        text_print(a, t->out, "void mainImage(out vec4, vec2); ");
    text_print(a, t->out, "%s\n", has_asserts(d) ? assert_functions : "");
}

/* What follows is to count as the line that has `at`. */
static void write_line_of(glsl_unit *u, const dialect *d, const char *at, text_buffer *out)
{
    glsl_location location =
        glsl_location_of(d->text, at, glsl_line_name(&u->scratch, u->request->shader.path));
    text_print(&u->scratch, out, "\n\n#line %u \"%.*s\"\n", location.line, GLSL_SPELL(location.file));
}

/* An integer may be an array's size or a case label, and so has to stay constant. */
static bool is_unfoldable_const(glsl_token token)
{
    glsl_token type = glsl_code_after(token);
    if (glsl_token_in(type, "lowp mediump highp"))
        type = glsl_code_after(type);
    char scalar = dialect_value_type(type).scalar;
    return glsl_token_is(token, "const") && scalar != 'i' && scalar != 'u' && scalar != 'b';
}

bool dialect_translate(glsl_unit *u, const dialect *d, text_buffer *out)
{
    translator t = {.unit = u, .dialect = d, .out = out};
    choose_replacements(&t);
    write_prelude(&t);
    const char *written = d->text + strcspn(d->text, "\n"); /* the #version */
    int depth = 0;
    for (glsl_token token = glsl_code_at(written); token.length;) {
        declaration decl;
        if (!depth && uniform_parse(u, token, &decl)) {
            translate_words(&t, written, token.start);
            if (!uniform_translate(&t, &decl))
                return false;
            written = decl.end;
            token = glsl_code_at(written);
        } else if (!depth && d->unfolds_constants && is_unfoldable_const(token)) {
            translate_words(&t, written, token.start);
            written = token.start + token.length;
            token = glsl_code_after(token);
        } else {
            depth += glsl_token_nesting(token);
            token = glsl_code_after(token);
        }
    }
    translate_words(&t, written, written + strlen(written));
    if (converts_depth(&t) && u->stage != GLSL_GEOMETRY) {
        write_line_of(u, d, d->main, out);
        text_print(&u->scratch, out, "void main() { main" GLSL_OWN_SUFFIX "(); " CONVERT_DEPTH "; }\n");
    }
    return true;
}

void dialect_write_main(glsl_unit *u, const dialect *d, text_buffer *out)
{
    write_line_of(u, d, d->main_image, out);
    bool is_face = u->request->draws_cube_face;
    text_print(&u->scratch, out,
               "void main() { highp vec4 tilewave_out = vec4(0); highp vec2 tilewave_at = gl_FragCoord.xy; "
               "%s%s(tilewave_out, tilewave_at%s); %s%s = tilewave_out; }\n",
               is_face ? face_direction : "", dialect_entry_name(u),
               is_face ? ", vec3(0), normalize(tilewave_ray)" : "",
               has_asserts(d) && !d->defines_main_image ? assert_color : "",
               d->defines_main_image ? "gl_FragColor" : "tilewave_color");
}
