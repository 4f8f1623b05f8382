/* Finds kernels in a hash map by the bytes of their keys, and compiles new ones in parallel. */
#include "raster/program/variant.h"

#include <stdatomic.h>

#include "ir/try.h"

enum {
    MAX_TEXTURE_STATES = 8 /* of one shader, with sampling inlined */
};

static raster_kernel *get_kernel(raster_variants *variants, const raster_key *key, size_t size)
{
    void **slot = hash_map_slot(&variants->arena, &variants->by_key, key, size);
    if (!slot || *slot)
        return slot ? *slot : NULL;

    raster_kernel *kernel = arena_new(&variants->arena, raster_kernel);
    raster_key *kept = arena_new(&variants->arena, raster_key);
    if (!kernel || !kept)
        return NULL;
    *kernel = (raster_kernel){
        .build = variants->build,
        .source = {variants->shader, variants->linkage, memcpy(kept, key, size), variants->width},
        .next = variants->kernels,
    };
    return *slot = variants->kernels = kernel;
}

/* Returns the bytes of the key's textures that it has filled in. */
static size_t fill_textures(const raster_variants *variants, raster_key *key,
                            const raster_descriptor_array *descriptors)
{
    size_t count = 0;
    for (uint64_t used = variants->shader ? variants->shader->textures : 0; used; used >>= 1, count++) {
        key->textures[count] = (raster_texture_key){0};
        if (used & 1) {
            raster_texture_slot slot = variants->linkage->resources.textures[count];
            raster_descriptor_array array = descriptors[slot.binding];
            key->textures[count] = array.first[MIN(slot.element, array.count - 1)].key;
        }
    }
    return count * sizeof key->textures[0];
}

/* Whether this combination of textures may have kernels of its own. */
static bool admit_textures(raster_variants *variants, const raster_key *key, size_t size)
{
    if (variants->texture_states.count == MAX_TEXTURE_STATES)
        return hash_map_get(&variants->texture_states, key->textures, size);
    void **slot = hash_map_slot(&variants->arena, &variants->texture_states, key->textures, size);
    if (slot)
        *slot = variants;
    return slot;
}

raster_kernel *raster_variants_find(raster_variants *variants, raster_key *key,
                                    const raster_descriptor_array *descriptors)
{
    size_t start = offsetof(raster_key, textures), size = fill_textures(variants, key, descriptors);
    raster_kernel *kernel = hash_map_get(&variants->by_key, key, start + size);
    if (kernel)
        return kernel;
    key->calls_sampler_functions = size && !admit_textures(variants, key, size);
    return get_kernel(variants, key, key->calls_sampler_functions ? start : start + size);
}

void raster_variants_free(raster_variants *variants)
{
    for (const raster_kernel *kernel = variants->kernels; kernel; kernel = kernel->next)
        jit_code_free(kernel->code);
    arena_free(&variants->arena);
}

static bool require_one(arena *a, raster_kernel_list *uncompiled, raster_kernel *kernel)
{
    if (!kernel || kernel->entry || kernel->is_given_up)
        return true;
    array_foreach (listed, uncompiled) {
        if (*listed == kernel)
            return true;
    }
    return array_push(a, uncompiled, kernel);
}

bool raster_require_kernel(arena *a, raster_kernel_list *uncompiled, raster_kernel *kernel)
{
    return !kernel ||
           (require_one(a, uncompiled, kernel) && require_one(a, uncompiled, kernel->block_variant));
}

typedef struct compile_batch {
    jit *jit;
    raster_kernel *const *kernels;
    atomic_bool failed;
    tw_error *error; /* belongs to whoever sets `failed` first */
} compile_batch;

typedef struct compile_job {
    jit *jit;
    raster_kernel *kernel;
} compile_job;

static bool compile_kernel(arena *a, arena *scratch, void *context, tw_error *error)
{
    const compile_job *job = context;
    raster_kernel *kernel = job->kernel;
    ir_module *module = kernel->build(a, scratch, &kernel->source);
    kernel->alarm = jit_alarm(job->jit);
    kernel->memory_size = module->info.shared_size;
    kernel->code = jit_finish_and_compile(job->jit, module, kernel->source.width, error);
    kernel->entry = kernel->code ? jit_code_entry(kernel->code) : NULL;
    return kernel->code;
}

static void compile_item(void *context, uint32_t item, unsigned worker)
{
    (void)worker;
    compile_batch *batch = context;
    arena a = {0};
    tw_error error;
    jit_alarm(batch->jit)->pause_count++;
    raster_kernel *kernel = batch->kernels[item];
    bool ok = ir_try(&a, compile_kernel, &(compile_job){batch->jit, kernel}, &error);
    kernel->is_given_up = !ok && kernel->is_optional;
    if (!ok && !kernel->is_optional && !atomic_exchange(&batch->failed, true))
        *batch->error = error;
    jit_alarm(batch->jit)->pause_count--;
    arena_free(&a);
}

bool raster_compile_kernels(jit *j, pool *workers, raster_kernel *const *kernels, uint32_t count,
                            tw_error *error)
{
    compile_batch batch = {.jit = j, .kernels = kernels, .error = error};
    pool_run(workers, count, compile_item, &batch);
    return !batch.failed;
}
