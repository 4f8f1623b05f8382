/* Just enough of GLSL's lexical rules to find words outside comments. */
#pragma once

#include "base/util.h"

/* A word, a number or one other character. At the end of the text, `length` is 0. */
typedef struct glsl_token {
    const char *start;
    size_t length;
} glsl_token;

/* The arguments for "%.*s". */
#define GLSL_SPELL(token) (int)(token).length, (token).start

/* What follows a name of the author's that would clash with one of GLSL's. */
#define GLSL_OWN_SUFFIX "_tilewave"

/* What starts the word that stands for a string while a shader is preprocessed. */
#define GLSL_HIDDEN_STRING "tilewave_string_"

static inline bool glsl_is_hidden_string(glsl_token token)
{
    return strncmp(token.start, GLSL_HIDDEN_STRING, strlen(GLSL_HIDDEN_STRING)) == 0;
}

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

static inline bool glsl_token_equals(glsl_token token, glsl_token other)
{
    return token.length == other.length && memcmp(token.start, other.start, token.length) == 0;
}

/* 1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0. */
int glsl_token_nesting(glsl_token token);
bool glsl_token_is_word(glsl_token token);

/* Whether the token is one of the words of `list`, which are separated by spaces. */
bool glsl_token_in(glsl_token token, const char *list);

/* If the token is the # of such a directive, all of that before any comment. Otherwise it is empty. */
glsl_token glsl_token_directive(glsl_token token, const char *name);

/* The same as glsl_token_at, but past the directives that preprocessed text still has. */
glsl_token glsl_code_at(const char *text);

static inline glsl_token glsl_code_after(glsl_token token)
{
    return glsl_code_at(token.start + token.length);
}

/* From the token on, the first of the `stops` outside brackets, or the end of the text. */
glsl_token glsl_find_outside(glsl_token token, const char *stops);
/* The first token after any number of such pairs of brackets that start at this one. */
glsl_token glsl_past_brackets(glsl_token token, const char *opening, const char *closing);

typedef struct glsl_location {
    glsl_token file;
    unsigned line;
} glsl_location;

/* Where a character of the text stands, by the #line directives before it. The text starts in `file`. */
glsl_location glsl_location_of(const char *text, const char *at, const char *file);

/* Takes GLSL_OWN_SUFFIX off a name, or off the names that a message quotes. */
void glsl_restore_names(char *text);
