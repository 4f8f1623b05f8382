/* Tests timeline semaphores and the commands of synchronization2. */
#include <pthread.h>

#include "tests/driver/gpu.h"

static const uint64_t moment = 1000000; /* a wait that is expected to time out */

static uint64_t value_of(gpu *g, VkSemaphore timeline)
{
    uint64_t value;
    CHECK(vkGetSemaphoreCounterValue(g->device, timeline, &value));
    return value;
}

static VkResult signal_from_host(gpu *g, VkSemaphore timeline, uint64_t value)
{
    return vkSignalSemaphore(
        g->device, INFO(VkSemaphoreSignalInfo, SEMAPHORE_SIGNAL_INFO, .semaphore = timeline, .value = value));
}

static VkResult wait_on_host(gpu *g, VkSemaphore timeline, uint64_t value, uint64_t timeout)
{
    return vkWaitSemaphores(g->device,
                            INFO(VkSemaphoreWaitInfo, SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                 .pSemaphores = &timeline, .pValues = &value),
                            timeout);
}

static VkSemaphoreSubmitInfo point(VkSemaphore semaphore, uint64_t value)
{
    return *INFO(VkSemaphoreSubmitInfo, SEMAPHORE_SUBMIT_INFO, .semaphore = semaphore, .value = value,
                 .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
}

/* `commands` may be null. */
static void submit_between(gpu *g, VkSemaphoreSubmitInfo wait, VkCommandBuffer commands,
                           VkSemaphoreSubmitInfo signal)
{
    CHECK(
        vkQueueSubmit2(g->queue, 1,
                       INFO(VkSubmitInfo2, SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1,
                            .pWaitSemaphoreInfos = &wait, .commandBufferInfoCount = commands != NULL,
                            .pCommandBufferInfos = INFO(VkCommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO,
                                                        .commandBuffer = commands),
                            .signalSemaphoreInfoCount = 1, .pSignalSemaphoreInfos = &signal),
                       VK_NULL_HANDLE));
}

static void the_host_waits_for_any_or_for_all(void **state)
{
    gpu *g = *state;
    const uint64_t large = 1ull << 40;
    VkSemaphore timelines[] = {gpu_new_timeline(g, 3), gpu_new_timeline(g, large)};
    VkSemaphoreWaitInfo *wait = INFO(VkSemaphoreWaitInfo, SEMAPHORE_WAIT_INFO, .semaphoreCount = 2,
                                     .pSemaphores = timelines, .pValues = (uint64_t[]){2, large + 1});
    assert_int_equal(vkWaitSemaphores(g->device, wait, moment), VK_TIMEOUT);
    wait->flags = VK_SEMAPHORE_WAIT_ANY_BIT;
    CHECK(vkWaitSemaphores(g->device, wait, 0));
    CHECK(signal_from_host(g, timelines[1], large + 5));
    wait->flags = 0;
    CHECK(vkWaitSemaphores(g->device, wait, 0));
    assert_int_equal(value_of(g, timelines[1]), large + 5);
}

/* The host writes the source after the submission, so the copy must really wait. */
static void a_batch_may_wait_before_the_signal(void **state)
{
    gpu *g = *state;
    VkSemaphore timeline = gpu_new_timeline(g, 0);
    gpu_buffer buffer = gpu_new_buffer(g, NULL, 8);
    vkCmdCopyBuffer(g->commands, buffer.handle, buffer.handle, 1, &(VkBufferCopy){0, 4, 4});
    gpu_barrier(g);
    CHECK(vkEndCommandBuffer(g->commands));
    submit_between(g, point(timeline, 5), g->commands, point(timeline, 9));

    CHECK(signal_from_host(g, timeline, 4));
    VkResult early = wait_on_host(g, timeline, 9, moment);
    uint32_t *words = buffer.data;
    words[0] = 31;
    CHECK(signal_from_host(g, timeline, 6));
    assert_int_equal(early, VK_TIMEOUT);
    CHECK(wait_on_host(g, timeline, 9, UINT64_MAX));
    assert_int_equal(words[1], 31);
}

static void each_batch_signals_before_the_next_waits(void **state)
{
    gpu *g = *state;
    VkSemaphore gate = gpu_new_timeline(g, 0), progress = gpu_new_timeline(g, 0);
    VkSemaphore binary = GPU_CREATE(g, Semaphore, INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO));
    const VkPipelineStageFlags stages[] = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
    const VkSubmitInfo batches[] = {
        *INFO(VkSubmitInfo, SUBMIT_INFO,
              .pNext = INFO(VkTimelineSemaphoreSubmitInfo, TIMELINE_SEMAPHORE_SUBMIT_INFO,
                            .signalSemaphoreValueCount = 2, .pSignalSemaphoreValues = (uint64_t[]){77, 1}),
              .signalSemaphoreCount = 2, .pSignalSemaphores = (VkSemaphore[]){binary, progress}),
        *INFO(VkSubmitInfo, SUBMIT_INFO,
              .pNext = INFO(VkTimelineSemaphoreSubmitInfo, TIMELINE_SEMAPHORE_SUBMIT_INFO,
                            .waitSemaphoreValueCount = 2, .pWaitSemaphoreValues = (uint64_t[]){99, 1},
                            .signalSemaphoreValueCount = 1, .pSignalSemaphoreValues = (uint64_t[]){2}),
              .waitSemaphoreCount = 2, .pWaitSemaphores = (VkSemaphore[]){binary, gate},
              .pWaitDstStageMask = stages, .signalSemaphoreCount = 1, .pSignalSemaphores = &progress)};
    CHECK(vkQueueSubmit(g->queue, COUNT_OF(batches), batches, VK_NULL_HANDLE));
    CHECK(wait_on_host(g, progress, 1, UINT64_MAX));
    uint64_t before = value_of(g, progress);
    CHECK(signal_from_host(g, gate, 1));
    assert_int_equal(before, 1);
    CHECK(wait_on_host(g, progress, 2, UINT64_MAX));
}

