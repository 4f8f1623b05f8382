/* Loading generated objects into the process. ORC only links: handing it IR from several threads is not safe,
 * and handing it objects is. */
#include "jit/jit.h"

#include <inttypes.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/debug.h"
#include "jit/cpu/target.h"

struct jit {
    const jit_isa *isa;
    LLVMOrcLLJITRef linker;
    pthread_mutex_t lock; /* around the linker */
    atomic_uint next_symbol;
};

struct jit_code {
    jit *owner;
    LLVMOrcResourceTrackerRef tracker;
    jit_entry *entry;
};

static void initialize_llvm(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

static jit *create(const jit_isa *isa, tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize_llvm);
    jit *j = calloc(1, sizeof *j);
    if (!j) {
        error_format(error, "out of memory");
        return NULL;
    }
    j->isa = isa;
    if (!jit_check_llvm(LLVMOrcCreateLLJIT(&j->linker, NULL), error)) {
        free(j);
        return NULL;
    }
    pthread_mutex_init(&j->lock, NULL);
    return j;
}

jit *jit_create(const char *cap, tw_error *error)
{
    const jit_isa *isa = jit_isa_choose(cap, error);
    return isa ? create(isa, error) : NULL;
}

jit *jit_create_for_listing(const char *name, tw_error *error)
{
    const jit_isa *isa = name ? jit_isa_find(name) : NULL;
    return isa ? create(isa, error) : jit_create(name, error);
}

void jit_destroy(jit *j)
{
    if (!j)
        return;
    LLVMConsumeError(LLVMOrcDisposeLLJIT(j->linker));
    pthread_mutex_destroy(&j->lock);
    free(j);
}

const pass_target *jit_pass_target(const jit *j)
{
    return &j->isa->passes;
}

const char *jit_isa_name(const jit *j)
{
    return j->isa->name;
}

unsigned jit_register_lanes(const jit *j)
{
    return j->isa->register_lanes;
}

bool jit_list(const jit *j, const ir_module *module, unsigned width, jit_listing listing, FILE *out,
              tw_error *error)
{
    jit_output output = listing == JIT_LISTING_ASM ? JIT_OUTPUT_ASM : JIT_OUTPUT_LLVM;
    LLVMMemoryBufferRef text = jit_cpu_generate(j->isa, module, width, ir_entry(module)->name, output, error);
    if (!text)
        return false;
    fwrite(LLVMGetBufferStart(text), 1, LLVMGetBufferSize(text), out);
    LLVMDisposeMemoryBuffer(text);
    return true;
}

/* perf reads this file to name addresses that belong to no mapped file. The object's size bounds the code's.
 */
static void announce_to_perf(const jit_code *code, size_t size, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    FILE *map = fopen(path, "ae");
    if (map) {
        fprintf(map, "%" PRIxPTR " %zx %s\n", (uintptr_t)code->entry, size, name);
        fclose(map);
    }
}

/* Takes the object. */
static bool link_object(jit_code *code, LLVMMemoryBufferRef object, const char *name, tw_error *error)
{
    jit *j = code->owner;
    LLVMOrcExecutorAddress address = 0;
    pthread_mutex_lock(&j->lock);
    code->tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(j->linker));
    bool ok = jit_check_llvm(LLVMOrcLLJITAddObjectFileWithRT(j->linker, code->tracker, object), error) &&
              jit_check_llvm(LLVMOrcLLJITLookup(j->linker, &address, name), error);
    pthread_mutex_unlock(&j->lock);
    code->entry = (jit_entry *)(uintptr_t)address;
    return ok;
}

jit_code *jit_compile(jit *j, const ir_module *module, unsigned width, tw_error *error)
{
    if ((debug_has("llvm", NULL) && !jit_list(j, module, width, JIT_LISTING_LLVM, stderr, error)) ||
        (debug_has("asm", NULL) && !jit_list(j, module, width, JIT_LISTING_ASM, stderr, error)))
        return NULL;
    char name[64];
    snprintf(name, sizeof name, "tilewave_%.32s_%u", ir_entry(module)->name,
             atomic_fetch_add(&j->next_symbol, 1));
    LLVMMemoryBufferRef object = jit_cpu_generate(j->isa, module, width, name, JIT_OUTPUT_OBJECT, error);
    if (!object)
        return NULL;
    jit_code *code = calloc(1, sizeof *code);
    if (!code) {
        LLVMDisposeMemoryBuffer(object);
        error_format(error, "out of memory");
        return NULL;
    }
    code->owner = j;
    size_t size = LLVMGetBufferSize(object);
    if (!link_object(code, object, name, error)) {
        jit_code_free(code);
        return NULL;
    }
    if (debug_has("perf", NULL))
        announce_to_perf(code, size, name);
    return code;
}

jit_entry *jit_code_entry(const jit_code *code)
{
    return code->entry;
}

void jit_code_free(jit_code *code)
{
    if (!code)
        return;
    jit *j = code->owner;
    pthread_mutex_lock(&j->lock);
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(code->tracker));
    LLVMOrcReleaseResourceTracker(code->tracker);
    LLVMOrcSymbolStringPoolClearDeadEntries(
        LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(j->linker)));
    pthread_mutex_unlock(&j->lock);
    free(code);
}
