/* Moves between lanes and between registers: DPP, the permutes, single lanes, and indexing by M0. */
#include "jit/gpu/sim/instruction.h"

enum {
    /* The pattern of ds_swizzle: a permutation of each quad, or masks to and, or and xor a lane's number
     * with. */
    SWIZZLE_QUAD_MODE = 0x8000,
    SWIZZLE_OTHER_MODES = 0xc000,
    SWIZZLE_OR_SHIFT = 5,
    SWIZZLE_XOR_SHIFT = 10,

    ROW = 16,
    HALF_WAVE = 32, /* the reach of the LDS's crossbar, also in wave64 */
};

/* The lane of its row that lane `i` of a row reads. One outside the row is none. */
typedef int dpp_pattern(int i, int argument);

static int quad_permute(int i, int argument)
{
    return (i & ~3) | (argument >> 2 * (i & 3) & 3);
}

static int octet_permute(int i, int argument)
{
    return (i & ~7) | (argument >> 3 * (i & 7) & 7);
}

static int shift_left(int i, int argument)
{
    return i + argument;
}

static int shift_right(int i, int argument)
{
    return i - argument;
}

static int rotate_right(int i, int argument)
{
    return (i - argument) & (ROW - 1);
}

static int share(int i, int argument)
{
    (void)i;
    return argument;
}

static int flip(int i, int argument)
{
    return i ^ argument;
}

static const struct {
    const char *modifier;
    dpp_pattern *pattern;
    unsigned entry_bits, argument;
} DPP_PATTERNS[] = {
    {"quad_perm", quad_permute, 2, 0}, {"dpp8", octet_permute, 3, 0},   {"row_shl", shift_left, 0, 0},
    {"row_shr", shift_right, 0, 0},    {"row_ror", rotate_right, 0, 0}, {"row_share", share, 0, 0},
    {"row_xmask", flip, 0, 0},         {"row_mirror", flip, 0, 15},     {"row_half_mirror", flip, 0, 7},
};

bool rdna_take_dpp(rdna_syntax *s, rdna_shuffle *shuffle)
{
    for (size_t i = 0; i < COUNT_OF(DPP_PATTERNS); i++) {
        int64_t argument = DPP_PATTERNS[i].argument;
        if (!rdna_take_list(s, DPP_PATTERNS[i].modifier, DPP_PATTERNS[i].entry_bits, &argument))
            continue;
        int64_t rows = rdna_take_number(s, "row_mask", 15), banks = rdna_take_number(s, "bank_mask", 15);
        shuffle->reads_inactive = rdna_take_flag(s, "fi");
        shuffle->zero_for_none = rdna_take_flag(s, "bound_ctrl") || DPP_PATTERNS[i].pattern == octet_permute;
        for (int lane = 0; lane < RDNA_MAX_LANES; lane++) {
            int source = DPP_PATTERNS[i].pattern(lane % ROW, argument);
            shuffle->sources[lane] = source >= 0 && source < ROW ? lane / ROW * ROW + source : -1;
            shuffle->enabled |= (uint64_t)(rows >> lane / ROW & banks >> lane % ROW / 4 & 1) << lane;
        }
        return true;
    }
    return false;
}

uint64_t rdna_gather(rdna_wave *w, const rdna_shuffle *shuffle, const rdna_operand *operand, uint64_t *values)
{
    uint64_t active = rdna_mask(w, RDNA_EXEC), written = 0;
    foreach_lane (lane, active & shuffle->enabled) {
        uint8_t source = shuffle->sources[lane];
        bool exists = source < w->lanes && (shuffle->reads_inactive || (active >> source & 1));
        values[lane] = exists ? rdna_read(w, operand, source) : 0;
        written |= (uint64_t)(exists || shuffle->zero_for_none) << lane;
    }
    return written;
}

