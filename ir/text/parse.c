/* A recursive-descent parser for a module, its functions and their control flow. The rules of the IR are
 * left to the validator. */
#include "ir/text/parser.h"
#include "ir/text/text.h"
#include "ir/text/words.h"
#include "ir/validate.h"

static void **name_slot(ir_parser *p, const char *name)
{
    return hash_map_slot(p->lexer.scratch, &p->names, name, strlen(name));
}

static void define(ir_parser *p, const char *name, ir_instr *instr)
{
    void **slot = name_slot(p, name);
    if (*slot)
        ir_lexer_fail(&p->lexer, p->lexer.line, "%s is already defined", name);
    *slot = instr;
}

static void skip_blank_lines(ir_parser *p)
{
    while (ir_lexer_accept(&p->lexer, '\n'))
        continue;
}

/* Reads `%name: type`, or for a loop's header `%name: type = first`, where the type may be left out. */
static void parse_phi(ir_parser *p, ir_join *join)
{
    ir_lexer *lexer = &p->lexer;
    const char *name = ir_lexer_expect(lexer, IR_TOKEN_VALUE);
    bool is_header = join == &join->construct->control->header;
    ir_type type = IR_VOID;
    if (!is_header || lexer->kind == ':') {
        ir_lexer_expect(lexer, ':');
        type = ir_type_from_word(lexer->text);
        if (!type || !ir_lexer_accept(lexer, IR_TOKEN_WORD))
            ir_lexer_unexpected(lexer, "a type");
    }
    ir_instr *first = NULL;
    if (is_header) {
        ir_lexer_expect(lexer, '=');
        first = ir_parse_source(p, type);
    }
    if (lexer->failed)
        return;
    ir_instr *phi = ir_add_phi(p->b.fn, join, first && !type ? first->type : type);
    if (first)
        ir_set_phi_source(phi, join->construct, first);
    define(p, name, phi);
}

static void parse_phis(ir_parser *p, ir_join *join)
{
    ir_lexer_expect(&p->lexer, '(');
    do {
        skip_blank_lines(p);
        parse_phi(p, join);
    } while (ir_lexer_accept(&p->lexer, ','));
    ir_lexer_expect(&p->lexer, ')');
}

static void parse_statement(ir_parser *p);

static void parse_block(ir_parser *p, ir_block *block)
{
    ir_lexer *lexer = &p->lexer;
    ir_lexer_expect(lexer, '{');
    p->b.cursor = ir_at_end(block);
    for (skip_blank_lines(p); lexer->kind != '}' && lexer->kind != IR_TOKEN_END; skip_blank_lines(p)) {
        parse_statement(p);
        if (lexer->kind != '}')
            ir_lexer_expect(lexer, '\n');
    }
    ir_lexer_expect(lexer, '}');
}

/* Adds the jumps that the text may leave out. */
static void close_blocks(ir_parser *p, ir_instr *construct, unsigned line)
{
    const ir_control *control = construct->control;
    const ir_join *join = construct->op == IR_OP_LOOP ? &control->header : &control->exit;
    ir_foreach_block (block, construct) {
        if (join->phis.count && !(block->last && ir_is_terminator(block->last)))
            ir_lexer_fail(&p->lexer, line, "a block of this `%s` ends without values for its phis",
                          ir_ops[construct->op].name);
    }
    ir_builder b = {.fn = p->b.fn, .source_location = construct->source_location};
    ir_end(&b, construct);
}

static void parse_construct(ir_parser *p, ir_op op, unsigned line)
{
    ir_lexer *lexer = &p->lexer;
    ir_instr *construct = ir_create(p->b.fn, op, IR_VOID);
    const char *label = lexer->kind == IR_TOKEN_LABEL ? ir_lexer_expect(lexer, IR_TOKEN_LABEL) : NULL;
    if (label)
        define(p, label, construct);
    ir_instr *condition = op == IR_OP_IF ? ir_parse_source(p, IR_BOOL) : NULL;
    if (condition)
        ir_add_source(p->b.fn, construct, condition);
    if (op == IR_OP_LOOP && lexer->kind == '(')
        parse_phis(p, &construct->control->header);
    if (ir_lexer_accept(lexer, IR_TOKEN_ARROW))
        parse_phis(p, &construct->control->exit);
    ir_parse_suffix(p, construct, line);
    ir_move(construct, p->b.cursor);

    if (ir_parser_descend(p))
        parse_block(p, ir_body(construct));
    if (op == IR_OP_IF && ir_lexer_accept_word(lexer, "else"))
        parse_block(p, &construct->control->blocks[1]);
    p->depth--;
    close_blocks(p, construct, line);
    p->b.cursor = ir_after(construct);
    if (label)
        *name_slot(p, label) = NULL;
}

