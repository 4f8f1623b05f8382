/* Shader modules, graphics pipelines and the pipeline cache. */
#include "driver/pipeline.h"

#include "base/arena.h"
#include "driver/physical_device.h"

/* The code is only checked when a pipeline uses it, since its entry point and constants are known only then.
 */
struct VkShaderModule_T {
    size_t word_count;
    uint32_t words[];
};

struct VkPipelineCache_T {
    char unused; /* kernels depend on a draw's state, so a pipeline has no code to save when it is created */
};

VkResult driver_CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                   const VkAllocationCallbacks *callbacks, VkShaderModule *out)
{
    VkShaderModule module = driver_new(device, callbacks, sizeof *module + info->codeSize);
    if (!module)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    module->word_count = info->codeSize / sizeof(uint32_t);
    if (info->codeSize)
        memcpy(module->words, info->pCode, info->codeSize);
    *out = module;
    return VK_SUCCESS;
}

void driver_DestroyShaderModule(VkDevice device, VkShaderModule module,
                                const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, module);
}

/* False if the arena fails. */
static bool read_stage(arena *a, const VkPipelineShaderStageCreateInfo *info, ir_stage stage,
                       ir_spirv_source *source)
{
    *source = (ir_spirv_source){.words = info->module->words,
                                .word_count = info->module->word_count,
                                .entry_name = info->pName,
                                .stage = stage};
    const VkSpecializationInfo *constants = info->pSpecializationInfo;
    if (!constants)
        return true;
    ir_specialization *values = arena_array(a, ir_specialization, constants->mapEntryCount);
    if (!values)
        return false;
    for (uint32_t i = 0; i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        values[i].id = entry->constantID;
        if (entry->size)
            memcpy(&values[i].bits, (const char *)constants->pData + entry->offset,
                   MIN(entry->size, sizeof values[i].bits));
    }
    source->specializations = values;
    source->specialization_count = constants->mapEntryCount;
    return true;
}

static VkResult link_program(VkDevice device, arena *scratch, const VkGraphicsPipelineCreateInfo *info,
                             raster_program **program)
{
    ir_spirv_source vertex = {0}, fragment = {0};
    for (uint32_t i = 0; i < info->stageCount; i++) {
        const VkPipelineShaderStageCreateInfo *stage = &info->pStages[i];
        bool is_vertex = stage->stage == VK_SHADER_STAGE_VERTEX_BIT;
        if (!is_vertex && stage->stage != VK_SHADER_STAGE_FRAGMENT_BIT)
            return driver_refuse(device, "shader stages other than vertex and fragment");
        if (!read_stage(scratch, stage, is_vertex ? IR_STAGE_VERTEX : IR_STAGE_FRAGMENT,
                        is_vertex ? &vertex : &fragment))
            return driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    }
    if (!vertex.words)
        return driver_refuse(device, "pipelines without a vertex shader");
    tw_error error;
    *program = raster_program_create(device->raster, &vertex, fragment.words ? &fragment : NULL, &error);
    if (!*program)
        return driver_fail(device->instance, VK_ERROR_UNKNOWN, "cannot create a pipeline: %s", error.text);
    return VK_SUCCESS;
}

static VkResult create_pipeline(VkDevice device, const VkGraphicsPipelineCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkPipeline *out)
{
    *out = VK_NULL_HANDLE;
    VkPipeline pipeline = driver_new(device, callbacks, sizeof *pipeline);
    if (!pipeline)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    arena scratch = {0};
    const char *unsupported = driver_read_fixed_state(&pipeline->state, info);
    VkResult result = unsupported ? driver_refuse(device, unsupported)
                                  : link_program(device, &scratch, info, &pipeline->program);
    arena_free(&scratch);
    if (result == VK_SUCCESS)
        *out = pipeline;
    else
        driver_delete(device, callbacks, pipeline);
    return result;
}

VkResult driver_CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos,
                                        const VkAllocationCallbacks *callbacks, VkPipeline *out)
{
    VkResult first_failure = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        VkResult result = create_pipeline(device, &infos[i], callbacks, &out[i]);
        if (first_failure == VK_SUCCESS)
            first_failure = result;
    }
    return first_failure;
}

void driver_DestroyPipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks *callbacks)
{
    if (pipeline)
        raster_program_destroy(pipeline->program);
    driver_delete(device, callbacks, pipeline);
}

VkResult driver_CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                    const VkAllocationCallbacks *callbacks, VkPipelineCache *out)
{
    *out = driver_new(device, callbacks, sizeof **out);
    return driver_created(*out);
}

void driver_DestroyPipelineCache(VkDevice device, VkPipelineCache cache,
                                 const VkAllocationCallbacks *callbacks)
{
    driver_delete(device, callbacks, cache);
}

VkResult driver_GetPipelineCacheData(VkDevice device, VkPipelineCache cache, size_t *size, void *data)
{
    VkPipelineCacheHeaderVersionOne header = {.headerSize = sizeof header,
                                              .headerVersion = VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                              .vendorID = driver_properties.vendorID,
                                              .deviceID = driver_properties.deviceID};
    memcpy(header.pipelineCacheUUID, driver_properties.pipelineCacheUUID, VK_UUID_SIZE);
    uint32_t count = data && *size >= sizeof header;
    VkResult result = driver_enumerate(&count, data, &header, 1, sizeof header);
    *size = count * sizeof header;
    return result;
}

VkResult driver_MergePipelineCaches(VkDevice device, VkPipelineCache cache, uint32_t count,
                                    const VkPipelineCache *sources)
{
    return VK_SUCCESS;
}
