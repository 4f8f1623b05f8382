/* Transform feedback, and the queries that count primitives and invocations. */
#include "tests/driver/draw.h"

static VkQueryPool new_pool(gpu *g, VkQueryType type, VkQueryPipelineStatisticFlags statistics)
{
    VkQueryPool pool = GPU_CREATE(g, QueryPool,
                                  INFO(VkQueryPoolCreateInfo, QUERY_POOL_CREATE_INFO, .queryType = type,
                                       .queryCount = 1, .pipelineStatistics = statistics));
    vkResetQueryPool(g->device, pool, 0, 1);
    return pool;
}

static void expect_counts(gpu *g, VkQueryPool pool, const uint32_t *expected, size_t count)
{
    uint32_t found[16];
    CHECK(vkGetQueryPoolResults(g->device, pool, 0, 1, sizeof found, found, sizeof found,
                                VK_QUERY_RESULT_WAIT_BIT));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(found[i], expected[i]);
}

static pipeline_info capturing_pipeline(VkPrimitiveTopology topology, const char *vertex_shader)
{
    pipeline_info info = draw_screen_pipeline(NULL);
    info.vertex = vertex_shader;
    info.assembly.topology = topology;
    info.rasterization.rasterizerDiscardEnable = true;
    return info;
}

static uint32_t *bind_buffer(gpu *g, uint32_t binding, size_t words)
{
    gpu_buffer buffer = gpu_new_buffer(g, NULL, words * sizeof(uint32_t));
    GPU_FUNCTION(g, vkCmdBindTransformFeedbackBuffersEXT)(g->commands, binding, 1, &buffer.handle,
                                                          &(VkDeviceSize){0}, NULL);
    return memset(buffer.data, UINT8_MAX, words * sizeof(uint32_t));
}

/* The strip spans several chunks, and the buffer ends in the middle of a triangle. */
static void whole_primitives_are_written_in_order(void **state)
{
    gpu *g = *state;
    const uint32_t drawn = 9000, fitting = 7001;
    VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT, 0);
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(
        g, capturing_pipeline(
               VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
               "layout(location = 0, xfb_buffer = 2, xfb_offset = 4, xfb_stride = 8) out int number;"
               "void main() { number = gl_VertexIndex; }"));
    const uint32_t *words = bind_buffer(g, 2, 6 * fitting + 4);
    vkCmdBeginQuery(g->commands, pool, 0, 0);
    GPU_FUNCTION(g, vkCmdBeginTransformFeedbackEXT)(g->commands, 0, 0, NULL, NULL);
    vkCmdDraw(g->commands, drawn + 2, 1, 0, 0);
    GPU_FUNCTION(g, vkCmdEndTransformFeedbackEXT)(g->commands, 0, 0, NULL, NULL);
    vkCmdEndQuery(g->commands, pool, 0);
    draw_end(g, target);
    for (uint32_t i = 0; i < 3 * fitting + 2; i++) {
        uint32_t triangle = i / 3, odd = triangle % 2, steps[] = {0, 1 + odd, 2 - odd};
        assert_int_equal(words[2 * i], UINT32_MAX);
        assert_int_equal(words[2 * i + 1], triangle < fitting ? triangle + steps[i % 3] : UINT32_MAX);
    }
    expect_counts(g, pool, (uint32_t[]){fitting, drawn}, 2);
}

static void a_counter_resumes_and_sizes_a_draw(void **state)
{
    gpu *g = *state;
    gpu_buffer counter = gpu_new_buffer(g, &(uint32_t){12}, sizeof(uint32_t));
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(g, capturing_pipeline(VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                                            "layout(location = 0, xfb_offset = 0) out int number; void "
                                            "main() { number = gl_VertexIndex; gl_PointSize = 1; }"));
    const uint32_t *words = bind_buffer(g, 0, 8);
    GPU_FUNCTION(g, vkCmdBeginTransformFeedbackEXT)(g->commands, 0, 1, &counter.handle, NULL);
    GPU_FUNCTION(g, vkCmdDrawIndirectByteCountEXT)(g->commands, 1, 0, counter.handle, 0, 4, 4);
    vkCmdDraw(g->commands, 1, 1, 7, 0);
    GPU_FUNCTION(g, vkCmdEndTransformFeedbackEXT)(g->commands, 0, 1, &counter.handle, NULL);
    draw_end(g, target);
    const uint32_t none = UINT32_MAX, expected[] = {none, none, none, 0, 1, 7, none, none};
    assert_memory_equal(words, expected, sizeof expected);
    assert_int_equal(*(uint32_t *)counter.data, 24);
}

