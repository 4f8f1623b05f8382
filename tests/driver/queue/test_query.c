/* Tests occlusion queries, timestamps and conditional rendering. */
#include "base/os/clock.h"
#include "tests/driver/draw.h"

static const VkRect2D wide = {{10, 10}, {60, 20}}, tall = {{30, 0}, {10, 70}};

enum {
    WIDE_PIXELS = 60 * 20,
    TALL_PIXELS = 10 * 70,
    SHARED_PIXELS = 10 * 20,
    UNTOUCHED = 0x55555555
};

/* Creates a pool whose queries have been reset. */
static VkQueryPool new_pool(gpu *g, VkQueryType type, uint32_t count)
{
    VkQueryPool pool = GPU_CREATE(
        g, QueryPool,
        INFO(VkQueryPoolCreateInfo, QUERY_POOL_CREATE_INFO, .queryType = type, .queryCount = count));
    vkResetQueryPool(g->device, pool, 0, count);
    return pool;
}

static const uint64_t *await_results(gpu *g, VkQueryPool pool, uint32_t count)
{
    uint64_t *results = arena_array(&g->memory, uint64_t, count);
    CHECK(vkGetQueryPoolResults(g->device, pool, 0, count, count * sizeof *results, results, sizeof *results,
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return results;
}

static void count_rectangle(gpu *g, VkQueryPool pool, uint32_t query, VkRect2D rectangle, float z)
{
    vkCmdBeginQuery(g->commands, pool, query, VK_QUERY_CONTROL_PRECISE_BIT);
    draw_rectangle(g, rectangle, z, RED);
    vkCmdEndQuery(g->commands, pool, query);
}

/* The host waits for the queries alone, so they must not become available before the pass has run. */
static void queries_count_the_samples_that_pass(void **state)
{
    gpu *g = *state;
    VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_OCCLUSION, 3);
    draw_begin_pass(g, (pass_info){.colors = {{.image = draw_new_target(g, VK_FORMAT_R8G8B8A8_UNORM)}},
                                   .depth = {draw_new_target(g, VK_FORMAT_D32_SFLOAT), .clear = {1}}});
    draw_use_pipeline(g, draw_default_pipeline());
    count_rectangle(g, pool, 0, wide, 0.25f);
    count_rectangle(g, pool, 1, tall, 0.5f);
    count_rectangle(g, pool, 2, tall, 0.75f);
    draw_rectangle(g, WHOLE_TARGET, 0, GREEN);
    vkCmdEndRenderPass(g->commands);
    CHECK(vkEndCommandBuffer(g->commands));
    gpu_submit(g, g->commands, VK_NULL_HANDLE);
    assert_memory_equal(await_results(g, pool, 3),
                        ((uint64_t[]){WIDE_PIXELS, TALL_PIXELS - SHARED_PIXELS, 0}), 3 * sizeof(uint64_t));
}

static void a_query_spans_passes_and_secondary_buffers(void **state)
{
    gpu *g = *state;
    VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_OCCLUSION, 1);
    gpu_image *target = draw_new_target(g, VK_FORMAT_R8G8B8A8_UNORM);
    vkCmdBeginQuery(g->commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    draw_begin_pass(g, (pass_info){.colors = {{.image = target}}});
    draw_use_pipeline(g, draw_default_pipeline());
    draw_rectangle(g, wide, 0, RED);
    vkCmdEndRenderPass(g->commands);

    draw_begin_pass(g, (pass_info){.colors = {{.image = target}},
                                   .contents = VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS});
    VkCommandBuffer primary =
        draw_begin_secondary(g, (VkCommandBufferInheritanceInfo){.occlusionQueryEnable = true,
                                                                 .queryFlags = VK_QUERY_CONTROL_PRECISE_BIT});
    draw_use_pipeline(g, draw_default_pipeline());
    draw_rectangle(g, tall, 0, RED);
    draw_execute_secondary(g, primary);
    vkCmdEndRenderPass(g->commands);
    vkCmdEndQuery(g->commands, pool, 0);
    gpu_run(g);
    assert_int_equal(*await_results(g, pool, 1), WIDE_PIXELS + TALL_PIXELS);
}

static void a_query_takes_a_place_for_each_view(void **state)
{
    gpu *g = *state;
    VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_OCCLUSION, 3);
    VkRenderPass pass =
        GPU_CREATE(g, RenderPass,
                   INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO,
                        .pNext = INFO(VkRenderPassMultiviewCreateInfo, RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                      .subpassCount = 1, .pViewMasks = &(uint32_t){0x5}),
                        .subpassCount = 1, .pSubpasses = &(VkSubpassDescription){0}));
    draw_begin_pass_with(g, pass, NULL, NULL, 0, 1, &(pass_info){0});
    pipeline_info info = draw_default_pipeline();
    info.vertex = "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color; void main() { "
                  "gl_Position = position * color.a; }";
    info.fragment = NULL;
    draw_use_pipeline(g, info);
    count_rectangle(g, pool, 0, wide, 0);
    vkCmdEndRenderPass(g->commands);
    gpu_run(g);
    uint32_t counts[3];
    CHECK(vkGetQueryPoolResults(g->device, pool, 0, 2, sizeof counts, counts, sizeof *counts, 0));
    assert_int_equal(counts[0] + counts[1], 2 * WIDE_PIXELS);
    assert_int_equal(vkGetQueryPoolResults(g->device, pool, 2, 1, sizeof counts, counts, sizeof *counts, 0),
                     VK_NOT_READY);
}