static bool move_shuffled(rdna_wave *w, rdna_shuffle *shuffle, const rdna_operand *to,
                          const rdna_operand *from)
{
    uint64_t values[RDNA_MAX_LANES];
    shuffle->enabled = UINT64_MAX;
    foreach_lane (lane, rdna_gather(w, shuffle, from, values))
        rdna_write(w, to, lane, values[lane]);
    return true;
}

/* Four bits a lane choose within its row, or within the neighbouring row if the variant is ROW. */
static bool permute_rows(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_plain *p = &instruction->plain;
    uint64_t selectors = rdna_read(w, &p->operands[3], 0) << 32 | (uint32_t)rdna_read(w, &p->operands[2], 0);
    rdna_shuffle shuffle = {.reads_inactive = p->modifier & 1, .zero_for_none = p->modifier & 2};
    for (unsigned lane = 0; lane < w->lanes; lane++)
        shuffle.sources[lane] = (lane / ROW * ROW ^ p->variant) + (selectors >> lane % ROW * 4 & 15);
    return move_shuffled(w, &shuffle, &p->operands[0], &p->operands[1]);
}

/* In wave32 no lane has a source, so nothing happens. */
static bool swap_half_waves(rdna_wave *w, const rdna_instruction *instruction)
{
    rdna_shuffle shuffle = {.reads_inactive = true};
    for (unsigned lane = 0; lane < w->lanes; lane++)
        shuffle.sources[lane] = lane ^ HALF_WAVE;
    return move_shuffled(w, &shuffle, &instruction->plain.operands[0], &instruction->plain.operands[1]);
}

static bool swizzle(rdna_wave *w, const rdna_instruction *instruction)
{
    unsigned pattern = rdna_immediate(instruction);
    if (pattern >= SWIZZLE_OTHER_MODES)
        return error_set(w->group->error, "unknown swizzle pattern 0x%x", pattern);
    rdna_shuffle shuffle = {.zero_for_none = true};
    for (int lane = 0; lane < (int)w->lanes; lane++) {
        unsigned source =
            (((lane & pattern) | pattern >> SWIZZLE_OR_SHIFT) ^ pattern >> SWIZZLE_XOR_SHIFT) % HALF_WAVE;
        shuffle.sources[lane] =
            pattern & SWIZZLE_QUAD_MODE ? quad_permute(lane, pattern) : (int)source + (lane & HALF_WAVE);
    }
    return move_shuffled(w, &shuffle, &instruction->plain.operands[0], &instruction->plain.operands[1]);
}

/* Each lane's address names the lane that it reads from or, if the variant is set, writes to. */
static bool permute_by_address(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_plain *p = &instruction->plain;
    rdna_shuffle shuffle = {.zero_for_none = true};
    memset(shuffle.sources, -1, sizeof shuffle.sources);
    foreach_lane (lane, rdna_mask(w, RDNA_EXEC)) {
        unsigned other =
            (rdna_read(w, &p->operands[1], lane) + p->modifier) / 4 % HALF_WAVE + (lane & HALF_WAVE);
        shuffle.sources[p->variant ? other : lane] = p->variant ? lane : other;
    }
    return move_shuffled(w, &shuffle, &p->operands[0], &p->operands[2]);
}

static bool read_first_lane(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_operand *operands = instruction->plain.operands;
    uint64_t active = rdna_mask(w, RDNA_EXEC);
    rdna_write(w, &operands[0], 0, rdna_read(w, &operands[1], active ? __builtin_ctzll(active) : 0));
    return true;
}

/* Reads or writes one lane, active or not. The scalar side has no use for the lane's number. */
static bool move_lane(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_operand *operands = instruction->plain.operands;
    unsigned lane = rdna_read(w, &operands[2], 0) & (w->lanes - 1);
    rdna_write(w, &operands[0], lane, rdna_read(w, &operands[1], lane));
    return true;
}

static bool swap_registers(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_operand *operands = instruction->plain.operands;
    foreach_lane (lane, rdna_mask(w, RDNA_EXEC)) {
        uint64_t first = rdna_read(w, &operands[0], lane);
        rdna_write(w, &operands[0], lane, rdna_read(w, &operands[1], lane));
        rdna_write(w, &operands[1], lane, first);
    }
    return true;
}

