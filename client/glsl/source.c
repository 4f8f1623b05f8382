/* Prepares a file's text for the preprocessor, which is to see every shader as GLSL 4.60. We remove
 * #version and rename GL_ES, and keep every line at its number. */
#include <ctype.h>

#include "base/os/file.h"
#include "client/glsl/token.h"
#include "client/glsl/unit.h"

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

void glsl_write_source(glsl_unit *u, const char *text, text_buffer *out)
{
    for (glsl_token token = glsl_token_at(text); token.length && !u->is_vulkan;
         token = glsl_token_after(token)) {
        glsl_token version = glsl_token_directive(token, "version");
        if (!version.length && !glsl_token_is(token, "GL_ES"))
            continue;
        text_append(&u->scratch, out, text, (size_t)(token.start - text));
        /* GL_ES guards `precision mediump float`, and may not be defined under its own name. */
        text_print(&u->scratch, out, "%s", version.length ? "" : "TILEWAVE_ES");
        token = version.length ? version : token;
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
