/* The CPU's table of lowerings, and the ops that rely on a wave being a SIMD vector: parameters, lane
 * numbers, derivatives and quad accesses. */
#include "jit/cpu/target.h"

#include "ir/shader/wave.h"
#include "jit/cpu/texels.h"
#include "jit/cpu/tune/constants.h"
#include "jit/cpu/tune/schedule.h"
#include "jit/cpu/watch.h"
#include "jit/cpu/wave.h"
#include "jit/lower/affine.h"
#include "jit/lower/packed.h"
#include "jit/lower/transpose.h"

static LLVMValueRef add_function(jit_lowering *l, const char *name)
{
    LLVMTypeRef params = LLVMPointerTypeInContext(l->context, 0);
    LLVMValueRef function = LLVMAddFunction(
        l->module, name, LLVMFunctionType(LLVMVoidTypeInContext(l->context), &params, 1, /*IsVarArg=*/false));
    char *host = LLVMGetHostCPUName();
    LLVMAddTargetDependentFunctionAttr(function, "tune-cpu", host);
    LLVMDisposeMessage(host);
    LLVMAddTargetDependentFunctionAttr(function, "prefer-vector-width", "512");
    LLVMAddTargetDependentFunctionAttr(function, "min-legal-vector-width", "512");
    return function;
}

static void lower_param(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef pointer =
        jit_offset_pointer(l, LLVMGetParam(l->function, 0), jit_i32(l, instr->imm[0] * sizeof(uint64_t)));
    jit_define_param(l, instr, jit_load_at(l, jit_int_type(l, 64), pointer));
}

static void lower_lane_id(jit_lowering *l, const ir_instr *instr)
{
    jit_component *result = jit_define(l, instr);
    for (unsigned part = 0; part < l->part_count; part++)
        result->parts[part] = jit_lane_numbers(l, part, 1, 1);
    jit_affine_from_lane_id(l, instr);
}

static void lower_quad_id(jit_lowering *l, const ir_instr *instr)
{
    jit_component *result = jit_define(l, instr);
    for (unsigned part = 0; part < l->part_count; part++)
        result->parts[part] = jit_lane_numbers(l, part, 4, 1);
    LLVMValueRef *quads = jit_define_quads(l, result);
    for (unsigned quad = 0; quad < l->shape.width / 4; quad++)
        quads[quad] = jit_i32(l, quad);
}

static void lower_wave_width(jit_lowering *l, const ir_instr *instr)
{
    jit_define(l, instr)->parts[0] = jit_i32(l, l->shape.width);
}

static LLVMValueRef difference(const jit_lowering *l, const LLVMValueRef ends[2],
                               const LLVMValueRef active[2])
{
    LLVMValueRef slope = LLVMBuildFSub(l->builder, ends[1], ends[0], "");
    return jit_select(l, LLVMBuildAnd(l->builder, active[0], active[1], ""), slope,
                      LLVMConstNull(LLVMTypeOf(slope)));
}

static void lower_derivative(jit_lowering *l, const ir_instr *instr)
{
    const unsigned *lanes[2] = {ir_derivative_lanes(instr->op)->from, ir_derivative_lanes(instr->op)->to};
    LLVMValueRef x[JIT_MAX_PARTS] = {0}, exec[JIT_MAX_PARTS] = {0}, ends[2], active[2];
    for (unsigned part = 0; part < l->part_count; part++) {
        x[part] = jit_part(l, ir_source(instr, 0), 0, part, JIT_VECTOR);
        exec[part] = jit_exec(l, part);
    }
    jit_component *result = jit_define(l, instr);
    if (jit_can_pack(l, instr)) {
        LLVMValueRef *packed = jit_define_packed(l, result);
        for (unsigned group = 0; group < jit_packed_count(l); group++) {
            for (unsigned i = 0; i < 2; i++) {
                ends[i] = jit_pack(l, x, group, lanes[i][0]);
                active[i] = jit_pack(l, exec, group, lanes[i][0]);
            }
            packed[group] = difference(l, ends, active);
        }
        return;
    }
    for (unsigned part = 0; part < l->part_count; part++) {
        for (unsigned i = 0; i < 2; i++) {
            ends[i] = jit_shuffle_quads(l, x[part], NULL, lanes[i]);
            active[i] = jit_shuffle_quads(l, exec[part], NULL, lanes[i]);
        }
        result->parts[part] = difference(l, ends, active);
    }
}

/* The address of a quad's piece of one row (see jit/lower/transpose.h). In memory, the quad's four
 * elements form consecutive pieces of four components. */
static LLVMValueRef row_pointer(const jit_lowering *l, const ir_instr *access, ir_type type, unsigned quad,
                                unsigned row)
{
    return jit_quad_pointer(l, access, quad, row * 4 * ir_type_bits(type) / 8);
}

static LLVMTypeRef piece_type(const jit_lowering *l, ir_type type)
{
    return LLVMVectorType(jit_type(l, type, JIT_SCALAR), 4);
}

