/* Branches, calls, barriers, waits and the MODE register. Every instruction completes before the next starts,
 * so the cache controls and the scheduling hints have nothing to do, and a wait matters only to waits.c. */
#include "jit/gpu/sim/instruction.h"

enum {
    /* The immediate of s_getreg and s_setreg: a register, a field's first bit, and its size less one. */
    HWREG_ID_MASK = 63,
    HWREG_OFFSET_SHIFT = 6,
    HWREG_OFFSET_MASK = 31,
    HWREG_SIZE_SHIFT = 11,

    MODE_REGISTER = 1,
    SIMULATED_MODE_BITS = 10,
    MESSAGE_FREE_REGISTERS = 3,
    MESSAGE_ALLOCATE = 9, /* room for the exports of an NGG shader, as M0 counts them */
};

static const char *const IGNORED[] = {
    "s_nop",
    "v_nop",
    "s_sleep",
    "s_setprio",
    "s_clause",
    "s_delay_alu",
    "s_waitcnt_depctr",
    "s_icache_inv",
    "s_dcache_inv",
    "s_gl1_inv",
    "buffer_gl0_inv",
    "buffer_gl1_inv",
    "s_set_inst_prefetch_distance",
};

static bool do_nothing(rdna_wave *w, const rdna_instruction *instruction)
{
    (void)w;
    (void)instruction;
    return true;
}

static bool change_state(rdna_wave *w, const rdna_instruction *instruction)
{
    w->state = instruction->plain.variant;
    return true;
}

static bool trap(rdna_wave *w, const rdna_instruction *instruction)
{
    (void)instruction;
    return error_set(w->group->error, "the kernel trapped");
}

static bool send_message(rdna_wave *w, const rdna_instruction *instruction)
{
    if (rdna_immediate(instruction) == MESSAGE_ALLOCATE && w->group->exports) {
        w->group->exports->allocation = w->scalars[RDNA_M0];
        return true;
    }
    return rdna_immediate(instruction) == MESSAGE_FREE_REGISTERS ||
           error_set(w->group->error, "unknown message");
}

/* s_branch and s_call_b64, whose immediate is a signed distance in 32-bit words. A call first saves the
 * return address in its operand. A branch has no operand, so that write does nothing. */
static bool branch(rdna_wave *w, const rdna_instruction *instruction)
{
    rdna_write(w, &instruction->plain.operands[0], 0, w->pc);
    w->pc += sign_extend(rdna_immediate(instruction), 16) * 4;
    return true;
}

/* The variant is the register to test. */
static bool is_zero(rdna_wave *w, const rdna_instruction *instruction)
{
    unsigned tested = instruction->plain.variant;
    return (tested == RDNA_SCC ? w->scalars[RDNA_SCC] : rdna_mask(w, tested)) == 0;
}

static bool branch_if_zero(rdna_wave *w, const rdna_instruction *instruction)
{
    return !is_zero(w, instruction) || branch(w, instruction);
}

static bool branch_unless_zero(rdna_wave *w, const rdna_instruction *instruction)
{
    return is_zero(w, instruction) || branch(w, instruction);
}

static bool get_pc(rdna_wave *w, const rdna_instruction *instruction)
{
    rdna_write(w, &instruction->plain.operands[0], 0, w->pc);
    return true;
}

static bool set_pc(rdna_wave *w, const rdna_instruction *instruction)
{
    w->pc = rdna_read(w, &instruction->plain.operands[0], 0);
    return true;
}

static bool swap_pc(rdna_wave *w, const rdna_instruction *instruction)
{
    uint64_t target = rdna_read(w, &instruction->plain.operands[1], 0);
    get_pc(w, instruction);
    w->pc = target;
    return true;
}

static bool set_mode_bits(rdna_wave *w, uint32_t mask, uint32_t bits)
{
    if ((bits & mask) >> SIMULATED_MODE_BITS)
        return error_set(w->group->error, "only the low %d bits of MODE are simulated", SIMULATED_MODE_BITS);
    w->mode = (w->mode & ~mask) | (bits & mask);
    return true;
}

/* The variant is the shift of a group of four bits. */
static bool set_mode_group(rdna_wave *w, const rdna_instruction *instruction)
{
    unsigned shift = instruction->plain.variant;
    return set_mode_bits(w, 15u << shift, (uint32_t)rdna_immediate(instruction) << shift);
}

