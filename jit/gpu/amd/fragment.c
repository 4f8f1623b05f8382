/* AMD pixel shaders: barycentric interpolation of the attributes that the hardware puts in shared memory
 * (LDS), discard, and the exports of colour and depth. */
#include "jit/gpu/amd/amd.h"

/* LLVM knows the vector arguments by their order, and asks the hardware only for those that are used. */
static const char ARGUMENTS[] = "LI"
                                "ppptpppf"
                                "ffff"
                                "fiii";

enum {
    PRIMITIVE_MASK = 1,
    PERSPECTIVE_CENTRE = 3,
    PERSPECTIVE_CENTROID = 4,
    LINEAR_CENTRE = 7,
    LINEAR_CENTROID = 8,
    POSITION = 10,
    FRONT_FACE = 14,
};

enum {
    EXPORT_DEPTH = 8,
    EXPORT_NOTHING = 9, /* RDNA3 has an export of no components in its place */
    FIRST_VERTEX = 2,   /* as v_interp_mov numbers it */
};

static LLVMValueRef add_function(jit_lowering *l, const char *name)
{
    return amd_add_shader(l, name, LLVMAMDGPUPSCallConv, ARGUMENTS);
}

static LLVMValueRef barycentric(const jit_lowering *l, ir_interpolation mode, unsigned index)
{
    static const uint8_t arguments[IR_INTERPOLATION_COUNT] = {
        [IR_SMOOTH] = PERSPECTIVE_CENTRE,
        [IR_NO_PERSPECTIVE] = LINEAR_CENTRE,
        [IR_SMOOTH_CENTROID] = PERSPECTIVE_CENTROID,
        [IR_NO_PERSPECTIVE_CENTROID] = LINEAR_CENTROID,
    };
    LLVMValueRef pair = LLVMGetParam(l->function, arguments[mode]);
    return LLVMBuildExtractElement(l->builder, pair, jit_i32(l, index), "");
}

static LLVMValueRef interpolate_rdna2(const jit_lowering *l, LLVMValueRef attribute, LLVMValueRef channel,
                                      ir_interpolation mode)
{
    LLVMValueRef mask = LLVMGetParam(l->function, PRIMITIVE_MASK);
    if (mode == IR_FLAT)
        return gpu_call(l, AMDGCN("interp.mov"), gpu_float(l), jit_i32(l, FIRST_VERTEX), channel, attribute,
                        mask);
    LLVMValueRef part =
        gpu_call(l, AMDGCN("interp.p1"), gpu_float(l), barycentric(l, mode, 0), channel, attribute, mask);
    return gpu_call(l, AMDGCN("interp.p2"), gpu_float(l), part, barycentric(l, mode, 1), channel, attribute,
                    mask);
}

/* The load spreads the first vertex's value and the two differences over the lanes of each quad. */
static LLVMValueRef interpolate_rdna3(const jit_lowering *l, LLVMValueRef attribute, LLVMValueRef channel,
                                      ir_interpolation mode)
{
    LLVMValueRef plane = gpu_call(l, AMDGCN("lds.param.load"), gpu_float(l), channel, attribute,
                                  LLVMGetParam(l->function, PRIMITIVE_MASK));
    if (mode == IR_FLAT)
        return amd_whole_quad(l, amd_permute_quad(l, plane, (unsigned[4]){0}));
    LLVMValueRef part =
        gpu_call(l, AMDGCN("interp.inreg.p10"), gpu_float(l), plane, barycentric(l, mode, 0), plane);
    return gpu_call(l, AMDGCN("interp.inreg.p2"), gpu_float(l), plane, barycentric(l, mode, 1), part);
}