static void lower_load_quad(jit_lowering *l, const ir_instr *instr)
{
    jit_component *result = jit_define(l, instr);
    unsigned count = ir_type_count(instr->type), quads_in_part = l->lanes / 4;
    for (unsigned part = 0; part < l->part_count; part++) {
        LLVMValueRef vectors[IR_MAX_COMPONENTS];
        for (unsigned row = 0; row < count; row++) {
            LLVMValueRef pieces[JIT_MAX_PART_LANES] = {0};
            for (unsigned i = 0; i < quads_in_part; i++)
                pieces[i] = jit_load_at(l, piece_type(l, instr->type),
                                        row_pointer(l, instr, instr->type, part * quads_in_part + i, row));
            vectors[row] = jit_join_pieces(l, instr->type, pieces, quads_in_part);
        }
        jit_rows_to_components(l, vectors, count);
        for (unsigned c = 0; c < count; c++)
            result[c].parts[part] = vectors[c];
    }
}

/* Each quad finishes its read, blend and write before the next starts, so several quads may have the same
 * address. */
static void lower_store_quad(jit_lowering *l, const ir_instr *instr)
{
    const ir_instr *value = ir_source(instr, 2);
    unsigned count = ir_type_count(value->type), quads_in_part = l->lanes / 4;
    for (unsigned part = 0; part < l->part_count; part++) {
        LLVMValueRef rows[IR_MAX_COMPONENTS], masks[IR_MAX_COMPONENTS];
        for (unsigned c = 0; c < count; c++) {
            rows[c] = jit_part(l, value, c, part, JIT_VECTOR);
            masks[c] = jit_cpu_where_active(l, ir_source(instr, 3), part);
        }
        jit_components_to_rows(l, rows, count);
        jit_components_to_rows(l, masks, count);
        for (unsigned i = 0; i < quads_in_part; i++) {
            for (unsigned row = 0; row < count; row++) {
                LLVMValueRef pointer = row_pointer(l, instr, value->type, part * quads_in_part + i, row);
                LLVMValueRef old = jit_load_at(l, piece_type(l, value->type), pointer);
                LLVMValueRef mask = jit_slice(l, masks[row], 4 * i, 4);
                jit_store_at(l, jit_select(l, mask, jit_slice(l, rows[row], 4 * i, 4), old), pointer);
            }
        }
    }
}

static const jit_target cpu_target = {
    .add_function = add_function,
    .watch = jit_cpu_watch,
    .local_limit = JIT_CPU_LOCAL_LIMIT,
    .ops =
        {
            [IR_OP_PARAM] = lower_param,
            [IR_OP_LANE_ID] = lower_lane_id,
            [IR_OP_QUAD_ID] = lower_quad_id,
            [IR_OP_WAVE_WIDTH] = lower_wave_width,
            [IR_OP_BALLOT] = jit_cpu_lower_ballot,
            [IR_OP_SHUFFLE] = jit_cpu_lower_shuffle,
            [IR_OP_REDUCE] = jit_cpu_lower_wave_arithmetic,
            [IR_OP_SCAN] = jit_cpu_lower_wave_arithmetic,
            [IR_OP_LOAD] = jit_cpu_lower_load,
            [IR_OP_STORE] = jit_cpu_lower_store,
            [IR_OP_ATOMIC] = jit_cpu_lower_atomic,
            [IR_OP_INVOKE] = jit_cpu_lower_invoke,
            [IR_OP_FENCE] = jit_cpu_lower_fence,
            [IR_OP_DDX_COARSE] = lower_derivative,
            [IR_OP_DDY_COARSE] = lower_derivative,
            [IR_OP_DDX_FINE] = lower_derivative,
            [IR_OP_DDY_FINE] = lower_derivative,
            [IR_OP_LOAD_QUAD] = lower_load_quad,
            [IR_OP_STORE_QUAD] = lower_store_quad,
            [IR_OP_PREFETCH] = jit_cpu_lower_prefetch,
            [IR_OP_FCONVERT] = jit_cpu_lower_fconvert,
        },
};

static void tune(const jit_lowering *l)
{
    jit_schedule(l);
    jit_load_constants(l);
    arena_free(l->source->scratch); /* so that LLVM's code generator can use the memory */
}

/* The IR arrives optimized. LLVM's own pipelines cost as much again as code generation and gain nothing. */
LLVMMemoryBufferRef jit_cpu_generate(const jit_isa *isa, const ir_module *module, unsigned width,
                                     const char *name, jit_output output, tw_error *error)
{
    jit_lowering l = {
        .source = module,
        .target = &cpu_target,
        .shape = {width, isa->register_lanes, .has_mask_registers = isa->has_mask_registers,
                  .is_avx512 = strcmp(isa->name, "avx512") == 0},
    };
    jit_machine machine = {.cpu = isa->llvm_cpu,
                           .features = "",
                           .tune = tune,
                           .level = LLVMCodeGenLevelLess,
                           .passes = "function(" JIT_CLEAN_UP ")"};
    return jit_generate(&l, &machine, name, output, error);
}
