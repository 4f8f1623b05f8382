/* Shader modules, pipelines and the pipeline cache. */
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

/* Fills in a zeroed pipeline from one kind of create info. */
typedef VkResult pipeline_builder(VkDevice device, arena *scratch, const void *info, VkPipeline pipeline);

static VkResult create_program(VkDevice device, const ir_spirv_source *first, const ir_spirv_source *fragment,
                               VkPipeline pipeline)
{
    tw_error error;
    pipeline->program = raster_program_create(device->raster, first, fragment, &error);
    return pipeline->program
               ? VK_SUCCESS
               : driver_fail(device->instance, VK_ERROR_UNKNOWN, "cannot create a pipeline: %s", error.text);
}

static VkResult build_graphics(VkDevice device, arena *scratch, const void *create_info, VkPipeline pipeline)
{
    const VkGraphicsPipelineCreateInfo *info = create_info;
    const char *unsupported = driver_read_fixed_state(&pipeline->state, info);
    if (unsupported)
        return driver_refuse(device, unsupported);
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
    return create_program(device, &vertex, fragment.words ? &fragment : NULL, pipeline);
}

static VkResult build_compute(VkDevice device, arena *scratch, const void *create_info, VkPipeline pipeline)
{
    const VkComputePipelineCreateInfo *info = create_info;
    ir_spirv_source source;
    if (!read_stage(scratch, &info->stage, IR_STAGE_COMPUTE, &source))
        return driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    return create_program(device, &source, NULL, pipeline);
}

static VkResult create_pipelines(VkDevice device, pipeline_builder *build, uint32_t count, const void *infos,
                                 size_t info_size, const VkAllocationCallbacks *callbacks, VkPipeline *out)
{
    VkResult first_failure = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        arena scratch = {0};
        out[i] = driver_new(device, callbacks, sizeof *out[i]);
        VkResult result = out[i] ? build(device, &scratch, (const char *)infos + i * info_size, out[i])
                                 : VK_ERROR_OUT_OF_HOST_MEMORY;
        arena_free(&scratch);
        if (result == VK_SUCCESS)
            continue;
        driver_delete(device, callbacks, out[i]);
        out[i] = VK_NULL_HANDLE;
        first_failure = first_failure == VK_SUCCESS ? result : first_failure;
    }
    return first_failure;
}

VkResult driver_CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos,
                                        const VkAllocationCallbacks *callbacks, VkPipeline *out)
{
    return create_pipelines(device, build_graphics, count, infos, sizeof *infos, callbacks, out);
}

VkResult driver_CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
                                       const VkAllocationCallbacks *callbacks, VkPipeline *out)
{
    return create_pipelines(device, build_compute, count, infos, sizeof *infos, callbacks, out);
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
                                              .vendorID = driver_properties.core.vendorID,
                                              .deviceID = driver_properties.core.deviceID};
    memcpy(header.pipelineCacheUUID, driver_properties.core.pipelineCacheUUID, VK_UUID_SIZE);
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
