/* The GPU compile pipeline: checks that the target supports an optimized shader, lowers its ABI, runs
 * pass_finish, and generates code with the vendor's back end. */
#include <llvm-c/ErrorHandling.h>
#include <pthread.h>
#include <stdlib.h>

#include "ir/clone.h"
#include "ir/shader/interface.h"
#include "jit/gpu/nvidia/ptxas.h"
#include "jit/gpu/steps.h"

enum {
    SMALLEST_WAVE = 32,
    MOST_PARAMS = 256,
    MOST_STEPS_TO_A_LINE = 8,
};

/* The intrinsics that the shared lowering emits. */
static const char *const common_intrinsics[] = {
    "llvm.smin.",  "llvm.smax.",  "llvm.umin.",       "llvm.umax.",   "llvm.abs.",    "llvm.ctlz.",
    "llvm.ctpop.", "llvm.fma.",   "llvm.bitreverse.", "llvm.fabs.",   "llvm.sqrt.",   "llvm.floor.",
    "llvm.ceil.",  "llvm.trunc.", "llvm.roundeven.",  "llvm.memset.", "llvm.minnum.", "llvm.maxnum.",
    NULL,
};

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    while (*prefixes && strncmp(name, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

static bool has_intrinsic(const jit_lowering *l, const char *name)
{
    const gpu_lowering *g = gpu_of(l);
    return starts_with_any(name, common_intrinsics) || starts_with_any(name, g->backend->intrinsics) ||
           starts_with_any(name, g->family_intrinsics);
}

static bool check_op(const gpu_lowering *g, const ir_module *module, const ir_instr *instr, tw_error *error)
{
    const char *objection = g->backend->objection(g, instr);
    if (instr->op == IR_OP_PARAM && instr->imm[0] >= MOST_PARAMS)
        objection = "there is no such parameter";
    if (objection)
        return error_set(error, "%s cannot take this '%s': %s", g->gpu->name, ir_ops[instr->op].name,
                         objection);
    bool is_shared =
        instr->op == IR_OP_LOAD_SHARED || instr->op == IR_OP_STORE_SHARED || instr->op == IR_OP_ATOMIC_SHARED;
    if (is_shared && module->info.shared_size > g->backend->shared_limit)
        return error_set(
            error, "%s cannot take this '%s': the shader has %u bytes of shared memory, over the limit of %u",
            g->gpu->name, ir_ops[instr->op].name, module->info.shared_size, g->backend->shared_limit);
    return ir_check_interface(module->info.stage, instr, error);
}

/* The source location to blame for an instruction. An input is loaded at the start of the shader and an
 * output is stored at its end, with no line, so the line of a user or of the stored value is taken instead.
 */
static ir_source_location source_location_of(const ir_instr *instr)
{
    bool follows_uses = instr->uses;
    for (unsigned steps = 0; steps < MOST_STEPS_TO_A_LINE && !instr->source_location.line; steps++) {
        if (follows_uses ? instr->uses != NULL : instr->source_count > 0)
            instr = follows_uses ? instr->uses->user : ir_source(instr, 0);
    }
    return instr->source_location;
}

/* Code that the compiler added has no line, so a refusal names one of the author's ops if it can. */
static bool check_ops(const gpu_lowering *g, const ir_module *module, tw_error *error)
{
    const ir_instr *refused = NULL;
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (!(refused && source_location_of(refused).line) && !check_op(g, module, instr, error))
            refused = instr;
    }
    return !refused ||
           error_wrap(error, "%s", ir_source_location_prefix(module, source_location_of(refused)));
}

static bool check_shader(const gpu_lowering *g, const ir_module *module, tw_error *error)
{
    const char *name = g->gpu->name;
    ir_stage stage = module->info.stage;
    const uint32_t *size = module->info.workgroup_size;
    if (g->wave_size < SMALLEST_WAVE || g->wave_size > g->backend->largest_wave)
        return error_set(error, "%s has no waves of %u lanes; choose a size with --wave", name, g->wave_size);
    if (stage > IR_STAGE_VERTEX && stage < IR_STAGE_FRAGMENT)
        return error_set(error, "tessellation and geometry shaders are not supported on %s", name);
    if (module->info.interlocks)
        return error_set(error, "fragment shader interlock is not supported on %s", name);
    double invocations = (double)size[0] * size[1] * size[2];
    if (stage == IR_STAGE_COMPUTE && (invocations < 1 || invocations > GPU_MAX_GROUP_SIZE))
        return error_set(error, "a workgroup on %s has 1 to %d invocations, not %.0f", name,
                         GPU_MAX_GROUP_SIZE, invocations);
    if (!check_ops(g, module, error))
        return false;
    if (g->gpu->family == GPU_NVIDIA && gpu_is_graphics(module))
        return error_set(error, "%s takes only compute shaders", name);
    return true;
}

/* Moves LLVM's output into the arena. A listing gets its layout in front, as lines that start with
 * `comment`. */
static bool keep(arena *a, LLVMMemoryBufferRef buffer, const char *comment, gpu_code *code, tw_error *error)
{
    char *text = NULL;
    FILE *out = open_memstream(&text, &code->size);
    if (out && comment)
        gpu_layout_print(&code->layout, comment, out);
    bool ok = out && fwrite(LLVMGetBufferStart(buffer), 1, LLVMGetBufferSize(buffer), out) > 0;
    ok = out && fclose(out) == 0 && ok;
    LLVMDisposeMemoryBuffer(buffer);

    jmp_buf *handler = a->on_failure;
    a->on_failure = NULL; /* its jump would leak `text` */
    code->data = ok ? arena_copy(a, text, code->size + 1) : NULL;
    a->on_failure = handler;
    free(text);
    return code->data || error_set(error, "out of memory while generating code");
}

/* LLVM's GPU back ends report some limits as fatal errors, whose handler must not return. It jumps back here
 * instead, as LLVM's own crash recovery does. What LLVM had allocated is lost. */
static _Thread_local struct {
    jmp_buf resume;
    tw_error *error; /* NULL outside a call */
} recovery;

static void recover(const char *reason)
{
    if (!recovery.error)
        return;
    error_format(recovery.error, "LLVM cannot compile this shader: %.*s", (int)strcspn(reason, "\n"), reason);
    longjmp(recovery.resume, 1);
}

static void install_recovery(void)
{
    LLVMInstallFatalErrorHandler(recover);
}

static LLVMMemoryBufferRef generate_or_recover(gpu_lowering *g, const jit_machine *machine, jit_output output,
                                               tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_recovery);
    LLVMMemoryBufferRef volatile buffer = NULL;
    recovery.error = error;
    if (setjmp(recovery.resume) == 0)
        buffer = jit_generate(&g->l, machine, GPU_ENTRY_NAME, output, error);
    recovery.error = NULL;
    return buffer;
}

