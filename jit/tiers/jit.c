/* The CPU JIT: its settings, and the two ways to get a kernel's machine code, from LLVM or from the disk
 * cache. */
#include "jit/jit.h"

#include <stdlib.h>

#include "base/debug.h"
#include "ir/shader/locals.h"
#include "jit/tiers/compiler.h"

/* Generous estimates of the memory that LLVM may map. The C library's heaps grow by 64 MiB at a time. */
enum {
    BASE_HEADROOM = 80 * 1024 * 1024,
    BACKEND_HEADROOM = 64 * 1024 * 1024, /* for loading it */
    HEADROOM_AN_OP = 6 * 1024,           /* for each register of a wave */
    HEADROOM_A_LINKED_BYTE = 4,
};

/* False if the build has no identity, in which case the disk cache cannot be trusted. */
static bool identify(digest *identity, const jit_isa *isa, const char *debug_words)
{
    digest_add_text(identity, isa->name);
    digest_add_text(identity, debug_words);
    return digest_add_build(identity, (uintptr_t)identify);
}

static const jit_backend *open_backend(jit *j, tw_error *error)
{
    if (!j->backend && jit_claim_headroom(&j->headroom, BACKEND_HEADROOM, error)) {
        j->backend = jit_open_backend(error);
        jit_release_headroom(&j->headroom, BACKEND_HEADROOM);
    }
    return j->backend;
}

static jit_tiering choose_tiering(unsigned swap_seed)
{
    if (debug_has("tier", "interp"))
        return JIT_NEVER;
    if (debug_has("tier", "jit") || debug_has("llvm", NULL) || debug_has("asm", NULL))
        return JIT_BEFORE_FIRST_RUN;
    return swap_seed ? JIT_AT_RANDOM : JIT_WHEN_HOT;
}

static jit *create(const jit_isa *isa, const tw_config *config, tw_error *error)
{
    jit *j = malloc(sizeof *j);
    if (!j) {
        error_format(error, "out of memory");
        return NULL;
    }
    *j = (jit){.isa = isa,
               .swap_seed = debug_number("swap", 0),
               .linker = {PTHREAD_MUTEX_INITIALIZER, .alarm = &j->alarm},
               .headroom = JIT_HEADROOM_INITIALIZER,
               .kernels_lock = PTHREAD_MUTEX_INITIALIZER};
    j->tiering = choose_tiering(j->swap_seed);
    jit_service_init(&j->service, thread_default_count(config, &(tw_error){0}));
    if (!cache_init(&j->cache, config, error)) {
        jit_destroy(j);
        return NULL;
    }
    if (!identify(&j->identity, isa, config->debug))
        j->cache = (cache){0};
    return j;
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

static void free_jit(void *context)
{
    jit *j = context;
    if (j->backend)
        j->backend->free_linker(&j->linker);
    free(j);
}

void jit_destroy(jit *j)
{
    if (j)
        jit_service_stop(&j->service, /*may_detach=*/jit_backend_survives_exit, free_jit, j);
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

const wide_machine *jit_wide_machine(const jit *j)
{
    return j->isa->wide;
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

bool jit_list(jit *j, const ir_module *module, unsigned width, jit_listing listing, FILE *out,
              tw_error *error)
{
    return open_backend(j, error) && j->backend->list(j->isa, module, width, listing, out, error);
}

bool jit_check_limits(const jit *j, const ir_module *shader, unsigned width, tw_error *error)
{
    return ir_check_local_size(shader, width, JIT_CPU_LOCAL_LIMIT, error) &&
           pass_check_expanded_size(shader, &j->isa->passes, error);
}

jit_symbol jit_symbol_for(const ir_module *module, digest key)
{
    jit_symbol symbol = {.key = key};
    snprintf(symbol.name, sizeof symbol.name, "tilewave_%.32s_%s", ir_entry(module)->name,
             digest_spell(key).text);
    return symbol;
}

uint64_t jit_count_vector_ops(const jit *j, const ir_module *module, unsigned width)
{
    uint64_t ops = 0;
    ir_foreach_nested (instr, ir_entry(module)->root)
        ops += instr->divergence == IR_UNIFORM ? 1 : divide_up(width, j->isa->register_lanes);
    return ops;
}

/* An entry of the disk cache is the back end's identity, and then an object file. The identity is not in the
 * key, because a miss must not load the back end. */
static jit_code *link_entry(jit *j, const jit_symbol *symbol, const char *entry, size_t size, tw_error *error)
{
    return j->backend->link(&j->linker, symbol->name, entry + sizeof(digest), size - sizeof(digest), error);
}

/* Returns an entry for the caller to free, or NULL. */
static char *generate_entry(const jit *j, const ir_module *module, unsigned width, const jit_symbol *symbol,
                            size_t *size, tw_error *error)
{
    char *entry = NULL;
    FILE *out = open_memstream(&entry, size);
    error_format(error, "out of memory");
    bool ok = out && fwrite(&j->backend->identity, sizeof(digest), 1, out) &&
              j->backend->compile(j->isa, module, width, symbol->name, out, error) && !ferror(out);
    if (out && fclose(out) == 0 && ok)
        return entry;
    free(entry);
    return NULL;
}

jit_code *jit_compile_as(jit *j, const ir_module *module, unsigned width, const jit_symbol *symbol,
                         const cache *kept, tw_error *error)
{
    uint64_t headroom = BASE_HEADROOM + jit_count_vector_ops(j, module, width) * HEADROOM_AN_OP;
    if ((debug_has("llvm", NULL) && !jit_list(j, module, width, JIT_LISTING_LLVM, stderr, error)) ||
        (debug_has("asm", NULL) && !jit_list(j, module, width, JIT_LISTING_ASM, stderr, error)) ||
        !open_backend(j, error) || !jit_claim_headroom(&j->headroom, headroom, error))
        return NULL;
    size_t size = 0;
    char *entry = generate_entry(j, module, width, symbol, &size, error);
    if (entry && kept && j->backend->is_identified)
        cache_store(kept, symbol->key, entry, size);
    jit_code *code = entry ? link_entry(j, symbol, entry, size, error) : NULL;
    free(entry);
    jit_release_headroom(&j->headroom, headroom);
    return code;
}

jit_code *jit_compile(jit *j, const ir_module *module, unsigned width, tw_error *error)
{
    jit_symbol symbol = jit_symbol_for(module, (digest){{j->unkeyed_count++}});
    return jit_compile_as(j, module, width, &symbol, NULL, error);
}

jit_code *jit_load(jit *j, arena *scratch, const jit_symbol *symbol)
{
    size_t size = 0;
    const char *entry = cache_load(&j->cache, symbol->key, scratch, &size);
    uint64_t headroom = BASE_HEADROOM + size * HEADROOM_A_LINKED_BYTE;
    tw_error ignored;
    if (!entry || size < sizeof(digest) || !open_backend(j, &ignored) ||
        memcmp(entry, &j->backend->identity, sizeof(digest)) != 0 ||
        !jit_claim_headroom(&j->headroom, headroom, &ignored))
        return NULL;
    jit_code *code = link_entry(j, symbol, entry, size, &ignored);
    jit_release_headroom(&j->headroom, headroom);
    return code;
}

jit_entry *jit_code_entry(const jit_code *code)
{
    return code->entry;
}

void jit_code_free(jit_code *code)
{
    if (code)
        code->free(code);
}
