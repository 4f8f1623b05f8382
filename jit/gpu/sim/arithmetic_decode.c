/* Decodes SALU and VALU instructions into one or two operations. A mnemonic is an opcode from the tables,
 * wrapped in words that say how to apply it:
 *
 *   v_cmpx_lt_f32        v_cmp_f32 with the condition "less", into EXEC
 *   v_pk_mul_f16         v_mul_f16 on each half
 *   s_and_saveexec_b32   a move from EXEC, and s_and_b32 into it
 */
#include <stdio.h>

#include "jit/gpu/sim/instruction.h"

enum {
    ORDERED = RDNA_LESS | RDNA_EQUAL | RDNA_GREATER,
    ANY = ORDERED | RDNA_UNORDERED,
};

static const struct {
    const char *word;
    unsigned outcomes;
} CONDITIONS[] = {
    {"_f_", 0},
    {"_lt_", RDNA_LESS},
    {"_eq_", RDNA_EQUAL},
    {"_le_", RDNA_LESS | RDNA_EQUAL},
    {"_gt_", RDNA_GREATER},
    {"_lg_", RDNA_LESS | RDNA_GREATER},
    {"_ne_", RDNA_LESS | RDNA_GREATER},
    {"_ge_", RDNA_GREATER | RDNA_EQUAL},
    {"_o_", ORDERED},
    {"_u_", RDNA_UNORDERED},
    {"_nge_", ANY - RDNA_GREATER - RDNA_EQUAL},
    {"_nlg_", ANY - RDNA_LESS - RDNA_GREATER},
    {"_ngt_", ANY - RDNA_GREATER},
    {"_nle_", ANY - RDNA_LESS - RDNA_EQUAL},
    {"_neq_", ANY - RDNA_EQUAL},
    {"_nlt_", ANY - RDNA_LESS},
    {"_t_", ANY},
};

/* What the words around an opcode ask for. */
typedef struct form {
    bool is_scalar, is_dual, is_packed;
    bool compares_to_exec, saves_exec, copies_exec;
} form;

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Removes a comparison's condition from its name, and returns it. */
static unsigned remove_condition(char *name)
{
    for (size_t i = 0; i < COUNT_OF(CONDITIONS); i++) {
        char *found = strstr(name, CONDITIONS[i].word);
        if (found) {
            rdna_remove_text(found + 1, CONDITIONS[i].word + 1);
            return CONDITIONS[i].outcomes;
        }
    }
    return 0;
}

static bool find_operation(const rdna_syntax *s, form *f, rdna_operation *op)
{
    char name[sizeof s->mnemonic];
    snprintf(name, sizeof name, "%s", s->mnemonic);
    f->is_scalar = name[0] == 's';
    f->is_dual = rdna_remove_text(name, "_dual");
    f->is_packed = starts_with(name, "v_pk_") && rdna_remove_text(name, "_pk");
    f->compares_to_exec = starts_with(name, "v_cmpx_") && rdna_remove_text(name, "x");
    f->saves_exec = rdna_remove_text(name, "_saveexec");
    f->copies_exec = rdna_remove_text(name, "_wrexec");
    unsigned condition = strstr(name, "_cmp") ? remove_condition(name) : 0;

    op->opcode = rdna_find_opcode(name, &op->type);
    if (op->opcode)
        op->variant = op->opcode->variant | condition;
    return op->opcode;
}

rdna_typed_operand rdna_take_typed_operand(rdna_syntax *s, rdna_type type)
{
    rdna_operand operand = rdna_take_operand(s);
    if (operand.kind == RDNA_FLOAT_CONSTANT) {
        rdna_type size = {'f', type.kind == 'f' ? type.bits : MAX(type.bits, 32)};
        operand.constant = rdna_narrow((rdna_value){.u = operand.constant}, size, 0);
    } else if (operand.kind == RDNA_LITERAL && type.bits == 64 && operand.constant <= UINT32_MAX) {
        operand.constant = type.kind == 'f' ? operand.constant << 32
                                            : rdna_widen(operand.constant, (rdna_type){type.kind, 32}, 0).u;
    }
    return (rdna_typed_operand){operand, type};
}

