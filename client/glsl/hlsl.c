/* HLSL, which glslang compiles as it stands. Its entry point may have any name, so we look for one. */
#include "client/glsl/token.h"
#include "client/glsl/unit.h"

/* Whether a function's head, from its name to its body, has a fragment shader's semantic. */
static bool returns_color(glsl_token token)
{
    for (; token.length && !glsl_token_in(token, "{ ;"); token = glsl_code_after(token)) {
        if (strncasecmp(token.start, "SV_Target", strlen("SV_Target")) == 0)
            return true;
    }
    return false;
}

/* main comes first, then a name that is usual for the stage, and then a function that is marked as that
 * stage. */
static const char *find_entry(glsl_unit *u, const char *text)
{
    static const char *const usual_names[] = {
        [GLSL_VERTEX] = "VSMain VS vs_main mainVS vert VertexMain vertexMain",
        [GLSL_TESS_CONTROL] = "HSMain HS hs_main mainHS hull",
        [GLSL_TESS_EVALUATION] = "DSMain DS ds_main mainDS domain",
        [GLSL_GEOMETRY] = "GSMain GS gs_main mainGS geom",
        [GLSL_FRAGMENT] = "PSMain PS ps_main fs_main mainPS frag PixelMain fragmentMain",
        [GLSL_COMPUTE] = "CSMain CS cs_main mainCS computeMain"};
    glsl_token best = {"main", strlen("main")};
    int depth = 0, best_rank = 0;
    bool follows_numthreads = false;
    for (glsl_token token = glsl_code_at(text); token.length; token = glsl_code_after(token)) {
        depth += glsl_token_nesting(token);
        follows_numthreads |= glsl_token_is(token, "numthreads");
        if (depth || !glsl_token_is_word(token) || !glsl_token_is(glsl_code_after(token), "("))
            continue;
        bool is_marked =
            u->stage == GLSL_COMPUTE ? follows_numthreads : u->stage == GLSL_FRAGMENT && returns_color(token);
        int rank = glsl_token_is(token, "main")                  ? 3
                   : glsl_token_in(token, usual_names[u->stage]) ? 2
                                                                 : is_marked;
        follows_numthreads = false;
        if (rank > best_rank) {
            best = token;
            best_rank = rank;
        }
    }
    return best_rank ? arena_printf(&u->scratch, "%.*s", GLSL_SPELL(best)) : NULL;
}

bool glsl_compile_hlsl(glsl_unit *u, const char *text)
{
    u->is_vulkan = true;
    u->hlsl_entry = "main";
    const char *expanded = glsl_preprocess(u, text);
    if (!expanded)
        return false;
    if (!u->request->stage && u->stage == GLSL_FRAGMENT && strstr(expanded, "numthreads") &&
        u->request->purpose == GLSL_FOR_COMPILER)
        u->stage = GLSL_COMPUTE;
    u->hlsl_entry = find_entry(u, expanded);
    if (!u->hlsl_entry)
        return error_set(u->error, "%s: cannot tell which function is the shader; call it main",
                         u->request->shader.path);
    return glsl_generate(u, text, expanded) && glsl_choose_entry_point(u);
}
