/* Liveness analysis on assembly text: the usual backward data flow over basic blocks, for the vector
 * registers.
 *
 * The text says which registers an instruction names, and a few rules for each dialect say which of those it
 * writes. The analysis follows the wave's program counter, and not each lane's. So a write under a partial
 * execution mask counts as a whole one, and the figures can be a little low in divergent code.
 */
#include <ctype.h>
#include <stdlib.h>

#include "base/hash.h"
#include "cli/compiler/compile/listing.h"

/* Each list has parts of mnemonics, with spaces between. ^ and $ stand for a mnemonic's start and end. */
static const struct {
    const char *branches, *jumps; /* a jump never goes on to the next instruction */
    const char *write_nothing, *read_their_result;
} dialects[] = {
    [LISTING_AMD] = {"^s_cbranch ^s_branch ^s_endpgm ^s_setpc", "^s_branch ^s_endpgm",
                     "store write_ ^exp ^s_ atomic cmpx", "fmac acc writelane d16 mixlo mixhi swap"},
    [LISTING_PTX] = {"^bra ^ret ^@", "^bra ^ret", "^st. ^sust ^bar ^red. ^@", ""},
    [LISTING_X86] = {"^j ^ret", "^jmp ^ret", "comis test",
                     "fmadd fmsub fnmadd fnmsub ternlog permi2 permt2 ^add ^sub ^mul ^div ^and ^or ^xor ^min "
                     "^max ^cmp ^blend "
                     "^shuf ^unpck ^insert ^pa ^pb ^pcmp ^pinsr ^pmin ^pmax ^pmul ^por ^psl ^psr ^psub "
                     "^pshufb ^punpck ^pxor"},
    [LISTING_AARCH64] = {"^b$ ^b. ^cbz ^cbnz ^tbz ^tbnz ^ret", "^b$ ^ret", "^st ^fcmp$ ^prfm",
                         "mla mls ^bsl ^bit ^bif sra"},
};

typedef struct operand {
    uint32_t number; /* in the analysis */
    bool is_read, is_written;
} operand;

typedef struct step {
    listing_line *line;
    ARRAY(operand) operands;
} step;

typedef struct block {
    size_t first, end; /* of the steps */
    const struct block *next[2];
    const char *target; /* the label of its branch */
    bool is_closed;     /* control does not fall out of it */
    uint64_t *live_in;
} block;

typedef struct analysis {
    const listing *l;
    arena *a;
    hash_map registers, labels; /* by name: a number or a block's index, plus 1 */
    ARRAY(uint8_t) sizes;       /* of each register, in 32-bit words on a GPU */
    ARRAY(step) steps;
    ARRAY(block) blocks;
} analysis;

static bool has_any(const char *instruction, const char *parts)
{
    char mnemonic[64], part[sizeof mnemonic];
    snprintf(mnemonic, sizeof mnemonic, "^%.*s$", (int)strcspn(instruction, " \t;"), instruction);
    for (size_t length; (length = strcspn(parts, " ")); parts += length + strspn(parts + length, " ")) {
        snprintf(part, sizeof part, "%.*s", (int)length, parts);
        if (strstr(mnemonic, part))
            return true;
    }
    return false;
}

bool listing_is_branch(const listing *l, const char *instruction)
{
    return has_any(instruction, dialects[l->dialect].branches);
}

static void add_register(analysis *n, step *s, const char *name, unsigned size, operand use)
{
    void **slot = hash_map_slot(n->a, &n->registers, name, strlen(name));
    if (!*slot) {
        array_push(n->a, &n->sizes, (uint8_t)size);
        *slot = (void *)n->sizes.count;
    }
    use.number = (uint32_t)((uintptr_t)*slot - 1);
    array_push(n->a, &s->operands, use);
}

/* Adds the registers that a word names, if it names any: v7 or v[4:7], %f12, %ymm3, or v3 and its aliases. */
static void add_word(analysis *n, step *s, const char *word, operand use)
{
    size_t letters = strspn(word, "%abcdefghijklmnopqrstuvwxyz");
    char *end;
    unsigned long first = strtoul(word + letters + (word[letters] == '['), &end, 10);
    if (!letters || !isdigit((unsigned char)end[-1]))
        return;
    unsigned long last = *end == ':' ? strtoul(end + 1, NULL, 10) : first;
    listing_dialect dialect = n->l->dialect;
    bool is_vector = dialect == LISTING_AMD   ? letters == 1 && word[0] == 'v'
                     : dialect == LISTING_PTX ? word[0] == '%' && (word[1] == 'r' || word[1] == 'f')
                     : dialect == LISTING_X86 ? letters == 4 && word[2] == 'm'
                                              : letters == 1 && strchr("vqdshb", word[0]);
    for (unsigned long i = first; is_vector && i <= last; i++)
        add_register(n, s, arena_printf(n->a, "%.*s%lu", dialect == LISTING_PTX ? (int)letters : 0, word, i),
                     dialect == LISTING_PTX && word[2] == 'd' ? 2 : 1, use);
}

/* The index of the comma that ends an operand, or of the text's end. */
static size_t operand_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || text[length] != ','); length++)
        depth += (strchr("([{", text[length]) != NULL) - (strchr(")]}", text[length]) != NULL);
    return length;
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '%' || c == '_' || c == '$';
}

