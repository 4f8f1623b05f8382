/* The parser of disassembled instructions. */
#include "jit/gpu/sim/syntax.h"

#include <stdio.h>
#include <stdlib.h>

#include "jit/gpu/sim/number.h"

enum {
    GENERAL_SCALAR_COUNT = RDNA_VCC
};

static const struct {
    const char *name;
    rdna_operand operand;
} NAMED_OPERANDS[] = {
    {"off", {.kind = RDNA_NOTHING}},
    {"null", {.kind = RDNA_NOTHING}},
    {"vcc", {RDNA_SCALAR, .first = RDNA_VCC, .count = 2}},
    {"vcc_lo", {RDNA_SCALAR, .first = RDNA_VCC, .count = 1}},
    {"vcc_hi", {RDNA_SCALAR, .first = RDNA_VCC + 1, .count = 1}},
    {"m0", {RDNA_SCALAR, .first = RDNA_M0, .count = 1}},
    {"exec", {RDNA_SCALAR, .first = RDNA_EXEC, .count = 2}},
    {"exec_lo", {RDNA_SCALAR, .first = RDNA_EXEC, .count = 1}},
    {"exec_hi", {RDNA_SCALAR, .first = RDNA_EXEC + 1, .count = 1}},
    {"src_scc", {RDNA_SCALAR, .first = RDNA_SCC, .count = 1}},
    {"src_shared_base", {RDNA_CONSTANT, .constant = RDNA_SHARED_BASE}},
    {"src_shared_limit", {RDNA_CONSTANT, .constant = RDNA_SHARED_BASE + UINT32_MAX}},
    {"src_private_base", {RDNA_CONSTANT, .constant = RDNA_PRIVATE_BASE}},
    {"src_private_limit", {RDNA_CONSTANT, .constant = RDNA_PRIVATE_BASE + UINT32_MAX}},
};

void rdna_fail(rdna_syntax *s, const char *cause, const char *word)
{
    if (!s->failed)
        error_format(s->error, "%s%s", cause, word);
    s->failed = true;
}

bool rdna_remove_text(char *text, const char *part)
{
    char *found = strstr(text, part);
    if (found)
        memmove(found, found + strlen(part), strlen(found + strlen(part)) + 1);
    return found;
}

