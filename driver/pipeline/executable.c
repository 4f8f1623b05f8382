/* Captures the rasterizer's report on each shader when a pipeline is created, and answers the extension's
 * queries from the stored reports. */
#include "driver/pipeline/executable.h"

#include <stdio.h>

#include "driver/pipeline/pipeline.h"

#define SET_TEXT(field, text) snprintf(field, sizeof(field), "%s", text)

bool driver_add_executable(VkDevice device, driver_executables *list, const ir_spirv_source *source,
                           VkPipelineCreateFlags flags, tw_error *error)
{
    bool with_texts = flags & VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
    bool captures = with_texts || flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    uint32_t index = list->count++;
    list->items[index].stage = source->stage;
    return !captures ||
           raster_report_shader(device->raster, source, with_texts, &list->items[index].report, error);
}

void driver_free_executables(driver_executables *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        raster_report_free(&list->items[i].report);
}

VkResult driver_GetPipelineExecutablePropertiesKHR(VkDevice device, const VkPipelineInfoKHR *info,
                                                   uint32_t *count, VkPipelineExecutablePropertiesKHR *out)
{
    static const struct {
        const char *name, *description;
    } stages[] = {
        [IR_STAGE_VERTEX] = {"Vertex kernel",
                             "The vertex shader, with vertex fetch and the viewport transform"},
        [IR_STAGE_TESS_CONTROL] = {"Tessellation control kernel",
                                   "The tessellation control shader, run for a wave of patches"},
        [IR_STAGE_TESS_EVALUATION] = {"Tessellation evaluation kernel",
                                      "The tessellation evaluation shader, run for a wave of points"},
        [IR_STAGE_GEOMETRY] = {"Geometry kernel",
                               "The geometry shader, with the stores of the vertices that it emits"},
        [IR_STAGE_FRAGMENT] = {"Fragment kernel",
                               "The fragment shader, with interpolation, sampling and blending"},
        [IR_STAGE_COMPUTE] = {"Compute kernel", "The compute shader, run for one workgroup"},
    };
    const driver_executables *list = &info->pipeline->executables;
    VkResult result = driver_limit_count(count, out, list->count);
    for (uint32_t i = 0; out && i < *count; i++) {
        ir_stage stage = list->items[i].stage;
        out[i].stages = driver_stage_bit(stage);
        out[i].subgroupSize = device->instance->physical.profile.subgroup_size;
        SET_TEXT(out[i].name, stages[stage].name);
        SET_TEXT(out[i].description, stages[stage].description);
    }
    return result;
}

static const raster_report *report_of(const VkPipelineExecutableInfoKHR *info)
{
    return &info->pipeline->executables.items[info->executableIndex].report;
}

VkResult driver_GetPipelineExecutableStatisticsKHR(VkDevice device, const VkPipelineExecutableInfoKHR *info,
                                                   uint32_t *count, VkPipelineExecutableStatisticKHR *out)
{
    const raster_report *report = report_of(info);
    const struct {
        uint32_t value;
        const char *name, *description;
    } statistics[] = {
        {report->instruction_count, "Instructions", "Instructions in the optimized IR"},
        {report->loop_count, "Loops", "Loops that are left after unrolling"},
        {report->shared_size, "Shared memory", "Bytes of shared memory in a workgroup"},
    };
    VkResult result = driver_limit_count(count, out, COUNT_OF(statistics));
    for (uint32_t i = 0; out && i < *count; i++) {
        out[i].format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
        out[i].value.u64 = statistics[i].value;
        SET_TEXT(out[i].name, statistics[i].name);
        SET_TEXT(out[i].description, statistics[i].description);
    }
    return result;
}

/* Returns false if the text had to be truncated. Truncated text still ends with a zero byte. */
static bool give_text(const char *text, VkPipelineExecutableInternalRepresentationKHR *out)
{
    size_t size = strlen(text) + 1;
    out->isText = true;
    out->dataSize = out->pData ? MIN(out->dataSize, size) : size;
    if (out->pData)
        snprintf(out->pData, out->dataSize, "%s", text);
    return out->dataSize == size;
}

VkResult driver_GetPipelineExecutableInternalRepresentationsKHR(
    VkDevice device, const VkPipelineExecutableInfoKHR *info, uint32_t *count,
    VkPipelineExecutableInternalRepresentationKHR *out)
{
    static const struct {
        const char *name, *description;
    } forms[] = {
        [RASTER_REPORT_IR] = {"Tilewave IR", "The shader after optimization"},
        [RASTER_REPORT_LOOPS] = {"Loops", "Each loop's counters and trip count, and what was done to it"},
        [RASTER_REPORT_ASSEMBLY] = {"Assembly",
                                    "The kernel for this CPU, with vec4 attributes, trilinear RGBA8 "
                                    "textures and RGBA8 targets standing in for a draw's state"},
    };
    const raster_report *report = report_of(info);
    VkResult result = driver_limit_count(count, out, report->texts[0] ? COUNT_OF(forms) : 0);
    for (uint32_t i = 0; out && i < *count; i++) {
        SET_TEXT(out[i].name, forms[i].name);
        SET_TEXT(out[i].description, forms[i].description);
        if (!give_text(report->texts[i], &out[i]))
            result = VK_INCOMPLETE;
    }
    return result;
}