/* The first query ends, and the second is reset again. Each has a value, an availability and a gap. */
static void results_follow_the_flags(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_OCCLUSION, 2);
    draw_begin(g);
    draw_use_pipeline(g, draw_default_pipeline());
    count_rectangle(g, pool, 0, wide, 0);
    count_rectangle(g, pool, 1, tall, 0);
    vkCmdEndRenderPass(g->commands);
    vkCmdResetQueryPool(g->commands, pool, 1, 1);
    gpu_run(g);

    static const struct {
        VkQueryResultFlags flags;
        uint32_t words[6];
    } cases[] = {
        {0, {WIDE_PIXELS, UNTOUCHED, UNTOUCHED, UNTOUCHED, UNTOUCHED, UNTOUCHED}},
        {VK_QUERY_RESULT_WITH_AVAILABILITY_BIT, {WIDE_PIXELS, 1, UNTOUCHED, UNTOUCHED, 0, UNTOUCHED}},
        {VK_QUERY_RESULT_PARTIAL_BIT, {WIDE_PIXELS, UNTOUCHED, UNTOUCHED, 0, UNTOUCHED, UNTOUCHED}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t words[6];
        gpu_buffer copy = gpu_new_buffer(g, memset(words, 0x55, sizeof words), sizeof words);
        assert_int_equal(vkGetQueryPoolResults(g->device, pool, 0, 2, sizeof words, words, sizeof words / 2,
                                               cases[i].flags),
                         VK_NOT_READY);
        assert_memory_equal(words, cases[i].words, sizeof words);
        vkCmdCopyQueryPoolResults(g->commands, pool, 0, 2, copy.handle, 0, sizeof words / 2, cases[i].flags);
        gpu_run(g);
        assert_memory_equal(copy.data, cases[i].words, sizeof words);
    }
}

