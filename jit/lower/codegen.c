/* Drives LLVM: creates a context and a target machine, lowers the kernel, runs a few clean-up passes, and
 * emits the output. LLVM's diagnostics become errors here instead of ending the process. */
#include "jit/lower/codegen.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "base/debug.h"

typedef struct diagnostics {
    bool failed;
    tw_error *error;
} diagnostics;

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

/* Without a handler, LLVM ends the process at an error. */
static void diagnose(LLVMDiagnosticInfoRef info, void *context)
{
    diagnostics *d = context;
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError && !d->failed)
        d->failed = !check_message(/*failed=*/true, LLVMGetDiagInfoDescription(info), d->error);
}

static LLVMTargetMachineRef create_machine(const jit_machine *wanted, LLVMModuleRef module, tw_error *error)
{
    char *triple = wanted->triple ? LLVMCreateMessage(wanted->triple) : LLVMGetDefaultTargetTriple();
    char *message = NULL;
    LLVMTargetRef target;
    LLVMTargetMachineRef machine = NULL;
    bool failed = LLVMGetTargetFromTriple(triple, &target, &message);
    if (check_message(failed, message, error)) {
        machine = LLVMCreateTargetMachine(target, triple, wanted->cpu, wanted->features, wanted->level,
                                          LLVMRelocPIC, LLVMCodeModelSmall);
        LLVMSetTargetMachineAsmVerbosity(machine, wanted->comments);
        LLVMSetTarget(module, triple);
        LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
        LLVMSetModuleDataLayout(module, layout);
        LLVMDisposeTargetData(layout);
    }
    LLVMDisposeMessage(triple);
    return machine;
}

static bool check_intrinsics(const jit_lowering *l, const jit_machine *wanted, tw_error *error)
{
    for (LLVMValueRef fn = LLVMGetFirstFunction(l->module); fn; fn = LLVMGetNextFunction(fn)) {
        const char *name = LLVMGetValueName2(fn, &(size_t){0});
        if (fn != l->function && !(LLVMGetIntrinsicID(fn) && wanted->has_intrinsic(l, name)))
            return error_set(error, "this LLVM has no '%s' for %s", name, wanted->cpu);
    }
    return true;
}

static bool verify(LLVMModuleRef module, tw_error *error)
{
    char *message = NULL;
    bool failed = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    return check_message(failed, message, error);
}

static bool build_module(jit_lowering *l, const jit_machine *wanted, LLVMTargetMachineRef machine,
                         const char *name, tw_error *error)
{
    if (!jit_lower(l, name, error) || (wanted->has_intrinsic && !check_intrinsics(l, wanted, error)))
        return false;
    if ((wanted->has_intrinsic || debug_has("validate", NULL)) && !verify(l->module, error))
        return false;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    bool ok = jit_check_llvm(LLVMRunPasses(l->module, wanted->passes, machine, options), error);
    LLVMDisposePassBuilderOptions(options);
    if (!ok || !wanted->tune)
        return ok;
    wanted->tune(l);
    return !debug_has("validate", NULL) || verify(l->module, error);
}

/* LLVM's objects must be freed even when the arena runs out, so its jump is caught on the way. */
static bool build_catching_failure(jit_lowering *l, const jit_machine *wanted, LLVMTargetMachineRef machine,
                                   const char *name, tw_error *error)
{
    jmp_buf on_failure;
    if (setjmp(on_failure) != 0)
        return error_set(error, "out of memory while generating code");
    l->source->scratch->on_failure = &on_failure;
    return build_module(l, wanted, machine, name, error);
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

LLVMMemoryBufferRef jit_generate(jit_lowering *l, const jit_machine *machine, const char *name,
                                 jit_output output, tw_error *error)
{
    diagnostics reported = {.error = error};
    l->has_lines = output == JIT_OUTPUT_ASM;
    l->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(l->context, diagnose, &reported);
    l->module = LLVMModuleCreateWithNameInContext("tilewave", l->context);
    l->builder = LLVMCreateBuilderInContext(l->context);
    l->prologue = LLVMCreateBuilderInContext(l->context);
    LLVMContextSetDiscardValueNames(l->context, output == JIT_OUTPUT_OBJECT);

    LLVMMemoryBufferRef buffer = NULL;
    LLVMTargetMachineRef created = create_machine(machine, l->module, error);
    jmp_buf *outer_handler = l->source->scratch->on_failure;
    bool is_built = created && build_catching_failure(l, machine, created, name, error);
    l->source->scratch->on_failure = outer_handler;
    if (is_built)
        buffer = emit(l->module, created, output, error);
    if (reported.failed) {
        LLVMDisposeMemoryBuffer(buffer);
        buffer = NULL;
    }

    LLVMDisposeTargetMachine(created);
    LLVMDisposeBuilder(l->prologue);
    LLVMDisposeBuilder(l->builder);
    LLVMDisposeModule(l->module);
    LLVMContextDispose(l->context);
    return buffer;
}
