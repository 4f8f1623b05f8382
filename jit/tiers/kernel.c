/* Tiered execution. A kernel is hot once the interpreter has spent as long on it as LLVM would take to
 * compile it. That is the break-even rule of the ski-rental problem: however long the program goes on, the
 * time lost is within a small factor of the least possible. Both times are estimated from counts of ops, not
 * from a clock, so the same kernels are compiled in every run.
 *
 * The work adds up over runs, through the disk cache. Otherwise a test suite that runs every day, and stops
 * just short of making a kernel hot, would interpret it for ever.
 *
 * A kernel's key is a digest of its IR, so any state that shaped the kernel is in the key. It finds the
 * kernel among those that exist, and its code in the disk cache. */
#include <stdlib.h>

#include "base/debug.h"
#include "base/hash.h"
#include "ir/shader/locals.h"
#include "ir/text/pack.h"
#include "ir/try.h"
#include "jit/tiers/compiler.h"

enum {
    /* What LLVM takes, in the wide interpreter's estimated cycles. */
    COMPILE_WORK = 20 * 1000 * 1000,
    COMPILE_WORK_AN_OP = 200 * 1000,

    /* The work is saved about this many times on its way to hot, but not so often that saving is what costs.
     */
    SAVES_UNTIL_HOT = 16,
    LEAST_WORK_TO_SAVE = 10 * 1000 * 1000,

    MAX_WIDENED_LOCALS = 1 << 20, /* bytes in a wave; larger arrays would only miss the CPU's caches more */
    RANDOM_WORK_BITS = 22,        /* a random swap comes after less than 2 to this power of work */
};

struct jit_kernel {
    jit_entry *_Atomic entry;    /* NULL until it is compiled */
    const wide_program *program; /* NULL if it never needs the interpreter */
    jit *jit;
    unsigned width;
    jit_symbol symbol;

    pthread_mutex_t preparing; /* the first user prepares the kernel, and any other waits for that */
    bool is_prepared;
    arena arena;
    const void *packed;                     /* the unfinished module, for the compile service */
    uint8_t traits[IR_PROFILE_TRAIT_COUNT]; /* of its profile, which a compile may outlive */

    uint64_t hot_work;
    _Atomic uint64_t work; /* in the interpreter, on all threads and in earlier runs */
    atomic_bool is_hot;
    jit_job job;
    jit_code *code;

    size_t references; /* the compile service has one while it has the job */
    LIST_ENTRY(jit_kernel) link;
};

/* Returns a new reference to the kernel with that symbol, which it adds to the table if need be. */
static jit_kernel *find_or_add(jit *j, const jit_symbol *symbol, unsigned width)
{
    struct jit_bucket *bucket = &j->kernels[symbol->key.words[0] % COUNT_OF(j->kernels)];
    pthread_mutex_lock(&j->kernels_lock);
    jit_kernel *kernel = LIST_FIRST(bucket);
    while (kernel && !digest_equal(kernel->symbol.key, symbol->key))
        kernel = LIST_NEXT(kernel, link);
    if (!kernel && (kernel = malloc(sizeof *kernel))) {
        *kernel =
            (jit_kernel){.jit = j, .width = width, .symbol = *symbol, .preparing = PTHREAD_MUTEX_INITIALIZER};
        LIST_INSERT_HEAD(bucket, kernel, link);
    }
    if (kernel)
        kernel->references++;
    pthread_mutex_unlock(&j->kernels_lock);
    return kernel;
}

/* The code is unloaded under the lock, so that a new kernel with the same key cannot load its own before. */
void jit_kernel_release(jit_kernel *kernel)
{
    if (!kernel)
        return;
    jit *j = kernel->jit;
    pthread_mutex_lock(&j->kernels_lock);
    if (--kernel->references == 0) {
        LIST_REMOVE(kernel, link);
        jit_code_free(kernel->code);
        arena_free(&kernel->arena);
        free(kernel);
    }
    pthread_mutex_unlock(&j->kernels_lock);
}

static void announce(const jit_kernel *kernel, const char *event)
{
    if (debug_has("tiers", NULL))
        fprintf(stderr, "%s: %s\n", kernel->symbol.name, event);
}

/* Makes later calls run the code. False if there is none. */
static bool swap_in(jit_kernel *kernel, jit_code *code, const char *origin)
{
    if (!code)
        return false;
    kernel->code = code;
    kernel->is_hot = true;
    kernel->entry = jit_code_entry(code);
    announce(kernel, origin);
    return true;
}