/* A flat input comes from another lane of the quad, so it is read at the start, while all are active. */
static void interpolate(jit_lowering *l, const ir_instr *instr, unsigned attribute, unsigned first,
                        ir_interpolation mode)
{
    gpu_lowering at_start = gpu_at_start(l);
    const jit_lowering *at = mode == IR_FLAT ? &at_start.l : l;
    jit_component *result = jit_define(l, instr);
    for (unsigned c = 0; c < ir_type_count(instr->type); c++) {
        LLVMValueRef value = (amd_is_rdna3(l) ? interpolate_rdna3 : interpolate_rdna2)(
            at, jit_i32(l, attribute), jit_i32(l, first + c), mode);
        result[c].parts[0] = LLVMBuildBitCast(l->builder, value, jit_type(l, instr->type, JIT_SCALAR), "");
    }
}

static void lower_load_input(jit_lowering *l, const ir_instr *instr)
{
    interpolate(l, instr, instr->imm[0], instr->imm[1], instr->imm[2]);
}

static void lower_load_builtin(jit_lowering *l, const ir_instr *instr)
{
    if (instr->imm[0] == IR_BUILTIN_POINT_COORD) {
        interpolate(l, instr, amd_point_attribute(l->source), 0, IR_NO_PERSPECTIVE);
    } else if (instr->imm[0] == IR_BUILTIN_FRONT_FACING) {
        gpu_define(l, instr,
                   LLVMBuildFCmp(l->builder, LLVMRealOGT, LLVMGetParam(l->function, FRONT_FACE),
                                 LLVMConstNull(gpu_float(l)), ""));
    } else {
        jit_component *result = jit_define(l, instr);
        for (unsigned c = 0; c < IR_MAX_COMPONENTS; c++)
            result[c].parts[0] = LLVMGetParam(l->function, POSITION + c);
        result[3].parts[0] = gpu_call(l, AMDGCN("rcp.f32"), gpu_float(l), result[3].parts[0]);
    }
}

unsigned amd_point_attribute(const ir_module *module)
{
    uint64_t used = 0;
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (instr->op == IR_OP_LOAD_INPUT && instr->imm[0] < IR_MAX_LOCATIONS)
            used |= 1u << instr->imm[0];
    }
    return (unsigned)__builtin_ctzll(~used);
}

static void lower_discard(jit_lowering *l, const ir_instr *instr)
{
    (void)instr;
    gpu_call(l, AMDGCN("wqm.demote"), gpu_void(l), gpu_bool(l, false));
}

static void lower_is_helper(jit_lowering *l, const ir_instr *instr)
{
    gpu_define(l, instr,
               LLVMBuildNot(l->builder, gpu_call(l, AMDGCN("live.mask"), jit_int_type(l, 1), ), ""));
}

static void export_pixel(jit_lowering *l)
{
    const amd_stage *stage = gpu_of(l)->stage;
    unsigned colors = 0;
    for (unsigned i = 0; i < AMD_COLOR_TARGETS; i++)
        colors |= (unsigned)(amd_output_mask(&stage->outputs[i]) != 0) << i;
    const amd_output *depth = &stage->builtins[IR_BUILTIN_FRAG_DEPTH];
    if (amd_output_mask(depth))
        amd_export_output(l, EXPORT_DEPTH, 1, depth, !colors);
    else if (!colors)
        amd_export_output(l, amd_is_rdna3(l) ? 0 : EXPORT_NOTHING, 0, depth, /*is_last=*/true);
    for (unsigned i = 0; i < AMD_COLOR_TARGETS; i++) {
        if (colors >> i & 1)
            amd_export_output(l, i, 0xf, &stage->outputs[i], colors >> i == 1);
    }
}

void amd_set_up_fragment(jit_target *target)
{
    target->add_function = add_function;
    target->end = export_pixel;
    target->ops[IR_OP_LOAD_INPUT] = lower_load_input;
    target->ops[IR_OP_LOAD_BUILTIN] = lower_load_builtin;
    target->ops[IR_OP_STORE_OUTPUT] = target->ops[IR_OP_STORE_BUILTIN] = amd_lower_store_output;
    target->ops[IR_OP_DISCARD] = lower_discard;
    target->ops[IR_OP_IS_HELPER] = lower_is_helper;
}
