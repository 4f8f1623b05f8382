/* Finds kernels in a hash map by the bytes of their keys. */
#include "raster/program/variant.h"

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
        .source = {variants->shader, variants->linkage, memcpy(kept, key, size), variants->width},
        .is_observed = key->is_traced || (variants->shader && variants->shader->observed),
        .variants = variants,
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
        if (used & 1)
            key->textures[count] =
                raster_texture_descriptor(variants->linkage->resources.textures[count], descriptors)->key;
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
        jit_kernel_release(kernel->code);
    arena_free(&variants->arena);
}
