/* Starts LLVM for the CPU, and puts the code generator and the linker behind jit_backend. */
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "jit/cpu/linker.h"
#include "jit/cpu/target.h"

/* It takes ownership of the buffer, which is NULL after a failure. */
static bool write_buffer(LLVMMemoryBufferRef buffer, FILE *out)
{
    if (!buffer)
        return false;
    fwrite(LLVMGetBufferStart(buffer), 1, LLVMGetBufferSize(buffer), out);
    LLVMDisposeMemoryBuffer(buffer);
    return true;
}

static bool compile(const jit_isa *isa, const ir_module *module, unsigned width, const char *name, FILE *out,
                    tw_error *error)
{
    return write_buffer(jit_cpu_generate(isa, module, width, name, JIT_OUTPUT_OBJECT, error), out);
}

static bool list(const jit_isa *isa, const ir_module *module, unsigned width, jit_listing listing, FILE *out,
                 tw_error *error)
{
    jit_output output = listing == JIT_LISTING_ASM ? JIT_OUTPUT_ASM : JIT_OUTPUT_LLVM;
    return write_buffer(jit_cpu_generate(isa, module, width, ir_entry(module)->name, output, error), out);
}

static jit_backend backend = {
    .compile = compile, .list = list, .link = jit_link, .free_linker = jit_linker_free};

static void start(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    unsigned version[3];
    LLVMGetVersion(&version[0], &version[1], &version[2]);
    digest_add(&backend.identity, version, sizeof version);
    char *host = LLVMGetHostCPUName();
    digest_add_text(&backend.identity, host);
    LLVMDisposeMessage(host);
    digest_add_build(&backend.identity, (uintptr_t)LLVMGetVersion);
    backend.is_identified = digest_add_build(&backend.identity, (uintptr_t)start);
}

const bool jit_backend_survives_exit = false;

const jit_backend *jit_open_backend(tw_error *error)
{
    (void)error;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return &backend;
}
