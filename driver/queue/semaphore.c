/* Semaphores. A timeline semaphore is a counter. A binary semaphore that stays within its device has no
 * state, because its signal is always submitted before its wait and the one queue runs in order.
 *
 * A semaphore that can be exported keeps its counter in shared memory, and its file descriptor is that
 * memory's. A binary one then counts the signals that no wait has taken. Other devices cannot wake this one's
 * threads, so these poll while the device has such a semaphore; see driver_wait. */
#include "driver/queue/semaphore.h"

#include <errno.h>
#include <stdatomic.h>

#include "driver/core/shared_memory.h"

typedef _Atomic uint64_t counter;

struct VkSemaphore_T {
    bool is_timeline;
    counter own;
    driver_shared_memory shared; /* replaces `own` */
    /* Replaces both until the next wait is submitted. It stays mapped after that, for the wait's sake. */
    driver_shared_memory temporary;
    bool uses_temporary;
};

static driver_shared_memory *memory_of(VkSemaphore semaphore)
{
    return semaphore->uses_temporary ? &semaphore->temporary : &semaphore->shared;
}

static counter *counter_of(VkSemaphore semaphore)
{
    return memory_of(semaphore)->address ?: &semaphore->own;
}

static void replace_memory(VkDevice device, driver_shared_memory *memory, driver_shared_memory with)
{
    device->shared_semaphore_count += (with.address != NULL) - (memory->address != NULL);
    driver_free_shared_memory(memory);
    *memory = with;
}

VkResult driver_CreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkSemaphore *out)
{
    const VkSemaphoreTypeCreateInfo *type =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    const VkExportSemaphoreCreateInfo *export =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO);
    driver_shared_memory shared = {0};
    if (export && export->handleTypes && !driver_create_shared_memory(&shared, sizeof(counter)))
        return driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY,
                           "cannot make a semaphore to export: %s", strerror(errno));
    VkSemaphore semaphore = *out = driver_new(device, callbacks, sizeof *semaphore);
    if (!semaphore) {
        driver_free_shared_memory(&shared);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    replace_memory(device, &semaphore->shared, shared);
    semaphore->is_timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    *counter_of(semaphore) = semaphore->is_timeline ? type->initialValue : 0;
    return VK_SUCCESS;
}

void driver_DestroySemaphore(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks *callbacks)
{
    if (!semaphore)
        return;
    replace_memory(device, &semaphore->shared, (driver_shared_memory){0});
    replace_memory(device, &semaphore->temporary, (driver_shared_memory){0});
    driver_delete(device, callbacks, semaphore);
}

VkResult driver_GetSemaphoreFdKHR(VkDevice device, const VkSemaphoreGetFdInfoKHR *info, int *out)
{
    const driver_shared_memory *memory = memory_of(info->semaphore);
    if (info->handleType != VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT || !memory->address)
        return driver_refuse(device, "semaphore handles other than opaque file descriptors");
    return driver_export_shared_memory(device->instance, memory, out);
}

VkResult driver_ImportSemaphoreFdKHR(VkDevice device, const VkImportSemaphoreFdInfoKHR *info)
{
    driver_shared_memory memory;
    if (info->handleType != VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT ||
        !driver_import_shared_memory(&memory, sizeof(counter), info->fd))
        return driver_fail(device->instance, VK_ERROR_INVALID_EXTERNAL_HANDLE,
                           "file descriptor %d is not an exported semaphore", info->fd);
    info->semaphore->uses_temporary = info->flags & VK_SEMAPHORE_IMPORT_TEMPORARY_BIT;
    replace_memory(device, memory_of(info->semaphore), memory);
    return VK_SUCCESS;
}

VkResult driver_GetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *out)
{
    device->has_host_looked = true;
    pthread_mutex_lock(&device->lock);
    *out = *counter_of(semaphore);
    return driver_unlock_with_result(device, VK_SUCCESS);
}

/* The signals of one batch may come in any order, so a smaller value can follow a larger one and must not
 * lower the counter. */
static bool signal_timeline(VkDevice device, const driver_step *step, tw_error *error)
{
    counter *value = step->object;
    pthread_mutex_lock(&device->lock);
    uint64_t before = *value;
    while (before < step->value && !atomic_compare_exchange_weak(value, &before, step->value)) {
    }
    driver_unlock_changed(device);
    return true;
}

static bool signal_binary(VkDevice device, const driver_step *step, tw_error *error)
{
    atomic_fetch_add((counter *)step->object, 1);
    return true;
}

VkResult driver_SignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    signal_timeline(device, &(driver_step){.object = counter_of(info->semaphore), .value = info->value},
                    NULL);
    return VK_SUCCESS;
}

static bool timelines_are_reached(const void *context)
{
    const VkSemaphoreWaitInfo *wait = context;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < wait->semaphoreCount; i++)
        reached += *counter_of(wait->pSemaphores[i]) >= wait->pValues[i];
    return wait->flags & VK_SEMAPHORE_WAIT_ANY_BIT ? reached > 0 : reached == wait->semaphoreCount;
}

VkResult driver_WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    return driver_wait(device, timelines_are_reached, info, timeout);
}

static bool step_value_is_reached(const void *context)
{
    const driver_step *step = context;
    return *(counter *)step->object >= step->value;
}

static bool wait_for_value(VkDevice device, const driver_step *step, tw_error *error)
{
    return driver_queue_wait(device, step_value_is_reached, step, "a semaphore", error);
}

static bool wait_binary(VkDevice device, const driver_step *step, tw_error *error)
{
    if (!wait_for_value(device, step, error))
        return false;
    atomic_fetch_sub((counter *)step->object, 1);
    return true;
}

driver_step driver_wait_step(VkSemaphore semaphore, uint64_t value)
{
    if (semaphore->is_timeline)
        return (driver_step){wait_for_value, counter_of(semaphore), value};
    void *shared = memory_of(semaphore)->address;
    semaphore->uses_temporary = false;
    return (driver_step){shared ? wait_binary : NULL, shared, 1};
}

driver_step driver_signal_step(VkSemaphore semaphore, uint64_t value)
{
    if (semaphore->is_timeline)
        return (driver_step){signal_timeline, counter_of(semaphore), value};
    void *shared = memory_of(semaphore)->address;
    return (driver_step){shared ? signal_binary : NULL, shared, 1};
}