static void parse_jump(ir_parser *p, ir_op op, ir_join *join, unsigned line)
{
    ir_instr *jump = ir_emit_array(&p->b, op, IR_VOID, 0, NULL);
    ir_set_target(p->b.fn, jump, join);
    p->b.cursor = ir_before(jump);
    size_t count = 0;
    for (bool more = ir_parser_at_source(p); more; more = ir_lexer_accept(&p->lexer, ','), count++) {
        const ir_instr *phi = count < join->phis.count ? join->phis.data[count] : NULL;
        ir_instr *value = ir_parse_source(p, phi ? phi->type : IR_VOID);
        if (phi && value)
            ir_set_phi_source(phi, jump, value);
    }
    if (count != join->phis.count)
        ir_lexer_fail(&p->lexer, line, "the jump has %zu values for %zu phis", count, join->phis.count);
    ir_parse_suffix(p, jump, line);
    p->b.cursor = ir_after(jump);
}

static void parse_break(ir_parser *p, unsigned line)
{
    const char *label = ir_lexer_expect(&p->lexer, IR_TOKEN_LABEL);
    ir_instr *target = *name_slot(p, label);
    if (target)
        parse_jump(p, IR_OP_BREAK, &target->control->exit, line);
    else
        ir_lexer_fail(&p->lexer, line, "no enclosing construct has the label %s", label);
}

static void parse_definition(ir_parser *p)
{
    const char *name = ir_lexer_expect(&p->lexer, IR_TOKEN_VALUE);
    ir_lexer_expect(&p->lexer, '=');
    ir_instr *value = ir_parse_operation(p);
    if (value && !value->type)
        ir_lexer_fail(&p->lexer, p->lexer.line, "`%s` has no result", ir_ops[value->op].name);
    define(p, name, value);
}

static void parse_statement(ir_parser *p)
{
    ir_lexer *lexer = &p->lexer;
    unsigned line = lexer->line;
    ir_instr *innermost = p->b.cursor.block->construct;
    if (lexer->kind == IR_TOKEN_VALUE)
        parse_definition(p);
    else if (ir_lexer_accept_word(lexer, "if"))
        parse_construct(p, IR_OP_IF, line);
    else if (ir_lexer_accept_word(lexer, "loop"))
        parse_construct(p, IR_OP_LOOP, line);
    else if (ir_lexer_accept_word(lexer, "scope"))
        parse_construct(p, IR_OP_SCOPE, line);
    else if (ir_lexer_accept_word(lexer, "break"))
        parse_break(p, line);
    else if (ir_lexer_accept_word(lexer, "yield"))
        parse_jump(p, IR_OP_BREAK, &innermost->control->exit, line);
    else if (ir_lexer_accept_word(lexer, "return"))
        parse_jump(p, IR_OP_BREAK, &p->b.fn->root->control->exit, line);
    else if (!ir_lexer_accept_word(lexer, "repeat"))
        ir_parse_operation(p);
    else if (innermost->op == IR_OP_LOOP)
        parse_jump(p, IR_OP_REPEAT, &innermost->control->header, line);
    else
        ir_lexer_fail(lexer, line, "`repeat` must end a loop's own block");
}

static void parse_function(ir_parser *p)
{
    ir_lexer *lexer = &p->lexer;
    const char *name =
        ir_lexer_expect(lexer, lexer->kind == IR_TOKEN_STRING ? IR_TOKEN_STRING : IR_TOKEN_WORD);
    p->b = ir_builder_at_end(ir_function_create(p->module, name));
    p->names = (hash_map){0};
    parse_block(p, ir_body(p->b.fn->root));
    ir_end(&p->b, p->b.fn->root);
}

static void parse_version(ir_parser *p)
{
    uint32_t version = ir_lexer_expect_number(&p->lexer);
    if (version != IR_TEXT_VERSION)
        ir_lexer_fail(&p->lexer, p->lexer.line, "the text is version %u, and this program reads version %d",
                      version, IR_TEXT_VERSION);
}

static void parse_stage(ir_parser *p)
{
    int stage = ir_find_word(ir_stage_words, p->lexer.text);
    if (stage >= 0 && ir_lexer_accept(&p->lexer, IR_TOKEN_WORD))
        p->module->info.stage = stage;
    else
        ir_lexer_unexpected(&p->lexer, "kernel, or the name of a shader stage");
}

static void parse_numbers(ir_parser *p, uint32_t *numbers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (i)
            ir_lexer_expect(&p->lexer, ',');
        numbers[i] = ir_lexer_expect_number(&p->lexer);
    }
}

