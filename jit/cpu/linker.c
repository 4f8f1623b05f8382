/* A reference-counted table of loaded code, on top of LLVM's ORC. ORC is used only to link: it is not safe
 * to hand it IR from several threads, but it is safe to hand it object files. */
#include "jit/cpu/linker.h"

#include <inttypes.h>
#include <llvm-c/LLJIT.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

#include "base/debug.h"
#include "jit/lower/codegen.h"

struct jit_code {
    jit_linker *owner;
    LLVMOrcResourceTrackerRef tracker;
    jit_entry *entry;
    digest key;
    size_t references;
    LIST_ENTRY(jit_code) link;
};

struct jit_linker {
    pthread_mutex_t lock; /* around all the rest, and each code's references */
    LLVMOrcLLJITRef orc;
    LIST_HEAD(code_list, jit_code) buckets[256];
};

jit_linker *jit_linker_create(tw_error *error)
{
    jit_linker *linker = calloc(1, sizeof *linker);
    if (linker ? jit_check_llvm(LLVMOrcCreateLLJIT(&linker->orc, NULL), error)
               : error_set(error, "out of memory")) {
        pthread_mutex_init(&linker->lock, NULL);
        return linker;
    }
    free(linker);
    return NULL;
}

void jit_linker_destroy(jit_linker *linker)
{
    if (!linker)
        return;
    LLVMConsumeError(LLVMOrcDisposeLLJIT(linker->orc));
    pthread_mutex_destroy(&linker->lock);
    free(linker);
}

bool jit_linker_define(jit_linker *linker, const char *name, const void *address, tw_error *error)
{
    LLVMOrcCSymbolMapPair symbol = {LLVMOrcLLJITMangleAndIntern(linker->orc, name),
                                    {(uintptr_t)address, {LLVMJITSymbolGenericFlagsExported, 0}}};
    LLVMOrcMaterializationUnitRef unit = LLVMOrcAbsoluteSymbols(&symbol, 1);
    bool ok = jit_check_llvm(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(linker->orc), unit), error);
    if (!ok)
        LLVMOrcDisposeMaterializationUnit(unit);
    return ok;
}

static struct code_list *bucket_of(jit_linker *linker, digest key)
{
    return &linker->buckets[key.words[0] % COUNT_OF(linker->buckets)];
}

static jit_code *share(jit_linker *linker, digest key)
{
    jit_code *code = LIST_FIRST(bucket_of(linker, key));
    while (code && !digest_equal(code->key, key))
        code = LIST_NEXT(code, link);
    if (code)
        code->references++;
    return code;
}

jit_code *jit_linker_find(jit_linker *linker, digest key)
{
    pthread_mutex_lock(&linker->lock);
    jit_code *code = share(linker, key);
    pthread_mutex_unlock(&linker->lock);
    return code;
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

static void unload(jit_code *code)
{
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(code->tracker));
    LLVMOrcReleaseResourceTracker(code->tracker);
    LLVMOrcSymbolStringPoolClearDeadEntries(
        LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(code->owner->orc)));
    free(code);
}

static jit_code *load(jit_linker *linker, const jit_symbol *symbol, LLVMMemoryBufferRef object,
                      tw_error *error)
{
    jit_code *code = malloc(sizeof *code);
    if (!code) {
        LLVMDisposeMemoryBuffer(object);
        error_format(error, "out of memory");
        return NULL;
    }
    *code = (jit_code){.owner = linker, .key = symbol->key, .references = 1};
    code->tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(linker->orc));
    size_t size = LLVMGetBufferSize(object);
    LLVMOrcExecutorAddress address = 0;
    if (!jit_check_llvm(LLVMOrcLLJITAddObjectFileWithRT(linker->orc, code->tracker, object), error) ||
        !jit_check_llvm(LLVMOrcLLJITLookup(linker->orc, &address, symbol->name), error)) {
        unload(code);
        return NULL;
    }
    code->entry = (jit_entry *)(uintptr_t)address;
    LIST_INSERT_HEAD(bucket_of(linker, symbol->key), code, link);
    if (debug_has("perf", NULL))
        announce_to_perf(code, size, symbol->name);
    return code;
}

jit_code *jit_linker_add(jit_linker *linker, const jit_symbol *symbol, LLVMMemoryBufferRef object,
                         tw_error *error)
{
    pthread_mutex_lock(&linker->lock);
    jit_code *code = share(linker, symbol->key);
    if (code)
        LLVMDisposeMemoryBuffer(object);
    else
        code = load(linker, symbol, object, error);
    pthread_mutex_unlock(&linker->lock);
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
    jit_linker *linker = code->owner;
    pthread_mutex_lock(&linker->lock);
    if (--code->references == 0) {
        LIST_REMOVE(code, link);
        unload(code);
    }
    pthread_mutex_unlock(&linker->lock);
}
