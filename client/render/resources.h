/* The device as the renderer sees it: commands, buffers, images, and copies between those and the host.
 *
 * A function that creates something leaves it fit to destroy, whether or not it works. A zeroed one is too.
 */
#pragma once

#include "client/glsl/glsl.h"
#include "client/render/features.h"
#include "client/render/instance.h"

typedef struct device_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint8_t *mapped; /* NULL if the host cannot reach its memory */
} device_buffer;

typedef enum buffer_home {
    BUFFER_ON_HOST,  /* always mapped */
    BUFFER_ON_DEVICE /* device-local while there is room, and mapped only if that memory can be */
} buffer_home;

/* Between commands, a colour image that has been filled or drawn rests in SHADER_READ_ONLY_OPTIMAL. */
typedef struct device_image {
    VkFormat format;
    glsl_sampler_kind kind;
    uint32_t width, height, levels;
    uint32_t slice_count; /* of a volume or a cube map; 0 for any other image */
    VkSampleCountFlagBits samples;
    VkImageUsageFlags usage;
    uint32_t texel_size; /* 0 for the formats that device_texel_size knows */

    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} device_image;

static inline uint32_t device_layer_count(const device_image *image)
{
    return image->kind == GLSL_SAMPLER_CUBE ? image->slice_count : 1;
}

static inline VkExtent3D device_level_extent(const device_image *image, uint32_t level)
{
    uint32_t depth = image->kind == GLSL_SAMPLER_3D ? image->slice_count : 1;
    return (VkExtent3D){MAX(image->width >> level, 1), MAX(image->height >> level, 1),
                        MAX(depth >> level, 1)};
}

struct device {
    instance instance;
    VkPhysicalDevice physical;
    device_info info;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t allocation_count;
    device_features features;
    VkFormat depth_format;
    bool is_tilewave;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    device_buffer staging;
};

enum {
    DEVICE_STAGING_SIZE = 1 << 20
};

#define device_check(d, call, action, error) instance_check(&(d)->instance, call, action, error)

/* device.c: start recording `commands`; run them and wait. `seconds`, if given, is from submit to fence. */
bool device_begin(device *d, tw_error *error);
bool device_submit(device *d, double *seconds, tw_error *error);

/* Whether an image of the format has all these features. */
bool device_format_has(const device *d, VkFormat format, VkFormatFeatureFlags features);

/* memory.c */

bool device_create_buffer(device *d, VkDeviceSize size, VkBufferUsageFlags usage, buffer_home home,
                          device_buffer *buffer, tw_error *error);
void device_destroy_buffer(device *d, device_buffer *buffer);
/* The caller has filled in the fields before `handle`. */
bool device_create_image(device *d, device_image *image, tw_error *error);
/* A view of the first level of one layer, to draw to. The caller destroys it. */
bool device_create_target_view(device *d, const device_image *image, uint32_t layer, VkImageView *view,
                               tw_error *error);
void device_destroy_image(device *d, device_image *image);

/* transfer.c: rows on the host are `stride` bytes apart, which is negative to flip the picture. A slice's
 * rows take as many bytes as they would with no padding, and the next slice follows. */

/* Replaces a level of an image. */
bool device_upload(device *d, const device_image *image, uint32_t level, const uint8_t *first_row,
                   ptrdiff_t stride, tw_error *error);
bool device_download(device *d, const device_image *image, uint8_t *first_row, ptrdiff_t stride,
                     tw_error *error);
/* These two only record commands. The first fills all of a new image with zero. */
void device_record_clear(const device *d, const device_image *image);
/* Makes the other levels of an image from its first. */
void device_record_mipmaps(const device *d, const device_image *image);
/* Records a barrier, which also orders all earlier work before all later work and the host's reads. */
void device_change_layout(const device *d, const device_image *image, uint32_t level, VkImageLayout from,
                          VkImageLayout to);
size_t device_texel_size(VkFormat format);

/* A range of a buffer, and what it is to hold. */
typedef struct buffer_write {
    const void *data;
    size_t size;
    VkDeviceSize offset;
} buffer_write;

/* Not while commands are being recorded. The ranges must not overlap. */
bool device_write_buffer(device *d, const device_buffer *buffer, const buffer_write *writes, size_t count,
                         tw_error *error);
