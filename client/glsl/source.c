/* Prepares a file's text for the preprocessor, which is to see every shader as GLSL 4.60. We remove
 * #version and the directives of other tools, rename GL_ES, and keep every line at its number. */
#include <ctype.h>

#include "base/os/file.h"
#include "client/glsl/token.h"
#include "client/glsl/unit.h"

enum {
    LONGEST_STRING = 480 /* a longer one is cut, since glslang takes no word of more than 1024 characters */
};

char *glsl_read_source(glsl_unit *u, glsl_source source)
{
    char *text = source.text ? arena_strdup(&u->scratch, source.text)
                             : file_read_text(&u->scratch, source.path, u->error);
    if (!text)
        return NULL;
    size_t size = strlen(text);
    if (size > GLSL_MAX_SIZE) {
        error_format(u->error, "%s: the shader is too large: %zu bytes (the limit is %d MiB)", source.path,
                     size, GLSL_MAX_SIZE >> 20);
        return NULL;
    }
    /* Text that is copied from a web page is often indented with no-break spaces. */
    for (char *space = text; (space = memmem(space, size - (size_t)(space - text), "\xc2\xa0", 2));)
        space[0] = space[1] = ' ';
    while (size && isspace((unsigned char)text[size - 1]))
        text[--size] = '\0';
    const char *line_end = strrchr(text, '\n'), *last_line = line_end ? line_end : text;
    return glsl_token_is(glsl_token_at(last_line), "#") ? arena_printf(&u->scratch, "%s\n", text) : text;
}

/* `#iUniform float gain = 1.0 in { 0.0, 2.0 }` is how VS Code's Shader Toy extension declares a uniform. */
static const char *translate_slider(glsl_unit *u, glsl_token line)
{
    glsl_token type = glsl_token_after(glsl_token_after((glsl_token){line.start, 1})), end = type;
    const char *line_end = line.start + line.length;
    while (end.length && end.start < line_end && !glsl_token_in(end, "in step"))
        end = glsl_token_after(end);
    char *text = arena_printf(&u->scratch, "uniform %.*s;",
                              (int)MAX(MIN(end.start, line_end) - type.start, 0), type.start);
    for (char *color = text; (color = strstr(color, "color3")); color++) {
        if (!isalnum((unsigned char)color[-1]) && color[-1] != '_' && strchr(" (", color[strlen("color3")]))
            memcpy(color, (const char[]){' ', ' ', 'v', 'e', 'c'}, strlen("color"));
    }
    return text;
}

/* The preprocessor silently drops a string, so it goes through as a word that spells it in hexadecimal. */
static const char *hide_string(glsl_unit *u, glsl_token *token)
{
    const char *end = token->start + 1;
    while (*end && *end != '"' && *end != '\n')
        end += end[0] == '\\' && end[1] && end[1] != '\n' ? 2 : 1;
    token->length = *end == '"' ? (size_t)(end + 1 - token->start) : 1;
    text_buffer word = {0};
    text_print(&u->scratch, &word, " " GLSL_HIDDEN_STRING);
    for (size_t i = 0; i < MIN(token->length, LONGEST_STRING); i++)
        text_print(&u->scratch, &word, "%02x", (uint8_t)token->start[i]);
    text_print(&u->scratch, &word, token->length > LONGEST_STRING ? "2022 " : " ");
    return word.data;
}

/* What is to stand for the text at the token, which it widens to all that is replaced. NULL leaves it. */
static const char *find_replacement(glsl_unit *u, glsl_token *token)
{
    /* GL_ES guards `precision mediump float`, and may not be defined under its own name. */
    if (glsl_token_is(*token, "GL_ES"))
        return "TILEWAVE_ES";
    if (*token->start == '"')
        return hide_string(u, token);
    if (*token->start != '#')
        return NULL;
    glsl_token name = glsl_token_after(*token), line = {token->start, strcspn(token->start, "\n")};
    if (glsl_token_in(name, "version iUniform")) {
        token->length = strcspn(token->start, "\n/");
        return glsl_token_is(name, "version") ? "" : translate_slider(u, *token);
    }
    if (glsl_token_in(name, "iChannel0 iChannel1 iChannel2 iChannel3")) {
        *token = line; /* client/load/fragment/headers.c has read it */
        return "";
    }
    /* glslang needs a space in `#define DEPTH-5.`, and WebGL does not. */
    glsl_token macro = glsl_token_after(name);
    if (glsl_token_is(name, "define") && ispunct((unsigned char)macro.start[macro.length]) &&
        !strchr("(\\", macro.start[macro.length])) {
        token->length = (size_t)(macro.start + macro.length - token->start);
        return arena_printf(&u->scratch, "%.*s ", GLSL_SPELL(*token));
    }
    if (!glsl_token_in(name, "include line pragma error"))
        return NULL;
    /* These keep their strings. glslViewer ignores a semicolon after an include. */
    const char *comment = memmem(line.start, line.length, "/*", 2);
    token->length = comment ? (size_t)(comment - line.start) : line.length;
    char *kept = arena_printf(&u->scratch, "%.*s", GLSL_SPELL(*token)), *semicolon = strchr(kept, ';');
    if (semicolon && glsl_token_is(name, "include") && strchr("\"> ", semicolon[-1]))
        *semicolon = ' ';
    return kept;
}

void glsl_write_source(glsl_unit *u, const char *text, text_buffer *out)
{
    for (glsl_token token = glsl_token_at(text); token.length && !u->is_vulkan;
         token = glsl_token_after(token)) {
        const char *replacement = find_replacement(u, &token);
        if (!replacement)
            continue;
        text_append(&u->scratch, out, text, (size_t)(token.start - text));
        text_append(&u->scratch, out, replacement, strlen(replacement));
        text = token.start + token.length;
    }
    text_append(&u->scratch, out, text, strlen(text));
}

const char *glsl_line_name(arena *a, const char *path)
{
    char *name = arena_strdup(a, path);
    for (char *at = name; (at = strpbrk(at, "\"\r\n"));)
        *at = '\'';
    return name;
}
