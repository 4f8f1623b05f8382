/* Private data: 64-bit values that an application attaches to objects. Each slot is a hash map from handles
 * to values, so objects themselves need no field for the feature. */
#include "base/hash.h"
#include "driver/core/device.h"

struct VkPrivateDataSlot_T {
    LIST_ENTRY(VkPrivateDataSlot_T) link;
    arena memory;
    hash_map values; /* from a handle to a uint64_t in `memory` */
};

VkResult driver_CreatePrivateDataSlot(VkDevice device, const VkPrivateDataSlotCreateInfo *info,
                                      const VkAllocationCallbacks *callbacks, VkPrivateDataSlot *out)
{
    VkPrivateDataSlot slot = *out = driver_new(device, callbacks, sizeof *slot);
    if (slot) {
        pthread_mutex_lock(&device->private_data.lock);
        LIST_INSERT_HEAD(&device->private_data.slots, slot, link);
        device->private_data.is_used = true;
        pthread_mutex_unlock(&device->private_data.lock);
    }
    return driver_created(slot);
}

void driver_DestroyPrivateDataSlot(VkDevice device, VkPrivateDataSlot slot,
                                   const VkAllocationCallbacks *callbacks)
{
    if (!slot)
        return;
    pthread_mutex_lock(&device->private_data.lock);
    LIST_REMOVE(slot, link);
    pthread_mutex_unlock(&device->private_data.lock);
    arena_free(&slot->memory);
    driver_delete(device, callbacks, slot);
}

/* Returns NULL for an object that never had a value. The caller holds the lock. */
static uint64_t *find_value(VkPrivateDataSlot slot, uint64_t handle)
{
    return hash_map_get(&slot->values, &handle, sizeof handle);
}

/* Returns NULL if memory runs out. The caller holds the lock. */
static uint64_t *add_value(VkPrivateDataSlot slot, uint64_t handle)
{
    void **place = hash_map_slot(&slot->memory, &slot->values, &handle, sizeof handle);
    if (!place)
        return NULL;
    return *place = arena_new(&slot->memory, uint64_t);
}

VkResult driver_SetPrivateData(VkDevice device, VkObjectType type, uint64_t handle, VkPrivateDataSlot slot,
                               uint64_t value)
{
    pthread_mutex_lock(&device->private_data.lock);
    uint64_t *stored = find_value(slot, handle) ?: add_value(slot, handle);
    if (stored)
        *stored = value;
    pthread_mutex_unlock(&device->private_data.lock);
    return stored ? VK_SUCCESS
                  : driver_fail(device->instance, VK_ERROR_OUT_OF_HOST_MEMORY, "out of host memory");
}

void driver_GetPrivateData(VkDevice device, VkObjectType type, uint64_t handle, VkPrivateDataSlot slot,
                           uint64_t *out)
{
    pthread_mutex_lock(&device->private_data.lock);
    const uint64_t *stored = find_value(slot, handle);
    *out = stored ? *stored : 0;
    pthread_mutex_unlock(&device->private_data.lock);
}

void driver_forget_private_data(VkDevice device, const void *object)
{
    if (!device->private_data.is_used)
        return;
    pthread_mutex_lock(&device->private_data.lock);
    for (VkPrivateDataSlot slot = LIST_FIRST(&device->private_data.slots); slot;
         slot = LIST_NEXT(slot, link)) {
        uint64_t *stored = find_value(slot, (uintptr_t)object);
        if (stored)
            *stored = 0;
    }
    pthread_mutex_unlock(&device->private_data.lock);
}