static bool generate(const gpu_options *options, const ir_module *shader, jit_output output, gpu_code *code,
                     tw_error *error)
{
    ir_module *module = ir_clone_module(shader->arena, shader->scratch, shader);
    jit_target target = gpu_common_target;
    gpu_lowering g = {
        .l = {.source = module, .target = &target, .shape = {1, 1, .has_mask_registers = true}},
        .gpu = options->target,
        .backend = gpu_backend_of(options->target),
        .wave_size = module->profile->subgroup_size,
        .exact_math = options->exact_math,
        .flushes_denormals = gpu_flushes_denormals(options, module->profile),
    };
    if (g.flushes_denormals)
        gpu_leave_denormals_to_hardware(&g, ir_entry(module));
    pass_target passes = gpu_pass_target(options);
    if (!check_shader(&g, module, error) || !gpu_lower_abi(&g, module, &code->layout, error) ||
        !pass_finish(module, &passes, error))
        return false;
    g.group_size = code->layout.group_size;
    g.is_parted = gpu_find_parted(module);
    g.l.shape.lockstep = gpu_needs_lockstep(module, g.is_parted);

    jit_machine machine = {.cpu = g.gpu->llvm_cpu,
                           .level = LLVMCodeGenLevelDefault,
                           .comments = true,
                           .has_intrinsic = has_intrinsic};
    g.backend->set_up(&g, &machine, &target);
    LLVMMemoryBufferRef buffer = generate_or_recover(&g, &machine, output, error);
    const char *comments[] = {[JIT_OUTPUT_LLVM] = ";", [JIT_OUTPUT_ASM] = g.backend->comment};
    return buffer && keep(module->arena, buffer, comments[output], code, error);
}

const gpu_code *gpu_compile(const gpu_options *options, const ir_module *module, gpu_form form,
                            tw_error *error)
{
    static const jit_output outputs[] = {[GPU_FORM_LLVM] = JIT_OUTPUT_LLVM,
                                         [GPU_FORM_ASM] = JIT_OUTPUT_ASM,
                                         [GPU_FORM_OBJECT] = JIT_OUTPUT_OBJECT};
    gpu_code *code = arena_new(module->arena, gpu_code);
    if (form != GPU_FORM_OBJECT || options->target->family != GPU_NVIDIA)
        return generate(options, module, outputs[form], code, error) ? code : NULL;
    ptxas_result result;
    if (!generate(options, module, JIT_OUTPUT_ASM, code, error) ||
        !ptxas_assemble(module->arena, options->target->name, code->data, &result, error))
        return NULL;
    code->data = result.cubin;
    code->size = result.cubin_size;
    return code;
}

bool gpu_measure(const gpu_options *options, const ir_module *module, gpu_statistics *statistics,
                 tw_error *error)
{
    const gpu_target *target = options->target;
    *statistics = (gpu_statistics){.wave_size = module->profile->subgroup_size,
                                   .max_occupancy = (int)target->most_waves};
    const gpu_code *assembly = gpu_compile(options, module, GPU_FORM_ASM, error);
    return assembly && gpu_backend_of(target)->measure(module->arena, target, assembly, statistics, error);
}
