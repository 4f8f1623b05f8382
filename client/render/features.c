/* Choosing the extensions and features that a device is opened with. The tables follow vk.xml. */
#include "client/render/features.h"

#include <stdlib.h>

#include "client/render/instance.h"

typedef struct extension {
    const char *name;
    uint32_t core_minor; /* it is part of Vulkan 1.N; 0 if of none */
    const char *spirv;   /* the SPIR-V extension that it allows, or NULL */
    size_t offset;       /* of its features in device_features, or 0 */
    VkStructureType type;
} extension;

/* clang-format off */
#define WITH(member, type) offsetof(device_features, member), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type
#define ALONE 0, 0
static const extension extensions[] = {
    {"VK_KHR_16bit_storage", 1, "SPV_KHR_16bit_storage", WITH(storage16, 16BIT_STORAGE_FEATURES)},
    {"VK_KHR_device_group", 1, "SPV_KHR_device_group", ALONE},
    {"VK_KHR_multiview", 1, "SPV_KHR_multiview", WITH(multiview, MULTIVIEW_FEATURES)},
    {"VK_KHR_shader_draw_parameters", 1, "SPV_KHR_shader_draw_parameters",
     WITH(draw_parameters, SHADER_DRAW_PARAMETERS_FEATURES)},
    {"VK_KHR_storage_buffer_storage_class", 1, "SPV_KHR_storage_buffer_storage_class", ALONE},
    {"VK_EXT_descriptor_indexing", 2, "SPV_EXT_descriptor_indexing", WITH(indexing, DESCRIPTOR_INDEXING_FEATURES)},
    {"VK_EXT_scalar_block_layout", 2, NULL, WITH(scalar_layout, SCALAR_BLOCK_LAYOUT_FEATURES)},
    {"VK_KHR_8bit_storage", 2, "SPV_KHR_8bit_storage", WITH(storage8, 8BIT_STORAGE_FEATURES)},
    {"VK_KHR_buffer_device_address", 2, "SPV_KHR_physical_storage_buffer",
     WITH(addresses, BUFFER_DEVICE_ADDRESS_FEATURES)},
    {"VK_KHR_shader_float16_int8", 2, NULL, WITH(small_types, SHADER_FLOAT16_INT8_FEATURES)},
    {"VK_KHR_shader_subgroup_extended_types", 2, NULL, WITH(subgroup_types, SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES)},
    {"VK_KHR_uniform_buffer_standard_layout", 2, NULL, WITH(standard_layout, UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES)},
    {"VK_KHR_vulkan_memory_model", 2, "SPV_KHR_vulkan_memory_model", WITH(memory_model, VULKAN_MEMORY_MODEL_FEATURES)},
    {"VK_EXT_shader_demote_to_helper_invocation", 3, "SPV_EXT_demote_to_helper_invocation",
     WITH(demote, SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES)},
    {"VK_KHR_shader_integer_dot_product", 3, "SPV_KHR_integer_dot_product",
     WITH(dot_product, SHADER_INTEGER_DOT_PRODUCT_FEATURES)},
    {"VK_KHR_shader_non_semantic_info", 3, "SPV_KHR_non_semantic_info", ALONE},
    {"VK_KHR_shader_terminate_invocation", 3, "SPV_KHR_terminate_invocation",
     WITH(terminate, SHADER_TERMINATE_INVOCATION_FEATURES)},
    {"VK_AMD_gcn_shader", 0, "SPV_AMD_gcn_shader", ALONE},
    {"VK_AMD_shader_trinary_minmax", 0, "SPV_AMD_shader_trinary_minmax", ALONE},
    {"VK_EXT_fragment_shader_interlock", 0, "SPV_EXT_fragment_shader_interlock",
     WITH(interlock, FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"VK_EXT_post_depth_coverage", 0, "SPV_KHR_post_depth_coverage", ALONE},
    {"VK_EXT_provoking_vertex", 0, NULL, WITH(provoking, PROVOKING_VERTEX_FEATURES_EXT)},
    {"VK_EXT_shader_stencil_export", 0, "SPV_EXT_shader_stencil_export", ALONE},
    {"VK_EXT_shader_subgroup_ballot", 0, "SPV_KHR_shader_ballot", ALONE},
    {"VK_EXT_shader_subgroup_vote", 0, "SPV_KHR_subgroup_vote", ALONE},
    {"VK_EXT_shader_viewport_index_layer", 0, "SPV_EXT_shader_viewport_index_layer", ALONE},
    {"VK_EXT_transform_feedback", 0, NULL, WITH(feedback, TRANSFORM_FEEDBACK_FEATURES_EXT)},
    {"VK_KHR_fragment_shader_barycentric", 0, "SPV_KHR_fragment_shader_barycentric",
     WITH(barycentric, FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
    {"VK_KHR_shader_clock", 0, "SPV_KHR_shader_clock", WITH(clock, SHADER_CLOCK_FEATURES_KHR)},
    {"VK_KHR_shader_subgroup_uniform_control_flow", 0, "SPV_KHR_subgroup_uniform_control_flow",
     WITH(uniform_control_flow, SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR)},
    /* A device that has this one, as MoltenVK's do, may not be opened without it. */
    {VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 0, NULL, WITH(portability, PORTABILITY_SUBSET_FEATURES_KHR)},
};
/* clang-format on */

_Static_assert(COUNT_OF(extensions) <= FEATURES_MAX_EXTENSIONS, "each may be enabled");

static bool is_core(const device_features *f, const extension *e)
{
    return e->core_minor && e->core_minor <= VK_API_VERSION_MINOR(f->version);
}

bool features_have_extension(const device_features *f, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (is_core(f, &extensions[i]) && strcmp(extensions[i].name, name) == 0)
            return true;
    }
    for (uint32_t i = 0; i < f->extension_count; i++) {
        if (strcmp(f->extensions[i], name) == 0)
            return true;
    }
    return false;
}

const char *features_extension_for(const char *spirv_extension)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (extensions[i].spirv && strcmp(extensions[i].spirv, spirv_extension) == 0)
            return extensions[i].name;
    }
    return NULL;
}

