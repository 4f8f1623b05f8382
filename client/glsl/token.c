/* A minimal GLSL lexer. It skips white space and comments, and yields a run of letters, digits and
 * underscores, or one other character. A token points into the text, so nothing is allocated. */
#include "client/glsl/token.h"

#include <ctype.h>
#include <stdlib.h>

static const char *skip_blanks(const char *text)
{
    for (;;) {
        if (isspace((unsigned char)*text)) {
            text++;
        } else if (text[0] == '/' && text[1] == '/') {
            while (*text && (*text != '\n' || text[-1] == '\\'))
                text++;
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

glsl_token glsl_token_at(const char *text)
{
    glsl_token token = {skip_blanks(text), 0};
    while (isalnum((unsigned char)token.start[token.length]) || token.start[token.length] == '_')
        token.length++;
    if (!token.length && *token.start)
        token.length = 1;
    return token;
}

int glsl_token_nesting(glsl_token token)
{
    char c = *token.start;
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

bool glsl_token_is_word(glsl_token token)
{
    return isalpha((unsigned char)*token.start) || *token.start == '_';
}

bool glsl_token_in(glsl_token token, const char *list)
{
    for (const char *at = list; token.length && (at = strchr(at, *token.start)); at++) {
        if ((at == list || at[-1] == ' ') && strncmp(at, token.start, token.length) == 0 &&
            (at[token.length] == ' ' || !at[token.length]))
            return true;
    }
    return false;
}

glsl_token glsl_token_directive(glsl_token token, const char *name)
{
    bool matches = *token.start == '#' && glsl_token_is(glsl_token_after(token), name);
    return (glsl_token){token.start, matches ? strcspn(token.start, "\n/") : 0};
}

glsl_token glsl_code_at(const char *text)
{
    glsl_token token = glsl_token_at(text);
    while (*token.start == '#' && glsl_token_in(glsl_token_after(token), "line extension pragma version"))
        token = glsl_token_at(token.start + strcspn(token.start, "\n"));
    return token;
}

glsl_token glsl_find_outside(glsl_token token, const char *stops)
{
    for (int depth = 0; token.length && (depth > 0 || !glsl_token_in(token, stops));
         token = glsl_code_after(token))
        depth += glsl_token_nesting(token);
    return token;
}

glsl_token glsl_past_brackets(glsl_token token, const char *opening, const char *closing)
{
    while (glsl_token_is(token, opening))
        token = glsl_code_after(glsl_find_outside(glsl_code_after(token), closing));
    return token;
}

glsl_location glsl_location_of(const char *text, const char *at, const char *file)
{
    glsl_location location = {{file, strlen(file)}, 1};
    for (const char *end; (end = memchr(text, '\n', (size_t)(at - text))); text = end + 1) {
        location.line++;
        if (strncmp(text, "#line ", strlen("#line ")) != 0)
            continue;
        char *rest;
        location.line = (unsigned)strtoul(text + strlen("#line "), &rest, 10);
        if (strncmp(rest, " \"", 2) == 0)
            location.file = (glsl_token){rest + 2, strcspn(rest + 2, "\"\n")};
    }
    return location;
}

void glsl_restore_names(char *text)
{
    char *to = text;
    for (const char *from = text; *from;) {
        if (strncmp(from, GLSL_OWN_SUFFIX "'", strlen(GLSL_OWN_SUFFIX) + 1) == 0 ||
            strcmp(from, GLSL_OWN_SUFFIX) == 0)
            from += strlen(GLSL_OWN_SUFFIX);
        else
            *to++ = *from++;
    }
    *to = '\0';
}