static bool compile(arena *a, arena *scratch, void *context, tw_error *error)
{
    jit_kernel *kernel = context;
    jit *j = kernel->jit;
    ir_profile *profile = arena_new(a, ir_profile);
    memcpy(profile->values, kernel->traits, sizeof kernel->traits);
    ir_module *module = ir_unpack(a, scratch, kernel->packed, profile);
    return pass_finish(module, &j->isa->passes, error) &&
           swap_in(kernel, jit_compile_as(j, module, kernel->width, &kernel->symbol, &j->cache, error),
                   "compiled");
}

static bool try_to_compile(jit_kernel *kernel, tw_error *error)
{
    arena a = {0};
    bool ok = ir_try(&a, compile, kernel, error);
    arena_free(&a);
    return ok;
}

/* A failure costs only speed. A kernel that lost its users while it waited is not compiled, but may be sent
 * again if it gets new ones. */
static void run_job(void *context, bool is_cancelled)
{
    jit_kernel *kernel = context;
    pthread_mutex_lock(&kernel->jit->kernels_lock);
    bool has_users = kernel->references > 1;
    kernel->is_hot = has_users;
    pthread_mutex_unlock(&kernel->jit->kernels_lock);
    tw_error error;
    if (has_users && !is_cancelled && !try_to_compile(kernel, &error))
        announce(kernel, error.text);
    jit_kernel_release(kernel);
}

void jit_finish_compiling(jit *j)
{
    j->alarm.pause_count++;
    jit_service_finish(&j->service);
    j->alarm.pause_count--;
}

static void make_hot(jit_kernel *kernel)
{
    jit *j = kernel->jit;
    if (j->tiering == JIT_NEVER || atomic_exchange(&kernel->is_hot, true))
        return;
    pthread_mutex_lock(&j->kernels_lock);
    kernel->references++;
    pthread_mutex_unlock(&j->kernels_lock);
    kernel->job = (jit_job){run_job, .context = kernel};
    jit_service_add(&j->service, &kernel->job);
    if (j->tiering == JIT_AT_RANDOM)
        jit_finish_compiling(j);
}

static uint64_t choose_hot_work(const jit_kernel *kernel, const ir_module *finished)
{
    const jit *j = kernel->jit;
    if (j->tiering != JIT_AT_RANDOM)
        return COMPILE_WORK + COMPILE_WORK_AN_OP * jit_count_vector_ops(j, finished, kernel->width);
    uint64_t random =
        hash_bytes((uint64_t[]){kernel->symbol.key.words[0], j->swap_seed}, 2 * sizeof(uint64_t));
    return (random >> 32) & bit_mask(1 + random % RANDOM_WORK_BITS);
}

static digest work_key(const jit_kernel *kernel)
{
    digest key = kernel->symbol.key;
    digest_add_text(&key, "work");
    return key;
}

static uint64_t load_work(const jit_kernel *kernel, arena *scratch)
{
    uint64_t work = 0;
    size_t size = 0;
    const void *saved = cache_load(&kernel->jit->cache, work_key(kernel), scratch, &size);
    if (saved && size == sizeof work)
        memcpy(&work, saved, size);
    return work;
}

/* A function that the kernel invokes was told the width when the kernel was built. */
static bool can_widen(const ir_module *finished, unsigned width)
{
    ir_foreach_nested (instr, ir_entry(finished)->root) {
        if (instr->op == IR_OP_INVOKE)
            return false;
    }
    return ir_check_local_size(finished, width, MAX_WIDENED_LOCALS, &(tw_error){0});
}

/* One call of jit_kernel_create. */
typedef struct creation {
    jit *jit;
    const jit_request *request;
    ir_module *module;
    const void *packed;
    size_t packed_size;
    jit_kernel *kernel;
} creation;

static bool translate(arena *kept, arena *scratch, void *context, tw_error *error)
{
    (void)scratch;
    const creation *c = context;
    const wide_machine *machine = c->jit->isa->wide;
    unsigned width = c->request->width, best = wide_best_width(machine);
    if (c->request->may_widen && width < best && can_widen(c->module, best))
        width = best;
    c->kernel->program = wide_translate(machine, c->module, width, kept, error);
    return c->kernel->program;
}

/* Gives a new kernel the first of these that it can have: cached code, a program for the interpreter, or code
 * that is compiled now. */