static void timestamps_keep_order_on_the_hosts_clock(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_TIMESTAMP, 5);
    vkCmdWriteTimestamp(g->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 0);
    draw_begin(g);
    vkCmdWriteTimestamp(g->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 1);
    vkCmdWriteTimestamp2(g->commands, VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, pool, 2);
    vkCmdWriteTimestamp(g->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 3);
    vkCmdEndRenderPass(g->commands);
    vkCmdWriteTimestamp(g->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 4);
    uint64_t latest = clock_nanoseconds(), calibrated;
    gpu_run(g);
    const uint64_t *times = await_results(g, pool, 5);
    for (size_t i = 0; i < 5; latest = times[i++])
        assert_true(times[i] >= latest);
    CHECK(GPU_FUNCTION(g, vkGetCalibratedTimestampsEXT)(g->device, 1,
                                                        INFO(VkCalibratedTimestampInfoEXT,
                                                             CALIBRATED_TIMESTAMP_INFO_EXT,
                                                             .timeDomain = VK_TIME_DOMAIN_DEVICE_EXT),
                                                        &calibrated, &(uint64_t){0}));
    assert_true(latest <= calibrated && calibrated <= clock_nanoseconds());
}

/* The condition is a query's result. */
static void a_word_in_a_buffer_decides_what_is_drawn(void **state)
{
    gpu *g = *state;
    VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_OCCLUSION, 1);
    gpu_buffer word = gpu_new_buffer(g, NULL, 8);
    draw_begin(g);
    draw_use_pipeline(g, draw_default_pipeline());
    count_rectangle(g, pool, 0, wide, 0);
    vkCmdEndRenderPass(g->commands);
    vkCmdCopyQueryPoolResults(g->commands, pool, 0, 1, word.handle, 4, 4, VK_QUERY_RESULT_WAIT_BIT);
    gpu_barrier(g);

    gpu_image *target = draw_begin(g);
    draw_use_pipeline(g, draw_default_pipeline());
    for (int inverted = 0; inverted < 2; inverted++) {
        GPU_FUNCTION(g, vkCmdBeginConditionalRenderingEXT)(
            g->commands, INFO(VkConditionalRenderingBeginInfoEXT, CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
                              .buffer = word.handle, .offset = 4,
                              .flags = inverted ? VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT : 0));
        vkCmdClearAttachments(
            g->commands, 1,
            &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {{0, 0, !inverted, 1}}}}, 1,
            &(VkClearRect){WHOLE_TARGET, 0, 1});
        draw_rectangle(g, inverted ? WHOLE_TARGET : wide, 0, RED);
        GPU_FUNCTION(g, vkCmdEndConditionalRenderingEXT)(g->commands);
    }
    draw_rectangle(g, tall, 0, GREEN);
    expect_picture(draw_end(g, target), 1e-6f,
                   draw_contains(tall, x, y)   ? GREEN
                   : draw_contains(wide, x, y) ? RED
                                               : BLUE);
}

static void timestamps_in_a_pass_enclose_their_draws(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    static const VkPipelineStageFlagBits stages[] = {VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                                     VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT};
    for (size_t s = 0; s < COUNT_OF(stages); s++) {
        VkQueryPool pool = new_pool(g, VK_QUERY_TYPE_TIMESTAMP, 4);
        gpu_image *target = draw_begin(g);
        draw_use_pipeline(g, draw_adding_pipeline());
        for (uint32_t i = 0; i < 4; i++) {
            vkCmdWriteTimestamp(g->commands, stages[s], pool, i);
            if (i < 3)
                draw_rectangle(g, wide, 0, RED);
        }
        expect_picture(draw_end(g, target), 0, draw_contains(wide, x, y) ? 3 * RED : BLANK);
        const uint64_t *times = await_results(g, pool, 4);
        for (size_t i = 1; i < 4; i++)
            assert_true(times[i] > times[i - 1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(queries_count_the_samples_that_pass),
        GPU_TEST(a_query_spans_passes_and_secondary_buffers),
        GPU_TEST(a_query_takes_a_place_for_each_view),
        GPU_TEST(results_follow_the_flags),
        GPU_TEST_WITH(timestamps_keep_order_on_the_hosts_clock, "VK_EXT_calibrated_timestamps"),
        GPU_TEST(a_word_in_a_buffer_decides_what_is_drawn),
        GPU_TEST(timestamps_in_a_pass_enclose_their_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
