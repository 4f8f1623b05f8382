/* Buffers and images, each in an allocation of its own. */
#include "client/render/resources.h"

#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

static bool type_has(const device *d, uint32_t type, VkMemoryPropertyFlags wanted)
{
    return (d->memory.memoryTypes[type].propertyFlags & wanted) == wanted;
}

/* Tries the types with the preferred properties and then the others, since a heap may be full. Vulkan orders
 * the types so that the first that fits is the best. `info` is left with the one that was taken. */
static VkResult allocate_first(device *d, VkMemoryAllocateInfo *info, uint32_t allowed,
                               VkMemoryPropertyFlags preferred, VkDeviceMemory *memory)
{
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    uint32_t count = d->memory.memoryTypeCount;
    for (uint32_t i = 0; i < 2 * count && result == VK_ERROR_OUT_OF_DEVICE_MEMORY; i++) {
        uint32_t type = info->memoryTypeIndex = i % count;
        if (allowed >> type & 1 && type_has(d, type, preferred) == (i < count) &&
            info->allocationSize <= d->memory.memoryHeaps[d->memory.memoryTypes[type].heapIndex].size)
            result = vkAllocateMemory(d->handle, info, NULL, memory);
    }
    return result;
}

typedef struct allocation {
    VkDeviceMemory memory;
    bool is_mappable;
} allocation;

static bool allocate(device *d, const VkMemoryRequirements *needs, VkMemoryPropertyFlags required,
                     VkMemoryPropertyFlags preferred, allocation *made, tw_error *error)
{
    /* Memory with any other property needs a feature or a usage that we do not have. */
    const VkMemoryPropertyFlags plain =
        MAPPABLE | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    uint32_t allowed = 0;
    for (uint32_t type = 0; type < d->memory.memoryTypeCount; type++) {
        if (type_has(d, type, required) && !(d->memory.memoryTypes[type].propertyFlags & ~plain))
            allowed |= needs->memoryTypeBits & 1u << type;
    }
    if (!allowed)
        return error_set(error, "%s has no suitable kind of memory", d->info.name);
    if (d->allocation_count == d->limits.maxMemoryAllocationCount)
        return error_set(error, "there are too many images: %s has a maxMemoryAllocationCount of %u",
                         d->info.name, d->allocation_count);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs->size};
    if (!device_check(d, allocate_first(d, &info, allowed, preferred, &made->memory), "allocate memory",
                      error))
        return false;
    d->allocation_count++;
    made->is_mappable = type_has(d, info.memoryTypeIndex, MAPPABLE);
    return true;
}

static void free_memory(device *d, VkDeviceMemory memory)
{
    d->allocation_count -= memory != VK_NULL_HANDLE;
    vkFreeMemory(d->handle, memory, NULL);
}

bool device_create_buffer(device *d, VkDeviceSize size, VkBufferUsageFlags usage, buffer_home home,
                          device_buffer *buffer, tw_error *error)
{
    bool on_device = home == BUFFER_ON_DEVICE;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = usage | (on_device ? VK_BUFFER_USAGE_TRANSFER_DST_BIT : 0)};
    if (!device_check(d, vkCreateBuffer(d->handle, &info, NULL, &buffer->handle), "create a buffer", error))
        return false;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(d->handle, buffer->handle, &needs);
    bool is_read_back = !on_device && usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    VkMemoryPropertyFlags preferred =
        is_read_back ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    allocation made = {0};
    if (!allocate(d, &needs, on_device ? 0 : MAPPABLE, preferred, &made, error))
        return false;
    buffer->memory = made.memory;
    void *mapped = NULL;
    bool ok = device_check(d, vkBindBufferMemory(d->handle, buffer->handle, made.memory, 0), "bind memory",
                           error) &&
              (!made.is_mappable ||
               device_check(d, vkMapMemory(d->handle, made.memory, 0, VK_WHOLE_SIZE, 0, &mapped),
                            "map memory", error));
    buffer->mapped = mapped;
    return ok;
}