enum {
    RUNNERS = 4,
    LEGS = 64
};

typedef struct runner {
    gpu *g;
    VkSemaphore from_queue, to_queue;
    uint64_t first_leg, legs_run;
    pthread_t thread;
} runner;

static void *run_legs(void *argument)
{
    runner *r = argument;
    for (uint64_t leg = r->first_leg; leg < LEGS; leg += RUNNERS)
        r->legs_run += wait_on_host(r->g, r->from_queue, leg, UINT64_MAX) == VK_SUCCESS &&
                       signal_from_host(r->g, r->to_queue, leg + 1) == VK_SUCCESS;
    return NULL;
}

static void threads_and_the_queue_run_a_relay(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkSemaphore from_queue = gpu_new_timeline(g, 0), to_queue = gpu_new_timeline(g, 0);
    runner runners[RUNNERS];
    for (uint64_t i = 0; i < RUNNERS; i++) {
        runners[i] = (runner){.g = g, .from_queue = from_queue, .to_queue = to_queue, .first_leg = i};
        assert_int_equal(pthread_create(&runners[i].thread, NULL, run_legs, &runners[i]), 0);
    }
    for (uint64_t leg = 1; leg <= LEGS; leg++)
        submit_between(g, point(to_queue, leg), NULL, point(from_queue, leg));
    for (size_t i = 0; i < RUNNERS; i++) {
        pthread_join(runners[i].thread, NULL);
        assert_int_equal(runners[i].legs_run, LEGS / RUNNERS);
    }
    CHECK(vkQueueWaitIdle(g->queue));
    assert_int_equal(value_of(g, from_queue), LEGS);
}

static void events_and_barriers_take_dependencies(void **state)
{
    gpu *g = *state;
    VkEvent kept = GPU_CREATE(g, Event, INFO(VkEventCreateInfo, EVENT_CREATE_INFO));
    VkEvent cleared = GPU_CREATE(g, Event, INFO(VkEventCreateInfo, EVENT_CREATE_INFO));
    CHECK(vkSetEvent(g->device, cleared));
    const VkDependencyInfo *dependency =
        INFO(VkDependencyInfo, DEPENDENCY_INFO, .memoryBarrierCount = 1,
             .pMemoryBarriers =
                 INFO(VkMemoryBarrier2, MEMORY_BARRIER_2, .srcStageMask = VK_PIPELINE_STAGE_2_TRANSFER_BIT,
                      .srcAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT,
                      .dstStageMask = VK_PIPELINE_STAGE_2_TRANSFER_BIT,
                      .dstAccessMask = VK_ACCESS_2_TRANSFER_READ_BIT));
    gpu_buffer buffer = gpu_new_buffer(g, NULL, 12);
    vkCmdFillBuffer(g->commands, buffer.handle, 0, 4, 8);
    vkCmdSetEvent2(g->commands, kept, dependency);
    vkCmdWaitEvents2(g->commands, 1, &kept, dependency);
    vkCmdCopyBuffer(g->commands, buffer.handle, buffer.handle, 1, &(VkBufferCopy){0, 4, 4});
    vkCmdPipelineBarrier2(g->commands, dependency);
    vkCmdCopyBuffer(g->commands, buffer.handle, buffer.handle, 1, &(VkBufferCopy){4, 8, 4});
    vkCmdResetEvent2(g->commands, cleared, VK_PIPELINE_STAGE_2_TRANSFER_BIT);
    gpu_run(g);
    assert_memory_equal(buffer.data, ((uint32_t[]){8, 8, 8}), 12);
    assert_int_equal(vkGetEventStatus(g->device, kept), VK_EVENT_SET);
    assert_int_equal(vkGetEventStatus(g->device, cleared), VK_EVENT_RESET);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(the_host_waits_for_any_or_for_all),
        GPU_TEST(a_batch_may_wait_before_the_signal),
        GPU_TEST(each_batch_signals_before_the_next_waits),
        GPU_TEST_UNVALIDATED(threads_and_the_queue_run_a_relay),
        GPU_TEST(events_and_barriers_take_dependencies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
