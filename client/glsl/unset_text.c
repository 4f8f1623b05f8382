/* The text half of unset.h. It scans the tokens at the start of each statement for a declaration without
 * an initialiser, and appends a marker to it. */
#include "client/glsl/token.h"
#include "client/glsl/unset.h"

/* What can start a statement and be followed by a name, yet is no type that can be copied. */
static const char other_words[] =
    "return else do case invariant in out uniform buffer rayQueryEXT hitObjectNV";

typedef struct marker {
    arena *scratch;
    const char *copied; /* the text before this is in `out` */
    text_buffer out;
    unsigned count;
} marker;

static void copy_until(marker *m, const char *end)
{
    text_append(m->scratch, &m->out, m->copied, (size_t)(end - m->copied));
    m->copied = end;
}

static glsl_token past_qualifiers(glsl_token token)
{
    while (glsl_token_in(token, "lowp mediump highp precise"))
        token = glsl_code_after(token);
    return token;
}

/* Marks the declarator that starts with `name`, if it has no value. Returns the token that ends it. */
static glsl_token mark_declarator(marker *m, glsl_token name)
{
    unsigned dimensions = 0;
    bool is_sized = true;
    glsl_token token = glsl_code_after(name);
    for (; glsl_token_is(token, "["); dimensions++) {
        is_sized &= !glsl_token_is(glsl_code_after(token), "]");
        token = glsl_code_after(glsl_find_outside(glsl_code_after(token), "]"));
    }
    if (!glsl_token_in(token, ", ;") || !is_sized)
        return glsl_token_in(token, "= , ;") ? glsl_find_outside(token, ", ; )") : token;
    copy_until(m, token.start);
    text_print(m->scratch, &m->out, ", " UNSET_MARKER "%u", m->count++);
    while (dimensions--)
        text_print(m->scratch, &m->out, "[]");
    text_print(m->scratch, &m->out, " = %.*s", GLSL_SPELL(name));
    return token;
}

static void mark_statement(marker *m, glsl_token first)
{
    glsl_token type = past_qualifiers(first), name = glsl_code_after(type);
    if (!glsl_token_is_word(type) || glsl_token_in(type, other_words))
        return;
    if (glsl_token_is(type, "struct"))
        name = glsl_past_brackets(glsl_token_is(name, "{") ? name : glsl_code_after(name), "{", "}");
    for (name = glsl_past_brackets(name, "[", "]"); glsl_token_is_word(name);) {
        glsl_token end = mark_declarator(m, name);
        if (!glsl_token_is(end, ","))
            return;
        name = glsl_code_after(end);
    }
}

/* Short shaders add to mainImage's colour without setting it first. That is so usual that it is a true zero,
 * under every profile and for `check`. */
static void clear_main_color(marker *m, glsl_token function)
{
    glsl_token bracket = glsl_code_after(function), direction = glsl_code_after(bracket);
    if (!glsl_token_is(bracket, "(") || !glsl_token_is(direction, "out"))
        return;
    glsl_token type = past_qualifiers(glsl_code_after(direction)), name = glsl_code_after(type);
    glsl_token body = glsl_past_brackets(bracket, "(", ")");
    if (!glsl_token_is(type, "vec4") || !glsl_token_is_word(name) || !glsl_token_is(body, "{"))
        return;
    copy_until(m, body.start + body.length);
    text_print(m->scratch, &m->out, " %.*s = vec4(0);", GLSL_SPELL(name));
}

const char *unset_mark_text(glsl_unit *u, const char *text)
{
    marker m = {.scratch = &u->scratch, .copied = text};
    glsl_token before = {";", 1}, second_before = before;
    int depth = 0;
    for (glsl_token token = glsl_code_at(text); token.length; token = glsl_code_after(token)) {
        bool starts_members = glsl_token_is(before, "struct") || glsl_token_is(second_before, "struct") ||
                              (!depth && !glsl_token_is(before, ")"));
        bool starts_statement = glsl_token_in(before, "; { } :") ||
                                (glsl_token_is(before, "(") && glsl_token_is(second_before, "for"));
        /* GLSL ES for Vulkan takes only constants as the values of globals, so it could have no marker there.
         */
        if (starts_statement && token.start >= m.copied && (depth || !u->is_vulkan))
            mark_statement(&m, token);
        if (!depth && !u->is_vulkan && glsl_token_is(token, "mainImage"))
            clear_main_color(&m, token);
        if (starts_members && glsl_token_is(token, "{"))
            token = glsl_find_outside(glsl_code_after(token), "}");
        else
            depth += glsl_token_nesting(token);
        second_before = before;
        before = token;
    }
    if (m.copied == text)
        return NULL;
    copy_until(&m, m.copied + strlen(m.copied));
    return m.out.data;
}
