/* Shader modules, and the shaders that are made from them. A shader comes from malloc, because it can outlive
 * the object whose allocation callbacks are at hand. */
#include "driver/pipeline/shader.h"

#include <stdio.h>
#include <stdlib.h>

#include "ir/spirv/digest.h"

/* A module only keeps a copy of its SPIR-V. The code is checked when a pipeline uses it, because the entry
 * point and the specialization constants are known only then. */
struct VkShaderModule_T {
    char name[64]; /* for debugging; may be empty */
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

VkResult driver_SetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    VkShaderModule module = (VkShaderModule)(uintptr_t)info->objectHandle;
    if (info->objectType == VK_OBJECT_TYPE_SHADER_MODULE && module)
        snprintf(module->name, sizeof module->name, "%s", info->pObjectName ?: "");
    return VK_SUCCESS;
}

static const VkShaderStageFlagBits stage_bits[IR_STAGE_COUNT] = {
    [IR_STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
    [IR_STAGE_TESS_CONTROL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    [IR_STAGE_TESS_EVALUATION] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    [IR_STAGE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
    [IR_STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
    [IR_STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
};

ir_stage driver_stage_of(VkShaderStageFlagBits bit)
{
    ir_stage stage = IR_STAGE_COMPUTE;
    while (stage != IR_STAGE_KERNEL && stage_bits[stage] != bit)
        stage--;
    return stage;
}

VkShaderStageFlagBits driver_stage_bit(ir_stage stage)
{
    return stage_bits[stage];
}

ir_spirv_source driver_stage_source(const VkPipelineShaderStageCreateInfo *info)
{
    ir_spirv_source source = {.entry_name = info->pName, .stage = driver_stage_of(info->stage)};
    const VkShaderModuleCreateInfo *chained =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (info->module) {
        source.words = info->module->words;
        source.word_count = info->module->word_count;
        source.debug_name = *info->module->name ? info->module->name : NULL;
    } else if (chained) {
        source.words = chained->pCode;
        source.word_count = chained->codeSize / sizeof(uint32_t);
    }
    return source;
}

static const ir_specialization *read_constants(arena *a, const VkSpecializationInfo *constants)
{
    ir_specialization *values = arena_array(a, ir_specialization, constants->mapEntryCount);
    for (uint32_t i = 0; values && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        values[i].id = entry->constantID;
        if (entry->size)
            memcpy(&values[i].bits, (const char *)constants->pData + entry->offset,
                   MIN(entry->size, sizeof values[i].bits));
    }
    return values;
}

static const void *copy_array(arena *a, const void *items, size_t count, size_t size)
{
    return count ? arena_copy(a, items, count * size) : arena_alloc(a, 1, size);
}

static bool copy_source(driver_shader *shader, const ir_spirv_source *from,
                        const VkSpecializationInfo *constants)
{
    arena *a = &shader->memory;
    ir_spirv_source *to = &shader->code.source;
    *to = *from;
    to->words = copy_array(a, from->words, from->word_count, sizeof *from->words);
    to->entry_name = arena_strdup(a, from->entry_name);
    to->debug_name = from->debug_name ? arena_strdup(a, from->debug_name) : NULL;
    to->partial_bindings =
        copy_array(a, from->partial_bindings, from->partial_binding_count, sizeof(ir_binding));
    to->specialization_count = constants ? constants->mapEntryCount : from->specialization_count;
    to->specializations = constants ? read_constants(a, constants)
                                    : copy_array(a, from->specializations, from->specialization_count,
                                                 sizeof(ir_specialization));
    return to->words && to->entry_name && to->partial_bindings && to->specializations;
}

VkResult driver_create_shader(VkDevice device, const ir_spirv_source *source,
                              const VkSpecializationInfo *constants, driver_shader **out)
{
    *out = NULL;
    if (source->stage == IR_STAGE_KERNEL)
        return driver_refuse(device, "mesh and ray tracing shaders");
    driver_shader *shader = calloc(1, sizeof *shader);
    if (shader)
        shader->references = 1;
    if (!shader || !copy_source(shader, source, constants)) {
        driver_release_shader(shader);
        return driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
    }
    ir_digest_spirv(&shader->key, &shader->code.source);
    *out = shader;
    return VK_SUCCESS;
}

VkResult driver_precompile_shader(VkDevice device, driver_shader *shader)
{
    tw_error error;
    return raster_precompile(device->raster, &shader->memory, &shader->code, &error)
               ? VK_SUCCESS
               : driver_fail(device->instance, VK_ERROR_UNKNOWN, "cannot compile a shader: %s", error.text);
}

driver_shader *driver_retain_shader(driver_shader *shader)
{
    if (shader)
        shader->references++;
    return shader;
}

void driver_release_shader(driver_shader *shader)
{
    if (shader && --shader->references == 0) {
        arena_free(&shader->memory);
        free(shader);
    }
}