static bool prepare(const creation *c, tw_error *error)
{
    jit_kernel *kernel = c->kernel;
    if (swap_in(kernel, jit_load(c->jit, c->module->scratch, &kernel->symbol), "cached"))
        return true;
    memcpy(kernel->traits, c->module->profile->values, sizeof kernel->traits);
    kernel->packed = arena_copy(&kernel->arena, c->packed, c->packed_size);
    if (!kernel->packed)
        return error_set(error, "out of memory");
    if (c->jit->tiering == JIT_BEFORE_FIRST_RUN)
        return try_to_compile(kernel, error);
    if (c->request->is_compiled_only)
        return true;
    if (!wide_finish(c->module, &c->jit->isa->passes, error))
        return false;
    kernel->hot_work = choose_hot_work(kernel, c->module);
    kernel->work = load_work(kernel, c->module->scratch);
    if (!ir_try(&kernel->arena, translate, (void *)c, error))
        return try_to_compile(kernel, error);
    announce(kernel, "interpreted");
    return true;
}

/* It leaves the kernel locked. The caller unlocks it, since a failed allocation jumps out of here. */
static bool create(arena *a, arena *scratch, void *context, tw_error *error)
{
    creation *c = context;
    const jit_request *request = c->request;
    c->module = request->build(a, scratch, request->context);
    c->packed = ir_pack(c->module, &c->packed_size);
    digest key = jit_begin_key(c->jit, "kernel", c->module->profile);
    digest_add(&key, c->packed, c->packed_size);
    const unsigned settings[] = {request->width, request->may_widen, request->is_compiled_only};
    digest_add(&key, settings, sizeof settings);
    jit_symbol symbol = jit_symbol_for(c->module, key);
    c->kernel = find_or_add(c->jit, &symbol, request->width);
    if (!c->kernel)
        return error_set(error, "out of memory");
    pthread_mutex_lock(&c->kernel->preparing);
    c->kernel->is_prepared = c->kernel->is_prepared || prepare(c, error);
    return c->kernel->is_prepared;
}

jit_kernel *jit_kernel_create(jit *j, const jit_request *request, tw_error *error)
{
    creation c = {j, .request = request};
    arena a = {0};
    j->alarm.pause_count++;
    bool ok = ir_try(&a, create, &c, error);
    j->alarm.pause_count--;
    arena_free(&a);
    if (!c.kernel)
        return NULL;
    pthread_mutex_unlock(&c.kernel->preparing);
    if (!ok) {
        jit_kernel_release(c.kernel);
        return NULL;
    }
    if (request->is_compiled_only)
        make_hot(c.kernel);
    return c.kernel;
}

bool jit_kernel_is_ready(const jit_kernel *kernel)
{
    return kernel->program || kernel->entry;
}

bool jit_kernel_is_hot(const jit_kernel *kernel)
{
    return atomic_load_explicit(&kernel->is_hot, memory_order_relaxed);
}

unsigned jit_kernel_width(const jit_kernel *kernel)
{
    return kernel->program && !kernel->entry ? kernel->program->width : kernel->width;
}

void jit_kernel_expect(jit_kernel *kernel, uint64_t invocations)
{
    const wide_program *program = kernel->program;
    if (!program || jit_kernel_is_hot(kernel) || kernel->jit->tiering != JIT_WHEN_HOT)
        return;
    if (invocations / program->width >= kernel->hot_work / MAX(program->least_work, 1))
        make_hot(kernel);
}

/* Counting stops once the kernel is hot, so that the workers do not go on fighting over the cache line. */
static void add_work(void *context, uint64_t cycles)
{
    jit_kernel *kernel = context;
    if (jit_kernel_is_hot(kernel))
        return;
    uint64_t before = atomic_fetch_add_explicit(&kernel->work, cycles, memory_order_relaxed),
             work = before + cycles;
    uint64_t step = MAX(kernel->hot_work / SAVES_UNTIL_HOT, LEAST_WORK_TO_SAVE);
    if (work >= kernel->hot_work)
        make_hot(kernel);
    else if (work / step != before / step)
        cache_store(&kernel->jit->cache, work_key(kernel), &work, sizeof work);
}

void jit_kernel_run(jit_kernel *kernel, const void *params)
{
    jit_entry *entry = kernel->entry;
    if (entry)
        entry(params);
    else
        wide_run(kernel->program, params, &(wide_host){&kernel->jit->alarm, add_work, kernel});
}
