/* Parses plain instructions, and infers the types that the text leaves out. */
#include "ir/signature.h"
#include "ir/text/parser.h"
#include "ir/text/words.h"

/* A source as it was written: a value, or a bare number whose type is not known yet. */
typedef struct operand {
    ir_instr *value;
    const char *number;
} operand;

bool ir_parser_descend(ir_parser *p)
{
    /* The function's own block is not a level, and the innermost block may hold parentheses. */
    if (++p->depth > 2 * IR_MAX_NESTING)
        ir_lexer_fail(&p->lexer, p->lexer.line, "the text is nested too deeply");
    return !p->lexer.failed;
}

static uint64_t read_number(ir_parser *p, const char *word, ir_type type)
{
    uint64_t bits = 0;
    if (!ir_number_from_word(word, type, &bits))
        ir_lexer_fail(&p->lexer, p->lexer.line, "`%s` is not a value of type %s", word,
                      ir_type_word(ir_type_scalar(type)).text);
    return bits;
}

/* One number stands for every component. */
static ir_instr *parse_typed_constant(ir_parser *p, ir_type type)
{
    ir_value value = {0};
    unsigned count = 0;
    do
        value.bits[count++] = read_number(p, ir_lexer_expect(&p->lexer, IR_TOKEN_WORD), type);
    while (count < ir_type_count(type) && ir_lexer_accept(&p->lexer, ','));
    if (count > 1 && count < ir_type_count(type))
        ir_lexer_expect(&p->lexer, ',');
    ir_lexer_expect(&p->lexer, ')');
    return count == 1 ? ir_const_bits(&p->b, type, value.bits[0]) : ir_constant(p->b.fn, type, value);
}

static operand parse_operand(ir_parser *p)
{
    ir_lexer *lexer = &p->lexer;
    const char *text = lexer->text;
    if (ir_lexer_accept(lexer, IR_TOKEN_VALUE)) {
        ir_instr *value = hash_map_get(&p->names, text, strlen(text));
        if (!value)
            ir_lexer_fail(lexer, lexer->line, "%s is not defined", text);
        return (operand){.value = value};
    }
    if (ir_lexer_accept(lexer, '(')) {
        ir_instr *value = ir_parser_descend(p) ? ir_parse_operation(p) : NULL;
        p->depth--;
        ir_lexer_expect(lexer, ')');
        return (operand){.value = value};
    }
    if (!ir_lexer_accept(lexer, IR_TOKEN_WORD))
        ir_lexer_unexpected(lexer, "a value");
    ir_type type = ir_type_from_word(text);
    if (type && ir_lexer_accept(lexer, '('))
        return (operand){.value = parse_typed_constant(p, type)};
    return (operand){.number = text};
}

static ir_instr *resolve(ir_parser *p, operand source, ir_type type)
{
    if (source.number) {
        type = type ? type : ir_number_type(source.number);
        source.value = ir_const_bits(&p->b, type, read_number(p, source.number, type));
    }
    return p->lexer.failed ? NULL : source.value;
}

ir_instr *ir_parse_source(ir_parser *p, ir_type type)
{
    return resolve(p, parse_operand(p), type);
}

bool ir_parser_at_source(const ir_parser *p)
{
    const ir_lexer *lexer = &p->lexer;
    if (lexer->kind == IR_TOKEN_WORD)
        return strcmp(lexer->text, "at") != 0 && ir_find_word(ir_flag_words, lexer->text) < 0;
    return lexer->kind == IR_TOKEN_VALUE || lexer->kind == '(';
}

void ir_parse_suffix(ir_parser *p, ir_instr *instr, unsigned line)
{
    ir_lexer *lexer = &p->lexer;
    *hash_map_slot(lexer->scratch, &p->lines, &instr, sizeof instr) = (void *)(uintptr_t)line;
    for (int flag; (flag = ir_find_word(ir_flag_words, lexer->text)) >= 0;) {
        if (!ir_lexer_accept(lexer, IR_TOKEN_WORD))
            break;
        instr->flags |= 1 << flag;
    }
    if (ir_lexer_accept_word(lexer, "at")) {
        instr->source_location.file = ir_lexer_expect_number(lexer);
        ir_lexer_expect(lexer, ':');
        instr->source_location.line = ir_lexer_expect_number(lexer);
    }
}

