/* A lexer with one token of lookahead. It copies each token's text into the scratch arena. */
#include "ir/text/lexer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "ir/text/words.h"

void ir_lexer_fail(ir_lexer *lexer, unsigned line, const char *format, ...)
{
    if (lexer->failed)
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(lexer->error->text, sizeof lexer->error->text, format, args);
    va_end(args);
    error_prepend(lexer->error, "%s:%u: ", lexer->path, line);
    lexer->failed = true;
    lexer->kind = IR_TOKEN_END;
}

int ir_hex_byte(const char *digits)
{
    if (!isxdigit((unsigned char)digits[0]) || !isxdigit((unsigned char)digits[1]))
        return -1;
    return (int)strtol((char[]){digits[0], digits[1], '\0'}, NULL, 16);
}

static bool is_word_character(const char *c)
{
    return isalnum((unsigned char)*c) || (*c && strchr("_.+", *c)) || (*c == '-' && c[1] != '>');
}

static char *take(ir_lexer *lexer, size_t length)
{
    char *text = memcpy(arena_alloc(lexer->scratch, length + 1, 1), lexer->rest, length);
    lexer->text = text;
    lexer->rest += length;
    return text;
}

static void read_string(ir_lexer *lexer)
{
    lexer->rest++;
    char *out = take(lexer, strcspn(lexer->rest, "\"\n"));
    if (*lexer->rest != '"') {
        ir_lexer_fail(lexer, lexer->line, "the string has no end");
        return;
    }
    lexer->rest++;
    for (const char *c = out; *c; c++) {
        bool is_escape = *c == '\\';
        int byte = is_escape ? ir_hex_byte(c + 1) : (unsigned char)*c;
        if (byte <= 0) {
            ir_lexer_fail(lexer, lexer->line, "a backslash needs two hex digits, not both 0");
            return;
        }
        *out++ = (char)byte;
        c += is_escape ? 2 : 0;
    }
    *out = '\0';
}

static void advance(ir_lexer *lexer)
{
    lexer->rest += strspn(lexer->rest, " \t\r");
    if (*lexer->rest == '#')
        lexer->rest += strcspn(lexer->rest, "\n");
    const char *start = lexer->rest;
    lexer->line = lexer->rest_line;
    lexer->kind = *start;

    bool has_sigil = *start == '%' || *start == '@';
    if (has_sigil || is_word_character(start)) {
        size_t length = 1;
        while (is_word_character(start + length))
            length++;
        lexer->kind = has_sigil ? *start : IR_TOKEN_WORD;
        take(lexer, length);
    } else if (*start == '"') {
        read_string(lexer);
    } else if (*start == '-') {
        lexer->kind = IR_TOKEN_ARROW;
        take(lexer, 2);
    } else if (*start == '\n' || *start == ';') {
        lexer->kind = '\n';
        lexer->rest_line += *lexer->rest++ == '\n';
    } else if (strchr("()[]{},:=", *start)) {
        take(lexer, *start != '\0');
    } else {
        ir_lexer_fail(lexer, lexer->line, "unexpected character 0x%02x", (unsigned char)*start);
    }
}

ir_lexer ir_lexer_start(arena *scratch, const char *path, const char *text, tw_error *error)
{
    ir_lexer lexer = {
        .scratch = scratch, .path = path, .error = error, .rest = text, .rest_line = 1, .text = ""};
    advance(&lexer);
    return lexer;
}

void ir_lexer_unexpected(ir_lexer *lexer, const char *what)
{
    if (lexer->kind == IR_TOKEN_END || lexer->kind == '\n')
        ir_lexer_fail(lexer, lexer->line, "expected %s before the end of the %s", what,
                      lexer->kind ? "line" : "file");
    else
        ir_lexer_fail(lexer, lexer->line, "expected %s, not `%s`", what, lexer->text);
}

bool ir_lexer_accept(ir_lexer *lexer, char kind)
{
    if (lexer->kind != kind)
        return false;
    advance(lexer);
    return true;
}

bool ir_lexer_accept_word(ir_lexer *lexer, const char *word)
{
    return strcmp(lexer->text, word) == 0 && ir_lexer_accept(lexer, IR_TOKEN_WORD);
}

const char *ir_lexer_expect(ir_lexer *lexer, char kind)
{
    static const char *const descriptions[128] = {
        [IR_TOKEN_WORD] = "a word",     [IR_TOKEN_VALUE] = "a %name",   [IR_TOKEN_LABEL] = "a @label",
        [IR_TOKEN_STRING] = "a string", ['\n'] = "the end of the line",
    };
    const char *text = lexer->text, *description = descriptions[(unsigned char)kind];
    if (ir_lexer_accept(lexer, kind))
        return text;
    ir_lexer_unexpected(lexer, description ? description : (char[]){'`', kind, '`', '\0'});
    return "";
}

uint32_t ir_lexer_expect_number(ir_lexer *lexer)
{
    uint64_t number = 0;
    if (!ir_number_from_word(lexer->text, IR_I32, &number) || !ir_lexer_accept(lexer, IR_TOKEN_WORD))
        ir_lexer_unexpected(lexer, "a number");
    return (uint32_t)number;
}