static void parse_workgroup_size(ir_parser *p)
{
    parse_numbers(p, p->module->info.workgroup_size, 3);
}

static void parse_shared_size(ir_parser *p)
{
    parse_numbers(p, &p->module->info.shared_size, 1);
}

static void parse_interlocks(ir_parser *p)
{
    p->module->info.interlocks = true;
}

static void parse_early_fragment_tests(ir_parser *p)
{
    p->module->info.early_fragment_tests = true;
}

static void parse_sample_shading(ir_parser *p)
{
    p->module->info.sample_shading = true;
}

static void parse_file(ir_parser *p)
{
    arena *a = p->module->arena;
    array_push(a, &p->module->files, arena_strdup(a, ir_lexer_expect(&p->lexer, IR_TOKEN_STRING)));
}

static void parse_global(ir_parser *p)
{
    uint32_t numbers[2];
    parse_numbers(p, numbers, 2);
    array_push(p->module->arena, &p->module->globals, (ir_global){numbers[0], numbers[1]});
}

static void parse_table(ir_parser *p)
{
    ir_lexer *lexer = &p->lexer;
    ARRAY(uint8_t) bytes = {0};
    (void)array_reserve(p->module->arena, &bytes, 1); /* an empty table has an address too */
    ir_lexer_expect(lexer, '{');
    for (skip_blank_lines(p); lexer->kind == IR_TOKEN_WORD; skip_blank_lines(p)) {
        const char *digits = lexer->text;
        for (; ir_hex_byte(digits) >= 0; digits += 2)
            array_push(p->module->arena, &bytes, ir_hex_byte(digits));
        if (*digits)
            ir_lexer_unexpected(lexer, "pairs of hex digits");
        ir_lexer_accept(lexer, IR_TOKEN_WORD);
    }
    ir_lexer_expect(lexer, '}');
    array_push(p->module->arena, &p->module->tables, (ir_table){bytes.data, bytes.count});
}

static void parse_declaration(ir_parser *p)
{
    static const struct {
        const char *word;
        void (*parse)(ir_parser *p);
    } declarations[] = {
        {"version", parse_version},
        {"stage", parse_stage},
        {"workgroup_size", parse_workgroup_size},
        {"shared_size", parse_shared_size},
        {"early_fragment_tests", parse_early_fragment_tests},
        {"interlocks", parse_interlocks},
        {"sample_shading", parse_sample_shading},
        {"file", parse_file},
        {"global", parse_global},
        {"table", parse_table},
        {"function", parse_function},
    };
    for (size_t i = 0; i < COUNT_OF(declarations); i++) {
        if (ir_lexer_accept_word(&p->lexer, declarations[i].word)) {
            declarations[i].parse(p);
            return;
        }
    }
    int mode = ir_find_word(ir_mode_words, p->lexer.text);
    if (mode >= 0 && ir_lexer_accept(&p->lexer, IR_TOKEN_WORD))
        parse_numbers(p, &p->module->info.modes[mode], 1);
    else
        ir_lexer_unexpected(&p->lexer, "a declaration");
}

static unsigned line_of(const ir_parser *p, const ir_instr *instr)
{
    uintptr_t line = (uintptr_t)hash_map_get(&p->lines, &instr, sizeof instr);
    return line ? (unsigned)line : p->lexer.line;
}

static void link_call(ir_parser *p, ir_instr *call)
{
    const char *name = hash_map_get(&p->callees, &call, sizeof call);
    if (!name)
        return;
    for (; call->imm[0] < p->module->functions.count; call->imm[0]++) {
        if (strcmp(p->module->functions.data[call->imm[0]]->name, name) == 0)
            return;
    }
    ir_lexer_fail(&p->lexer, line_of(p, call), "there is no function `%s`", name);
}

ir_module *ir_parse(arena *a, arena *scratch, const char *path, const char *text, tw_error *error)
{
    ir_parser p = {.lexer = ir_lexer_start(scratch, path, text, error),
                   .module = ir_module_create(a, scratch, IR_STAGE_KERNEL)};
    for (skip_blank_lines(&p); p.lexer.kind != IR_TOKEN_END; skip_blank_lines(&p))
        parse_declaration(&p);
    if (p.lexer.failed)
        return NULL;
    array_foreach (fn, &p.module->functions) {
        ir_foreach_nested (instr, (*fn)->root)
            link_call(&p, instr);
    }
    ir_fault fault;
    if (ir_find_fault(p.module, &fault))
        ir_lexer_fail(&p.lexer, line_of(&p, fault.culprit), "%s%s%s",
                      fault.culprit ? ir_ops[fault.culprit->op].name : "", fault.culprit ? ": " : "",
                      fault.cause);
    return p.lexer.failed ? NULL : p.module;
}