static void take_destinations(rdna_syntax *s, const form *f, unsigned lanes, rdna_operation *op)
{
    unsigned traits = op->opcode->traits;
    op->destination.type = rdna_operand_type(op->opcode, op->type, 0);
    if (!(traits & RDNA_ONLY_FLAG))
        op->destination.operand = rdna_take_destination(s);
    op->destination.operand.high |= (traits & RDNA_WRITES_HIGH) != 0;
    if (!(traits & RDNA_GIVES_FLAG))
        return;
    if (f->is_scalar)
        op->flag_out = rdna_mask_operand(RDNA_SCC, 32);
    else
        op->flag_out = f->compares_to_exec ? rdna_mask_operand(RDNA_EXEC, lanes) : rdna_take_destination(s);
}

/* `halves` has a bit for each source of a mixed operation that is f16. */
static void take_sources(rdna_syntax *s, const form *f, unsigned lanes, unsigned halves, rdna_operation *op)
{
    unsigned traits = op->opcode->traits;
    bool names_flag = (traits & RDNA_TAKES_FLAG) && !f->is_dual;
    while (s->next_operand + names_flag < s->operand_count && op->source_count < COUNT_OF(op->sources)) {
        unsigned i = op->source_count++;
        rdna_type type =
            halves >> i & 1 ? (rdna_type){'f', 16} : rdna_operand_type(op->opcode, op->type, i + 1);
        op->sources[i] = rdna_take_typed_operand(s, type);
        rdna_operand *operand = &op->sources[i].operand;
        if (traits & RDNA_SHORT_CONSTANT)
            operand->constant = rdna_widen(operand->constant, (rdna_type){type.kind, 16}, 0).u;
    }
    if (f->is_scalar)
        op->flag_in = rdna_mask_operand(RDNA_SCC, 32);
    else if (traits & (RDNA_TAKES_FLAG | RDNA_TAKES_VCC))
        op->flag_in = names_flag ? rdna_take_operand(s) : rdna_mask_operand(RDNA_VCC, lanes);
}

static void take_output_modifiers(rdna_syntax *s, rdna_operation *op)
{
    unsigned traits = op->opcode->traits;
    bool is_float = op->destination.type.kind == 'f';
    if (is_float || (traits & (RDNA_MAY_SATURATE | RDNA_SATURATES)))
        op->clamp = rdna_take_flag(s, "clamp") || (traits & RDNA_SATURATES);
    if (is_float)
        op->factor = rdna_take_flag(s, "div") ? 0.5 : (double)rdna_take_number(s, "mul", 0);
    if (traits & RDNA_SIGNED_BY_NEG)
        op->variant = rdna_take_number(s, "neg_lo", 0);
}

/* Applies a bit a source of op_sel, and of neg_lo or neg_hi. */
static void select_halves(rdna_operation *op, int64_t high, int64_t negated)
{
    for (unsigned i = 0; i < op->source_count; i++) {
        op->sources[i].operand.high |= op->sources[i].type.bits == 16 && (high >> i & 1);
        op->sources[i].operand.negate |= negated >> i & 1;
    }
}

static bool has_halves(const rdna_operation *op)
{
    return op->destination.type.bits == 16 || op->sources[0].type.bits == 16 ||
           (op->opcode->traits & RDNA_MIXED);
}

/* LLVM 19 does not print op_sel for a VOP3 instruction that also has a short encoding, so it is read from the
 * instruction. It has a bit for each of three sources, and then one for the destination. */
static void take_halves(rdna_syntax *s, const rdna_instruction *instruction, rdna_operation *op)
{
    enum {
        VOP3 = 0x35,
        OP_SEL_SHIFT = 11
    };
    bool is_vop3 = instruction->encoding >> 26 == VOP3;
    int64_t printed = rdna_take_number(s, "op_sel", 0);
    int64_t high = is_vop3 ? instruction->encoding >> OP_SEL_SHIFT & 0xf : printed;
    select_halves(op, high, 0);
    op->destination.operand.high |= high >> 3 != 0;
}

