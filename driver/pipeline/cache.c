/* Pipeline caches. A cache holds optimized shaders, which are what its saved data is made of. It also holds
 * references to programs, which keeps their kernels alive for as long as the cache lives. Machine code is
 * never saved here: kernels depend on a draw's state, and the disk cache keeps them.
 *
 * The saved data is Vulkan's header, and then each shader's entry_header and bytes. An entry's checksum
 * covers the device's identity, which is the format's version. So entries from another build or profile are
 * dropped just as damaged ones are. */
#include "driver/pipeline/cache.h"

#include "base/array.h"
#include "base/hash.h"
#include "driver/caps/caps.h"

typedef struct entry_header {
    digest key, checksum;
    uint64_t size;
} entry_header;

typedef struct entry {
    entry_header header;
    const void *bytes;
} entry;

struct VkPipelineCache_T {
    pthread_mutex_t lock;
    arena memory;
    ARRAY(const entry *) entries; /* an entry never changes or moves */
    hash_map by_key;
    ARRAY(driver_program *) programs;
    hash_map by_address; /* the same programs, to find duplicates */
};

static digest checksum_of(VkDevice device, const entry *e)
{
    digest sum = raster_device_identity(device->raster);
    digest_add(&sum, &e->header.key, sizeof e->header.key);
    digest_add(&sum, e->bytes, e->header.size);
    return sum;
}

static void add_entry(VkPipelineCache cache, entry e)
{
    pthread_mutex_lock(&cache->lock);
    void **slot = hash_map_slot(&cache->memory, &cache->by_key, &e.header.key, sizeof e.header.key);
    if (slot && !*slot) {
        e.bytes = arena_copy(&cache->memory, e.bytes, e.header.size);
        entry *copy = e.bytes ? arena_copy(&cache->memory, &e, sizeof e) : NULL;
        if (copy && array_push(&cache->memory, &cache->entries, copy))
            *slot = copy;
    }
    pthread_mutex_unlock(&cache->lock);
}

static VkPipelineCacheHeaderVersionOne header_of(VkDevice device)
{
    const driver_properties *properties = &device->instance->physical.offer.properties;
    VkPipelineCacheHeaderVersionOne header = {.headerSize = sizeof header,
                                              .headerVersion = VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                              .vendorID = properties->vendorID,
                                              .deviceID = properties->deviceID};
    memcpy(header.pipelineCacheUUID, properties->pipelineCacheUUID, VK_UUID_SIZE);
    return header;
}

static void read_saved_data(VkDevice device, VkPipelineCache cache, const uint8_t *data, size_t size)
{
    VkPipelineCacheHeaderVersionOne header = header_of(device);
    if (size < sizeof header || memcmp(data, &header, sizeof header) != 0)
        return;
    entry e;
    for (size_t at = sizeof header; size - at >= sizeof e.header; at += e.header.size) {
        memcpy(&e.header, data + at, sizeof e.header);
        at += sizeof e.header;
        e.bytes = data + at;
        if (e.header.size > size - at)
            return;
        if (digest_equal(checksum_of(device, &e), e.header.checksum))
            add_entry(cache, e);
    }
}

VkResult driver_CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                    const VkAllocationCallbacks *callbacks, VkPipelineCache *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    if (*out) {
        pthread_mutex_init(&(*out)->lock, NULL);
        read_saved_data(device, *out, info->pInitialData, info->initialDataSize);
    }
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

bool driver_load_cached_shader(VkDevice device, VkPipelineCache cache, driver_shader *shader)
{
    pthread_mutex_lock(&cache->lock);
    const entry *found = hash_map_get(&cache->by_key, &shader->key, sizeof shader->key);
    pthread_mutex_unlock(&cache->lock);
    return found && raster_unpack_shader(device->raster, &shader->memory, &shader->code, found->bytes);
}

void driver_cache_shader(VkDevice device, VkPipelineCache cache, const driver_shader *shader)
{
    arena memory = {0};
    size_t size;
    entry e = {.header.key = shader->key, .bytes = raster_pack_shader(&memory, &shader->code, &size)};
    if (e.bytes) {
        e.header.size = size;
        e.header.checksum = checksum_of(device, &e);
        add_entry(cache, e);
    }
    arena_free(&memory);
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

/* These two return NULL past the end. They take the lock because other threads may be adding to the cache. */

static const entry *entry_at(VkPipelineCache cache, size_t index)
{
    pthread_mutex_lock(&cache->lock);
    const entry *e = index < cache->entries.count ? cache->entries.data[index] : NULL;
    pthread_mutex_unlock(&cache->lock);
    return e;
}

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
        const entry *e;
        for (size_t j = 0; (e = entry_at(sources[i], j)); j++)
            add_entry(cache, *e);
        driver_program *program;
        for (size_t j = 0; (program = program_at(sources[i], j)); j++)
            driver_cache_program(device, cache, program);
    }
    return VK_SUCCESS;
}

/* Where room is short, it writes the whole entries that fit. */
VkResult driver_GetPipelineCacheData(VkDevice device, VkPipelineCache cache, size_t *size, void *data)
{
    const VkPipelineCacheHeaderVersionOne header = header_of(device);
    const size_t room = data ? *size : SIZE_MAX;
    *size = room < sizeof header ? 0 : sizeof header;
    if (!*size)
        return VK_INCOMPLETE;
    if (data)
        memcpy(data, &header, sizeof header);
    const entry *e;
    for (size_t i = 0; (e = entry_at(cache, i)); i++) {
        if (room - *size < sizeof e->header + e->header.size)
            return VK_INCOMPLETE;
        if (data)
            memcpy(mempcpy((uint8_t *)data + *size, &e->header, sizeof e->header), e->bytes, e->header.size);
        *size += sizeof e->header + e->header.size;
    }
    return VK_SUCCESS;
}
