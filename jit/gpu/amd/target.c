/* The AMD back end's table of lowerings, its compute kernels, and the list of what it cannot compile. It
 * targets LLVM's AMDGPU. */
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <pthread.h>

#include "ir/sampling.h"
#include "jit/gpu/amd/amd.h"
#include "jit/gpu/amd/backend.h"

enum {
    CODE_OBJECT_VERSION = 400 /* later ones add nothing that is used, and older tools refuse them */
};

static const char *const intrinsics[] = {
    AMDGCN("workitem.id."),   AMDGCN("workgroup.id."), AMDGCN("mbcnt."),
    AMDGCN("ballot."),        AMDGCN("readlane"),      AMDGCN("ds.bpermute"),
    AMDGCN("ds.swizzle"),     AMDGCN("update.dpp."),   AMDGCN("s.barrier"),
    AMDGCN("wave.barrier"),   AMDGCN("rsq."),          AMDGCN("rcp."),
    AMDGCN("sin."),           AMDGCN("cos."),          AMDGCN("exp2."),
    AMDGCN("log."),           AMDGCN("image."),        AMDGCN("cube"),
    AMDGCN("wqm."),           AMDGCN("live.mask"),     AMDGCN("exp.f32"),
    AMDGCN("struct.buffer."), AMDGCN("raw.buffer."),   AMDGCN("s.buffer.load."),
    AMDGCN("sqrt."),          AMDGCN("fract."),        AMDGCN("fmul.legacy"),
    AMDGCN("set.inactive."),  AMDGCN("strict.wwm."),   NULL,
};

static const char *const rdna2_intrinsics[] = {AMDGCN("interp.p1"), AMDGCN("interp.p2"), AMDGCN("interp.mov"),
                                               NULL};

static const char *const rdna3_intrinsics[] = {
    AMDGCN("permlane64"), AMDGCN("lds.param.load"), AMDGCN("interp.inreg."),
    AMDGCN("init.exec"),  AMDGCN("s.sendmsg"),      NULL,
};

static LLVMValueRef add_kernel(jit_lowering *l, const char *name)
{
    LLVMValueRef kernel = gpu_add_kernel(l, name, LLVMAMDGPUKERNELCallConv);
    unsigned threads = gpu_of(l)->group_size;
    LLVMAddTargetDependentFunctionAttr(kernel, "amdgpu-flat-work-group-size",
                                       arena_printf(l->source->scratch, "%u,%u", threads, threads));
    LLVMAddTargetDependentFunctionAttr(kernel, "uniform-work-group-size", "true");
    LLVMValueRef size =
        gpu_metadata(l, (LLVMValueRef[]){jit_i32(l, threads), jit_i32(l, 1), jit_i32(l, 1)}, 3);
    static const char kind[] = "reqd_work_group_size";
    LLVMGlobalSetMetadata(kernel, LLVMGetMDKindIDInContext(l->context, kind, sizeof kind - 1),
                          LLVMValueAsMetadata(size));
    static const char version[] = "amdhsa_code_object_version";
    LLVMAddModuleFlag(l->module, LLVMModuleFlagBehaviorError, version, sizeof version - 1,
                      LLVMValueAsMetadata(jit_i32(l, CODE_OBJECT_VERSION)));
    return kernel;
}

static LLVMValueRef local_index(const jit_lowering *l)
{
    return gpu_call(l, AMDGCN("workitem.id.x"), gpu_int(l), );
}

static LLVMValueRef workgroup_id(const jit_lowering *l, unsigned axis)
{
    return gpu_call(l, arena_printf(l->source->scratch, AMDGCN("workgroup.id.%c"), "xyz"[axis]),
                    gpu_int(l), );
}

static void lower_barrier(jit_lowering *l, const ir_instr *instr)
{
    (void)instr;
    amd_fence(l, LLVMAtomicOrderingRelease, IR_SCOPE_WORKGROUP);
    gpu_call(l, AMDGCN("s.barrier"), gpu_void(l), );
    amd_fence(l, LLVMAtomicOrderingAcquire, IR_SCOPE_WORKGROUP);
}

static void lower_fence(jit_lowering *l, const ir_instr *instr)
{
    amd_fence(l, LLVMAtomicOrderingAcquireRelease, instr->imm[0]);
    if (instr->imm[0] == IR_SCOPE_WAVE)
        gpu_call(l, AMDGCN("wave.barrier"), gpu_void(l), );
}

static jit_lower_op *const ops[IR_OP_COUNT] = {
    [IR_OP_BARRIER] = lower_barrier,
    [IR_OP_FENCE] = lower_fence,
    [IR_OP_LOAD_BUFFER] = amd_lower_load_buffer,
    [IR_OP_STORE_BUFFER] = amd_lower_store_buffer,
    [IR_OP_DDX_COARSE] = amd_lower_derivative,
    [IR_OP_DDY_COARSE] = amd_lower_derivative,
    [IR_OP_DDX_FINE] = amd_lower_derivative,
    [IR_OP_DDY_FINE] = amd_lower_derivative,
};

static bool concerns_samples(const ir_module *module, const ir_instr *instr)
{
    if (instr->op == IR_OP_LOAD_BUILTIN || instr->op == IR_OP_STORE_BUILTIN)
        return instr->imm[0] >= IR_BUILTIN_SAMPLE_INDEX && instr->imm[0] <= IR_BUILTIN_SAMPLE_MASK;
    return instr->op == IR_OP_INTERPOLATE || (instr->op == IR_OP_LOAD_INPUT && module->info.sample_shading);
}

