/* Tests submission, synchronization and the reuse of command buffers. */
#include "tests/driver/draw.h"

static VkFence new_fence(gpu *g, VkFenceCreateFlags flags)
{
    return GPU_CREATE(g, Fence, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO, .flags = flags));
}

static VkEvent new_event(gpu *g)
{
    return GPU_CREATE(g, Event, INFO(VkEventCreateInfo, EVENT_CREATE_INFO));
}

static void fences_are_waited_for_singly_or_together(void **state)
{
    gpu *g = *state;
    VkFence fences[] = {new_fence(g, 0), new_fence(g, VK_FENCE_CREATE_SIGNALED_BIT)};
    assert_int_equal(vkGetFenceStatus(g->device, fences[0]), VK_NOT_READY);
    CHECK(vkWaitForFences(g->device, 2, fences, false, 0));
    assert_int_equal(vkWaitForFences(g->device, 2, fences, true, 1000), VK_TIMEOUT);
    CHECK(vkQueueSubmit(g->queue, 0, NULL, fences[0]));
    CHECK(vkWaitForFences(g->device, 2, fences, true, UINT64_MAX));
    CHECK(vkResetFences(g->device, 2, fences));
    assert_int_equal(vkWaitForFences(g->device, 2, fences, false, 0), VK_TIMEOUT);
}

static void a_submission_runs_behind_the_host(void **state)
{
    gpu *g = *state;
    VkEvent go = new_event(g), done = new_event(g);
    VkFence fence = new_fence(g, 0);
    gpu_buffer buffer = gpu_new_buffer(g, NULL, 4);
    vkCmdWaitEvents(g->commands, 1, &go, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, NULL,
                    0, NULL, 0, NULL);
    vkCmdFillBuffer(g->commands, buffer.handle, 0, 4, 77);
    vkCmdSetEvent(g->commands, done, VK_PIPELINE_STAGE_TRANSFER_BIT);
    gpu_barrier(g);
    vkCmdResetEvent(g->commands, go, VK_PIPELINE_STAGE_TRANSFER_BIT);
    CHECK(vkEndCommandBuffer(g->commands));
    gpu_submit(g, g->commands, fence);

    VkResult early_wait = vkWaitForFences(g->device, 1, &fence, true, 1000000),
             early_event = vkGetEventStatus(g->device, done);
    CHECK(vkSetEvent(g->device, go));
    assert_int_equal(early_wait, VK_TIMEOUT);
    assert_int_equal(early_event, VK_EVENT_RESET);
    CHECK(vkWaitForFences(g->device, 1, &fence, true, UINT64_MAX));
    assert_int_equal(vkGetEventStatus(g->device, done), VK_EVENT_SET);
    assert_int_equal(vkGetEventStatus(g->device, go), VK_EVENT_RESET);
    assert_int_equal(*(uint32_t *)buffer.data, 77);
}

static void a_semaphore_orders_batches_that_can_run_again(void **state)
{
    gpu *g = *state;
    gpu_buffer buffer = gpu_new_buffer(g, NULL, 3 * sizeof(uint32_t));
    VkCommandBuffer steps[2];
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        steps[i] = gpu_new_commands(g, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        gpu_begin_commands(steps[i]);
        vkCmdCopyBuffer(steps[i], buffer.handle, buffer.handle, 1, &(VkBufferCopy){4 * i, 4 * i + 4, 4});
        CHECK(vkEndCommandBuffer(steps[i]));
    }
    VkSemaphore semaphore = GPU_CREATE(g, Semaphore, INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO));
    VkSubmitInfo batches[] = {
        *INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &steps[0],
              .signalSemaphoreCount = 1, .pSignalSemaphores = &semaphore),
        *INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &steps[1],
              .waitSemaphoreCount = 1, .pWaitSemaphores = &semaphore,
              .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_TRANSFER_BIT})};
    uint32_t *words = buffer.data;
    for (uint32_t round = 1; round <= 3; round++) {
        words[0] = round;
        CHECK(vkQueueSubmit(g->queue, COUNT_OF(batches), batches, VK_NULL_HANDLE));
        gpu_run(g);
        assert_int_equal(words[2], round);
    }
}

static void resetting_a_pool_forgets_its_commands(void **state)
{
    gpu *g = *state;
    gpu_buffer buffer = gpu_new_buffer(g, NULL, 8);
    vkCmdFillBuffer(g->commands, buffer.handle, 0, 8, 1);
    CHECK(vkEndCommandBuffer(g->commands));
    CHECK(vkResetCommandPool(g->device, g->pool, 0));
    GPU_FUNCTION(g, vkTrimCommandPoolKHR)(g->device, g->pool, 0);
    gpu_begin_commands(g->commands);
    vkCmdFillBuffer(g->commands, buffer.handle, 4, 4, 2);
    gpu_run(g);
    assert_memory_equal(buffer.data, ((uint32_t[]){0, 2}), 8);
}

/* The depth buffer is not stored, yet it must last through the clear that splits the pass. */
static void secondary_buffers_draw_and_clear(void **state)
{
    gpu *g = *state;
    const VkRect2D near = {{10, 10}, {60, 20}}, cleared = {{30, 0}, {10, 70}};
    gpu_image *target = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT);
    draw_begin_pass(
        g, (pass_info){.colors = {{.image = target}},
                       .depth = {draw_new_target(g, VK_FORMAT_D32_SFLOAT), .drop = true, .clear = {1}},
                       .contents = VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS});
    VkCommandBuffer primary = draw_begin_secondary(g, (VkCommandBufferInheritanceInfo){0});
    draw_use_pipeline(g, draw_default_pipeline());
    draw_rectangle(g, near, 0.25f, RED);
    vkCmdClearAttachments(g->commands, 1,
                          &(VkClearAttachment){VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {1, 0}}}, 1,
                          &(VkClearRect){cleared, 0, 1});
    draw_execute_secondary(g, primary);

    draw_begin_secondary(g, (VkCommandBufferInheritanceInfo){0});
    draw_use_pipeline(g, draw_default_pipeline());
    draw_rectangle(g, WHOLE_TARGET, 0.5f, GREEN);
    draw_execute_secondary(g, primary);
    expect_picture(draw_end(g, target), 1e-6f,
                   draw_contains(near, x, y) && !draw_contains(cleared, x, y) ? RED : GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(fences_are_waited_for_singly_or_together),
        GPU_TEST(a_submission_runs_behind_the_host),
        GPU_TEST(a_semaphore_orders_batches_that_can_run_again),
        GPU_TEST(resetting_a_pool_forgets_its_commands),
        GPU_TEST(secondary_buffers_draw_and_clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
