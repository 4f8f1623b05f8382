/* The CPU JIT and its code cache. A kernel's code comes from the first of three sources: code that is
 * already loaded, the disk cache, or LLVM. The cache key is a digest of the kernel's own IR, so any state
 * that shaped the kernel is in the key. */
#include "jit/jit.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdlib.h>

#include "base/debug.h"
#include "ir/text/pack.h"
#include "jit/cpu/headroom.h"
#include "jit/cpu/linker.h"
#include "jit/cpu/target.h"
#include "jit/cpu/watch.h"

/* Generous estimates of the memory that LLVM may map. The C library's heaps grow by 64 MiB at a time. */
enum {
    BASE_HEADROOM = 80 * 1024 * 1024,
    HEADROOM_AN_OP = 6 * 1024, /* for each register of a wave */
    HEADROOM_A_LINKED_BYTE = 4,
};

struct jit {
    const jit_isa *isa;
    jit_linker *linker;
    jit_headroom headroom;
    digest identity; /* of all that affects code, besides the module and the width */
    atomic_uint_fast64_t unkeyed_count;
    cache cache;
    watchdog_alarm alarm;
};

static void initialize_llvm(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

/* Digests everything about this build and this CPU that affects generated code. False if the build has no
 * identity, in which case the disk cache cannot be trusted. */
static bool identify(digest *identity, const jit_isa *isa, const char *debug_words)
{
    unsigned version[3];
    LLVMGetVersion(&version[0], &version[1], &version[2]);
    digest_add(identity, version, sizeof version);
    char *host = LLVMGetHostCPUName(); /* code is tuned for it */
    digest_add_text(identity, host);
    LLVMDisposeMessage(host);
    digest_add_text(identity, isa->name);
    digest_add_text(identity, debug_words);
    digest_add_build(identity, (uintptr_t)LLVMGetVersion);
    return digest_add_build(identity, (uintptr_t)identify);
}

static bool start(jit *j, const tw_config *config, tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!cache_init(&j->cache, config, error) || !jit_claim_headroom(&j->headroom, BASE_HEADROOM, error))
        return false;
    pthread_once(&once, initialize_llvm);
    if (!identify(&j->identity, j->isa, config->debug) || *config->debug)
        j->cache = (cache){0};
    j->linker = jit_linker_create(error);
    jit_release_headroom(&j->headroom, BASE_HEADROOM);
    return j->linker && jit_linker_define(j->linker, JIT_ALARM_SYMBOL, &j->alarm, error);
}

static jit *create(const jit_isa *isa, const tw_config *config, tw_error *error)
{
    jit *j = malloc(sizeof *j);
    if (j)
        *j = (jit){.isa = isa, .headroom = JIT_HEADROOM_INITIALIZER};
    if (j ? start(j, config, error) : error_set(error, "out of memory"))
        return j;
    jit_destroy(j);
    return NULL;
}

jit *jit_create(const tw_config *config, tw_error *error)
{
    debug_configure(config);
    const jit_isa *isa = jit_isa_choose(config->cpu, error);
    return isa ? create(isa, config, error) : NULL;
}

jit *jit_create_for_listing(const tw_config *config, tw_error *error)
{
    debug_configure(config);
    const jit_isa *isa = jit_isa_find(config->cpu) ?: jit_isa_choose(config->cpu, error);
    return isa ? create(isa, config, error) : NULL;
}

void jit_destroy(jit *j)
{
    if (!j)
        return;
    jit_linker_destroy(j->linker);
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

watchdog_alarm *jit_alarm(jit *j)
{
    return &j->alarm;
}

const cache *jit_cache(const jit *j)
{
    return &j->cache;
}

digest jit_begin_key(const jit *j, const char *kind, const ir_profile *profile)
{
    digest key = j->identity;
    digest_add_text(&key, kind);
    digest_add(&key, profile->values, sizeof profile->values);
    return key;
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

bool jit_check_limits(const jit *j, const ir_module *shader, unsigned width, tw_error *error)
{
    return jit_check_local_size(shader, width, JIT_CPU_LOCAL_LIMIT, error) &&
           pass_check_expanded_size(shader, &j->isa->passes, error);
}

static jit_symbol symbol_for(const ir_module *module, digest key)
{
    jit_symbol symbol = {.key = key};
    snprintf(symbol.name, sizeof symbol.name, "tilewave_%.32s_%s", ir_entry(module)->name,
             digest_spell(key).text);
    return symbol;
}

static uint64_t headroom_for(const jit *j, const ir_module *module, unsigned width)
{
    uint64_t ops = 0;
    ir_foreach_nested (instr, ir_entry(module)->root)
        ops += instr->divergence == IR_UNIFORM ? 1 : divide_up(width, j->isa->register_lanes);
    return BASE_HEADROOM + ops * HEADROOM_AN_OP;
}

/* Compiles and links a module. The object file is also stored in the cache `kept`, unless that is NULL. */
static jit_code *compile(jit *j, const ir_module *module, unsigned width, const jit_symbol *symbol,
                         const cache *kept, tw_error *error)
{
    uint64_t headroom = headroom_for(j, module, width);
    if ((debug_has("llvm", NULL) && !jit_list(j, module, width, JIT_LISTING_LLVM, stderr, error)) ||
        (debug_has("asm", NULL) && !jit_list(j, module, width, JIT_LISTING_ASM, stderr, error)) ||
        !jit_claim_headroom(&j->headroom, headroom, error))
        return NULL;
    LLVMMemoryBufferRef object =
        jit_cpu_generate(j->isa, module, width, symbol->name, JIT_OUTPUT_OBJECT, error);
    if (object && kept)
        cache_store(kept, symbol->key, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    jit_code *code = object ? jit_linker_add(j->linker, symbol, object, error) : NULL;
    jit_release_headroom(&j->headroom, headroom);
    return code;
}

jit_code *jit_compile(jit *j, const ir_module *module, unsigned width, tw_error *error)
{
    jit_symbol symbol = symbol_for(module, (digest){{j->unkeyed_count++}});
    return compile(j, module, width, &symbol, NULL, error);
}

/* NULL for a miss, and for an object that cannot be linked. */
static jit_code *load(jit *j, arena *scratch, const jit_symbol *symbol)
{
    size_t size = 0;
    const char *object = cache_load(&j->cache, symbol->key, scratch, &size);
    uint64_t headroom = BASE_HEADROOM + size * HEADROOM_A_LINKED_BYTE;
    tw_error ignored;
    if (!object || !jit_claim_headroom(&j->headroom, headroom, &ignored))
        return NULL;
    jit_code *code = jit_linker_add(j->linker, symbol,
                                    LLVMCreateMemoryBufferWithMemoryRangeCopy(object, size, ""), &ignored);
    jit_release_headroom(&j->headroom, headroom);
    return code;
}

jit_code *jit_finish_and_compile(jit *j, ir_module *module, unsigned width, tw_error *error)
{
    size_t size;
    const void *packed = ir_pack(module, &size);
    digest key = jit_begin_key(j, "kernel", module->profile);
    digest_add(&key, packed, size);
    digest_add(&key, &width, sizeof width);
    jit_symbol symbol = symbol_for(module, key);
    jit_code *code = jit_linker_find(j->linker, key) ?: load(j, module->scratch, &symbol);
    if (code)
        return code;
    return pass_finish(module, &j->isa->passes, error) ? compile(j, module, width, &symbol, &j->cache, error)
                                                       : NULL;
}