void device_destroy_buffer(device *d, device_buffer *buffer)
{
    vkDestroyBuffer(d->handle, buffer->handle, NULL);
    free_memory(d, buffer->memory);
    *buffer = (device_buffer){0};
}

static bool check_image_support(device *d, const device_image *image, const VkImageCreateInfo *info,
                                tw_error *error)
{
    VkImageFormatProperties most;
    if (!device_check(d,
                      vkGetPhysicalDeviceImageFormatProperties(d->physical, image->format, info->imageType,
                                                               VK_IMAGE_TILING_OPTIMAL, image->usage,
                                                               info->flags, &most),
                      "create an image", error))
        return false;
    if (image->usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)) {
        most.maxExtent.width = MIN(most.maxExtent.width, d->limits.maxFramebufferWidth);
        most.maxExtent.height = MIN(most.maxExtent.height, d->limits.maxFramebufferHeight);
    }
    if (image->width > most.maxExtent.width || image->height > most.maxExtent.height)
        return error_set(error, "%ux%u is larger than the %ux%u that %s allows", image->width, image->height,
                         most.maxExtent.width, most.maxExtent.height, d->info.name);
    if (info->extent.depth > most.maxExtent.depth)
        return error_set(error, "%u slices are more than the %u that %s allows", info->extent.depth,
                         most.maxExtent.depth, d->info.name);
    return most.sampleCounts & image->samples ||
           error_set(error, "%s cannot draw with %d samples a pixel", d->info.name, image->samples);
}

static VkImageViewCreateInfo describe_view(const device_image *image)
{
    static const VkImageViewType types[] = {[GLSL_SAMPLER_2D] = VK_IMAGE_VIEW_TYPE_2D,
                                            [GLSL_SAMPLER_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE,
                                            [GLSL_SAMPLER_3D] = VK_IMAGE_VIEW_TYPE_3D};
    bool is_depth = image->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return (VkImageViewCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = types[image->kind],
        .format = image->format,
        .subresourceRange = {is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
                             image->levels, 0, device_layer_count(image)}};
}

static bool create_view(device *d, VkImageViewCreateInfo info, VkImageView *view, tw_error *error)
{
    return device_check(d, vkCreateImageView(d->handle, &info, NULL, view), "create an image view", error);
}

bool device_create_target_view(device *d, const device_image *image, uint32_t layer, VkImageView *view,
                               tw_error *error)
{
    VkImageViewCreateInfo info = describe_view(image);
    info.viewType = VK_IMAGE_VIEW_TYPE_2D;
    info.subresourceRange = (VkImageSubresourceRange){info.subresourceRange.aspectMask, 0, 1, layer, 1};
    return create_view(d, info, view, error);
}

bool device_create_image(device *d, device_image *image, tw_error *error)
{
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = image->kind == GLSL_SAMPLER_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = image->kind == GLSL_SAMPLER_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = image->format,
        .extent = device_level_extent(image, 0),
        .mipLevels = image->levels,
        .arrayLayers = device_layer_count(image),
        .samples = image->samples,
        .usage = image->usage};
    if (!check_image_support(d, image, &info, error) ||
        !device_check(d, vkCreateImage(d->handle, &info, NULL, &image->handle), "create an image", error))
        return false;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(d->handle, image->handle, &needs);
    allocation made = {0};
    if (!allocate(d, &needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &made, error))
        return false;
    image->memory = made.memory;
    return device_check(d, vkBindImageMemory(d->handle, image->handle, image->memory, 0), "bind memory",
                        error) &&
           create_view(d, describe_view(image), &image->view, error);
}

void device_destroy_image(device *d, device_image *image)
{
    vkDestroyImageView(d->handle, image->view, NULL);
    vkDestroyImage(d->handle, image->handle, NULL);
    free_memory(d, image->memory);
    *image = (device_image){0};
}