enum {
    INDEX_DESTINATION = 1,
    INDEX_SOURCE = 2,
};

/* Adds M0 to the register's number. False if that is past the last register. */
static bool index_register(const rdna_wave *w, rdna_operand *operand)
{
    uint64_t first = (uint64_t)operand->first + w->scalars[RDNA_M0];
    unsigned limit = operand->kind == RDNA_VECTOR ? w->group->object->vector_count : RDNA_VCC;
    bool fits = first + operand->count <= limit;
    operand->first = fits ? first : 0;
    return fits;
}

/* Out of range, a source is register 0 and a destination is not written. */
static bool move_indexed(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_plain *p = &instruction->plain;
    rdna_operand to = p->operands[0], from = p->operands[1];
    if (p->variant & INDEX_SOURCE)
        index_register(w, &from);
    if ((p->variant & INDEX_DESTINATION) && !index_register(w, &to))
        return true;
    foreach_lane (lane, to.kind == RDNA_VECTOR ? rdna_mask(w, RDNA_EXEC) : 1)
        rdna_write(w, &to, lane, rdna_read(w, &from, lane));
    return true;
}

static const struct {
    const char *mnemonic;
    rdna_execute *execute;
    unsigned operand_count, variant;
    const char *modifier;
} OPCODES[] = {
    {"v_permlane16_b32", permute_rows, 4, 0, "op_sel"},
    {"v_permlanex16_b32", permute_rows, 4, ROW, "op_sel"},
    {"v_permlane64_b32", swap_half_waves, 2, 0, NULL},
    {"ds_swizzle_b32", swizzle, 2, 0, "offset"},
    {"ds_bpermute_b32", permute_by_address, 3, false, "offset"},
    {"ds_permute_b32", permute_by_address, 3, true, "offset"},
    {"v_readfirstlane_b32", read_first_lane, 2, 0, NULL},
    {"v_readlane_b32", move_lane, 3, 0, NULL},
    {"v_writelane_b32", move_lane, 3, 0, NULL},
    {"v_swap_b32", swap_registers, 2, 0, NULL},
    {"v_movreld_b32", move_indexed, 2, INDEX_DESTINATION, NULL},
    {"v_movrels_b32", move_indexed, 2, INDEX_SOURCE, NULL},
    {"v_movrelsd_b32", move_indexed, 2, INDEX_SOURCE | INDEX_DESTINATION, NULL},
    {"s_movreld_b32", move_indexed, 2, INDEX_DESTINATION, NULL},
    {"s_movreld_b64", move_indexed, 2, INDEX_DESTINATION, NULL},
    {"s_movrels_b32", move_indexed, 2, INDEX_SOURCE, NULL},
    {"s_movrels_b64", move_indexed, 2, INDEX_SOURCE, NULL},
};

bool rdna_decode_lanes(rdna_syntax *s, rdna_instruction *instruction)
{
    for (size_t i = 0; i < COUNT_OF(OPCODES); i++) {
        if (strcmp(s->mnemonic, OPCODES[i].mnemonic) != 0)
            continue;
        rdna_plain *p = &instruction->plain;
        rdna_type type = rdna_parse_type(strrchr(s->mnemonic, '_') + 1);
        p->operands[0] = rdna_take_destination(s);
        for (unsigned j = 1; j < OPCODES[i].operand_count; j++)
            p->operands[j] = rdna_take_typed_operand(s, type).operand;
        instruction->timing.event = s->mnemonic[0] == 'd' ? RDNA_LDS_ACCESS : RDNA_NO_EVENT;
        p->variant = OPCODES[i].variant;
        p->modifier = OPCODES[i].modifier ? rdna_take_number(s, OPCODES[i].modifier, 0) : 0;
        instruction->execute = OPCODES[i].execute;
        return true;
    }
    return false;
}
