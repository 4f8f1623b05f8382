#include "raster/program/sampler_functions.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "ir/try.h"
#include "raster/kernel/sampler/sampler_function.h"

enum {
    BUCKET_BITS = 8,
    MASK_WORDS = IR_MAX_WIDTH / 32,
};

typedef struct routine {
    raster_sampler_function_key key;
    jit_entry *entry;
    jit_code *code;
    struct routine *next;
} routine;

/* A routine never changes once it is in a list, so looking takes no lock. */
typedef struct bucket {
    routine *_Atomic first;
    pthread_mutex_t adding;
} bucket;

struct raster_sampler_functions {
    jit *jit;
    const ir_profile *profile;
    atomic_bool failed;
    tw_error error; /* belongs to whoever sets `failed` first */
    bucket buckets[1 << BUCKET_BITS];
};

raster_sampler_functions *raster_sampler_functions_create(jit *j, const ir_profile *profile)
{
    raster_sampler_functions *routines = calloc(1, sizeof *routines);
    if (!routines)
        return NULL;
    routines->jit = j;
    routines->profile = profile;
    for (size_t i = 0; i < COUNT_OF(routines->buckets); i++)
        pthread_mutex_init(&routines->buckets[i].adding, NULL);
    return routines;
}

void raster_sampler_functions_destroy(raster_sampler_functions *routines)
{
    for (size_t i = 0; routines && i < COUNT_OF(routines->buckets); i++) {
        for (routine *each = routines->buckets[i].first, *next; each; each = next) {
            next = each->next;
            jit_code_free(each->code);
            free(each);
        }
        pthread_mutex_destroy(&routines->buckets[i].adding);
    }
    free(routines);
}

bool raster_sampler_functions_check(const raster_sampler_functions *routines, tw_error *error)
{
    if (routines->failed)
        *error = routines->error;
    return !routines->failed;
}

typedef struct compile_job {
    const raster_sampler_functions *routines;
    routine *routine;
} compile_job;

static bool compile(arena *a, arena *scratch, void *context, tw_error *error)
{
    const compile_job *job = context;
    jit *j = job->routines->jit;
    routine *r = job->routine;
    ir_module *module = raster_build_sampler_function(a, scratch, &r->key, job->routines->profile);
    r->code = jit_finish_and_compile(j, module, r->key.signature.width, error);
    r->entry = r->code ? jit_code_entry(r->code) : NULL;
    return r->code;
}

static routine *add_routine(raster_sampler_functions *routines, bucket *to,
                            const raster_sampler_function_key *key)
{
    tw_error error;
    arena a = {0};
    routine *r = malloc(sizeof *r);
    if (r)
        *r = (routine){.key = *key, .next = to->first};
    jit_alarm(routines->jit)->pause_count++;
    bool ok = r ? ir_try(&a, compile, &(compile_job){routines, r}, &error)
                : error_set(&error, "out of memory for an image routine");
    jit_alarm(routines->jit)->pause_count--;
    arena_free(&a);
    if (ok)
        return to->first = r;
    free(r);
    if (!atomic_exchange(&routines->failed, true))
        routines->error = error;
    return NULL;
}

static const routine *search(const bucket *in, const raster_sampler_function_key *key)
{
    const routine *r = in->first;
    while (r && memcmp(&r->key, key, sizeof *key) != 0)
        r = r->next;
    return r;
}

/* NULL if it cannot be compiled. */
static const routine *find_routine(raster_sampler_functions *routines, const raster_sampler_function_key *key)
{
    uint64_t hash = key->signature.hash ^ hash_bytes(key->textures, sizeof key->textures);
    bucket *in = &routines->buckets[hash & bit_mask(BUCKET_BITS)];
    const routine *found = search(in, key);
    if (found)
        return found;
    pthread_mutex_lock(&in->adding);
    found = search(in, key);
    if (!found && !routines->failed)
        found = add_routine(routines, in, key);
    pthread_mutex_unlock(&in->adding);
    return found;
}

/* One call of a kernel. */
typedef struct call {
    const raster_op_signature *signature;
    ir_invocation *invocation;
    size_t row_size;
    unsigned descriptor_count;
    const raster_descriptor *const *lanes[2]; /* each lane's image and sampler; twice the image without one */
} call;

/* An op with derivatives runs in all the lanes, so that it sees the quads that it would have seen inline. */
static void run_for_lanes(raster_sampler_functions *routines, const call *c, unsigned leader,
                          const uint32_t *chosen)
{
    raster_sampler_function_key key = {.signature = *c->signature};
    raster_descriptor_array arrays[2];
    for (unsigned i = 0; i < c->descriptor_count; i++) {
        arrays[i] = (raster_descriptor_array){c->lanes[i][leader], 1};
        key.textures[i] = arrays[i].first->key;
    }
    const routine *r = find_routine(routines, &key);
    if (!r) {
        memset(c->invocation->rows, 0, IR_MAX_COMPONENTS * c->row_size);
        return;
    }
    raster_uniforms uniforms;
    uniforms.descriptors = arrays;
    bool needs_quads = (ir_ops[c->signature->op].traits & (IR_CONVERGENT | IR_WRITES)) == IR_CONVERGENT;
    r->entry((const void *)&(raster_sampler_function_params){
        &uniforms, c->invocation->rows, needs_quads ? c->invocation->active : chosen, chosen});
}

/* Moves the lanes that have the leader's descriptors from `left` to `chosen`. */
static void choose_lanes(const call *c, unsigned leader, uint32_t *left, uint32_t *chosen)
{
    uint64_t all = bit_mask(c->descriptor_count);
    bool is_uniform = (c->invocation->uniform & all) == all;
    for (unsigned word = 0; word < MASK_WORDS; word++) {
        chosen[word] = left[word];
        for (uint32_t bits = is_uniform ? 0 : left[word]; bits; bits &= bits - 1) {
            unsigned bit = __builtin_ctz(bits), lane = word * 32 + bit;
            bool differs =
                c->lanes[0][lane] != c->lanes[0][leader] || c->lanes[1][lane] != c->lanes[1][leader];
            chosen[word] ^= (uint32_t)differs << bit;
        }
        left[word] &= ~chosen[word];
    }
}

void raster_run_sampler_function(void *context, const void *data, ir_invocation *invocation)
{
    const raster_op_signature *signature = data;
    call c = {.signature = signature,
              .invocation = invocation,
              .row_size = (size_t)signature->width * IR_INVOKE_LANE_ROOM,
              .descriptor_count = ir_descriptor_count(signature->op)};
    const uint8_t *arguments = invocation->rows + IR_MAX_COMPONENTS * c.row_size;
    c.lanes[0] = (const void *)arguments;
    c.lanes[1] = (const void *)(arguments + (c.descriptor_count - 1) * c.row_size);

    uint32_t left[MASK_WORDS], chosen[MASK_WORDS];
    memcpy(left, invocation->active, sizeof left);
    for (unsigned word = 0; word < MASK_WORDS; word++) {
        while (left[word]) {
            unsigned leader = word * 32 + __builtin_ctz(left[word]);
            choose_lanes(&c, leader, left, chosen);
            run_for_lanes(context, &c, leader, chosen);
        }
    }
}
