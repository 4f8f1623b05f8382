/* The NVIDIA back end's table of lowerings. It targets LLVM's NVPTX, and takes only compute shaders. */
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>

#include "jit/gpu/nvidia/backend.h"
#include "jit/gpu/nvidia/image.h"
#include "jit/gpu/nvidia/ptxas.h"

#if LLVM_VERSION_MAJOR >= 21
#define BARRIER "llvm.nvvm.barrier.cta.sync.all"
#else
#define BARRIER "llvm.nvvm.barrier.sync"
#endif
#if LLVM_VERSION_MAJOR >= 22
#define EXP2 "llvm.nvvm.ex2.approx.ftz.f32"
#else
#define EXP2 "llvm.nvvm.ex2.approx.ftz.f"
#endif

enum {
    WARP_SIZE = 32
};

static const char *const intrinsics[] = {
    "llvm.nvvm.read.ptx.sreg.",
    "llvm.nvvm.vote.ballot.sync",
    "llvm.nvvm.shfl.sync.",
    "llvm.nvvm.bar.warp.sync",
    "llvm.nvvm.membar.",
    BARRIER,
    "llvm.nvvm.rsqrt.approx.",
    "llvm.nvvm.sin.approx.",
    "llvm.nvvm.cos.approx.",
    "llvm.nvvm.lg2.approx.",
    EXP2,
    NULL,
};

static LLVMValueRef whole_warp(const jit_lowering *l)
{
    return jit_i32(l, UINT32_MAX);
}

/* LLVM 19 reads the number of threads from an annotation, and LLVM 21 from an attribute. */
static LLVMValueRef add_function(jit_lowering *l, const char *name)
{
    LLVMValueRef kernel = gpu_add_kernel(l, name, LLVMPTXKernelCallConv);
    unsigned threads = gpu_of(l)->group_size;
    LLVMValueRef key =
        LLVMMetadataAsValue(l->context, LLVMMDStringInContext2(l->context, "maxntidx", strlen("maxntidx")));
    LLVMAddNamedMetadataOperand(l->module, "nvvm.annotations",
                                gpu_metadata(l, (LLVMValueRef[]){kernel, key, jit_i32(l, threads)}, 3));
    LLVMAddTargetDependentFunctionAttr(kernel, "nvvm.maxntid",
                                       arena_printf(l->source->scratch, "%u", threads));
    return kernel;
}

static LLVMValueRef lane_id(const jit_lowering *l)
{
    return gpu_call(l, "llvm.nvvm.read.ptx.sreg.laneid", gpu_int(l), );
}

static LLVMValueRef local_index(const jit_lowering *l)
{
    return gpu_call(l, "llvm.nvvm.read.ptx.sreg.tid.x", gpu_int(l), );
}

static LLVMValueRef workgroup_id(const jit_lowering *l, unsigned axis)
{
    return gpu_call(l, arena_printf(l->source->scratch, "llvm.nvvm.read.ptx.sreg.ctaid.%c", "xyz"[axis]),
                    gpu_int(l), );
}

static LLVMValueRef ballot(const jit_lowering *l, LLVMValueRef condition)
{
    return gpu_call(l, "llvm.nvvm.vote.ballot.sync", gpu_int(l), whole_warp(l), condition);
}

static LLVMValueRef shuffle(gpu_lowering *g, LLVMValueRef x, LLVMValueRef index, bool index_is_uniform)
{
    (void)index_is_uniform;
    const jit_lowering *l = &g->l;
    return gpu_call(l, "llvm.nvvm.shfl.sync.idx.i32", gpu_int(l), whole_warp(l), x, index,
                    jit_i32(l, WARP_SIZE - 1));
}

static LLVMValueRef swap_blocks(gpu_lowering *g, LLVMValueRef x, unsigned size)
{
    const jit_lowering *l = &g->l;
    return gpu_call(l, "llvm.nvvm.shfl.sync.bfly.i32", gpu_int(l), whole_warp(l), x, jit_i32(l, size),
                    jit_i32(l, WARP_SIZE - 1));
}

static void lower_barrier(jit_lowering *l, const ir_instr *instr)
{
    (void)instr;
    gpu_call(l, BARRIER, gpu_void(l), jit_i32(l, 0));
}

/* A warp's threads are not in lockstep by themselves, so they wait for each other at its fence. */
static void lower_fence(jit_lowering *l, const ir_instr *instr)
{
    if (instr->imm[0] == IR_SCOPE_WAVE)
        gpu_call(l, "llvm.nvvm.bar.warp.sync", gpu_void(l), whole_warp(l));
    else
        gpu_call(l, instr->imm[0] == IR_SCOPE_DEVICE ? "llvm.nvvm.membar.gl" : "llvm.nvvm.membar.cta",
                 gpu_void(l), );
}

static const char *const approximations[IR_OP_COUNT] = {
    [IR_OP_FRSQRT] = "llvm.nvvm.rsqrt.approx.ftz.f", [IR_OP_FSIN] = "llvm.nvvm.sin.approx.ftz.f",
    [IR_OP_FCOS] = "llvm.nvvm.cos.approx.ftz.f",     [IR_OP_FEXP2] = EXP2,
    [IR_OP_FLOG2] = "llvm.nvvm.lg2.approx.ftz.f",
};

static void lower_approximation(jit_lowering *l, const ir_instr *instr)
{
    gpu_define(l, instr,
               gpu_call(l, approximations[instr->op], gpu_float(l), jit_scalar(l, ir_source(instr, 0), 0)));
}

static const char *objection(const gpu_lowering *g, const ir_instr *instr)
{
    const ir_module *module = g->l.source;
    if (ir_has_trait(instr, IR_IMAGE))
        return nvidia_image_objection(module, instr);
    if (instr->op >= IR_OP_DDX_COARSE && instr->op <= IR_OP_DDY_FINE)
        return "it has no derivatives";
    bool is_interface = instr->op >= IR_OP_LOAD_INPUT && instr->op <= IR_OP_IS_HELPER;
    return is_interface && gpu_is_graphics(module) ? "it runs only compute shaders" : NULL;
}

static void set_up(gpu_lowering *g, jit_machine *machine, jit_target *target)
{
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    static const char *const none[] = {NULL};
    g->family_intrinsics = none;
    machine->triple = "nvptx64-nvidia-cuda";
    /* The oldest PTX that has the chip and the .sync instructions, since the most drivers take that. */
    machine->features = strcmp(g->gpu->llvm_cpu, "sm_70") < 0 ? "+ptx60" : "";
    machine->passes = "function(" JIT_CLEAN_UP ")";

    target->add_function = add_function;
    target->ballot = ballot;
    target->ops[IR_OP_BARRIER] = lower_barrier;
    target->ops[IR_OP_FENCE] = lower_fence;
    nvidia_set_up_images(target);
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if (approximations[op])
            target->ops[op] = lower_approximation;
    }
}

const gpu_backend nvidia_backend = {
    .profile = "nvidia",
    .comment = "//",
    /* ptxas unrolls further where it sees a gain. */
    .passes = {.has_cheap_multiply = true, .unroll_budget = 512},
    .largest_wave = WARP_SIZE,
    .shared_limit = 48 * 1024,
    .set_up = set_up,
    .objection = objection,
    .intrinsics = intrinsics,
    .shuffle = shuffle,
    .swap_blocks = swap_blocks,
    .lane_id = lane_id,
    .local_index = local_index,
    .workgroup_id = workgroup_id,
    .measure = ptxas_measure,
};
