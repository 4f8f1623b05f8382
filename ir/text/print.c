/* Prints the IR's text form. Validation errors quote instructions, so the printer must cope with any
 * invalid function whose tree is linked correctly. */
#include <ctype.h>
#include <stdlib.h>

#include "ir/text/text.h"
#include "ir/text/words.h"

typedef struct name {
    const ir_instr *instr;
    uint32_t number;
} name;

typedef struct printer {
    FILE *out;
    const ir_function *fn;
    name *names; /* by id; if there is no memory for it, the ids are the names */
    uint32_t value_count, label_count;
} printer;

static bool needs_label(const ir_instr *construct)
{
    if (!construct->block)
        return false;
    ir_foreach_edge (edge, &construct->control->exit) {
        if (ir_parent(edge) != construct || construct->op == IR_OP_LOOP)
            return true;
    }
    return false;
}

static void name_phis(printer *p, const ir_join *join)
{
    array_foreach (phi, &join->phis)
        p->names[(*phi)->id] = (name){*phi, p->value_count++};
}

/* The caller frees `names`. */
static printer make_printer(FILE *out, const ir_function *fn)
{
    printer p = {.out = out, .fn = fn, .names = calloc(fn->id_count, sizeof(name))};
    if (!p.names)
        return p;
    ir_foreach_nested (instr, fn->root) {
        if (ir_has_trait(instr, IR_CONSTRUCT)) {
            if (needs_label(instr))
                p.names[instr->id] = (name){instr, p.label_count++};
            name_phis(&p, &instr->control->header);
            name_phis(&p, &instr->control->exit);
        } else if (instr->type) {
            p.names[instr->id] = (name){instr, p.value_count++};
        }
    }
    return p;
}

static void print_name(const printer *p, char sigil, const ir_instr *instr)
{
    if (p->names && instr->id < p->fn->id_count && p->names[instr->id].instr == instr)
        fprintf(p->out, "%c%u", sigil, p->names[instr->id].number);
    else
        fprintf(p->out, "%cid%u", sigil, instr->id);
}

static void print_constant(FILE *out, ir_type type, const ir_value *value)
{
    ir_word first = ir_number_word(type, value->bits[0]);
    if (ir_number_type(first.text) == type) {
        fputs(first.text, out);
        return;
    }
    fprintf(out, "%s(%s", ir_type_word(type).text, first.text);
    for (unsigned i = 1; i < MIN(ir_type_count(type), IR_MAX_COMPONENTS); i++)
        fprintf(out, ", %s", ir_number_word(type, value->bits[i]).text);
    fputc(')', out);
}

static void print_value(const printer *p, const ir_instr *value)
{
    if (!value)
        fputc('?', p->out);
    else if (ir_is_const(value))
        print_constant(p->out, value->type, value->constant);
    else
        print_name(p, '%', value);
}

static void print_sources(const printer *p, const ir_instr *instr)
{
    for (unsigned i = 0; i < instr->source_count; i++) {
        fputs(i ? ", " : " ", p->out);
        print_value(p, ir_source(instr, i));
    }
}

/* `entry` is the edge whose sources are shown as first values, or NULL. */
static void print_phis(const printer *p, const char *opening, const ir_join *join, const ir_instr *entry)
{
    for (size_t i = 0; i < join->phis.count; i++) {
        fputs(i ? ", " : opening, p->out);
        print_name(p, '%', join->phis.data[i]);
        fprintf(p->out, ": %s", ir_type_word(join->phis.data[i]->type).text);
        if (entry && i < entry->source_count) {
            fputs(" = ", p->out);
            print_value(p, ir_source(entry, i));
        }
    }
    if (join->phis.count)
        fputc(')', p->out);
}

static void print_construct_head(const printer *p, const ir_instr *construct)
{
    fputs(ir_ops[construct->op].name, p->out);
    if (needs_label(construct)) {
        fputc(' ', p->out);
        print_name(p, '@', construct);
    }
    if (construct->op == IR_OP_IF)
        print_sources(p, construct);
    print_phis(p, " (", &construct->control->header, construct);
    print_phis(p, " -> (", &construct->control->exit, NULL);
}

static void print_break(const printer *p, const ir_instr *jump)
{
    const ir_instr *target = jump->join->construct;
    if (target == p->fn->root) {
        fputs("return", p->out);
    } else if (target->op != IR_OP_LOOP && target == ir_parent(jump)) {
        fputs("yield", p->out);
    } else {
        fputs("break ", p->out);
        print_name(p, '@', target);
    }
    print_sources(p, jump);
}

static void print_immediate(FILE *out, const ir_instr *instr, unsigned index)
{
    const char *const *words = ir_immediate_words(instr->op, index);
    for (uint32_t i = 0; words && *words && i < instr->imm[index]; i++)
        words++;
    if (words && *words)
        fputs(*words, out);
    else
        fprintf(out, "%u", instr->imm[index]);
}

