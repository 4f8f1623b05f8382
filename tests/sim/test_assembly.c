/* Single instructions, for the modifiers, the modes and the special cases that compiled arithmetic does not
 * pin down. The expected values are worked out from the ISA guide. */
#include <inttypes.h>

#include "tests/sim/harness.h"

typedef struct assembly_case {
    const char *text;
    uint64_t inputs[3];
    uint64_t expected;
} assembly_case;

/* A result that leaves register 7 as it was. */
#define LOW(bits) (0x1111222200000000u | (bits))
#define THEN_WAIT "\ns_waitcnt lgkmcnt(0)"
#define THEN_SCC "\ns_cselect_b32 s7, 1, 0"

static const assembly_case VECTOR_CASES[] = {
    {"v_add_f32 v6, -|v0|, neg(0.5)", {0x40000000}, LOW(0xc0200000)},
    {"v_add_f32 v6, v0, v2 clamp", {0x3f800000, 0x3f800000}, LOW(0x3f800000)},
    {"v_add_f32 v6, v0, v2 clamp", {0x7fc00000}, LOW(0)},
    /* The hardware ignores an output modifier in IEEE mode, or while it keeps denormals. */
    {"v_add_f32 v6, v0, v2 div:2", {0x40000000, 0x40800000}, LOW(0x40c00000)},
    {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 6), 0\nv_add_f32 v6, v0, v2 div:2",
     {0x40000000, 0x40800000},
     LOW(0x40400000)},
    /* The flag is set only where the quotient needs scaling back. */
    {"v_div_scale_f32 v6, vcc_lo, v0, v2, v0\nv_cndmask_b32 v7, 0, 1, vcc_lo",
     {0x3f800000, 0x40400000},
     0x3f800000},
    {"v_div_scale_f32 v6, vcc_lo, v2, v2, v0\nv_cndmask_b32 v7, 0, 1, vcc_lo",
     {0x7e800000, 0x3f800000},
     0x15f800000},
    /* v_add_f16 v6, v0, v2 op_sel:[1,0,1], whose selects LLVM's disassembler does not print. */
    {".long 0xd5324806, 0x00020500", {0x40000000, 0x3c00}, LOW(0x42004444)},
    {"v_sub_f32 v6, v0, v0", {0x7f800000}, LOW(0xffc00000)},
    {"v_mul_f32 v6, 0.15915494, v0", {0x3f800000}, LOW(0x3e22f983)},
    {"v_add_f64 v[6:7], 0x40090000, v[0:1]", {0}, 0x4009000000000000},
    /* Literals whose values could have been inline constants. */
    {".long 0x4a0c00ff, 1 ; v_add_nc_u32 v6, lit(1), v0", {2}, LOW(3)},
    {".long 0x060c00ff, 0x3f800000 ; v_add_f32 v6, lit(1.0), v0", {0x40000000}, LOW(0x40400000)},
    {"v_max_f32 v6, v0, v2", {0x7f800001, 0x3f800000}, LOW(0x7fc00001)},
    {"v_min_f32 v6, v0, v2", {0, 0x80000000}, LOW(0x80000000)},
    {"v_med3_f32 v6, v0, v2, v4", {0x40400000, 0x3f800000, 0x40000000}, LOW(0x40000000)},
    {"v_fract_f32 v6, v0", {0x80000001}, LOW(0x3f7fffff)},
    {"v_frexp_mant_f32 v6, v0\nv_frexp_exp_i32_f32 v7, v0", {3}, 0xffffff6d3f400000},
    {"v_cmp_class_f32 vcc_lo, v0, v2\nv_cndmask_b32 v6, 0, 1, vcc_lo", {0x80000001, 1 << 4}, LOW(1)},
    {"v_sin_f32 v6, v0\nv_cos_f32 v7, v0", {0x3f400000}, 0x00000000bf800000},
    {"v_exp_f32 v6, v0\nv_log_f32 v7, v2", {0x3f000000, 1}, 0xff8000003fb504f3},
    {"v_rsq_f32 v6, v0\nv_rcp_f32 v7, v2", {0x40800000, 0x7f000000}, 0x000000003f000000},
    /* The product is a little more than a tie, by less than a double can hold beside the addend. */
    {"v_fma_f32 v6, v0, v2, v4", {0x3f800800, 0x337ff001, 0x3f800000}, LOW(0x3f800001)},

    {"s_denorm_mode 12\nv_add_f32 v6, v0, v0\ns_denorm_mode 15\nv_add_f32 v7, v0, v0",
     {1},
     0x0000000200000000},
    {"s_round_mode 1\nv_add_f32 v6, 1.0, v0\ns_round_mode 0\nv_add_f32 v7, 1.0, v0", {1}, 0x3f8000003f800001},
    {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 3\nv_cvt_f16_f32 v6, v0", {0x7f000000}, LOW(0x33337bff)},

    {"v_cvt_u32_f32 v6, v0\nv_cvt_i32_f32 v7, v2", {0xbf800000, 0x7f800000}, 0x7fffffff00000000},
    {"v_cvt_f32_ubyte2 v6, v0", {0x00030000}, LOW(0x40400000)},
    {"v_cvt_pk_rtz_f16_f32 v6, v0, v2", {0x3f801fff, 0xc0000000}, LOW(0xc0003c00)},
    {"v_cvt_pk_norm_i16_f32 v6, v0, v2", {0x3f800000, 0xc0000000}, LOW(0x80017fff)},
    {"v_pack_b32_f16 v6, v0, -v2 op_sel:[1,0,0]", {0x3c000000, 0x4000}, LOW(0xc0003c00)},

    {"v_add_f16 v6, 1.0, v0", {0x3c00}, LOW(0x33334000)},
    {"v_fma_f16 v6, v0, v2, v4 op_sel:[1,0,0,1]", {0x40000000, 0x4200, 0x3c00}, LOW(0x47004444)},
    {"v_pk_add_f16 v6, v0, v2 op_sel:[1,0] op_sel_hi:[0,0] neg_hi:[0,1]",
     {0x40004400, 0x3c00},
     LOW(0x42004200)},
    {"v_pk_mul_f16 v6, v0, 2.0 op_sel_hi:[1,0]", {0x40003c00}, LOW(0x44004000)},
    {"v_pk_sub_u16 v6, v0, v2 clamp", {0x00010009, 0x00020002}, LOW(0x00000007)},
    {"v_fma_mix_f32 v6, v0, -v2, v4 op_sel:[1,0,0] op_sel_hi:[1,0,1]",
     {0x40000000, 0x40400000, 0x3c00},
     LOW(0xc0a00000)},
    {"v_fma_mixhi_f16 v6, v0, v2, 0", {0x40000000, 0x40400000}, LOW(0x46004444)},

    {"v_dual_mov_b32 v6, v7 :: v_dual_mov_b32 v7, v6", {0}, 0x3333444411112222},
    {"s_mov_b32 vcc_lo, -1\nv_dual_fmaak_f32 v6, v0, v2, 0x3f800000 :: v_dual_cndmask_b32 v7, v1, v3",
     {0x40000000, 0x940400000},
     0x940e00000},
    {"v_swap_b32 v6, v7", {0}, 0x3333444411112222},
    {"v_perm_b32 v6, v0, v2, v4", {0x80000042, 0x1700, 0x0b0c0401}, LOW(0xff004217)},
    {"v_bfe_i32 v6, v0, 4, 4\nv_alignbit_b32 v7, v0, v2, 8", {0x90, 0x100}, 0x90000001fffffff9},
    {"v_mad_i32_i24 v6, v0, v2, v4", {0x01ffffff, 3, 1}, LOW(0xfffffffe)},
    {"v_dot4_i32_iu8 v6, v0, v2, v4 neg_lo:[1,0,0]", {0x02ff, 0x03ff, 1}, LOW(0xffffff08)},
    {"s_mov_b32 m0, 2\nv_movrels_b32 v6, v0\nv_movreld_b32 v5, v0", {7, 8}, 0x700000008},
    {"v_cmpx_eq_u32 1, v0\nv_mov_b32 v6, 0\ns_mov_b32 exec_lo, -1", {2}, LOW(0x33334444)},
};