/* Reads `op` or `op.type`. */
static ir_instr *parse_op(ir_parser *p)
{
    unsigned line = p->lexer.line;
    const char *word = ir_lexer_expect(&p->lexer, IR_TOKEN_WORD);
    size_t length = strcspn(word, ".");
    ir_type type = word[length] ? ir_type_from_word(word + length + 1) : IR_VOID;
    if (word[length] && !type)
        ir_lexer_fail(&p->lexer, line, "unknown type `%s`", word + length + 1);
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        bool is_plain =
            op != IR_OP_CONST && op != IR_OP_PHI && !(ir_ops[op].traits & (IR_CONSTRUCT | IR_JUMP));
        if (is_plain && strncmp(ir_ops[op].name, word, length) == 0 && !ir_ops[op].name[length])
            return ir_create(p->b.fn, op, type);
    }
    ir_lexer_fail(&p->lexer, line, "unknown op `%.*s`", (int)length, word);
    return NULL;
}

static void parse_immediates(ir_parser *p, ir_instr *instr)
{
    ir_lexer *lexer = &p->lexer;
    if (!ir_ops[instr->op].immediates || !ir_lexer_accept(lexer, '['))
        return;
    unsigned count = 0;
    do {
        const char *text = lexer->text;
        int named = ir_find_word(ir_immediate_words(instr->op, count), text);
        if (named >= 0 && ir_lexer_accept(lexer, IR_TOKEN_WORD))
            instr->imm[count] = named;
        else if (instr->op == IR_OP_CALL && ir_number_type(text) != IR_I32 &&
                 ir_lexer_accept(lexer, IR_TOKEN_WORD))
            *hash_map_slot(lexer->scratch, &p->callees, &instr, sizeof instr) = (void *)text;
        else
            instr->imm[count] = ir_lexer_expect_number(lexer);
    } while (++count < ir_ops[instr->op].immediates && ir_lexer_accept(lexer, ','));
    ir_lexer_expect(lexer, ']');
}

/* The T of the op's signature, or for `vec` its component: from the result, a value, or else a bare number.
 */
static ir_type generic_type(const ir_instr *instr, const operand *sources, size_t count)
{
    bool is_vec = instr->op == IR_OP_VEC;
    if (instr->type && (is_vec || ir_letter_is_generic(ir_result_letter(instr->op))))
        return is_vec ? ir_type_scalar(instr->type) : instr->type;
    ir_type guess = IR_VOID;
    for (size_t i = 0; i < count; i++) {
        char letter = ir_source_letter(instr->op, i);
        if (!is_vec && !ir_letter_is_generic(letter))
            continue;
        if (sources[i].value)
            return sources[i].value->type;
        if (guess != IR_F32)
            guess = letter == IR_LETTER_FLOAT ? IR_F32 : ir_number_type(sources[i].number);
    }
    return guess;
}

/* IR_VOID if the letter and T do not settle it. */
static ir_type letter_type(char letter, ir_type generic)
{
    if (letter == IR_LETTER_BOOLS)
        return ir_type_vector(IR_BOOL, ir_type_count(generic));
    return ir_letter_is_generic(letter) ? generic : ir_letter_type(letter);
}

static ir_type result_type(const ir_instr *instr, ir_type generic)
{
    if (instr->op == IR_OP_VEC && instr->source_count)
        return ir_type_vector(generic, MIN(instr->source_count, IR_MAX_COMPONENTS));
    if (instr->op == IR_OP_EXTRACT && instr->source_count)
        return ir_type_scalar(ir_source(instr, 0)->type);
    if (instr->op == IR_OP_LOAD_BUILTIN)
        return ir_builtin_type(instr->imm[0]);
    return letter_type(ir_result_letter(instr->op), generic);
}

static void parse_sources(ir_parser *p, ir_instr *instr)
{
    ARRAY(operand) sources = {0};
    for (bool more = ir_parser_at_source(p); more; more = ir_lexer_accept(&p->lexer, ','))
        array_push(p->lexer.scratch, &sources, parse_operand(p));
    if (p->lexer.failed)
        return;
    ir_type generic = generic_type(instr, sources.data, sources.count);
    for (size_t i = 0; i < sources.count; i++) {
        char letter = ir_source_letter(instr->op, i);
        ir_instr *value =
            resolve(p, sources.data[i], instr->op == IR_OP_VEC ? generic : letter_type(letter, generic));
        if (!value)
            return;
        ir_add_source(p->b.fn, instr, value);
    }
    if (!instr->type)
        instr->type = result_type(instr, generic);
}

ir_instr *ir_parse_operation(ir_parser *p)
{
    unsigned line = p->lexer.line;
    ir_instr *instr = parse_op(p);
    if (!instr)
        return NULL;
    parse_immediates(p, instr);
    parse_sources(p, instr);
    const ir_op_info *info = &ir_ops[instr->op];
    if (!instr->type && ir_result_letter(instr->op) != IR_LETTER_NONE)
        ir_lexer_fail(&p->lexer, line, "the result needs a type, as in `%s.f32`", info->name);
    ir_move(instr, p->b.cursor);
    ir_parse_suffix(p, instr, line);
    return p->lexer.failed ? NULL : instr;
}
