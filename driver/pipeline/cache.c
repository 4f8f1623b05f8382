/* Pipeline caches. A cache holds references to programs, which keeps them and their kernels alive for as long
 * as the cache lives. Its serialized data is only the header: kernels depend on a draw's state, so a pipeline
 * has no machine code to save when it is created. */
#include "base/array.h"
#include "base/hash.h"
#include "driver/caps/caps.h"
#include "driver/pipeline/program.h"

struct VkPipelineCache_T {
    pthread_mutex_t lock;
    arena memory;
    ARRAY(driver_program *) programs;
    hash_map by_address; /* the same programs, to find duplicates */
};

VkResult driver_CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                    const VkAllocationCallbacks *callbacks, VkPipelineCache *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out)
        pthread_mutex_init(&(*out)->lock, NULL);
    return driver_created(*out);
}

void driver_DestroyPipelineCache(VkDevice device, VkPipelineCache cache,
                                 const VkAllocationCallbacks *callbacks)
{
    if (!cache)
        return;
    array_foreach (program, &cache->programs)
        driver_release_program(device, *program);
    arena_free(&cache->memory);
    pthread_mutex_destroy(&cache->lock);
    driver_delete(device, callbacks, cache);
}

bool driver_cache_program(VkDevice device, VkPipelineCache cache, driver_program *program)
{
    uintptr_t address = (uintptr_t)program;
    pthread_mutex_lock(&cache->lock);
    void **slot = hash_map_slot(&cache->memory, &cache->by_address, &address, sizeof address);
    bool was_there = slot && *slot;
    if (slot && !was_there && array_push(&cache->memory, &cache->programs, program)) {
        *slot = program;
        driver_retain_program(device, program);
    }
    pthread_mutex_unlock(&cache->lock);
    return was_there;
}

/* Returns NULL past the last program. It takes the lock because other threads may be adding to the cache. */
static driver_program *program_at(VkPipelineCache cache, size_t index)
{
    pthread_mutex_lock(&cache->lock);
    driver_program *program = index < cache->programs.count ? cache->programs.data[index] : NULL;
    pthread_mutex_unlock(&cache->lock);
    return program;
}

VkResult driver_MergePipelineCaches(VkDevice device, VkPipelineCache cache, uint32_t count,
                                    const VkPipelineCache *sources)
{
    for (uint32_t i = 0; i < count; i++) {
        driver_program *program;
        for (size_t j = 0; (program = program_at(sources[i], j)); j++)
            driver_cache_program(device, cache, program);
    }
    return VK_SUCCESS;
}

VkResult driver_GetPipelineCacheData(VkDevice device, VkPipelineCache cache, size_t *size, void *data)
{
    const driver_properties *properties = &device->instance->physical.offer.properties;
    VkPipelineCacheHeaderVersionOne header = {.headerSize = sizeof header,
                                              .headerVersion = VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                              .vendorID = properties->vendorID,
                                              .deviceID = properties->deviceID};
    memcpy(header.pipelineCacheUUID, properties->pipelineCacheUUID, VK_UUID_SIZE);
    uint32_t count = data && *size >= sizeof header;
    VkResult result = driver_enumerate(&count, data, &header, 1, sizeof header);
    *size = count * sizeof header;
    return result;
}