/* The immediate names a field of a hardware register. The variant is set for a write. */
static bool access_field(rdna_wave *w, const rdna_instruction *instruction)
{
    unsigned id = rdna_immediate(instruction) & HWREG_ID_MASK,
             shift = rdna_immediate(instruction) >> HWREG_OFFSET_SHIFT & HWREG_OFFSET_MASK;
    uint32_t mask = bit_mask((rdna_immediate(instruction) >> HWREG_SIZE_SHIFT) + 1) << shift;
    const rdna_operand *operand = &instruction->plain.operands[0];
    if (id != MODE_REGISTER)
        return error_set(w->group->error, "unknown hardware register %u", id);
    if (instruction->plain.variant)
        return set_mode_bits(w, mask, rdna_read(w, operand, 0) << shift);
    rdna_write(w, operand, 0, (w->mode & mask) >> shift);
    return true;
}

static const struct {
    const char *mnemonic;
    rdna_execute *execute;
    const char *operands; /* o for an operand, i for the immediate */
    unsigned variant;
} OPCODES[] = {
    {"s_endpgm", change_state, "i", RDNA_ENDED},
    {"s_barrier", change_state, "", RDNA_AT_BARRIER},
    {"s_trap", trap, "i", 0},
    {"s_sendmsg", send_message, "i", 0},
    {"s_branch", branch, "i", 0},
    {"s_call_b64", branch, "oi", 0},
    {"s_cbranch_scc0", branch_if_zero, "i", RDNA_SCC},
    {"s_cbranch_scc1", branch_unless_zero, "i", RDNA_SCC},
    {"s_cbranch_vccz", branch_if_zero, "i", RDNA_VCC},
    {"s_cbranch_vccnz", branch_unless_zero, "i", RDNA_VCC},
    {"s_cbranch_execz", branch_if_zero, "i", RDNA_EXEC},
    {"s_cbranch_execnz", branch_unless_zero, "i", RDNA_EXEC},
    {"s_getpc_b64", get_pc, "o", 0},
    {"s_setpc_b64", set_pc, "o", 0},
    {"s_swappc_b64", swap_pc, "oo", 0},
    {"s_round_mode", set_mode_group, "i", RDNA_MODE_ROUND_SHIFT},
    {"s_denorm_mode", set_mode_group, "i", RDNA_MODE_DENORMAL_SHIFT},
    {"s_getreg_b32", access_field, "oi", false},
    {"s_setreg_b32", access_field, "io", true},
    {"s_setreg_imm32_b32", access_field, "io", true},
};

/* A wait's count is a field of its immediate. A mnemonic has a row for each counter that it waits on. */
static const struct {
    const char *mnemonic;
    rdna_counter counter;
    unsigned shift, bits;
} WAITS[] = {
    {"s_waitcnt", RDNA_EXPCNT, 0, 3},          {"s_waitcnt", RDNA_LGKMCNT, 4, 6},
    {"s_waitcnt", RDNA_VMCNT, 10, 6},          {"s_waitcnt_expcnt", RDNA_EXPCNT, 0, 3},
    {"s_waitcnt_lgkmcnt", RDNA_LGKMCNT, 0, 6}, {"s_waitcnt_vmcnt", RDNA_VMCNT, 0, 6},
    {"s_waitcnt_vscnt", RDNA_VSCNT, 0, 6},     {"s_wait_idle", RDNA_EXPCNT, 0, 0},
    {"s_wait_idle", RDNA_LGKMCNT, 0, 0},       {"s_wait_idle", RDNA_VMCNT, 0, 0},
    {"s_wait_idle", RDNA_VSCNT, 0, 0},
};

static bool decode_wait_or_hint(const rdna_syntax *s, rdna_instruction *instruction)
{
    for (size_t i = 0; i < COUNT_OF(WAITS); i++) {
        if (strcmp(s->mnemonic, WAITS[i].mnemonic) == 0)
            rdna_add_wait(&instruction->timing, WAITS[i].counter,
                          rdna_immediate(instruction) >> WAITS[i].shift & bit_mask(WAITS[i].bits));
    }
    for (size_t i = 0; i < COUNT_OF(IGNORED); i++) {
        if (strcmp(s->mnemonic, IGNORED[i]) == 0)
            return true;
    }
    return instruction->timing.waits;
}

bool rdna_decode_control(rdna_syntax *s, rdna_instruction *instruction)
{
    if (decode_wait_or_hint(s, instruction)) {
        s->operand_count = s->modifier_count = 0;
        instruction->execute = do_nothing;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(OPCODES); i++) {
        if (strcmp(s->mnemonic, OPCODES[i].mnemonic) != 0)
            continue;
        rdna_operand *operand = instruction->plain.operands;
        for (const char *letter = OPCODES[i].operands; *letter; letter++) {
            if (*letter == 'o')
                *operand++ = rdna_take_typed_operand(s, (rdna_type){'b', 32}).operand;
            else
                rdna_take_word(s);
        }
        instruction->plain.variant = OPCODES[i].variant;
        instruction->execute = OPCODES[i].execute;
        return true;
    }
    return false;
}