static const assembly_case SCALAR_CASES[] = {
    {"s_add_i32 s6, s0, s2" THEN_SCC, {0x7fffffff, 1}, 0x180000000},
    {"s_add_u32 s6, s0, s2" THEN_SCC, {0x7fffffff, 1}, 0x080000000},
    {"s_lshl2_add_u32 s6, s0, s2" THEN_SCC, {0x40000001, 1}, 0x100000005},
    {"s_and_not1_b32 s6, s0, s2" THEN_SCC, {6, 7}, 0},
    {"s_movk_i32 s6, 0xfff0\ns_mulk_i32 s6, 3\ns_cmpk_lt_i32 s6, 0xffff" THEN_SCC, {0}, 0x1ffffffd0},
    {"s_cmpk_eq_u32 s0, 0xffff" THEN_SCC, {0xffff}, 0x133334444},
    {"s_bitset1_b64 s[6:7], s0", {63}, 0x9111222233334444},
    {"s_bfe_i64 s[6:7], s[0:1], 0x80020", {0x8000000000}, 0xffffffffffffff80},
    {"s_mov_b64 s[6:7], 0x80000000", {0}, 0x80000000},
    {"s_wqm_b32 s6, s0\ns_pack_hl_b32_b16 s7, s0, s2", {0x20001, 5}, 0x00050002000f000f},
    {"s_mov_b32 m0, 4\ns_movrels_b64 s[6:7], s[0:1]", {1, 2, 3}, 3},
    {"s_or_saveexec_b32 s6, s0\ns_mov_b32 s7, exec_lo\ns_mov_b32 exec_lo, s6", {6}, 0x700000001},
    {"s_getreg_b32 s6, hwreg(HW_REG_MODE, 4, 6)", {0}, LOW(0x3f)},
};

