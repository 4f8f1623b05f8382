/* The optional parts of Vulkan that a user's shader may need.
 *
 * A device is opened before its scenes are known, so it gets all of these that it offers. A shader that needs
 * another is refused, since a driver may do anything with one. */
#pragma once

#include <vulkan/vulkan.h>

#include "client/glsl/glsl.h"

enum {
    FEATURES_MAX_EXTENSIONS = 48
};

/* What is enabled. It must not move, since its structs are chained. */
typedef struct device_features {
    uint32_t version; /* of Vulkan, that both we and the device speak */
    const char *extensions[FEATURES_MAX_EXTENSIONS];
    uint32_t extension_count;
    bool is_subset; /* of Vulkan, as MoltenVK's devices are */
    VkPhysicalDeviceSubgroupProperties subgroups;

    VkPhysicalDeviceFeatures2 core; /* the head of the chain */
    VkPhysicalDevice16BitStorageFeatures storage16;
    VkPhysicalDevice8BitStorageFeatures storage8;
    VkPhysicalDeviceShaderFloat16Int8Features small_types;
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroup_types;
    VkPhysicalDeviceShaderDrawParametersFeatures draw_parameters;
    VkPhysicalDeviceMultiviewFeatures multiview;
    VkPhysicalDeviceDescriptorIndexingFeatures indexing;
    VkPhysicalDeviceScalarBlockLayoutFeatures scalar_layout;
    VkPhysicalDeviceUniformBufferStandardLayoutFeatures standard_layout;
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses;
    VkPhysicalDeviceVulkanMemoryModelFeatures memory_model;
    VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote;
    VkPhysicalDeviceShaderTerminateInvocationFeatures terminate;
    VkPhysicalDeviceShaderIntegerDotProductFeatures dot_product;
    VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniform_control_flow;
    VkPhysicalDeviceShaderClockFeaturesKHR clock;
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock;
    VkPhysicalDeviceProvokingVertexFeaturesEXT provoking;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback;
    VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentric;
    VkPhysicalDevicePortabilitySubsetFeaturesKHR
        portability; /* those that we use are true if it is no subset */
} device_features;

/* features.c */

/* Fills in the features, and makes `info` ask for them. False if memory runs out. */
bool features_choose(device_features *f, VkPhysicalDevice physical, VkDeviceCreateInfo *info);
/* Whether the extension is enabled, or is part of the device's version. */
bool features_have_extension(const device_features *f, const char *name);
/* The Vulkan extension that allows a SPIR-V one, or NULL if we know of none. */
const char *features_extension_for(const char *spirv_extension);

/* capabilities.c */

/* Whether the shader's SPIR-V version, capabilities and extensions are allowed. If not, the error is what the
 * device lacks. */
bool features_allow(const device_features *f, const glsl_spirv *spirv, VkShaderStageFlagBits stage,
                    tw_error *error);
