/* Rewrites two kinds of macro call that WebGL's preprocessor takes and glslang's refuses.
 *
 * A call whose only argument is empty gets a macro that expands to nothing. A call with directives among its
 * arguments has them moved in front of it, where they define a macro for each stretch of text between them:
 *
 *   PUT(                 #define PIECE_0
 *   #if FAST             #if FAST
 *     x            ->    #undef PIECE_0
 *   #endif               #define PIECE_0 x
 *   + y)                 #endif
 *                        PUT(PIECE_0 + y)
 */
#include "client/glsl/token.h"
#include "client/glsl/unit.h"

#define NOTHING "TILEWAVE_NOTHING"
#define PIECE "TILEWAVE_PIECE_%zu"

typedef struct mender {
    glsl_unit *unit;
    const char *text, *written; /* all before `written` has gone to `out` */
    text_buffer out;
    hash_map macros; /* the first token of each function-like macro's parameters */
} mender;

#define WRITE(m, ...) text_print(&(m)->unit->scratch, &(m)->out, __VA_ARGS__)

static void copy_up_to(mender *m, const char *end)
{
    text_append(&m->unit->scratch, &m->out, m->written, (size_t)(end - m->written));
    m->written = end;
}

static const char *end_of_directive(const char *at)
{
    while (*at && (*at != '\n' || at[-1] == '\\'))
        at++;
    return at;
}

static bool starts_directive(const mender *m, glsl_token token)
{
    const char *before = token.start;
    while (*token.start == '#' && before > m->text && (before[-1] == ' ' || before[-1] == '\t'))
        before--;
    return *token.start == '#' && (before == m->text || before[-1] == '\n');
}

static void note_macro(mender *m, glsl_token hash)
{
    glsl_token name = glsl_token_after(glsl_token_after(hash));
    if (glsl_token_directive(hash, "define").length && name.start[name.length] == '(')
        *hash_map_slot(&m->unit->scratch, &m->macros, name.start, name.length) =
            (void *)glsl_token_after(glsl_token_after(name)).start;
}

/* Writes the tokens from `start` to `end` on one line. */
static void write_flat(mender *m, const char *start, const char *end)
{
    for (glsl_token token = glsl_token_at(start); token.start < end; token = glsl_token_after(token)) {
        WRITE(m, "%s%.*s", token.start > start ? " " : "", GLSL_SPELL(token));
        start = token.start + token.length;
    }
}

static void write_line_of(mender *m, const char *at)
{
    WRITE(m, "\n#line %u\n", glsl_location_of(m->text, at, "").line);
}

/* Returns where the text goes on after the call, or NULL if the call has no directive. */
static const char *move_directives(mender *m, glsl_token name)
{
    ARRAY(const char *) directives = {0};
    glsl_token token = glsl_token_after(glsl_token_after(name));
    for (int depth = 1; token.length && depth > 0; token = glsl_token_after(token)) {
        depth += glsl_token_is(token, "(") - glsl_token_is(token, ")");
        if (starts_directive(m, token)) {
            array_push(&m->unit->scratch, &directives, token.start);
            token.length = (size_t)(end_of_directive(token.start) - token.start);
        }
    }
    if (!directives.count)
        return NULL;
    copy_up_to(m, name.start);
    size_t piece_count = directives.count - 1;
    for (size_t i = 0; i < piece_count; i++)
        WRITE(m, "\n#undef " PIECE "\n#define " PIECE, i, i);
    for (size_t i = 0; i <= piece_count; i++) {
        m->written = directives.data[i];
        WRITE(m, "\n");
        copy_up_to(m, end_of_directive(m->written));
        if (i < piece_count) {
            WRITE(m, "\n#undef " PIECE "\n#define " PIECE " ", i, i);
            write_flat(m, m->written, directives.data[i + 1]);
        }
    }
    write_line_of(m, name.start);
    write_flat(m, name.start, directives.data[0]);
    for (size_t i = 0; i < piece_count; i++)
        WRITE(m, " " PIECE, i);
    WRITE(m, " ");
    write_flat(m, m->written, token.start);
    write_line_of(m, token.start);
    return m->written = token.start;
}

static void fill_empty_argument(mender *m, glsl_token bracket, const char *parameters)
{
    if (*parameters != ')' && glsl_token_is(glsl_token_after(bracket), ")")) {
        copy_up_to(m, bracket.start + 1);
        WRITE(m, NOTHING);
    }
}

const char *glsl_mend_macro_calls(glsl_unit *u, const char *text)
{
    mender m = {.unit = u, .text = text, .written = text};
    for (glsl_token token = glsl_token_at(text); token.length; token = glsl_token_after(token)) {
        if (starts_directive(&m, token))
            note_macro(&m, token);
    }
    copy_up_to(&m, end_of_directive(text)); /* the #version */
    WRITE(&m, "\n#define " NOTHING);
    const char *unchanged = m.written, *directive_end = text;
    for (glsl_token token = glsl_token_at(m.written), next; token.length; token = next) {
        next = glsl_token_after(token);
        if (starts_directive(&m, token))
            directive_end = end_of_directive(token.start);
        const char *parameters = hash_map_get(&m.macros, token.start, token.length);
        if (!parameters || !glsl_token_is(next, "("))
            continue;
        const char *end = token.start > directive_end ? move_directives(&m, token) : NULL;
        if (end)
            next = glsl_token_at(end);
        else
            fill_empty_argument(&m, next, parameters);
    }
    if (m.written == unchanged)
        return NULL;
    copy_up_to(&m, m.written + strlen(m.written));
    return m.out.data;
}