static void restore_top_bit(rdna_syntax *s, rdna_typed_operand *typed)
{
    if (typed->type.bits == 16)
        typed->operand.high = true;
    else if ((typed->operand.first += RDNA_MAX_VECTORS / 2) + typed->operand.count > s->vector_limit)
        rdna_fail(s, "the kernel's registers end before an operand", "");
}

/* A constant may stand between the two sources of the encoding. */
static void restore_hidden_bits(rdna_syntax *s, uint32_t bits, rdna_operation *op)
{
    if (bits & RDNA_FIRST_SOURCE_TOP)
        restore_top_bit(s, &op->sources[0]);
    if (bits & RDNA_SECOND_SOURCE_TOP)
        restore_top_bit(s, &op->sources[op->sources[1].operand.kind == RDNA_VECTOR ? 1 : 2]);
    if (bits & RDNA_DESTINATION_TOP)
        restore_top_bit(s, &op->destination);
}

static rdna_operation *duplicate(rdna_arithmetic *a)
{
    a->count = 2;
    a->operations[1] = a->operations[0];
    return &a->operations[1];
}

static void split_packed(rdna_syntax *s, rdna_arithmetic *a)
{
    rdna_operation *high = duplicate(a);
    high->destination.operand.high = true;
    select_halves(&a->operations[0], rdna_take_number(s, "op_sel", 0), rdna_take_number(s, "neg_lo", 0));
    select_halves(high, rdna_take_number(s, "op_sel_hi", 7), rdna_take_number(s, "neg_hi", 0));
}

static void split_pair(rdna_arithmetic *a)
{
    a->operations[0].source_count = 1;
    a->operations[0].destination.operand.high = false;
    rdna_operation *high = duplicate(a);
    high->destination.operand.high = true;
    high->sources[0] = high->sources[1];
}

/* The opcode combines its source with EXEC into EXEC. The destination gets the new mask, or the old if
 * `saves`. */
static void split_exec_update(rdna_arithmetic *a, bool saves)
{
    rdna_operation *first = &a->operations[0];
    rdna_typed_operand exec = {rdna_mask_operand(RDNA_EXEC, first->type.bits), first->type};
    first->sources[1] = exec;
    first->source_count = 2;
    duplicate(a)->destination = exec;
    if (saves) {
        first->opcode = rdna_find_opcode("s_mov_b32", &(rdna_type){0});
        first->sources[0] = exec;
        first->flag_out = (rdna_operand){0};
    }
}

bool rdna_decode_arithmetic(rdna_syntax *s, unsigned lanes, rdna_instruction *instruction)
{
    form f;
    rdna_operation found = {0};
    if (!find_operation(s, &f, &found))
        return false;
    rdna_arithmetic *a = &instruction->arithmetic;
    rdna_operation *op = &a->operations[a->count++];
    unsigned traits = found.opcode->traits;
    *op = found;
    take_destinations(s, &f, lanes, op);
    take_sources(s, &f, lanes, traits & RDNA_MIXED ? rdna_take_number(s, "op_sel_hi", 0) : 0, op);
    take_output_modifiers(s, op);

    restore_hidden_bits(s, instruction->hidden_bits, op);
    if (f.is_packed)
        split_packed(s, a);
    else if (has_halves(op))
        take_halves(s, instruction, op);
    if (traits & RDNA_INTERPOLATES)
        rdna_add_wait(&instruction->timing, RDNA_EXPCNT, (unsigned)rdna_take_number(s, "wait_exp", 0));
    if (traits & RDNA_PAIRS)
        split_pair(a);
    if (f.saves_exec || f.copies_exec)
        split_exec_update(a, f.saves_exec);
    for (; (traits & RDNA_ACCUMULATES) && op < a->operations + a->count; op++) {
        if (op->source_count < COUNT_OF(op->sources))
            op->sources[op->source_count++] = op->destination;
    }
    a->is_shuffled = rdna_take_dpp(s, &a->shuffle);
    instruction->execute = f.is_scalar ? rdna_execute_scalar : rdna_execute_vector;
    return true;
}
