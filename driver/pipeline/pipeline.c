/* Shader modules, and the creation of pipelines. Graphics and compute pipelines share one path: read the
 * create info, find or compile the program, capture the executables, and report creation feedback. */
#include "driver/pipeline/pipeline.h"

#include "base/arena.h"
#include "base/os/clock.h"
#include "driver/descriptor/descriptor.h"

/* A module only keeps a copy of its SPIR-V. The code is checked when a pipeline uses it, because the entry
 * point and the specialization constants are known only then. */
struct VkShaderModule_T {
    size_t word_count;
    uint32_t words[];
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

/* Returns false if the arena runs out of memory. */
static bool read_stage(arena *a, VkPipelineLayout layout, const VkPipelineShaderStageCreateInfo *info,
                       ir_stage stage, ir_spirv_source *source)
{
    *source = (ir_spirv_source){.words = info->module->words,
                                .word_count = info->module->word_count,
                                .entry_name = info->pName,
                                .stage = stage,
                                .partial_bindings = layout->partial_bindings,
                                .partial_binding_count = layout->partial_binding_count};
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

/* The working state of one pipeline's creation. */
typedef struct creation {
    VkDevice device;
    VkPipelineCache cache;
    arena scratch;
    VkPipeline pipeline; /* zeroed */

    /* From the create info. */
    VkPipelineCreateFlags flags;
    const void *chain;
    driver_shaders shaders;
} creation;

/* Reads a graphics or a compute create info. It sets `flags` and `chain` even if it fails, because the caller
 * needs both to handle the failure. */
typedef VkResult info_reader(creation *c, const void *info);

static VkResult read_graphics(creation *c, const void *create_info)
{
    const VkGraphicsPipelineCreateInfo *info = create_info;
    VkDevice device = c->device;
    c->flags = info->flags;
    c->chain = info->pNext;
    const char *unsupported =
        driver_read_pipeline_state(&c->device->instance->physical.offer, &c->pipeline->state, info);
    if (unsupported)
        return driver_refuse(device, unsupported);
    c->pipeline->state.fixed.pre_rasterization.has_unrestricted_depth =
        device->extensions.enabled[DRIVER_EXT_depth_range_unrestricted];
    for (uint32_t i = 0; i < info->stageCount; i++) {
        const VkPipelineShaderStageCreateInfo *stage = &info->pStages[i];
        bool is_vertex = stage->stage == VK_SHADER_STAGE_VERTEX_BIT;
        if (!is_vertex && stage->stage != VK_SHADER_STAGE_FRAGMENT_BIT)
            return driver_refuse(device, "shader stages other than vertex and fragment");
        if (!read_stage(&c->scratch, info->layout, stage, is_vertex ? IR_STAGE_VERTEX : IR_STAGE_FRAGMENT,
                        is_vertex ? &c->shaders.first : &c->shaders.fragment))
            return driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    }
    return c->shaders.first.words ? VK_SUCCESS : driver_refuse(device, "pipelines without a vertex shader");
}

static VkResult read_compute(creation *c, const void *create_info)
{
    const VkComputePipelineCreateInfo *info = create_info;
    c->flags = info->flags;
    c->chain = info->pNext;
    if (!read_stage(&c->scratch, info->layout, &info->stage, IR_STAGE_COMPUTE, &c->shaders.first))
        return driver_fail(c->device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    return VK_SUCCESS;
}

/* The stages are compiled together, so the feedback on each stage is marked as not valid. */
static void give_feedback(const void *chain, VkPipelineCreationFeedback whole)
{
    const VkPipelineCreationFeedbackCreateInfo *wanted =
        driver_find_in_chain(chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    if (!wanted)
        return;
    *wanted->pPipelineCreationFeedback = whole;
    for (uint32_t i = 0; i < wanted->pipelineStageCreationFeedbackCount; i++)
        wanted->pPipelineStageCreationFeedbacks[i] = (VkPipelineCreationFeedback){0};
}

static VkResult list_executables(const creation *c)
{
    const ir_spirv_source *sources[] = {&c->shaders.first, &c->shaders.fragment};
    tw_error error;
    for (size_t i = 0; i < COUNT_OF(sources) && sources[i]->words; i++) {
        if (!driver_add_executable(c->device, &c->pipeline->executables, sources[i], c->flags, &error))
            return driver_fail(c->device->instance, VK_ERROR_UNKNOWN, "cannot capture a shader: %s",
                               error.text);
    }
    return VK_SUCCESS;
}

static VkResult create_pipeline(creation *c, info_reader *read, const void *info)
{
    uint64_t start = clock_nanoseconds();
    VkResult result = read(c, info);
    bool may_compile = !(c->flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
    if (result == VK_SUCCESS)
        result = driver_get_program(c->device, &c->shaders, may_compile, &c->pipeline->shared);
    if (result == VK_SUCCESS)
        result = list_executables(c);
    arena_free(&c->scratch);

    VkPipelineCreationFeedback feedback = {0};
    if (result == VK_SUCCESS) {
        c->pipeline->program = c->pipeline->shared->raster;
        feedback.flags = VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT;
        if (c->cache && driver_cache_program(c->device, c->cache, c->pipeline->shared))
            feedback.flags |= VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
        feedback.duration = clock_nanoseconds() - start;
    }
    give_feedback(c->chain, feedback);
    return result;
}

/* Returns the first error if there was one, or else VK_PIPELINE_COMPILE_REQUIRED if any pipeline was skipped
 * for that reason. */
static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, info_reader *read, uint32_t count,
                                 const void *infos, size_t info_size, const VkAllocationCallbacks *callbacks,
                                 VkPipeline *out)
{
    VkResult overall = VK_SUCCESS;
    memset(out, 0, count * sizeof *out);
    for (uint32_t i = 0; i < count; i++) {
        creation c = {
            .device = device, .cache = cache, .pipeline = driver_new(device, callbacks, sizeof *c.pipeline)};
        if (!c.pipeline)
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        VkResult result = create_pipeline(&c, read, (const char *)infos + i * info_size);
        if (result == VK_SUCCESS) {
            out[i] = c.pipeline;
            continue;
        }
        driver_DestroyPipeline(device, c.pipeline, callbacks);
        overall = overall < VK_SUCCESS ? overall : result;
        if (c.flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)
            break;
    }
    return overall;
}

VkResult driver_CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos,
                                        const VkAllocationCallbacks *callbacks, VkPipeline *out)
{
    return create_pipelines(device, cache, read_graphics, count, infos, sizeof *infos, callbacks, out);
}

VkResult driver_CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
                                       const VkAllocationCallbacks *callbacks, VkPipeline *out)
{
    return create_pipelines(device, cache, read_compute, count, infos, sizeof *infos, callbacks, out);
}

void driver_DestroyPipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks *callbacks)
{
    if (!pipeline)
        return;
    driver_release_program(device, pipeline->shared);
    driver_free_executables(&pipeline->executables);
    driver_delete(device, callbacks, pipeline);
}
