/* Just enough of GLSL's lexical rules to find words outside comments. */
#pragma once

#include "base/util.h"

/* A word, a number or one other character. At the end of the text, `length` is 0. */
typedef struct glsl_token {
    const char *start;
    size_t length;
} glsl_token;

/* The first token at or after `text`, which ends with a NUL. */
glsl_token glsl_token_at(const char *text);

static inline glsl_token glsl_token_after(glsl_token token)
{
    return glsl_token_at(token.start + token.length);
}

static inline bool glsl_token_is(glsl_token token, const char *text)
{
    return token.length == strlen(text) && memcmp(token.start, text, token.length) == 0;
}

/* Whether the token is one of the words of `list`, which are separated by spaces. */
bool glsl_token_in(glsl_token token, const char *list);
