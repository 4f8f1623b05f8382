/* Tests TILEWAVE_TIMEOUT through Vulkan. Work that never ends loses the device, but waiting for the host does
 * not. */
#include <unistd.h>

#include "tests/driver/draw.h"

static void expect_loss(gpu *g, const char *subject)
{
    vkCmdEndRenderPass(g->commands);
    CHECK(vkEndCommandBuffer(g->commands));
    VkFence fence = GPU_CREATE(g, Fence, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO));
    gpu_submit(g, g->commands, fence);
    assert_int_equal(vkWaitForFences(g->device, 1, &fence, true, UINT64_MAX), VK_ERROR_DEVICE_LOST);
    gpu_expect_message(g, arena_printf(&g->memory, "%s was still running after 0.2 s", subject));
    assert_int_equal(vkQueueWaitIdle(g->queue), VK_ERROR_DEVICE_LOST);
}

static void an_endless_vertex_shader_loses_the_device(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.vertex = VERTEX_PRELUDE "void main() { shade = color; gl_Position = position;"
                                 "while (position.w > 0) gl_Position.x += color.r; }";
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    expect_loss(g, "loop");
}

/* The descriptor index is not a constant, so each sample calls a sampler function. */
static void an_endless_loop_of_samples_loses_the_device(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    draw_bind_texture(g, draw_new_target(g, VK_FORMAT_R8G8B8A8_UNORM));
    draw_begin(g);
    draw_everywhere(g, "#extension GL_EXT_nonuniform_qualifier : require\n" FRAGMENT_OUTPUT
                       "layout(binding = 0) uniform sampler2D images[];"
                       "void main() { result = gl_FragCoord;"
                       "while (result.x > 0) result += texture(images[int(result.z)], result.xy); }");
    expect_loss(g, "loop");
}

static void a_huge_draw_loses_the_device(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT "void main() { result = gl_FragCoord; }");
    vkCmdDraw(g->commands, 3u << 30, UINT32_MAX, 0, 0);
    expect_loss(g, "the work");
}

static void waiting_and_idling_do_not_count(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const useconds_t past_the_limit = 400000;
    VkSemaphore timeline =
        GPU_CREATE(g, Semaphore,
                   INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO,
                        .pNext = INFO(VkSemaphoreTypeCreateInfo, SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE)));
    VkEvent event = GPU_CREATE(g, Event, INFO(VkEventCreateInfo, EVENT_CREATE_INFO));
    vkCmdWaitEvents(g->commands, 1, &event, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                    NULL, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(g->commands));
    CHECK(vkQueueSubmit2(
        g->queue, 1,
        INFO(VkSubmitInfo2, SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1,
             .pWaitSemaphoreInfos =
                 INFO(VkSemaphoreSubmitInfo, SEMAPHORE_SUBMIT_INFO, .semaphore = timeline, .value = 1),
             .commandBufferInfoCount = 1,
             .pCommandBufferInfos =
                 INFO(VkCommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = g->commands)),
        VK_NULL_HANDLE));
    usleep(past_the_limit);
    CHECK(vkSignalSemaphore(
        g->device, INFO(VkSemaphoreSignalInfo, SEMAPHORE_SIGNAL_INFO, .semaphore = timeline, .value = 1)));
    usleep(past_the_limit);
    CHECK(vkSetEvent(g->device, event));
    CHECK(vkQueueWaitIdle(g->queue));
    usleep(past_the_limit);
    gpu_begin_commands(g->commands);
    gpu_run(g);
}

int main(void)
{
    setenv("TILEWAVE_TIMEOUT", "0.2", true);
    const struct CMUnitTest tests[] = {
        GPU_TEST_UNVALIDATED(an_endless_vertex_shader_loses_the_device),
        GPU_TEST_UNVALIDATED(an_endless_loop_of_samples_loses_the_device),
        GPU_TEST_UNVALIDATED(a_huge_draw_loses_the_device),
        GPU_TEST_UNVALIDATED(waiting_and_idling_do_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