/* Cuts off the next word; spaces between parentheses do not end one. NULL at the end. */
static char *next_word(char **text)
{
    char *word = *text + strspn(*text, " \t"), *end = word;
    for (int depth = 0; *end && (depth > 0 || *end != ' '); end++)
        depth += (*end == '(') - (*end == ')');
    *text = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

/* The disassembler remarks on an operand that the hardware takes but its assembler does not. It also puts
 * brackets round an image's addresses, if they are not in consecutive registers. */
static void remove_decoration(char *text)
{
    for (char *start, *end; (start = strstr(text, "/*")) && (end = strstr(start, "*/"));)
        memmove(start, end + 2, strlen(end + 2) + 1);
    char *list = strstr(text, " [v");
    if (list) {
        list[1] = ' ';
        char *end = strstr(list, "], s[");
        rdna_remove_text(end ?: list, "]");
    }
}

rdna_syntax rdna_parse(char *text, unsigned vector_limit, rdna_uses *uses, tw_error *error)
{
    static const char *const encodings[] = {"_e32", "_e64", "_dpp"};
    rdna_syntax s = {.vector_limit = vector_limit, .uses = uses, .error = error};
    remove_decoration(text);
    char *word = next_word(&text);
    snprintf(s.mnemonic, sizeof s.mnemonic, "%s", word ? word : "");
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        rdna_remove_text(s.mnemonic, encodings[i]);

    bool is_operand = true;
    while ((word = next_word(&text))) {
        char *last = word + strlen(word) - 1;
        if (is_operand && s.operand_count < COUNT_OF(s.operands))
            s.operands[s.operand_count++] = word;
        else if (s.modifier_count < COUNT_OF(s.modifiers))
            s.modifiers[s.modifier_count++] = word;
        bool is_target = s.operand_count == 1 && !s.modifier_count && strcmp(s.mnemonic, "exp") == 0;
        is_operand = *last == ',' || is_target;
        if (*last == ',')
            *last = '\0';
    }
    return s;
}

/* v7, v7.h or s[4:5]. Returns the end. */
static const char *parse_registers(const char *text, rdna_operand *operand)
{
    char *end;
    bool is_range = text[1] == '[';
    operand->kind = text[0] == 'v' ? RDNA_VECTOR : RDNA_SCALAR;
    operand->first = strtoul(text + 1 + is_range, &end, 10);
    operand->count = 1;
    if (is_range && *end == ':') {
        operand->count = strtoul(end + 1, &end, 10) - operand->first + 1;
        return end + (*end == ']');
    }
    operand->high = strncmp(end, ".h", 2) == 0;
    return operand->high || strncmp(end, ".l", 2) == 0 ? end + 2 : end;
}

/* The disassembler prints the inline integers in decimal, and literals in hexadecimal. Returns the end. */
static const char *parse_constant(const char *text, rdna_operand *operand)
{
    char *end;
    operand->constant = strtoll(text, &end, 0);
    operand->kind = strncmp(text, "0x", 2) == 0 ? RDNA_LITERAL : RDNA_CONSTANT;
    if (*end != '.')
        return end;

    /* strtod would depend on the locale. Beside 0.5 and whole numbers, there is only 1 / 2 pi. */
    double magnitude = (double)llabs((int64_t)operand->constant);
    if (strncmp(end, ".15915494", strlen(".15915494")) == 0)
        magnitude = 0x1.45f306dc9c882p-3;
    else if (end[1] == '5')
        magnitude = 0.5;
    operand->kind = RDNA_FLOAT_CONSTANT;
    operand->constant = (rdna_value){.f = text[0] == '-' ? -magnitude : magnitude}.u;
    return end + 1 + strspn(end + 1, "0123456789");
}

static bool is_number(const char *text)
{
    return text[text[0] == '-'] >= '0' && text[text[0] == '-'] <= '9';
}

/* Returns the end, which is `text` if it is no operand. */
static const char *parse_bare_operand(const char *text, rdna_operand *operand)
{
    if (is_number(text))
        return parse_constant(text, operand);
    /* LLVM 22 writes lit(1) for a literal whose value could have been an inline constant. */
    if (strncmp(text, "lit(", strlen("lit(")) == 0 && is_number(text + strlen("lit("))) {
        const char *end = parse_constant(text + strlen("lit("), operand);
        operand->kind = operand->kind == RDNA_CONSTANT ? RDNA_LITERAL : operand->kind;
        return end;
    }
    if ((text[0] == 'v' || text[0] == 's') && (text[1] == '[' || is_number(text + 1)))
        return parse_registers(text, operand);
    size_t length = strcspn(text, "|)");
    for (size_t i = 0; i < COUNT_OF(NAMED_OPERANDS); i++) {
        if (strlen(NAMED_OPERANDS[i].name) == length && strncmp(text, NAMED_OPERANDS[i].name, length) == 0) {
            *operand = NAMED_OPERANDS[i].operand;
            return text + length;
        }
    }
    return text;
}

rdna_operand rdna_take_operand(rdna_syntax *s)
{
    rdna_operand operand = {0};
    if (s->next_operand >= s->operand_count) {
        rdna_fail(s, "an operand is missing", "");
        return operand;
    }
    const char *word = s->operands[s->next_operand++], *text = word;
    if (strncmp(text, "neg(", strlen("neg(")) == 0)
        text += strlen("neg(");
    else if (text[0] == '-' && !is_number(text))
        text++;
    bool negate = text != word, absolute = text[0] == '|';

    const char *end = parse_bare_operand(text + absolute, &operand);
    operand.negate = negate;
    operand.absolute = absolute;
    if (end == text + absolute || end[strspn(end, "|)")] != '\0')
        rdna_fail(s, "unknown operand ", word);
    bool is_general = operand.kind == RDNA_SCALAR && operand.first < GENERAL_SCALAR_COUNT;
    if ((operand.kind == RDNA_VECTOR && operand.first + operand.count > s->vector_limit) ||
        (is_general && operand.first + operand.count > GENERAL_SCALAR_COUNT))
        rdna_fail(s, "the kernel's registers end before ", word);
    else if (rdna_is_register(&operand) && s->uses->count < COUNT_OF(s->uses->items))
        s->uses->items[s->uses->count++] =
            (rdna_use){operand.first, operand.count, operand.kind == RDNA_VECTOR, false};
    return operand;
}

rdna_operand rdna_take_destination(rdna_syntax *s)
{
    unsigned index = s->uses->count;
    rdna_operand operand = rdna_take_operand(s);
    if (s->uses->count > index)
        s->uses->items[index].is_written = true;
    return operand;
}

const char *rdna_take_word(rdna_syntax *s)
{
    return s->next_operand < s->operand_count ? s->operands[s->next_operand++] : "";
}

static int64_t parse_list(const char *text, unsigned entry_bits)
{
    int64_t value = 0;
    for (unsigned shift = 0; *text == '[' || *text == ','; shift += entry_bits) {
        char *end;
        value |= strtoll(text + 1, &end, 0) << shift;
        text = end;
    }
    return value;
}

/* Returns what follows the modifier's name, or NULL if it is absent. */
static const char *take_modifier(rdna_syntax *s, const char *name)
{
    size_t length = strlen(name);
    for (unsigned i = 0; i < s->modifier_count; i++) {
        const char *modifier = s->modifiers[i];
        if (strncmp(modifier, name, length) == 0 && strchr(":", modifier[length])) {
            s->modifiers[i] = s->modifiers[--s->modifier_count];
            return modifier + length;
        }
    }
    return NULL;
}

bool rdna_take_list(rdna_syntax *s, const char *name, unsigned entry_bits, int64_t *value)
{
    const char *rest = take_modifier(s, name);
    if (rest && value && rest[0] == ':')
        *value = rest[1] == '[' ? parse_list(rest + 1, entry_bits) : strtoll(rest + 1, NULL, 0);
    return rest;
}

const char *rdna_take_text(rdna_syntax *s, const char *name)
{
    const char *rest = take_modifier(s, name);
    return rest && rest[0] == ':' ? rest + 1 : "";
}

bool rdna_take_flag(rdna_syntax *s, const char *name)
{
    return rdna_take_list(s, name, 1, NULL);
}

int64_t rdna_take_number(rdna_syntax *s, const char *name, int64_t otherwise)
{
    rdna_take_list(s, name, 1, &otherwise);
    return otherwise;
}

bool rdna_finish_syntax(rdna_syntax *s)
{
    if (s->next_operand < s->operand_count)
        rdna_fail(s, "unexpected operand ", s->operands[s->next_operand]);
    if (s->modifier_count > 0)
        rdna_fail(s, "unknown modifier ", s->modifiers[0]);
    return !s->failed;
}
