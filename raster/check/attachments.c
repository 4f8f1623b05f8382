/* Carries out load and store ops on the shadow memory. In between, each fragment defines its own pixel of a
 * colour attachment; see run.c. Depth and stencil are not followed by pixels: any draw or clear that replaces
 * some defines all. */
#include "raster/check/tally.h"

static const char pass_name[] = "a render pass";

/* With multiview, each view is a piece of its own. False past the last piece. */
static bool find_piece(const raster_checked_pass *pass, const raster_image *image, VkClearRect where,
                       unsigned index, raster_area *area)
{
    uint32_t views = pass->view_mask;
    for (unsigned i = 0; i < index; i++)
        views &= views - 1;
    if (!image || (pass->view_mask ? !views : index > 0))
        return false;
    VkImageSubresourceLayers layers = {.baseArrayLayer =
                                           views ? (uint32_t)__builtin_ctz(views) : where.baseArrayLayer,
                                       .layerCount = views ? 1 : where.layerCount};
    *area = raster_area_of_texels(image, layers, (VkOffset3D){where.rect.offset.x, where.rect.offset.y, 0},
                                  (VkExtent3D){where.rect.extent.width, where.rect.extent.height, 1});
    return true;
}

static VkClearRect whole(const raster_checked_pass *pass)
{
    return (VkClearRect){pass->area, 0, pass->layer_count};
}

static void judge(raster_check *check, const raster_area *area, bool writes)
{
    const raster_shadow_block *block = raster_shadow_find(&check->hazards.shadow, area->address);
    if (block)
        raster_tally_command(
            check, pass_name,
            raster_hazards_find(&check->hazards, RASTER_ATTACHMENT_WORK, block, area, writes));
}

static void begin_slot(raster_check *check, unsigned slot)
{
    const raster_checked_pass *pass = &check->pass;
    const raster_checked_attachment *a = &pass->slots[slot];
    raster_shadow_block *block = check->pass_blocks[slot] =
        a->image ? raster_shadow_find(&check->hazards.shadow, a->image->memory) : NULL;
    raster_area area;
    for (unsigned i = 0; block && find_piece(pass, a->image, whole(pass), i, &area); i++) {
        judge(check, &area, /*writes=*/a->clears || a->discards_before);
        if (a->clears)
            raster_check_define(check, area);
        else if (a->discards_before)
            raster_check_discard(check, area);
        /* A depth buffer may well be defined only where a scissor lets draws go, so there we look at the
         * middle. */
        if (slot >= RASTER_CHECKED_DEPTH && raster_area_row_count(&area))
            area = raster_area_of_bytes(raster_area_row(&area, area.rows / 2) + area.row_size / 2,
                                        MIN(area.row_size / 2, 2 * (size_t)RASTER_SHADOW_WORD));
        if (!a->clears && (a->discards_before || raster_shadow_find_undefined(block, &area)))
            check->undefined_slots |= 1u << slot;
    }
    for (unsigned i = 0; find_piece(pass, a->resolve, whole(pass), i, &area); i++)
        judge(check, &area, /*writes=*/true);
}

void raster_check_begin_pass(raster_check *check, const raster_checked_pass *pass)
{
    if (!check)
        return;
    check->pass = *pass;
    check->undefined_slots = 0;
    raster_hazards_begin_command(&check->hazards, RASTER_DRAW_WORK);
    for (unsigned slot = 0; slot < RASTER_CHECKED_SLOTS; slot++)
        begin_slot(check, slot);
    check->is_depth_undefined = check->undefined_slots >> RASTER_CHECKED_DEPTH & 1;
}

void raster_check_clear_attachment(raster_check *check, unsigned slot, VkClearRect where)
{
    raster_area area;
    for (unsigned i = 0; check && find_piece(&check->pass, check->pass.slots[slot].image, where, i, &area);
         i++)
        raster_check_define(check, area);
    if (slot == RASTER_CHECKED_DEPTH)
        raster_check_use_depth(check, /*reads=*/false);
}

void raster_check_use_depth(raster_check *check, bool reads)
{
    if (!check)
        return;
    if (reads && check->is_depth_undefined)
        raster_tally_command(check, pass_name, CHECK_UNDEFINED_DEPTH);
    check->is_depth_undefined = false;
}

/* Each row of the resolve is defined if that row of the samples is. */
static void resolve_contents(raster_check *check, unsigned slot, const raster_area *to,
                             const raster_area *from)
{
    raster_check_define(check, *to);
    bool may_be_undefined = slot < RASTER_CHECKED_DEPTH && check->undefined_slots >> slot & 1;
    for (uint64_t i = 0; may_be_undefined && i < MIN(raster_area_row_count(to), raster_area_row_count(from));
         i++) {
        raster_area row = raster_area_of_bytes(raster_area_row(from, i), from->row_size);
        if (raster_shadow_find_undefined(check->pass_blocks[slot], &row))
            raster_check_discard(check, raster_area_of_bytes(raster_area_row(to, i), to->row_size));
    }
}

static void stamp(raster_check *check, const raster_area *area)
{
    raster_shadow_block *block = raster_shadow_find(&check->hazards.shadow, area->address);
    if (block)
        raster_shadow_stamp(block, area, /*is_read=*/false,
                            raster_hazards_stamp(&check->hazards, RASTER_ATTACHMENT_WORK));
}

static void end_slot(raster_check *check, unsigned slot, bool is_written)
{
    const raster_checked_pass *pass = &check->pass;
    const raster_checked_attachment *a = &pass->slots[slot];
    raster_area area, resolved;
    for (unsigned i = 0; find_piece(pass, a->image, whole(pass), i, &area); i++) {
        if (is_written && slot >= RASTER_CHECKED_DEPTH)
            raster_check_define(check, area);
        if (is_written || a->clears)
            stamp(check, &area);
        if (find_piece(pass, a->resolve, whole(pass), i, &resolved)) {
            resolve_contents(check, slot, &resolved, &area);
            stamp(check, &resolved);
        }
        if (a->discards_after)
            raster_check_discard(check, area);
    }
}

void raster_check_end_pass(raster_check *check, uint32_t written)
{
    if (!check)
        return;
    raster_hazards_begin_command(&check->hazards, RASTER_ATTACHMENT_WORK);
    for (unsigned slot = 0; slot < RASTER_CHECKED_SLOTS; slot++)
        end_slot(check, slot, written >> slot & 1);
    check->pass = (raster_checked_pass){0};
}
