/* The lanes of a wave may use different descriptors. So a call runs as a waterfall loop: take the first
 * lane that is left (the leader), run the op for all the lanes that have the leader's descriptors, and
 * repeat.
 *
 * The functions are kept in a hash table with chaining, keyed by the op and by the descriptors' formats
 * and filters.
 */
#include "raster/program/sampler_functions.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "jit/kernel.h"
#include "raster/kernel/stage/sampler_function.h"

enum {
    BUCKET_BITS = 8,
    MASK_WORDS = IR_MAX_WIDTH / 32,
};

typedef struct sampler_function {
    raster_sampler_function_key key;
    jit_kernel *code;
    struct sampler_function *next;
} sampler_function;

/* A function never changes once it is in a list, so a lookup takes no lock. */
typedef struct bucket {
    sampler_function *_Atomic first;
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
    raster_sampler_functions *table = calloc(1, sizeof *table);
    if (!table)
        return NULL;
    table->jit = j;
    table->profile = profile;
    for (size_t i = 0; i < COUNT_OF(table->buckets); i++)
        pthread_mutex_init(&table->buckets[i].adding, NULL);
    return table;
}

void raster_sampler_functions_destroy(raster_sampler_functions *table)
{
    for (size_t i = 0; table && i < COUNT_OF(table->buckets); i++) {
        for (sampler_function *each = table->buckets[i].first, *next; each; each = next) {
            next = each->next;
            jit_kernel_release(each->code);
            free(each);
        }
        pthread_mutex_destroy(&table->buckets[i].adding);
    }
    free(table);
}

bool raster_sampler_functions_check(const raster_sampler_functions *table, tw_error *error)
{
    if (table->failed)
        *error = table->error;
    return !table->failed;
}

typedef struct function_source {
    const raster_sampler_function_key *key;
    const ir_profile *profile;
} function_source;

static ir_module *build(arena *a, arena *scratch, void *context)
{
    const function_source *source = context;
    return raster_build_sampler_function(a, scratch, source->key, source->profile);
}

static sampler_function *add_function(raster_sampler_functions *table, bucket *to,
                                      const raster_sampler_function_key *key)
{
    tw_error error = {"out of memory for a sampler function"};
    const jit_request request = {build, &(function_source){key, table->profile},
                                 .width = key->signature.width};
    sampler_function *function = malloc(sizeof *function);
    if (function)
        *function = (sampler_function){*key, jit_kernel_create(table->jit, &request, &error), to->first};
    if (function && function->code)
        return to->first = function;
    free(function);
    if (!atomic_exchange(&table->failed, true))
        table->error = error;
    return NULL;
}

static const sampler_function *search(const bucket *in, const raster_sampler_function_key *key)
{
    const sampler_function *function = in->first;
    while (function && memcmp(&function->key, key, sizeof *key) != 0)
        function = function->next;
    return function;
}

/* NULL if it cannot be built. */
static const sampler_function *find_function(raster_sampler_functions *table,
                                             const raster_sampler_function_key *key)
{
    uint64_t hash = key->signature.hash ^ hash_bytes(key->textures, sizeof key->textures);
    bucket *in = &table->buckets[hash & bit_mask(BUCKET_BITS)];
    const sampler_function *found = search(in, key);
    if (found)
        return found;
    pthread_mutex_lock(&in->adding);
    found = search(in, key);
    if (!found && !table->failed)
        found = add_function(table, in, key);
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

/* An op with implicit derivatives runs in all the active lanes, so that its quads are whole, as they would
 * be inline. Only the chosen lanes take its result. */
static void run_for_lanes(raster_sampler_functions *table, const call *c, unsigned leader,
                          const uint32_t *chosen)
{
    raster_sampler_function_key key = {.signature = *c->signature};
    raster_descriptor_array arrays[2];
    for (unsigned i = 0; i < c->descriptor_count; i++) {
        arrays[i] = (raster_descriptor_array){c->lanes[i][leader], 1};
        key.textures[i] = arrays[i].first->key;
    }
    const sampler_function *function = find_function(table, &key);
    if (!function) {
        memset(c->invocation->rows, 0, IR_MAX_COMPONENTS * c->row_size);
        return;
    }
    raster_uniforms uniforms;
    uniforms.descriptors = arrays;
    bool needs_quads = (ir_ops[c->signature->op].traits & (IR_CONVERGENT | IR_WRITES)) == IR_CONVERGENT;
    jit_kernel_run(function->code,
                   &(raster_sampler_function_params){&uniforms, c->invocation->rows,
                                                     needs_quads ? c->invocation->active : chosen, chosen});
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
