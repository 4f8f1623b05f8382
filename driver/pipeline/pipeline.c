/* The creation of pipelines. Graphics and compute pipelines share one path: read the create info, find or
 * link the program, capture the executables, and report creation feedback. A pipeline library has no program,
 * and keeps its shaders instead. */
#include "driver/pipeline/pipeline.h"

#include "base/os/clock.h"
#include "driver/descriptor/descriptor.h"
#include "driver/pipeline/cache.h"
#include "driver/pipeline/read_state.h"

enum {
    ALL_PARTS = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
    SHADER_PARTS = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                   VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
};

/* The working state of one pipeline's creation. */
typedef struct creation {
    VkDevice device;
    VkPipelineCache cache;
    VkPipeline pipeline; /* zeroed */

    /* From the create info. */
    VkPipelineCreateFlags2 flags;
    const void *chain;

    unsigned cache_hits, cache_misses; /* of its own shaders */
} creation;

/* Reads a graphics or a compute create info. It sets `flags` and `chain` even if it fails, because the caller
 * needs both to handle the failure. */
typedef VkResult info_reader(creation *c, const void *info);

static void read_flags(creation *c, VkPipelineCreateFlags flags, const void *chain)
{
    const VkPipelineCreateFlags2CreateInfo *wide =
        driver_find_in_chain(chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    c->flags = wide ? wide->flags : flags;
    c->chain = chain;
}

static VkResult add_stage(creation *c, VkPipelineLayout layout, const VkPipelineShaderStageCreateInfo *info)
{
    ir_spirv_source source = driver_stage_source(info);
    source.views_are_devices = c->flags & VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT;
    if (layout) {
        source.partial_bindings = layout->partial_bindings;
        source.partial_binding_count = layout->partial_binding_count;
    }
    driver_shader **shader = &c->pipeline->shaders.stages[source.stage];
    driver_release_shader(*shader);
    return driver_create_shader(c->device, &source, info->pSpecializationInfo, shader);
}

/* Takes the state and shaders of the pipeline's libraries. Returns the parts that its own create info holds.
 */
static VkGraphicsPipelineLibraryFlagsEXT add_libraries(creation *c)
{
    VkPipeline pipeline = c->pipeline;
    const VkPipelineLibraryCreateInfoKHR *libraries =
        driver_find_in_chain(c->chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    uint32_t count = libraries ? libraries->libraryCount : 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPipeline library = libraries->pLibraries[i];
        pipeline->parts |= library->parts;
        driver_merge_state(&pipeline->state, &library->state, library->parts);
        for (size_t stage = 0; stage < IR_STAGE_COUNT; stage++) {
            if (!pipeline->shaders.stages[stage])
                pipeline->shaders.stages[stage] = driver_retain_shader(library->shaders.stages[stage]);
        }
    }
    const VkGraphicsPipelineLibraryCreateInfoEXT *own =
        driver_find_in_chain(c->chain, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (own)
        return own->flags;
    return count || c->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR ? 0 : ALL_PARTS;
}

static VkResult read_graphics(creation *c, const void *create_info)
{
    const VkGraphicsPipelineCreateInfo *info = create_info;
    read_flags(c, info->flags, info->pNext);
    VkGraphicsPipelineLibraryFlagsEXT parts = add_libraries(c);
    c->pipeline->parts |= parts;
    const char *unsupported =
        driver_read_pipeline_state(&c->device->instance->physical.offer, &c->pipeline->state, info, parts);
    VkResult result = unsupported ? driver_refuse(c->device, unsupported) : VK_SUCCESS;
    for (uint32_t i = 0; result == VK_SUCCESS && parts & SHADER_PARTS && i < info->stageCount; i++) {
        bool is_fragment = info->pStages[i].stage == VK_SHADER_STAGE_FRAGMENT_BIT;
        if (parts & (is_fragment ? VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT
                                 : VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT))
            result = add_stage(c, info->layout, &info->pStages[i]);
    }
    return result;
}

static VkResult read_compute(creation *c, const void *create_info)
{
    const VkComputePipelineCreateInfo *info = create_info;
    read_flags(c, info->flags, info->pNext);
    return add_stage(c, info->layout, &info->stage);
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
    tw_error error;
    for (size_t stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const driver_shader *shader = c->pipeline->shaders.stages[stage];
        if (shader && !driver_add_executable(c->device, &c->pipeline->executables, &shader->code.source,
                                             (VkPipelineCreateFlags)c->flags, &error))
            return driver_fail(c->device->instance, VK_ERROR_UNKNOWN, "cannot capture a shader: %s",
                               error.text);
    }
    return VK_SUCCESS;
}

static void release_shaders(VkPipeline pipeline)
{
    for (size_t stage = 0; stage < IR_STAGE_COUNT; stage++)
        driver_release_shader(pipeline->shaders.stages[stage]);
    pipeline->shaders = (driver_shaders){0};
}

/* Gives a shader its optimized code, from the cache if that has it. */
static VkResult precompile(creation *c, driver_shader *shader, bool may_compile)
{
    if (c->cache && driver_load_cached_shader(c->device, c->cache, shader)) {
        c->cache_hits++;
        return VK_SUCCESS;
    }
    c->cache_misses++;
    VkResult result =
        may_compile ? driver_precompile_shader(c->device, shader) : VK_PIPELINE_COMPILE_REQUIRED;
    if (result == VK_SUCCESS && c->cache)
        driver_cache_shader(c->device, c->cache, shader);
    return result;
}

/* Linking shaders that come from libraries or from the cache does not count as compiling. */
static VkResult compile(creation *c)
{
    VkPipeline pipeline = c->pipeline;
    bool is_library = c->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    bool may_compile = !(c->flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT),
         is_compiled = true;
    VkResult result = VK_SUCCESS;
    for (size_t stage = 0; result >= VK_SUCCESS && stage < IR_STAGE_COUNT; stage++) {
        driver_shader *shader = pipeline->shaders.stages[stage];
        if (shader && !shader->code.optimized && (is_library || c->cache))
            result = precompile(c, shader, may_compile) ?: result;
        is_compiled &= !shader || shader->code.optimized;
    }
    if (is_library || result < VK_SUCCESS)
        return result;
    tw_error error;
    result = driver_get_program(c->device, &pipeline->shaders, may_compile || is_compiled, &pipeline->shared,
                                &error);
    return result < VK_SUCCESS
               ? driver_fail(c->device->instance, result, "cannot create a pipeline: %s", error.text)
               : result;
}

static VkResult create_pipeline(creation *c, info_reader *read, const void *info)
{
    uint64_t start = clock_nanoseconds();
    VkResult result = read(c, info);
    if (result == VK_SUCCESS)
        result = compile(c);
    if (result == VK_SUCCESS)
        result = list_executables(c);
    if (c->pipeline->shared)
        release_shaders(c->pipeline);

    VkPipelineCreationFeedback feedback = {0};
    if (result == VK_SUCCESS) {
        feedback.flags = VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT;
        bool had_program =
            c->cache && c->pipeline->shared && driver_cache_program(c->device, c->cache, c->pipeline->shared);
        if (had_program || (c->cache_hits && !c->cache_misses))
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
    release_shaders(pipeline);
    driver_free_executables(&pipeline->executables);
    driver_delete(device, callbacks, pipeline);
}
