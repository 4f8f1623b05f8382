/* The code that render pass objects (subpass.c) share with dynamic rendering (pass.c). Both describe their
 * attachments in one form and turn that into a raster_pass. */
#pragma once

#include "driver/cmd/command.h"

/* How a subpass or a dynamic rendering instance uses one attachment. */
typedef struct driver_attachment_use {
    VkImageView view, resolve; /* either may be null */
    VkResolveModeFlagBits resolve_mode;
    VkAttachmentLoadOp load;
    VkAttachmentStoreOp store;
    bool starts_undefined; /* its layout is UNDEFINED */
    VkClearValue clear;
} driver_attachment_use;

/* Fills one slot of the pass with the view's colour, depth or stencil plane, whichever the slot takes. The
 * slot stays empty if the view lacks that plane. */
void driver_attach(VkDevice device, raster_pass *pass, unsigned slot, const driver_attachment_use *target);
/* Returns the render area. `chain` is the pNext of a begin info, where a device group's area may override
 * `area`. */
VkRect2D driver_render_area(const void *chain, VkRect2D area);

bool driver_begin_rasterizing(driver_executor *executor, const raster_pass *pass);
bool driver_end_rasterizing(driver_executor *executor);
