/* What render pass objects share with dynamic rendering. */
#pragma once

#include "driver/cmd/command.h"

/* One attachment in either form. */
typedef struct driver_attachment_use {
    VkImageView view, resolve; /* either may be null */
    VkResolveModeFlagBits resolve_mode;
    VkAttachmentLoadOp load;
    bool store;
    VkClearValue clear;
} driver_attachment_use;

/* Puts the plane that suits the slot in the pass, if the target has one. */
void driver_attach(raster_pass *pass, unsigned slot, const driver_attachment_use *target);
/* `chain` is the pNext of a begin info, where a device group's area may replace the info's own. */
VkRect2D driver_render_area(const void *chain, VkRect2D area);

bool driver_begin_rasterizing(driver_executor *executor, const raster_pass *pass);
bool driver_end_rasterizing(driver_executor *executor);