/* AT&T syntax has the result last, and every other has it first. */
static bool is_result(const analysis *n, const char *instruction, unsigned index, bool is_last)
{
    if (has_any(instruction, dialects[n->l->dialect].write_nothing))
        return false;
    return n->l->dialect == LISTING_X86 ? is_last : index <= has_any(instruction, "^ldp$");
}

/* On x86, x ^ x reads nothing. */
static bool is_zeroing(const char *instruction, const step *s, size_t first)
{
    return has_any(instruction, "xorp pxor") && !strchr(instruction, '(') && s->operands.count >= first + 2 &&
           s->operands.data[first].number == s->operands.data[first + 1].number;
}

static void add_operands(analysis *n, step *s, const char *instruction)
{
    size_t first = s->operands.count;
    const char *text = instruction + strcspn(instruction, " \t");
    for (unsigned index = 0; *text; index++) {
        size_t length = operand_length(text);
        const char *own = arena_printf(n->a, "%.*s", (int)length, text);
        bool is_written = is_result(n, instruction, index, !text[length]);
        bool is_partial = (strstr(own, "{%k") && !strstr(own, "{z}")) ||
                          (n->l->dialect == LISTING_AARCH64 && strchr(own, '['));
        operand use = {.is_read = !is_written || is_partial ||
                                  has_any(instruction, dialects[n->l->dialect].read_their_result),
                       .is_written = is_written};
        for (size_t i = 1; i < length; i++) {
            if (is_word_character(own[i]) && !is_word_character(own[i - 1]))
                add_word(n, s, own + i, use);
        }
        text += length + (text[length] != '\0');
    }
    for (size_t i = first; is_zeroing(instruction, s, first) && i < s->operands.count; i++)
        s->operands.data[i].is_read = false;
}

static block *last_block(const analysis *n)
{
    return &n->blocks.data[n->blocks.count - 1];
}

static void begin_block(analysis *n)
{
    array_push(n->a, &n->blocks, (block){.first = n->steps.count, .end = n->steps.count});
}

/* RDNA3 can issue two instructions at once, which are printed with :: between them. */
static void add_instruction(analysis *n, listing_line *line)
{
    step s = {.line = line};
    char *text = arena_strdup(n->a, line->instruction), *second = strstr(text, " :: ");
    if (second) {
        *second = '\0';
        add_operands(n, &s, second + strlen(" :: "));
    }
    add_operands(n, &s, text);
    array_push(n->a, &n->steps, s);
    last_block(n)->end++;
    if (!listing_is_branch(n->l, text))
        return;
    const char *label = strstr(text, ".LBB") ?: strstr(text, "$L__BB");
    last_block(n)->target = label ? arena_printf(n->a, "%.*s", (int)strcspn(label, "; \t"), label) : NULL;
    last_block(n)->is_closed = has_any(text, dialects[n->l->dialect].jumps);
    begin_block(n);
}

static void find_blocks(analysis *n)
{
    begin_block(n);
    array_foreach (line, &n->l->lines) {
        size_t length = strcspn(line->text, ": \t");
        if (line->instruction) {
            add_instruction(n, line);
        } else if (length && line->text[length] == ':') {
            begin_block(n);
            *hash_map_slot(n->a, &n->labels, line->text, length) = (void *)n->blocks.count;
        }
    }
    array_foreach (b, &n->blocks) {
        size_t target = b->target ? (uintptr_t)hash_map_get(&n->labels, b->target, strlen(b->target)) : 0;
        b->next[0] = b->is_closed || b == last_block(n) ? NULL : b + 1;
        b->next[1] = target ? &n->blocks.data[target - 1] : NULL;
        b->live_in = arena_array(n->a, uint64_t, n->sizes.count / 64 + 1);
    }
}

/* Returns the change in the number of live words. */
static int set_live(const analysis *n, uint64_t *live, uint32_t number, bool is_live)
{
    int change = is_live - (int)(live[number / 64] >> number % 64 & 1);
    live[number / 64] ^= (uint64_t)(change != 0) << number % 64;
    return change * n->sizes.data[number];
}

/* Walks a block backwards from what its successors need. Returns whether its own needs have changed. */
static bool update_block(const analysis *n, block *b, uint64_t *live)
{
    size_t words = n->sizes.count / 64 + 1;
    int count = 0;
    for (size_t i = 0; i < words; i++) {
        live[i] = (b->next[0] ? b->next[0]->live_in[i] : 0) | (b->next[1] ? b->next[1]->live_in[i] : 0);
        for (uint64_t left = live[i]; left; left &= left - 1)
            count += n->sizes.data[64 * i + __builtin_ctzll(left)];
    }
    for (size_t i = b->end; i-- > b->first;) {
        const step *s = &n->steps.data[i];
        int after = count;
        array_foreach (use, &s->operands)
            count += use->is_written ? set_live(n, live, use->number, false) : 0;
        array_foreach (use, &s->operands)
            count += use->is_read ? set_live(n, live, use->number, true) : 0;
        s->line->live_registers = (unsigned)MAX(count, after);
    }
    bool has_changed = memcmp(b->live_in, live, words * sizeof *live) != 0;
    memcpy(b->live_in, live, words * sizeof *live);
    return has_changed;
}

void listing_find_live_registers(listing *l)
{
    analysis n = {.l = l, .a = l->module->arena};
    find_blocks(&n);
    uint64_t *live = arena_array(n.a, uint64_t, n.sizes.count / 64 + 1);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = n.blocks.count; i-- > 0;)
            has_changed |= update_block(&n, &n.blocks.data[i], live);
    }
}
