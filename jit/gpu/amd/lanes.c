/* Cross-lane moves on RDNA, through DPP, swizzles and permutes. In wave64, the permutes reach only within
 * each half of the wave. */
#include "ir/shader/wave.h"
#include "jit/gpu/amd/amd.h"
#include "jit/lower/transpose.h"

enum {
    ROW = 16,
    HALF = 32,
    DPP_ROW_XOR = 0x160, /* plus a mask; below 0x100, a control picks lanes of the quad */
    SWIZZLE_SWAP_ROWS = ROW << 10 | (HALF - 1),
};

LLVMValueRef amd_lane_id(const jit_lowering *l)
{
    LLVMValueRef all = jit_i32(l, UINT32_MAX);
    LLVMValueRef lane = gpu_call(l, AMDGCN("mbcnt.lo"), gpu_int(l), all, jit_i32(l, 0));
    return gpu_of(l)->wave_size == HALF ? lane : gpu_call(l, AMDGCN("mbcnt.hi"), gpu_int(l), all, lane);
}

/* Helper lanes take part in a subgroup operation, so an integer that it gives is computed in whole quads. */
static LLVMValueRef with_helpers(const jit_lowering *l, LLVMValueRef x)
{
    if (l->source->info.stage != IR_STAGE_FRAGMENT)
        return x;
    return gpu_call(l, LLVMTypeOf(x) == gpu_int(l) ? AMDGCN("wqm.i32") : AMDGCN("wqm.i64"), LLVMTypeOf(x), x);
}

LLVMValueRef amd_ballot(const jit_lowering *l, LLVMValueRef condition)
{
    unsigned size = gpu_of(l)->wave_size;
    const char *name = size == HALF ? AMDGCN("ballot.i32") : AMDGCN("ballot.i64");
    return with_helpers(l, gpu_call(l, name, jit_int_type(l, size), condition));
}

static LLVMValueRef read_lane(const jit_lowering *l, LLVMValueRef x, LLVMValueRef lane)
{
    return gpu_call(l, AMDGCN("readlane.i32"), gpu_int(l), x, lane);
}

static LLVMValueRef move_by_dpp(const jit_lowering *l, LLVMValueRef x, unsigned control)
{
    LLVMValueRef every = jit_i32(l, 0xf);
    return gpu_call(l, AMDGCN("update.dpp.i32"), gpu_int(l), LLVMGetPoison(gpu_int(l)), x,
                    jit_i32(l, control), every, every, gpu_bool(l, true));
}

static LLVMValueRef in_upper_half(const jit_lowering *l, LLVMValueRef lane)
{
    return LLVMBuildICmp(l->builder, LLVMIntUGE, lane, jit_i32(l, HALF), "");
}

static LLVMValueRef word_offset(const jit_lowering *l, LLVMValueRef index)
{
    return LLVMBuildShl(l->builder, index, jit_i32(l, 2), "");
}

static LLVMValueRef permute_half(const jit_lowering *l, LLVMValueRef x, LLVMValueRef index)
{
    return gpu_call(l, AMDGCN("ds.bpermute"), gpu_int(l), word_offset(l, index), x);
}

/* A wave's accesses to shared memory keep their order, so volatile ones need no fence. */
static LLVMValueRef shuffle_in_memory(gpu_lowering *g, LLVMValueRef x, LLVMValueRef index)
{
    const jit_lowering *l = &g->l;
    if (!g->exchange)
        g->exchange = gpu_shared_array(l, "exchange", g->group_size * sizeof(uint32_t));
    LLVMValueRef own = g->backend->local_index(l);
    LLVMValueRef other =
        LLVMBuildOr(l->builder, LLVMBuildAnd(l->builder, own, jit_i32(l, -g->wave_size), ""), index, "");
    LLVMSetVolatile(LLVMBuildStore(l->builder, x, jit_offset_pointer(l, g->exchange, word_offset(l, own))),
                    true);
    gpu_call(l, AMDGCN("wave.barrier"), gpu_void(l), );
    LLVMValueRef value =
        jit_load_at(l, gpu_int(l), jit_offset_pointer(l, g->exchange, word_offset(l, other)));
    LLVMSetVolatile(value, true);
    gpu_call(l, AMDGCN("wave.barrier"), gpu_void(l), );
    return value;
}

