#include "jit/cpu/codegen.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "base/debug.h"
#include "jit/cpu/target.h"

/* The IR arrives optimized. LLVM's own pipelines cost as much again as code generation and gain nothing, so
 * these only clear up after the lowering. */
static const char CLEAN_UP[] = "function(mem2reg,early-cse,adce,simplifycfg)";

bool jit_check_llvm(LLVMErrorRef failure, tw_error *error)
{
    if (!failure)
        return true;
    char *message = LLVMGetErrorMessage(failure);
    error_format(error, "LLVM: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

/* For the calls that report through a flag and a string. */
static bool check_message(bool failed, char *message, tw_error *error)
{
    if (failed)
        error_format(error, "LLVM: %s", message);
    LLVMDisposeMessage(message);
    return !failed;
}

static LLVMTargetMachineRef create_machine(const jit_isa *isa, LLVMModuleRef module, tw_error *error)
{
    char *triple = LLVMGetDefaultTargetTriple(), *message = NULL;
    LLVMTargetRef target;
    LLVMTargetMachineRef machine = NULL;
    bool failed = LLVMGetTargetFromTriple(triple, &target, &message);
    if (check_message(failed, message, error)) {
        machine = LLVMCreateTargetMachine(target, triple, isa->llvm_cpu, "", LLVMCodeGenLevelLess,
                                          LLVMRelocPIC, LLVMCodeModelSmall);
        LLVMSetTarget(module, triple);
        LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
        LLVMSetModuleDataLayout(module, layout);
        LLVMDisposeTargetData(layout);
    }
    LLVMDisposeMessage(triple);
    return machine;
}

static void add_attributes(const jit_lowering *l)
{
    char *host = LLVMGetHostCPUName();
    LLVMAddTargetDependentFunctionAttr(l->function, "tune-cpu", host);
    LLVMDisposeMessage(host);
    LLVMAddTargetDependentFunctionAttr(l->function, "prefer-vector-width", "512");
    LLVMAddTargetDependentFunctionAttr(l->function, "min-legal-vector-width", "512");
    unsigned nounwind = LLVMGetEnumAttributeKindForName("nounwind", strlen("nounwind"));
    LLVMAddAttributeAtIndex(l->function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(l->context, nounwind, 0));
}

/* LLVM's objects must be freed even when the arena runs out, so its jump is caught on the way. */
static bool lower_guarded(jit_lowering *l, const char *name, tw_error *error)
{
    jmp_buf on_failure;
    if (setjmp(on_failure) != 0)
        return error_set(error, "out of memory while generating code");
    l->source->scratch->on_failure = &on_failure;
    return jit_lower(l, name, error);
}

static bool build_module(jit_lowering *l, LLVMTargetMachineRef machine, const char *name, tw_error *error)
{
    jmp_buf *outer_handler = l->source->scratch->on_failure;
    bool lowered = lower_guarded(l, name, error);
    l->source->scratch->on_failure = outer_handler;
    if (!lowered)
        return false;
    add_attributes(l);
    if (debug_has("validate", NULL)) {
        char *message = NULL;
        bool failed = LLVMVerifyModule(l->module, LLVMReturnStatusAction, &message);
        if (!check_message(failed, message, error))
            return false;
    }
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    bool ok = jit_check_llvm(LLVMRunPasses(l->module, CLEAN_UP, machine, options), error);
    LLVMDisposePassBuilderOptions(options);
    return ok;
}

static LLVMMemoryBufferRef emit(LLVMModuleRef module, LLVMTargetMachineRef machine, jit_output output,
                                tw_error *error)
{
    LLVMMemoryBufferRef buffer = NULL;
    if (output == JIT_OUTPUT_LLVM) {
        char *text = LLVMPrintModuleToString(module);
        buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "");
        LLVMDisposeMessage(text);
        return buffer;
    }
    char *message = NULL;
    LLVMCodeGenFileType type = output == JIT_OUTPUT_ASM ? LLVMAssemblyFile : LLVMObjectFile;
    bool failed = LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &message, &buffer);
    return check_message(failed, message, error) ? buffer : NULL;
}

LLVMMemoryBufferRef jit_generate(const jit_isa *isa, const ir_module *module, unsigned width,
                                 const char *name, jit_output output, tw_error *error)
{
    jit_lowering l = {
        .source = module,
        .target = &jit_cpu_target,
        .shape = {width, isa->register_lanes, isa->has_mask_registers},
        .context = LLVMContextCreate(),
    };
    LLVMContextSetDiscardValueNames(l.context, output == JIT_OUTPUT_OBJECT);
    l.module = LLVMModuleCreateWithNameInContext("tilewave", l.context);
    l.builder = LLVMCreateBuilderInContext(l.context);
    l.prologue = LLVMCreateBuilderInContext(l.context);

    LLVMMemoryBufferRef buffer = NULL;
    LLVMTargetMachineRef machine = create_machine(isa, l.module, error);
    if (machine && build_module(&l, machine, name, error))
        buffer = emit(l.module, machine, output, error);

    LLVMDisposeTargetMachine(machine);
    LLVMDisposeBuilder(l.prologue);
    LLVMDisposeBuilder(l.builder);
    LLVMDisposeModule(l.module);
    LLVMContextDispose(l.context);
    return buffer;
}
