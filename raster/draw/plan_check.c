/* Reads the blend and depth state for what a draw replaces and what it depends on, and finds the vertex data
 * that it fetches. */
#include "raster/draw/plan_check.h"

#include "raster/check/attachments.h"
#include "raster/program/program.h"

_Static_assert(RASTER_CHECKED_SLOTS - RASTER_SLOT_COUNT == 0, "the sanitizer numbers the slots alike");

void raster_plan_checked_pass(raster_check *check, const raster_pass *pass, raster_box area)
{
    raster_checked_pass checked = {.area = {{area.left, area.top},
                                            {(uint32_t)MAX(area.right + 1 - area.left, 0),
                                             (uint32_t)MAX(area.bottom + 1 - area.top, 0)}},
                                   .view_mask = pass->view_mask,
                                   .layer_count = pass->layer_count};
    for (unsigned slot = 0; check && slot < RASTER_SLOT_COUNT; slot++) {
        const raster_attachment *a = &pass->slots[slot];
        if (a->view)
            checked.slots[slot] =
                (raster_checked_attachment){&a->view->image, a->resolve ? &a->resolve->image : NULL,
                                            a->load == VK_ATTACHMENT_LOAD_OP_CLEAR && !a->discards_before,
                                            a->discards_before, a->discards_after};
    }
    raster_check_begin_pass(check, &checked);
}

static bool reads_source_alpha(VkBlendFactor factor)
{
    return factor == VK_BLEND_FACTOR_SRC_ALPHA || factor == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA ||
           factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
}

/* Only the colour channels are looked at. Of a blend that we cannot judge, we assume that it replaces the
 * pixel. */
void raster_plan_checking(const raster_draw *draw, raster_checking *checking)
{
    const raster_fixed_state *state = draw->state;
    *checking = (raster_checking){checking->watches,
                                  .written = (state->depth_test && state->depth_write) << RASTER_DEPTH_SLOT,
                                  .needed_alphas = state->alpha_to_coverage,
                                  .quad_records = (uint8_t)raster_quad_records(1u << state->samples_log2),
                                  .allows_feedback = draw->allows_feedback};
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS; slot++) {
        const VkPipelineColorBlendAttachmentState *blend = &state->blend[slot];
        uint32_t location = state->remaps_outputs ? state->output_locations[slot] : slot;
        if (!blend->colorWriteMask || location >= RASTER_MAX_COLOR_TARGETS)
            continue;
        VkBlendFactor kept = blend->blendEnable ? blend->dstColorBlendFactor : VK_BLEND_FACTOR_ZERO;
        checking->written |= 1u << slot;
        checking->replaced |= (kept != VK_BLEND_FACTOR_ONE && kept != VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA)
                              << slot;
        checking->replaced_if_opaque |= (kept != VK_BLEND_FACTOR_ONE) << slot;
        checking->needed_alphas |= (blend->blendEnable && (reads_source_alpha(blend->srcColorBlendFactor) ||
                                                           reads_source_alpha(kept)))
                                   << location;
    }
}

typedef struct element_range {
    int64_t first, last;
} element_range;

static element_range find_vertices(const raster_draw *draw)
{
    element_range range =
        draw->indices ? (element_range){INT64_MAX, -1} : (element_range){0, (int64_t)draw->count - 1};
    for (size_t i = 0; draw->indices && i < draw->count - draw->missing_indices; i++) {
        uint32_t index = 0;
        memcpy(&index, draw->indices + i * draw->index_size, draw->index_size);
        if (!draw->state->primitive_restart || index != bit_mask(8 * draw->index_size))
            range = (element_range){MIN(range.first, index), MAX(range.last, index)};
    }
    return range.last < 0
               ? (element_range){0, -1}
               : (element_range){range.first + draw->first_vertex, range.last + draw->first_vertex};
}

static void check_attribute(raster_check *check, const raster_draw *draw, const raster_attribute *attribute,
                            element_range range)
{
    const raster_vertex_buffer *buffer = &draw->vertex_buffers[attribute->buffer];
    const raster_format *format = raster_format_get(attribute->format);
    if (buffer->per_instance)
        range = (element_range){draw->first_instance,
                                (int64_t)draw->first_instance +
                                    (buffer->divisor ? (draw->instance_count - 1) / buffer->divisor : 0)};
    uint64_t start = attribute->offset + (uint64_t)MAX(range.first, 0) * buffer->stride;
    if (!format || range.last < MAX(range.first, 0) || start + format->size > buffer->size)
        return;
    uint64_t count = buffer->stride ? MIN((uint64_t)(range.last - MAX(range.first, 0)),
                                          (buffer->size - start - format->size) / buffer->stride) +
                                          1
                                    : 1;
    raster_check_fetch(check, "a draw's vertices", RASTER_DRAW_WORK,
                       (raster_area){buffer->address + start, format->size, buffer->stride,
                                     .rows = (uint32_t)count, .slices = 1});
}

void raster_check_draw(raster_check *check, const raster_draw *draw, const raster_draw_state *planned)
{
    const raster_fixed_state *state = draw->state;
    const raster_shader *last = draw->program->linkage.last;
    bool is_vertex_shader = last->module->info.stage == IR_STAGE_VERTEX;
    if (planned->vertices_per_primitive == 1 && is_vertex_shader && !state->discard_primitives &&
        !draw->has_default_point_size && !raster_writes_builtin(last, IR_BUILTIN_POINT_SIZE))
        raster_check_note_shader(last, CHECK_POINT_SIZE);
    bool reads_depth =
        state->depth_compare != VK_COMPARE_OP_ALWAYS && state->depth_compare != VK_COMPARE_OP_NEVER;
    if (state->depth_test && (reads_depth || state->depth_write))
        raster_check_use_depth(check, reads_depth);
    if (!raster_check_has_open_writes(check, RASTER_DRAW_WORK))
        return;
    if (draw->indices)
        raster_check_fetch(check, "a draw's indices", RASTER_DRAW_WORK,
                           raster_area_of_bytes(draw->indices, (size_t)(draw->count - draw->missing_indices) *
                                                                   draw->index_size));
    element_range range = find_vertices(draw);
    for (uint64_t left = draw->program->shaders[IR_STAGE_VERTEX].inputs & bit_mask(RASTER_MAX_ATTRIBUTES);
         left; left &= left - 1)
        check_attribute(check, draw, &state->attributes[__builtin_ctzll(left)], range);
}
