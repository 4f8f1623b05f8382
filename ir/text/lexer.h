/* The tokens of the text form.
 *
 * The first error is kept, and from then on the text seems to have ended. So a parser checks `failed` only
 * before it relies on what it has read.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Any other token is one character of punctuation, and that is its kind. A `;` is a '\n'. */
enum {
    IR_TOKEN_END = 0,
    IR_TOKEN_WORD = 'w', /* a name or a number */
    IR_TOKEN_VALUE = '%',
    IR_TOKEN_LABEL = '@',
    IR_TOKEN_STRING = '"',
    IR_TOKEN_ARROW = '>',
};

typedef struct ir_lexer {
    arena *scratch; /* holds the tokens' text */
    const char *path;
    tw_error *error;
    bool failed;

    const char *rest;
    unsigned rest_line;

    /* The current token. */
    char kind;
    const char *text;
    unsigned line;
} ir_lexer;

ir_lexer ir_lexer_start(arena *scratch, const char *path, const char *text, tw_error *error);
void ir_lexer_fail(ir_lexer *lexer, unsigned line, const char *format, ...) PRINTF_LIKE(3);
/* Fails at the current token, which is not `what`. */
void ir_lexer_unexpected(ir_lexer *lexer, const char *what);

/* These step over the current token if it is the one named. */
bool ir_lexer_accept(ir_lexer *lexer, char kind);
bool ir_lexer_accept_word(ir_lexer *lexer, const char *word);
/* Returns the token's text, or fails and returns "". */
const char *ir_lexer_expect(ir_lexer *lexer, char kind);
uint32_t ir_lexer_expect_number(ir_lexer *lexer);

/* The byte that two hex digits spell, or -1. */
int ir_hex_byte(const char *digits);
