/* Render passes and framebuffers. Each subpass becomes one pass of the rasterizer. */
#pragma once

#include "driver/device.h"

/* How a subpass uses an attachment. The pass's load op applies at the first use, its store op at the last. */
typedef struct driver_attachment_use {
    uint32_t index; /* in the framebuffer, or VK_ATTACHMENT_UNUSED */
    VkAttachmentLoadOp load;
    bool store;
} driver_attachment_use;

enum {
    DRIVER_DEPTH_SLOT = RASTER_MAX_COLOR_TARGETS,
    DRIVER_SLOT_COUNT
};

typedef struct driver_subpass {
    driver_attachment_use slots[DRIVER_SLOT_COUNT]; /* the colour attachments, then depth */
} driver_subpass;

struct VkRenderPass_T {
    uint32_t subpass_count;
    driver_subpass subpasses[];
};

struct VkFramebuffer_T {
    uint32_t layer_count;
    VkImageView attachments[];
};

static inline bool driver_subpass_has(const driver_subpass *subpass, unsigned slot)
{
    return subpass->slots[slot].index != VK_ATTACHMENT_UNUSED;
}
