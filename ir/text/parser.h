/* What the parser's two halves share: parse.c reads the module and its control flow, and parse_operation.c
 * the plain instructions. */
#pragma once

#include "ir/builder.h"
#include "ir/text/lexer.h"

typedef struct ir_parser {
    ir_lexer lexer;
    ir_module *module;
    ir_builder b;
    hash_map names;   /* the function's values and open labels, with their sigils */
    hash_map lines;   /* from an instruction to its line in the text */
    hash_map callees; /* from a call to the name that it gives its function */
    unsigned depth;   /* of constructs and parentheses */
} ir_parser;

/* These return NULL once the lexer has failed. */

/* A source. A bare number gets `type`, unless that is IR_VOID. */
ir_instr *ir_parse_source(ir_parser *p, ir_type type);
/* Emits an instruction that is neither a construct nor a jump. */
ir_instr *ir_parse_operation(ir_parser *p);

/* Whether a source comes next. */
bool ir_parser_at_source(const ir_parser *p);
/* Reads an instruction's flags and source location, and records its line in the text. */
void ir_parse_suffix(ir_parser *p, ir_instr *instr, unsigned line);
/* Counts a level of nesting, or fails. The caller takes it off `depth` again. */
bool ir_parser_descend(ir_parser *p);