static const char *objection(const gpu_lowering *g, const ir_instr *instr)
{
    const ir_module *module = g->l.source;
    if (instr->op == IR_OP_SHUFFLE && gpu_is_graphics(module) && !amd_is_rdna3(&g->l) && g->wave_size == 64)
        return "it shuffles 64 lanes through shared memory, which only a compute shader has; use --wave 32";
    if (instr->op >= IR_OP_DDX_COARSE && instr->op <= IR_OP_DDY_FINE && ir_type_bits(instr->type) == 64)
        return "it has no derivatives of doubles";
    if (ir_has_trait(instr, IR_IMAGE) && instr->op != IR_OP_ATOMIC_IMAGE && !gpu_has_only_words(instr))
        return "its images take and give 32-bit values";
    if (instr->op == IR_OP_SAMPLE_GRAD && instr->imm[0] % IR_IMAGE_ARRAYED == IR_IMAGE_CUBE)
        return "it has no gradients for cube maps";
    if (instr->op == IR_OP_FETCH && instr->imm[0] % IR_IMAGE_ARRAYED == IR_IMAGE_CUBE)
        return "a cube map has no texel coordinates";
    if (instr->op == IR_OP_STORE_OUTPUT && module->info.stage == IR_STAGE_FRAGMENT &&
        instr->imm[0] >= AMD_COLOR_TARGETS)
        return "it has 8 colour targets, and one source for each";
    if (concerns_samples(module, instr))
        return "it shades whole pixels, and interpolates only at their centres and centroids";
    if (instr->op == IR_OP_LOAD_INPUT && instr->imm[0] >= IR_CLIP_DISTANCES)
        return "its fragment shaders cannot read clip or cull distances";
    if (instr->op == IR_OP_STORE_OUTPUT && instr->imm[0] >= IR_CLIP_DISTANCES &&
        __builtin_popcount(amd_written_distances(module)) > AMD_MAX_DISTANCES)
        return "it has 8 clip and cull distances in all";
    bool is_builtin = instr->op == IR_OP_LOAD_BUILTIN || instr->op == IR_OP_STORE_BUILTIN;
    if (is_builtin && (instr->imm[0] == IR_BUILTIN_VIEW_INDEX || instr->imm[0] == IR_BUILTIN_LAYER))
        return "it has no views or input attachments, and no layers";
    if (is_builtin &&
        (instr->imm[0] == IR_BUILTIN_PRIMITIVE_ID || instr->imm[0] == IR_BUILTIN_VIEWPORT_INDEX))
        return "it has no primitive ID or viewport index";
    if (instr->op == IR_OP_STORE_BUILTIN && instr->imm[0] == IR_BUILTIN_FRAG_STENCIL)
        return "it exports no stencil reference";
    if (instr->op == IR_OP_LOAD_BUILTIN && instr->imm[0] == IR_BUILTIN_POINT_COORD &&
        amd_point_attribute(module) == IR_MAX_LOCATIONS)
        return "gl_PointCoord needs an attribute, and the inputs take them all";
    return NULL;
}

/* LLVM 19's early expansion of divisions narrows an unsigned one by its operands' sign bits, which is wrong
 * for a value such as `c ? 2 : -1`. Instruction selection expands them correctly. */
static void register_target(void)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    static const char *const words[] = {"tilewave", "-amdgpu-codegenprepare-disable-idiv-expansion"};
    LLVMParseCommandLineOptions(COUNT_OF(words), words, NULL);
}

static void set_up(gpu_lowering *g, jit_machine *machine, jit_target *target)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_target);
    const ir_module *module = g->l.source;
    g->family_intrinsics = amd_is_rdna3(&g->l) ? rdna3_intrinsics : rdna2_intrinsics;
    machine->triple = gpu_is_graphics(module) ? "amdgcn-mesa-mesa3d" : "amdgcn-amd-amdhsa";
    machine->features = g->wave_size == 32 ? "+wavefrontsize32" : "+wavefrontsize64";
    /* The attributor finds the hidden arguments that a kernel can do without. */
    machine->passes = "function(" JIT_CLEAN_UP "),amdgpu-attributor";

    target->add_function = add_kernel;
    target->ballot = amd_ballot;
    target->read_only_space = GPU_SPACE_CONSTANT; /* which the scalar unit can load from */
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if (ops[op])
            target->ops[op] = ops[op];
    }
    amd_set_up_arithmetic(target);
    amd_set_up_images(target);
    if (module->info.stage == IR_STAGE_VERTEX)
        amd_set_up_vertex(g, target);
    if (module->info.stage == IR_STAGE_FRAGMENT)
        amd_set_up_fragment(target);
}

const gpu_backend amd_backend = {
    .profile = "amd-rdna",
    .comment = ";",
    /* The budget is about a quarter of the instruction cache. */
    .passes = {.has_power = true, .unroll_budget = 1024, .unroll_boost = 2},
    .largest_wave = 64,
    .shared_limit = 64 * 1024,
    .set_up = set_up,
    .objection = objection,
    .intrinsics = intrinsics,
    .shuffle = amd_shuffle,
    .swap_blocks = amd_swap_blocks,
    .fill_wave = amd_fill_wave,
    .from_whole_wave = amd_from_whole_wave,
    .checks_bounds = amd_checks_bounds,
    .flushes = amd_flushes,
    .lane_id = amd_lane_id,
    .local_index = local_index,
    .workgroup_id = workgroup_id,
    .measure = amd_measure,
};
