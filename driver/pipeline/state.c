/* Copies groups of state, and checks them against what the rasterizer can do. */
#include "driver/pipeline/state.h"

#include <math.h>

#include "driver/caps/caps.h"

const driver_state_field driver_state_fields[DRIVER_STATE_GROUP_COUNT] = {
#define GROUP(name, type, field, bounds) {offsetof(driver_graphics_state, field), sizeof(type bounds)},
#include "driver/pipeline/state_groups.def"
};

void driver_copy_state(driver_graphics_state *to, const driver_graphics_state *from, driver_state_mask groups)
{
    for (; groups; groups &= groups - 1) {
        driver_state_field field = driver_state_fields[__builtin_ctzll(groups)];
        memcpy((char *)to + field.offset, (const char *)from + field.offset, field.size);
    }
}

driver_state_mask driver_groups_of(VkGraphicsPipelineLibraryFlagsEXT parts)
{
    return (parts & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT ? DRIVER_VERTEX_INPUT_GROUPS
                                                                                : 0) |
           (parts & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT
                ? DRIVER_PRE_RASTERIZATION_GROUPS
                : 0) |
           (parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT ? DRIVER_FRAGMENT_SHADER_GROUPS
                                                                         : 0) |
           (parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT
                ? DRIVER_FRAGMENT_OUTPUT_GROUPS
                : 0);
}

void driver_merge_state(driver_pipeline_state *to, const driver_pipeline_state *library,
                        VkGraphicsPipelineLibraryFlagsEXT parts)
{
    driver_copy_state(&to->fixed, &library->fixed, driver_groups_of(parts));
    to->dynamic |= library->dynamic & driver_groups_of(parts);
}

const char *driver_set_attribute(const driver_offer *offer, raster_attribute *by_location, uint32_t location,
                                 raster_attribute attribute)
{
    /* A shader reads 64-bit channels as pairs of words, two channels to a location. */
    const unsigned wide_channels = driver_count_64_bit_channels(attribute.format);
    if (location >= RASTER_MAX_ATTRIBUTES - (wide_channels > 2) || attribute.buffer >= RASTER_MAX_ATTRIBUTES)
        return "vertex attributes past maxVertexInputAttributes";
    if (!(driver_format_properties(offer, attribute.format).bufferFeatures &
          VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
        return "vertex attributes in a format without the vertex buffer feature";
    by_location[location] = attribute;
    for (unsigned first = 0; first < wide_channels; first += 2) {
        VkFormat words = wide_channels - first == 1 ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32G32B32A32_UINT;
        by_location[location + first / 2] =
            (raster_attribute){words, attribute.buffer, attribute.offset + first * sizeof(uint64_t)};
    }
    return NULL;
}

static const char *check_blending(const driver_graphics_state *state)
{
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS; slot++) {
        const VkColorBlendAdvancedEXT *advanced = &state->advanced_blends[slot];
        if (state->blend_enables[slot] && advanced->advancedBlendOp &&
            (!raster_is_advanced_blend(advanced->advancedBlendOp) ||
             advanced->blendOverlap != VK_BLEND_OVERLAP_UNCORRELATED_EXT))
            return "the optional advanced blend ops and overlap modes";
    }
    return NULL;
}

const char *driver_check_state(const driver_graphics_state *state, driver_state_mask groups)
{
    if (groups & DRIVER_STATE_BIT(TOPOLOGY) && (unsigned)state->topology > VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
        return "topologies beyond those of Vulkan 1.0";
    if (groups & DRIVER_STATE_BIT(POLYGON_MODE) && state->polygon_mode > VK_POLYGON_MODE_POINT)
        return "polygons drawn as rectangles";
    if (groups & DRIVER_STATE_BIT(SAMPLES) && state->samples & ~DRIVER_SAMPLE_COUNTS)
        return "pipelines with more than 8 samples";
    return groups & DRIVER_STATE_BIT(BLEND_ADVANCED) ? check_blending(state) : NULL;
}

raster_depth_bias driver_depth_bias(float constant, float slope, float clamp, const void *chain)
{
    const VkDepthBiasRepresentationInfoEXT *info =
        driver_find_in_chain(chain, VK_STRUCTURE_TYPE_DEPTH_BIAS_REPRESENTATION_INFO_EXT);
    return (raster_depth_bias){constant, slope, clamp,
                               info ? info->depthBiasRepresentation
                                    : VK_DEPTH_BIAS_REPRESENTATION_LEAST_REPRESENTABLE_VALUE_FORMAT_EXT};
}

/* The grid is one pixel. Each location is clamped to that pixel, and rounded to a step. */
raster_sample_shifts driver_sample_shifts(const VkSampleLocationsInfoEXT *info)
{
    const unsigned count = info->sampleLocationsPerPixel, steps = 1 << RASTER_SAMPLE_STEP_BITS;
    raster_sample_shifts shifts = {0};
    if (!(count & DRIVER_MSAA_COUNTS) || count > MIN(info->sampleLocationsCount, RASTER_MAX_SAMPLES))
        return shifts;
    for (unsigned s = 0; s < count; s++) {
        for (unsigned axis = 0; axis < 2; axis++) {
            float given = axis ? info->pSampleLocations[s].y : info->pSampleLocations[s].x;
            int32_t step = (int32_t)roundf(fminf(fmaxf(given * (float)steps, 0), (float)steps - 1));
            int32_t standard = RASTER_HALF_PIXEL + raster_sample_offset(count, NULL, s, axis);
            shifts.steps[s][axis] = (int8_t)(step - standard / RASTER_SAMPLE_STEP);
        }
    }
    return shifts;
}
