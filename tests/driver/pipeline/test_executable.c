/* Tests the statistics and internal representations of VK_KHR_pipeline_executable_properties. */
#include "tests/driver/draw.h"

#define CALL(g, name, ...) ((PFN_##name)vkGetDeviceProcAddr((g)->device, #name))((g)->device, __VA_ARGS__)

static VkPipelineExecutableInfoKHR capture_shader(gpu *g)
{
    descriptor buffer = draw_storage(g, NULL, 16);
    draw_bind(g, &buffer, 1);
    size_t size;
    const uint32_t *words = draw_compile(g, shaderc_compute_shader,
                                         "layout(binding = 0) buffer B { uint n, sum; };\n"
                                         "void main() { for (uint i = 0; i < n; i += 3) sum ^= i * i; }",
                                         &size);
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(
        g->device, VK_NULL_HANDLE, 1,
        INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
             .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                      VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
             .stage = *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                            .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = draw_new_module(g, words, size),
                            .pName = "main"),
             .layout = g->layout),
        NULL, &pipeline));
    gpu_own(g, pipeline, (PFN_vkVoidFunction)vkDestroyPipeline);
    return *INFO(VkPipelineExecutableInfoKHR, PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline);
}

static void names_the_stage_and_counts_its_loops(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkPipelineExecutableInfoKHR executable = capture_shader(g);
    VkPipelineExecutablePropertiesKHR properties = {.sType =
                                                        VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    CHECK(CALL(g, vkGetPipelineExecutablePropertiesKHR,
               INFO(VkPipelineInfoKHR, PIPELINE_INFO_KHR, .pipeline = executable.pipeline), &(uint32_t){1},
               &properties));
    assert_int_equal(properties.stages, VK_SHADER_STAGE_COMPUTE_BIT);

    VkPipelineExecutableStatisticKHR statistics[2] = {
        [0 ... 1] = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR}};
    assert_int_equal(CALL(g, vkGetPipelineExecutableStatisticsKHR, &executable, &(uint32_t){2}, statistics),
                     VK_INCOMPLETE);
    assert_string_equal(statistics[1].name, "Loops");
    assert_int_equal(statistics[1].value.u64, 1);
}

static void shows_the_ir_the_loops_and_the_assembly(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkPipelineExecutableInfoKHR executable = capture_shader(g);
    static const char *const expected[] = {"store_buffer", "induction variable", "ret"};
    VkPipelineExecutableInternalRepresentationKHR forms[3] = {
        [0 ... 2] = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR}};
    uint32_t count = COUNT_OF(forms);
    CHECK(CALL(g, vkGetPipelineExecutableInternalRepresentationsKHR, &executable, &count, forms));
    assert_int_equal(count, COUNT_OF(forms));
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        forms[i].pData = arena_array(&g->memory, char, forms[i].dataSize);
    CHECK(CALL(g, vkGetPipelineExecutableInternalRepresentationsKHR, &executable, &count, forms));
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_non_null(strstr(forms[i].pData, expected[i]));

    forms[0].dataSize = 5;
    assert_int_equal(CALL(g, vkGetPipelineExecutableInternalRepresentationsKHR, &executable, &count, forms),
                     VK_INCOMPLETE);
    assert_int_equal(strlen(forms[0].pData), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(names_the_stage_and_counts_its_loops),
        GPU_TEST(shows_the_ir_the_loops_and_the_assembly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