static void check_cases(const assembly_case *cases, size_t count, bool scalar)
{
    arena memory = {0};
    for (const assembly_case *test = cases; test < cases + count; test++) {
        kernel_data data = {0};
        for (unsigned i = 0; i < ITEM_COUNT; i++)
            memcpy(data.in[i], test->inputs, sizeof test->inputs);
        kernel_source source = kernel_from_assembly(&memory, test->text, scalar, false);
        kernel_run(&source, &data);
        for (unsigned i = 0; i < ITEM_COUNT; i++) {
            if (data.out[i] != test->expected)
                fail_msg("%s: %" PRIx64 ", not %" PRIx64, test->text, data.out[i], test->expected);
        }
    }
    arena_free(&memory);
}

static void vector_instructions(void **state)
{
    (void)state;
    check_cases(VECTOR_CASES, COUNT_OF(VECTOR_CASES), false);
}

static void scalar_instructions(void **state)
{
    (void)state;
    check_cases(SCALAR_CASES, COUNT_OF(SCALAR_CASES), true);
}

enum {
    UNWRITTEN = 0x33334444,
    ZERO = -1,
    KEPT = -2,
};

/* Each takes the lane's number and the wave's size, and gives the lane that it reads, ZERO or KEPT. */
#define WITHOUT_LANE_0(text) "s_bitset0_b32 exec_lo, 0\n" text "\ns_bitset1_b32 exec_lo, 0"
#define LANE_CASES(X)                                                                                   \
    X(quad, "v_mov_b32 v6, v0 quad_perm:[1,2,3,0]", (i & ~3) | ((i + 1) & 3))                           \
    X(shift_right, "v_mov_b32 v6, v0 row_shr:3", i % 16 < 3 ? KEPT : i - 3)                             \
    X(shift_left, "v_mov_b32 v6, v0 row_shl:1 bound_ctrl:1", i % 16 == 15 ? ZERO : i + 1)               \
    X(rotate, "v_mov_b32 v6, v0 row_ror:1", i % 16 == 0 ? i + 15 : i - 1)                               \
    X(masked, "v_mov_b32 v6, v0 row_mirror row_mask:0xa bank_mask:0x3", (i & 24) == 16 ? i ^ 15 : KEPT) \
    X(octets, "v_mov_b32 v6, v0 dpp8:[7,6,5,4,3,2,1,0]", i ^ 7)                                         \
    X(inactive, WITHOUT_LANE_0("v_mov_b32 v6, v0 row_share:0"), i < 16 ? KEPT : i & ~15)                \
    X(fetched, WITHOUT_LANE_0("v_mov_b32 v6, v0 row_xmask:1 fi:1"), i == 0 ? KEPT : i ^ 1)              \
    X(row, "v_permlane16_b32 v6, v0, 0, -1", i & 8 ? i | 15 : i & ~15)                                  \
    X(other_row, "v_permlanex16_b32 v6, v0, -1, -1", (i ^ 16) | 15)                                     \
    X(other_half, "v_permlane64_b32 v6, v0", lanes == 64 ? i ^ 32 : KEPT)                               \
    X(swizzle, "ds_swizzle_b32 v6, v0 offset:swizzle(SWAP,4)" THEN_WAIT, i ^ 4)                         \
    X(pull, "ds_bpermute_b32 v6, v2, v0 offset:4" THEN_WAIT, (i & 32) | ((i + 1) & 31))                 \
    X(push, "ds_permute_b32 v6, v2, v0 offset:4" THEN_WAIT, (i & 32) | ((i - 1) & 31))                  \
    X(first, WITHOUT_LANE_0("v_readfirstlane_b32 s8, v0\nv_mov_b32 v6, s8"), i == 0 ? KEPT : 1)         \
    X(single, "v_readlane_b32 s8, v0, 37\nv_writelane_b32 v6, s8, 2", i == 2 ? 37 % lanes : KEPT)       \
    X(count, "v_mbcnt_lo_u32_b32 v6, -1, v4\nv_mbcnt_hi_u32_b32 v6, -1, v6", i)