static void print_operation(const printer *p, const ir_instr *instr)
{
    const ir_op_info *info = &ir_ops[instr->op];
    if (instr->type) {
        print_value(p, instr);
        fprintf(p->out, " = %s.%s", info->name, ir_type_word(instr->type).text);
    } else {
        fputs(info->name, p->out);
    }
    for (unsigned i = 0; i < info->immediates; i++) {
        fputs(i ? ", " : "[", p->out);
        print_immediate(p->out, instr, i);
    }
    if (info->immediates)
        fputc(']', p->out);
    print_sources(p, instr);
}

static void print_line(const printer *p, const ir_instr *instr)
{
    if (ir_has_trait(instr, IR_CONSTRUCT))
        print_construct_head(p, instr);
    else if (instr->op == IR_OP_BREAK && instr->join)
        print_break(p, instr);
    else
        print_operation(p, instr);
    for (unsigned i = 0; ir_flag_words[i]; i++) {
        if (instr->flags >> i & 1)
            fprintf(p->out, " %s", ir_flag_words[i]);
    }
    if (instr->source_location.line)
        fprintf(p->out, " at %u:%u", instr->source_location.file, instr->source_location.line);
}

/* Whether the parser would add this jump by itself, with the source location of its construct. */
static bool is_implied(const ir_instr *instr)
{
    const ir_instr *parent = ir_parent(instr);
    return instr->op == IR_OP_BREAK && instr->join == &parent->control->exit && parent->op != IR_OP_LOOP &&
           !instr->next && !instr->source_count && !instr->flags &&
           instr->source_location.line == parent->source_location.line &&
           (!instr->source_location.line || instr->source_location.file == parent->source_location.file);
}

static void print_blocks(const printer *p, const ir_instr *construct, int indent)
{
    ir_foreach_block (block, construct) {
        bool is_else = block != ir_body(construct);
        if (is_else && block->first && is_implied(block->first))
            break;
        fputs(is_else ? " else {\n" : " {\n", p->out);
        ir_foreach_instr (instr, block) {
            if (is_implied(instr))
                continue;
            fprintf(p->out, "%*s", indent + 4, "");
            print_line(p, instr);
            print_blocks(p, instr, indent + 4);
        }
        fprintf(p->out, "%*s}", indent, "");
    }
    fputc('\n', p->out);
}

static void print_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\')
            fprintf(out, "\\%02x", *c);
        else
            fputc(*c, out);
    }
    fputc('"', out);
}

static void print_function(FILE *out, const ir_function *fn)
{
    size_t plain = 0;
    while (isalnum((unsigned char)fn->name[plain]) || fn->name[plain] == '_')
        plain++;
    fputs("\nfunction ", out);
    if (plain && !fn->name[plain])
        fputs(fn->name, out);
    else
        print_string(out, fn->name);
    printer p = make_printer(out, fn);
    print_blocks(&p, fn->root, 0);
    free(p.names);
}

static void print_table(FILE *out, const ir_table *table)
{
    fputs("table {", out);
    for (size_t i = 0; i < table->size; i++)
        fprintf(out, "%s%02x",
                i % 32 == 0  ? "\n    "
                : i % 4 == 0 ? " "
                             : "",
                ((const uint8_t *)table->data)[i]);
    fputs("\n}\n", out);
}

void ir_print(FILE *out, const ir_module *module)
{
    const uint32_t *size = module->info.workgroup_size;
    fprintf(out, "version %d\nstage %s\n", IR_TEXT_VERSION, ir_stage_words[module->info.stage]);
    if (size[0] || size[1] || size[2])
        fprintf(out, "workgroup_size %u, %u, %u\n", size[0], size[1], size[2]);
    if (module->info.shared_size)
        fprintf(out, "shared_size %u\n", module->info.shared_size);
    for (unsigned mode = 0; mode < IR_MODE_COUNT; mode++) {
        if (module->info.modes[mode])
            fprintf(out, "%s %u\n", ir_mode_words[mode], module->info.modes[mode]);
    }
    if (module->info.early_fragment_tests)
        fputs("early_fragment_tests\n", out);
    if (module->info.interlocks)
        fputs("interlocks\n", out);
    if (module->info.sample_shading)
        fputs("sample_shading\n", out);
    array_foreach (file, &module->files) {
        fputs("file ", out);
        print_string(out, *file);
        fputc('\n', out);
    }
    array_foreach (global, &module->globals)
        fprintf(out, "global %u, %u\n", global->slots, global->slot_bits);
    array_foreach (table, &module->tables)
        print_table(out, table);
    array_foreach (fn, &module->functions)
        print_function(out, *fn);
}

void ir_describe(char *text, size_t size, const ir_function *fn, const ir_instr *instr)
{
    snprintf(text, size, "%s", ir_ops[instr->op].name);
    FILE *out = fmemopen(text, size, "w");
    if (!out)
        return;
    printer p = make_printer(out, fn);
    print_line(&p, instr);
    free(p.names);
    fclose(out);
    text[size - 1] = '\0';
}