static bool is_listed(const VkExtensionProperties *list, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(list[i].extensionName, name) == 0)
            return true;
    }
    return false;
}

/* Each of our extensions depends on no more than Vulkan 1.1, so on a 1.0 device we do without them. */
static bool choose_extensions(device_features *f, VkPhysicalDevice physical)
{
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
    VkExtensionProperties *offered = calloc(count + 1, sizeof *offered);
    bool ok = offered && vkEnumerateDeviceExtensionProperties(physical, NULL, &count, offered) >= 0;
    for (const extension *e = extensions; ok && e < extensions + COUNT_OF(extensions); e++) {
        bool is_required = e->offset == offsetof(device_features, portability);
        bool is_enabled = !is_core(f, e) && (is_required || f->version >= VK_API_VERSION_1_1) &&
                          is_listed(offered, count, e->name);
        if (is_enabled)
            f->extensions[f->extension_count++] = e->name;
        if (e->offset && (is_enabled || is_core(f, e))) {
            VkBaseOutStructure *link = (VkBaseOutStructure *)((char *)f + e->offset);
            *link = (VkBaseOutStructure){e->type, f->core.pNext};
            f->core.pNext = link;
        }
    }
    free(offered);
    return ok;
}

/* These change what a program does, or slow it down, and no shader needs them. */
static void decline_the_unneeded(device_features *f)
{
    f->core.features.robustBufferAccess = false;
    f->addresses.bufferDeviceAddressCaptureReplay = f->addresses.bufferDeviceAddressMultiDevice = false;
}

bool features_choose(device_features *f, VkPhysicalDevice physical, VkDeviceCreateInfo *info)
{
    *f = (device_features){.core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                           .subgroups.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &f->subgroups};
    vkGetPhysicalDeviceProperties(physical, &all.properties);
    f->version = MIN(all.properties.apiVersion, INSTANCE_VERSION);
    if (!choose_extensions(f, physical))
        return false;
    if (f->version >= VK_API_VERSION_1_1) {
        vkGetPhysicalDeviceProperties2(physical, &all);
        vkGetPhysicalDeviceFeatures2(physical, &f->core);
        info->pNext = &f->core;
    } else {
        vkGetPhysicalDeviceFeatures(physical, &f->core.features);
        info->pEnabledFeatures = &f->core.features;
    }
    f->is_subset = features_have_extension(f, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
    if (!f->is_subset)
        f->portability.mutableComparisonSamplers = f->portability.shaderSampleRateInterpolationFunctions =
            true;
    decline_the_unneeded(f);
    info->enabledExtensionCount = f->extension_count;
    info->ppEnabledExtensionNames = f->extensions;
    return true;
}
