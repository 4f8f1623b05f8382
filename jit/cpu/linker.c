/* Loads objects with LLVM's ORC. ORC is used only to link: it is not safe to hand it IR from several threads,
 * but it is safe to hand it object files.
 *
 * By itself ORC gives an object's code and its constants separate mappings, and Linux allows a process only
 * about 65,000. So we supply the memory: one mapping for all of an object's sections, with one protection,
 * which Linux then merges with its neighbours. Kernels have no writable data. */
#include "jit/cpu/linker.h"

#include <inttypes.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/debug.h"
#include "base/pages.h"
#include "jit/cpu/watch.h"
#include "jit/lower/codegen.h"

/* Besides its sections, a loaded object needs padding between them, and a stub or a table entry for some
 * relocations. Those are smaller than the relocations' records, which the file's size includes. */
enum {
    ROOM_FOR_PADDING = 1024
};

/* ORC links on the thread that looks a symbol up, but has no way to tell its callbacks for which object. */
static _Thread_local jit_code *being_linked;

static void *find_code(void *unused)
{
    (void)unused;
    return being_linked;
}

static uint8_t *allocate_section(void *context, uintptr_t size, unsigned alignment, unsigned id,
                                 const char *name)
{
    (void)id, (void)name;
    jit_code *code = context;
    size_t start = align_up(code->used, MAX(alignment, 1));
    code->used = start + size;
    return code->used <= code->size ? code->memory + start : NULL;
}

static uint8_t *allocate_data(void *context, uintptr_t size, unsigned alignment, unsigned id,
                              const char *name, LLVMBool is_read_only)
{
    (void)is_read_only;
    return allocate_section(context, size, alignment, id, name);
}

static LLVMBool make_executable(void *context, char **message)
{
    const jit_code *code = context;
    __builtin___clear_cache((char *)code->memory, (char *)code->memory + code->used);
    if (mprotect(code->memory, code->size, PROT_READ | PROT_EXEC) == 0)
        return false;
    *message = strdup("the system does not allow executable memory");
    return true;
}

static void do_nothing(void *context)
{
    (void)context;
}

static LLVMOrcObjectLayerRef create_layer(void *unused, LLVMOrcExecutionSessionRef session,
                                          const char *triple)
{
    (void)unused, (void)triple;
    return LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
        session, NULL, find_code, do_nothing, allocate_section, allocate_data, make_executable, do_nothing);
}

/* By default ORC also prints an error that it returns. */
static void ignore_error(void *unused, LLVMErrorRef failure)
{
    (void)unused;
    LLVMConsumeError(failure);
}

static bool define_alarm(const jit_linker *linker, tw_error *error)
{
    LLVMOrcCSymbolMapPair symbol = {LLVMOrcLLJITMangleAndIntern(linker->orc, JIT_ALARM_SYMBOL),
                                    {(uintptr_t)linker->alarm, {LLVMJITSymbolGenericFlagsExported, 0}}};
    LLVMOrcMaterializationUnitRef unit = LLVMOrcAbsoluteSymbols(&symbol, 1);
    bool ok = jit_check_llvm(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(linker->orc), unit), error);
    if (!ok)
        LLVMOrcDisposeMaterializationUnit(unit);
    return ok;
}

static bool start_orc(jit_linker *linker, tw_error *error)
{
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create_layer, NULL);
    LLVMOrcLLJITRef orc;
    if (!jit_check_llvm(LLVMOrcCreateLLJIT(&orc, builder), error))
        return false;
    linker->orc = orc;
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(linker->orc), ignore_error, NULL);
    return define_alarm(linker, error);
}

void jit_linker_free(jit_linker *linker)
{
    if (linker->orc)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(linker->orc));
}

/* perf reads this file to name addresses that belong to no mapped file. */
static void announce_to_perf(const jit_code *code, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    FILE *map = fopen(path, "ae");
    if (map) {
        fprintf(map, "%" PRIxPTR " %zx %s\n", (uintptr_t)code->memory, code->used, name);
        fclose(map);
    }
}

static bool link_object(jit_code *code, const char *name, LLVMMemoryBufferRef object, tw_error *error)
{
    LLVMOrcLLJITRef orc = code->owner->orc;
    LLVMOrcExecutorAddress address = 0;
    code->tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(orc));
    being_linked = code;
    bool ok = jit_check_llvm(LLVMOrcLLJITAddObjectFileWithRT(orc, code->tracker, object), error) &&
              jit_check_llvm(LLVMOrcLLJITLookup(orc, &address, name), error);
    being_linked = NULL;
    code->entry = (jit_entry *)(uintptr_t)address;
    if (ok && debug_has("perf", NULL))
        announce_to_perf(code, name);
    return ok;
}

static void free_code(jit_code *code)
{
    if (code->tracker) {
        jit_linker *linker = code->owner;
        pthread_mutex_lock(&linker->lock);
        LLVMConsumeError(LLVMOrcResourceTrackerRemove(code->tracker));
        LLVMOrcReleaseResourceTracker(code->tracker);
        LLVMOrcSymbolStringPoolClearDeadEntries(
            LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(linker->orc)));
        pthread_mutex_unlock(&linker->lock);
    }
    if (code->memory)
        pages_unmap(code->memory, code->size);
    free(code);
}

jit_code *jit_link(jit_linker *linker, const char *name, const void *object, size_t size, tw_error *error)
{
    jit_code *code = malloc(sizeof *code);
    if (!code) {
        error_format(error, "out of memory");
        return NULL;
    }
    *code = (jit_code){.free = free_code, .owner = linker, .size = size + ROOM_FOR_PADDING};
    code->memory = pages_map(code->size);
    pthread_mutex_lock(&linker->lock);
    bool ok = (code->memory || error_set(error, "out of memory")) &&
              (linker->orc || start_orc(linker, error)) &&
              link_object(code, name, LLVMCreateMemoryBufferWithMemoryRangeCopy(object, size, ""), error);
    pthread_mutex_unlock(&linker->lock);
    if (ok)
        return code;
    free_code(code);
    return NULL;
}