#define DEFINE_SOURCE(name, text, expression)  \
    static int source_##name(int i, int lanes) \
    {                                          \
        (void)lanes;                           \
        return expression;                     \
    }
LANE_CASES(DEFINE_SOURCE)

typedef struct lane_case {
    const char *text;
    int (*source)(int i, int lanes);
} lane_case;

/* A lane holds its work-item's number plus 1,000 in v0, four times its own in v2, and lane 0's v0 in v4. */
static void moves_between_lanes(void **state)
{
    const lane_case *test = *state;
    arena memory = {0};
    for (int lanes = 32; lanes <= 64; lanes += 32) {
        kernel_data data = {0};
        for (int i = 0; i < ITEM_COUNT; i++)
            memcpy(data.in[i], (uint64_t[]){1000 + i, 4 * (i % lanes), 1000 + i - i % lanes},
                   sizeof data.in[i]);
        kernel_source source = kernel_from_assembly(&memory, test->text, false, lanes == 64);
        kernel_run(&source, &data);
        for (int i = 0; i < ITEM_COUNT; i++) {
            int from = test->source(i % lanes, lanes);
            assert_int_equal((uint32_t)data.out[i], from == KEPT   ? UNWRITTEN
                                                    : from == ZERO ? 0
                                                                   : data.in[i][2] + from);
        }
    }
    arena_free(&memory);
}

int main(void)
{
#define LIST_CASE(name, text, expression) \
    {#name, moves_between_lanes, NULL, NULL, &(lane_case){text, source_##name}},
    const struct CMUnitTest tests[] = {cmocka_unit_test(vector_instructions),
                                       cmocka_unit_test(scalar_instructions), LANE_CASES(LIST_CASE)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
