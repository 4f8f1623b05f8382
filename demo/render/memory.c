/* Buffers and images, each in an allocation of its own. */
#include "demo/render/resources.h"

static bool find_memory_type(const device *d, uint32_t allowed, VkMemoryPropertyFlags wanted, uint32_t *type)
{
    for (*type = 0; *type < d->memory.memoryTypeCount; ++*type) {
        if (allowed >> *type & 1 && (d->memory.memoryTypes[*type].propertyFlags & wanted) == wanted)
            return true;
    }
    return false;
}

static bool allocate(device *d, const VkMemoryRequirements *needs, VkMemoryPropertyFlags required,
                     VkMemoryPropertyFlags preferred, VkDeviceMemory *memory, tw_error *error)
{
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs->size};
    if (!find_memory_type(d, needs->memoryTypeBits, required | preferred, &info.memoryTypeIndex) &&
        !find_memory_type(d, needs->memoryTypeBits, required, &info.memoryTypeIndex))
        return error_set(error, "%s has no suitable kind of memory", d->info.name);
    VkDeviceMemory allocated;
    if (!device_check(d, vkAllocateMemory(d->handle, &info, NULL, &allocated), "allocate memory", error))
        return false;
    *memory = allocated;
    return true;
}

bool device_create_buffer(device *d, VkDeviceSize size, VkBufferUsageFlags usage, device_buffer *buffer,
                          tw_error *error)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    if (!device_check(d, vkCreateBuffer(d->handle, &info, NULL, &buffer->handle), "create a buffer", error))
        return false;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(d->handle, buffer->handle, &needs);
    VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryPropertyFlags quick_to_read =
        usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0;
    void *mapped = NULL;
    bool ok = allocate(d, &needs, mappable, quick_to_read, &buffer->memory, error) &&
              device_check(d, vkBindBufferMemory(d->handle, buffer->handle, buffer->memory, 0), "bind memory",
                           error) &&
              device_check(d, vkMapMemory(d->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0, &mapped),
                           "map memory", error);
    buffer->mapped = mapped;
    return ok;
}

void device_destroy_buffer(device *d, device_buffer *buffer)
{
    vkDestroyBuffer(d->handle, buffer->handle, NULL);
    vkFreeMemory(d->handle, buffer->memory, NULL);
    *buffer = (device_buffer){0};
}

static bool check_image_support(device *d, const device_image *image, tw_error *error)
{
    VkImageFormatProperties most;
    VkResult result = vkGetPhysicalDeviceImageFormatProperties(
        d->physical, image->format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL, image->usage, 0, &most);
    if (!device_check(d, result, "create an image", error))
        return false;
    if (image->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) {
        most.maxExtent.width = MIN(most.maxExtent.width, d->limits.maxFramebufferWidth);
        most.maxExtent.height = MIN(most.maxExtent.height, d->limits.maxFramebufferHeight);
    }
    if (image->width > most.maxExtent.width || image->height > most.maxExtent.height)
        return error_set(error, "%ux%u is larger than the %ux%u that %s allows", image->width, image->height,
                         most.maxExtent.width, most.maxExtent.height, d->info.name);
    return most.sampleCounts & image->samples ||
           error_set(error, "%s cannot draw with %d samples a pixel", d->info.name, image->samples);
}

static bool create_view(device *d, device_image *image, tw_error *error)
{
    bool is_depth = image->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = image->format,
        .subresourceRange = {is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
                             image->levels, 0, 1}};
    return device_check(d, vkCreateImageView(d->handle, &info, NULL, &image->view), "create an image view",
                        error);
}

bool device_create_image(device *d, device_image *image, tw_error *error)
{
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = image->format,
                              .extent = {image->width, image->height, 1},
                              .mipLevels = image->levels,
                              .arrayLayers = 1,
                              .samples = image->samples,
                              .usage = image->usage};
    if (!check_image_support(d, image, error) ||
        !device_check(d, vkCreateImage(d->handle, &info, NULL, &image->handle), "create an image", error))
        return false;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(d->handle, image->handle, &needs);
    return allocate(d, &needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &image->memory, error) &&
           device_check(d, vkBindImageMemory(d->handle, image->handle, image->memory, 0), "bind memory",
                        error) &&
           create_view(d, image, error);
}

void device_destroy_image(device *d, device_image *image)
{
    vkDestroyImageView(d->handle, image->view, NULL);
    vkDestroyImage(d->handle, image->handle, NULL);
    vkFreeMemory(d->handle, image->memory, NULL);
    *image = (device_image){0};
}