static void each_stream_fills_its_own_buffer(void **state)
{
    gpu *g = *state;
    VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT, 0);
    gpu_image *target = draw_begin(g);
    pipeline_info info =
        capturing_pipeline(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, "void main() { gl_PointSize = 1; }");
    info.geometry = "layout(points) in; layout(points, max_vertices = 2) out;"
                    "layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out int every;"
                    "layout(location = 1, stream = 3, xfb_buffer = 1, xfb_offset = 0) out int thirds;"
                    "void main() { gl_PointSize = 1; every = gl_PrimitiveIDIn; EmitStreamVertex(0);"
                    "if (gl_PrimitiveIDIn % 3 == 0) { thirds = gl_PrimitiveIDIn; EmitStreamVertex(3); } }";
    draw_use_pipeline(g, info);
    const uint32_t count = 6000, *every = bind_buffer(g, 0, count), *thirds = bind_buffer(g, 1, count);
    GPU_FUNCTION(g, vkCmdBeginQueryIndexedEXT)(g->commands, pool, 0, 0, 3);
    GPU_FUNCTION(g, vkCmdBeginTransformFeedbackEXT)(g->commands, 0, 0, NULL, NULL);
    vkCmdDraw(g->commands, count, 1, 0, 0);
    GPU_FUNCTION(g, vkCmdEndTransformFeedbackEXT)(g->commands, 0, 0, NULL, NULL);
    GPU_FUNCTION(g, vkCmdEndQueryIndexedEXT)(g->commands, pool, 0, 3);
    draw_end(g, target);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(every[i], i);
        assert_int_equal(thirds[i], 3 * i < count ? 3 * i : UINT32_MAX);
    }
    expect_counts(g, pool, (uint32_t[]){count / 3}, 1);
}

/* The second draw hides the first, whose pixels count all the same. */
static void statistics_count_every_stage(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_PIPELINE_STATISTICS, bit_mask(11));
    vkCmdBeginQuery(g->commands, pool, 0, 0);
    draw_use_compute(g, "layout(local_size_x = 7) in; void main() {}", NULL);
    vkCmdDispatch(g->commands, 2, 3, 1);
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_screen_pipeline(FRAGMENT_OUTPUT "void main() { result = vec4(1); }");
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    info.patch_vertices = 3;
    info.tess_control = "layout(vertices = 1) out; void main() { gl_TessLevelOuter = float[](1, 1, 1, 1); "
                        "gl_TessLevelInner = float[](1, 1); }";
    info.tess_evaluation =
        "layout(quads) in; void main() { gl_Position = vec4(2 * gl_TessCoord.xy - 1, 0, 1); }";
    info.geometry = "layout(triangles, invocations = 2) in; layout(triangle_strip, max_vertices = 3) out;"
                    "void main() { for (int i = 0; i < 3 * gl_InvocationID; i++) { gl_Position = "
                    "gl_in[i].gl_Position; EmitVertex(); } }";
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3, 2, 0, 0);
    vkCmdEndRenderPass(g->commands);
    vkCmdEndQuery(g->commands, pool, 0);
    gpu_read_image(g, target, 0);
    expect_counts(g, pool, (uint32_t[]){6, 2, 6, 8, 4, 4, 4, 2 * PIXELS, 2, 8, 42}, 11);
}

static void without_a_geometry_shader_only_the_first_stream_has_primitives(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_screen_pipeline(FRAGMENT_OUTPUT "void main() { result = vec4(1); }");
    info.rasterization.pNext =
        INFO(VkPipelineRasterizationStateStreamCreateInfoEXT,
             PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT, .rasterizationStream = 1);
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    expect_picture(draw_end(g, target), 0, BLANK);
}

/* This is invalid usage, but Zink does it. */
static void queries_of_different_statistics_may_overlap(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkQueryPool vertices = new_pool(g, VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                    VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT);
    VkQueryPool primitives = new_pool(g, VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                      VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT);
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(g, draw_screen_pipeline(FRAGMENT_OUTPUT "void main() { result = vec4(1); }"));
    vkCmdBeginQuery(g->commands, vertices, 0, 0);
    vkCmdBeginQuery(g->commands, primitives, 0, 0);
    vkCmdDraw(g->commands, 3, 2, 0, 0);
    vkCmdEndQuery(g->commands, vertices, 0);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    vkCmdEndQuery(g->commands, primitives, 0);
    draw_end(g, target);
    expect_counts(g, vertices, (uint32_t[]){6}, 1);
    expect_counts(g, primitives, (uint32_t[]){3}, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(whole_primitives_are_written_in_order),
        GPU_TEST(a_counter_resumes_and_sizes_a_draw),
        GPU_TEST(each_stream_fills_its_own_buffer),
        GPU_TEST(without_a_geometry_shader_only_the_first_stream_has_primitives),
        GPU_TEST(statistics_count_every_stage),
        GPU_TEST_UNVALIDATED(queries_of_different_statistics_may_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
