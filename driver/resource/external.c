/* An opaque file descriptor is an anonymous file in memory, which each device that has it maps. */
#include "driver/resource/external.h"

#include <errno.h>

#include "driver/caps/caps.h"

static const VkImportMemoryHostPointerInfoEXT *imported_pointer(const VkMemoryAllocateInfo *info)
{
    const VkImportMemoryHostPointerInfoEXT *import =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
    return import && import->handleType ? import : NULL;
}

static const VkImportMemoryFdInfoKHR *imported_file(const VkMemoryAllocateInfo *info)
{
    const VkImportMemoryFdInfoKHR *import =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
    return import && import->handleType ? import : NULL;
}

bool driver_is_external(const VkMemoryAllocateInfo *info)
{
    const VkExportMemoryAllocateInfo *export =
        driver_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    return imported_pointer(info) || imported_file(info) || (export && export->handleTypes);
}

/* The descriptor becomes the driver's only if this succeeds. */
static VkResult import_file(VkDevice device, const VkImportMemoryFdInfoKHR *import, VkDeviceMemory memory)
{
    if (import->handleType == VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT &&
        driver_import_shared_memory(&memory->shared, memory->block.size, import->fd))
        return VK_SUCCESS;
    return driver_fail(device->instance, VK_ERROR_INVALID_EXTERNAL_HANDLE,
                       "file descriptor %d is not exported memory of that size", import->fd);
}

static VkResult create_file(VkDevice device, VkDeviceMemory memory)
{
    bool fits = memory->block.size <= device->instance->physical.heap.size;
    if (fits && driver_create_shared_memory(&memory->shared, memory->block.size))
        return VK_SUCCESS;
    return driver_fail(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY, "cannot make memory to export: %s",
                       strerror(fits ? errno : ENOMEM));
}

VkResult driver_open_external(VkDevice device, const VkMemoryAllocateInfo *info, VkDeviceMemory memory)
{
    memory->is_external = true;
    memory->block.size = info->allocationSize;
    if (imported_pointer(info)) {
        memory->block.address = imported_pointer(info)->pHostPointer;
        return VK_SUCCESS;
    }
    VkResult result =
        imported_file(info) ? import_file(device, imported_file(info), memory) : create_file(device, memory);
    memory->block.address = memory->shared.address;
    return result;
}

VkResult driver_GetMemoryFdKHR(VkDevice device, const VkMemoryGetFdInfoKHR *info, int *out)
{
    return driver_export_shared_memory(device->instance, &info->memory->shared, out);
}

/* This query is for handles that are not opaque, and the driver has none. */
VkResult driver_GetMemoryFdPropertiesKHR(VkDevice device, VkExternalMemoryHandleTypeFlagBits type, int file,
                                         VkMemoryFdPropertiesKHR *out)
{
    return VK_ERROR_INVALID_EXTERNAL_HANDLE;
}

VkResult driver_GetMemoryHostPointerPropertiesEXT(VkDevice device, VkExternalMemoryHandleTypeFlagBits type,
                                                  const void *pointer, VkMemoryHostPointerPropertiesEXT *out)
{
    out->memoryTypeBits = 1 << DRIVER_PLAIN_MEMORY;
    return type == VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT ? VK_SUCCESS
                                                                          : VK_ERROR_INVALID_EXTERNAL_HANDLE;
}
