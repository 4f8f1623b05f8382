/* The features that the device has, and those that an application enables. */
#pragma once

#include "base/error.h"
#include "driver/api/api.h"

/* The sType and pNext of each member are unused. */
typedef struct driver_features {
    VkPhysicalDeviceFeatures core;
    VkPhysicalDeviceVulkan11Features core_1_1;
    VkPhysicalDeviceVulkan12Features core_1_2;
    VkPhysicalDeviceVulkan13Features core_1_3;
    VkPhysicalDevice4444FormatsFeaturesEXT formats_4444;
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions;
    VkPhysicalDeviceExtendedDynamicStateFeaturesEXT dynamic_state;
    VkPhysicalDeviceExtendedDynamicState2FeaturesEXT dynamic_state2;
    VkPhysicalDeviceColorWriteEnableFeaturesEXT color_write;
    VkPhysicalDeviceDepthClipControlFeaturesEXT depth_clip_control;
    VkPhysicalDeviceDepthClipEnableFeaturesEXT depth_clip;
    VkPhysicalDeviceIndexTypeUint8FeaturesEXT byte_indices;
    VkPhysicalDeviceLineRasterizationFeaturesEXT lines;
    VkPhysicalDeviceMultiDrawFeaturesEXT multi_draw;
    VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT list_restart;
    VkPhysicalDeviceProvokingVertexFeaturesEXT provoking_vertex;
    VkPhysicalDeviceVertexAttributeDivisorFeaturesEXT divisor;
    VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT dynamic_vertex_input;
    VkPhysicalDeviceCustomBorderColorFeaturesEXT custom_border_color;
    VkPhysicalDeviceBorderColorSwizzleFeaturesEXT border_color_swizzle;
    VkPhysicalDeviceRobustness2FeaturesEXT robustness2;
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables;
    VkPhysicalDeviceTexelBufferAlignmentFeaturesEXT texel_buffer_alignment;
    VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniform_control_flow;
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR workgroup_layout;
} driver_features;

/* Collects the features that a device is asked for, whichever structs name them. False, with the reason, if
 * it lacks one. */
bool driver_enable_features(const VkDeviceCreateInfo *info, driver_features *enabled, tw_error *error);
