/* The structs of render passes and framebuffers. When a render pass runs, each subpass becomes one pass of
 * the rasterizer. */
#pragma once

#include "driver/core/device.h"

/* An attachment, and the subpasses that use it. With multiview, its load op applies to each view in the first
 * subpass that uses that view. */
typedef struct driver_attachment {
    struct {
        VkAttachmentLoadOp load;
        VkAttachmentStoreOp store;
    } ops[2];                                 /* for colour or depth, and for stencil */
    uint32_t first_subpass[RASTER_MAX_VIEWS]; /* UINT32_MAX for none; without multiview only view 0 counts */
    uint32_t last_subpass;
    bool starts_undefined; /* by its initial layout */
} driver_attachment;

/* The attachments in one slot of a subpass, as indices that may be VK_ATTACHMENT_UNUSED. */
typedef struct driver_slot {
    uint32_t drawn, resolved;
    VkResolveModeFlagBits resolve_mode;
} driver_slot;

typedef struct driver_subpass {
    driver_slot slots[RASTER_SLOT_COUNT]; /* depth and stencil name one attachment, whatever its format */
    uint32_t view_mask;
    bool has_feedback_loop; /* it may write one of its own input attachments */
} driver_subpass;

struct VkRenderPass_T {
    uint32_t attachment_count;
    bool has_dependency_before,
        has_dependency_after;       /* on commands outside it; the sanitizer takes each as a full barrier */
    driver_attachment *attachments; /* in the same allocation */
    driver_subpass subpasses[];
};

struct VkFramebuffer_T {
    uint32_t layer_count;
    VkImageView attachments[]; /* none if it is imageless */
};

static inline bool driver_subpass_has(const driver_subpass *subpass, unsigned slot)
{
    return subpass->slots[slot].drawn != VK_ATTACHMENT_UNUSED;
}