LLVMValueRef amd_shuffle(gpu_lowering *g, LLVMValueRef x, LLVMValueRef index, bool index_is_uniform)
{
    const jit_lowering *l = &g->l;
    if (index_is_uniform)
        return read_lane(l, x, index);
    if (g->wave_size == HALF)
        return permute_half(l, x, index);
    if (!amd_is_rdna3(l))
        return shuffle_in_memory(g, x, index);
    LLVMValueRef near = permute_half(l, x, index);
    LLVMValueRef far = permute_half(l, gpu_call(l, AMDGCN("permlane64.i32"), gpu_int(l), x), index);
    return jit_select(l, in_upper_half(l, LLVMBuildXor(l->builder, index, amd_lane_id(l), "")), far, near);
}

LLVMValueRef amd_swap_blocks(gpu_lowering *g, LLVMValueRef x, unsigned size)
{
    const jit_lowering *l = &g->l;
    if (size < ROW)
        return move_by_dpp(l, x, DPP_ROW_XOR + size);
    if (size == ROW)
        return gpu_call(l, AMDGCN("ds.swizzle"), gpu_int(l), x, jit_i32(l, SWIZZLE_SWAP_ROWS));
    LLVMValueRef lower = read_lane(l, x, jit_i32(l, 0)), upper = read_lane(l, x, jit_i32(l, HALF));
    return jit_select(l, in_upper_half(l, amd_lane_id(l)), lower, upper);
}

static LLVMValueRef pick_in_quad(const jit_lowering *l, LLVMValueRef x, const unsigned lanes[4])
{
    return move_by_dpp(l, x, lanes[0] | lanes[1] << 2 | lanes[2] << 4 | lanes[3] << 6);
}

LLVMValueRef amd_permute_quad(const jit_lowering *l, LLVMValueRef x, const unsigned lanes[4])
{
    LLVMValueRef bits = pick_in_quad(l, LLVMBuildBitCast(l->builder, x, gpu_int(l), ""), lanes);
    return LLVMBuildBitCast(l->builder, bits, gpu_float(l), "");
}

/* A lane that the hardware has switched off reads as zero. */
static LLVMValueRef is_active(const jit_lowering *l, const unsigned lanes[4])
{
    LLVMValueRef own =
        l->all_active ? jit_i32(l, 1) : LLVMBuildZExt(l->builder, jit_exec(l, 0), gpu_int(l), "");
    return LLVMBuildIsNotNull(l->builder, pick_in_quad(l, own, lanes), "");
}

/* As on the CPU, it is zero if one of its two lanes is inactive. */
LLVMValueRef amd_derivative(const jit_lowering *l, const ir_instr *at, ir_op op, LLVMValueRef x)
{
    const ir_derivative *lanes = ir_derivative_lanes(op);
    LLVMValueRef start = amd_permute_quad(l, x, lanes->from);
    LLVMValueRef slope = LLVMBuildFSub(l->builder, amd_permute_quad(l, x, lanes->to), start, "");
    if (gpu_of(l)->is_parted[at->id]) {
        LLVMValueRef starts = is_active(l, lanes->from);
        slope = jit_select(l, LLVMBuildAnd(l->builder, starts, is_active(l, lanes->to), ""), slope,
                           LLVMConstNull(gpu_float(l)));
    }
    return amd_whole_quad(l, slope);
}

void amd_lower_derivative(jit_lowering *l, const ir_instr *instr)
{
    gpu_define(l, instr, amd_derivative(l, instr, instr->op, jit_scalar(l, ir_source(instr, 0), 0)));
}

LLVMValueRef amd_whole_quad(const jit_lowering *l, LLVMValueRef x)
{
    return l->source->info.stage == IR_STAGE_FRAGMENT ? gpu_call(l, AMDGCN("wqm.f32"), gpu_float(l), x) : x;
}

LLVMValueRef amd_fill_wave(const jit_lowering *l, LLVMValueRef x, LLVMValueRef otherwise)
{
    return gpu_call(l, AMDGCN("set.inactive.i32"), gpu_int(l), x, otherwise);
}

LLVMValueRef amd_from_whole_wave(const jit_lowering *l, LLVMValueRef x)
{
    return with_helpers(l, gpu_call(l, AMDGCN("strict.wwm.i32"), gpu_int(l), x));
}
