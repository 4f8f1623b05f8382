/* Creates shader objects, and keeps the programs that have been linked from them.
 *
 * An object's binary is its SPIR-V with its entry point and specialization. There is no machine code to save,
 * because kernels depend on the state of a draw. */
#include "driver/pipeline/shader_object.h"

#include <stdlib.h>

#include "driver/descriptor/descriptor.h"

/* A reference to a program, on behalf of the objects that it was linked from. */
typedef struct driver_link {
    LIST_ENTRY(driver_link) link;
    driver_shaders shaders;
    driver_program *program;
} driver_link;

/* The specializations follow, then the words, then the name with its terminator. */
typedef struct binary_header {
    digest checksum; /* of all that comes after it */
    uint32_t version, specialization_count, word_count, name_size;
} binary_header;

static size_t binary_size(const binary_header *header)
{
    return sizeof *header + header->specialization_count * sizeof(ir_specialization) +
           header->word_count * sizeof(uint32_t) + header->name_size;
}

static digest checksum_of(const binary_header *header)
{
    digest sum = {0};
    digest_add(&sum, &header->version, binary_size(header) - sizeof header->checksum);
    return sum;
}

VkResult driver_GetShaderBinaryDataEXT(VkDevice device, VkShaderEXT object, size_t *size, void *data)
{
    const ir_spirv_source *source = &object->shader->code.source;
    binary_header wanted = {.version = DRIVER_SHADER_BINARY_VERSION,
                            .specialization_count = (uint32_t)source->specialization_count,
                            .word_count = (uint32_t)source->word_count,
                            .name_size = (uint32_t)strlen(source->entry_name) + 1};
    if (data && *size < binary_size(&wanted)) {
        *size = 0;
        return VK_INCOMPLETE;
    }
    *size = binary_size(&wanted);
    if (!data)
        return VK_SUCCESS;
    binary_header *header = memcpy(data, &wanted, sizeof wanted);
    void *next =
        mempcpy(header + 1, source->specializations, wanted.specialization_count * sizeof(ir_specialization));
    next = mempcpy(next, source->words, wanted.word_count * sizeof(uint32_t));
    memcpy(next, source->entry_name, wanted.name_size);
    header->checksum = checksum_of(header);
    return VK_SUCCESS;
}

static bool read_binary(const binary_header *header, size_t size, ir_spirv_source *source)
{
    if (size < sizeof *header || header->version != DRIVER_SHADER_BINARY_VERSION ||
        binary_size(header) != size || !digest_equal(checksum_of(header), header->checksum))
        return false;
    source->specializations = (const ir_specialization *)(header + 1);
    source->specialization_count = header->specialization_count;
    source->words = (const uint32_t *)(source->specializations + header->specialization_count);
    source->word_count = header->word_count;
    source->entry_name = (const char *)(source->words + header->word_count);
    return header->name_size && !source->entry_name[header->name_size - 1];
}

static VkResult create_shader(VkDevice device, const VkShaderCreateInfoEXT *info, driver_shader **out)
{
    ir_spirv_source source = {.words = info->pCode,
                              .word_count = info->codeSize / sizeof(uint32_t),
                              .entry_name = info->pName,
                              .stage = driver_stage_of(info->stage)};
    bool is_binary = info->codeType == VK_SHADER_CODE_TYPE_BINARY_EXT;
    if (is_binary && !read_binary(info->pCode, info->codeSize, &source))
        return VK_INCOMPATIBLE_SHADER_BINARY_EXT;
    ir_binding *partial = calloc(
        driver_find_partial_bindings(info->pSetLayouts, info->setLayoutCount, NULL) + 1, sizeof *partial);
    if (!partial)
        return driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    source.partial_bindings = partial;
    source.partial_binding_count =
        driver_find_partial_bindings(info->pSetLayouts, info->setLayoutCount, partial);
    VkResult result =
        driver_create_shader(device, &source, is_binary ? NULL : info->pSpecializationInfo, out);
    free(partial);
    return result == VK_SUCCESS ? driver_precompile_shader(device, *out) : result;
}

VkResult driver_CreateShadersEXT(VkDevice device, uint32_t count, const VkShaderCreateInfoEXT *infos,
                                 const VkAllocationCallbacks *callbacks, VkShaderEXT *out)
{
    memset(out, 0, count * sizeof *out);
    for (uint32_t i = 0; i < count; i++) {
        VkShaderEXT object = driver_new(device, callbacks, sizeof *object);
        VkResult result =
            object ? create_shader(device, &infos[i], &object->shader) : VK_ERROR_OUT_OF_HOST_MEMORY;
        if (result != VK_SUCCESS) {
            driver_DestroyShaderEXT(device, object, callbacks);
            return result;
        }
        out[i] = object;
    }
    return VK_SUCCESS;
}

static struct driver_link_list *bucket_of(VkDevice device, const driver_shaders *shaders)
{
    uint64_t hash = 0;
    for (size_t stage = 0; stage < IR_STAGE_COUNT; stage++)
        hash += shaders->stages[stage] ? shaders->stages[stage]->key.words[0] : 0;
    return &device->links.buckets[hash % COUNT_OF(device->links.buckets)];
}

/* Only the queue's thread adds links, so none can appear while the lock is released. */
raster_program *driver_link_objects(VkDevice device, const driver_shaders *shaders, tw_error *error)
{
    struct driver_link_list *bucket = bucket_of(device, shaders);
    pthread_mutex_lock(&device->links.lock);
    driver_link *found = LIST_FIRST(bucket);
    while (found && memcmp(&found->shaders, shaders, sizeof *shaders) != 0)
        found = LIST_NEXT(found, link);
    pthread_mutex_unlock(&device->links.lock);
    if (found)
        return found->program->raster;

    driver_link *added = calloc(1, sizeof *added);
    if (!added)
        error_format(error, "out of host memory");
    if (!added || driver_get_program(device, shaders, true, &added->program, error) != VK_SUCCESS) {
        free(added);
        return NULL;
    }
    added->shaders = *shaders;
    pthread_mutex_lock(&device->links.lock);
    LIST_INSERT_HEAD(bucket, added, link);
    pthread_mutex_unlock(&device->links.lock);
    return added->program->raster;
}

static void remove_links(VkDevice device, const driver_shader *shader)
{
    pthread_mutex_lock(&device->links.lock);
    for (size_t i = 0; i < COUNT_OF(device->links.buckets); i++) {
        for (driver_link *each = LIST_FIRST(&device->links.buckets[i]), *next; each; each = next) {
            next = LIST_NEXT(each, link);
            if (each->shaders.stages[shader->code.source.stage] != shader)
                continue;
            LIST_REMOVE(each, link);
            driver_release_program(device, each->program);
            free(each);
        }
    }
    pthread_mutex_unlock(&device->links.lock);
}

void driver_DestroyShaderEXT(VkDevice device, VkShaderEXT object, const VkAllocationCallbacks *callbacks)
{
    if (object && object->shader) {
        remove_links(device, object->shader);
        driver_release_shader(object->shader);
    }
    driver_delete(device, callbacks, object);
}
