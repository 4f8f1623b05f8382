/* Decides, before a draw or a dispatch, which of its accesses need a probe. Most reads need none: their
 * memory is defined, a barrier has covered its writes, and the same work does not write it. */
#include "raster/check/run.h"
#include "raster/resource/descriptor.h"
#include "raster/resource/extent.h"

static raster_extent extent_of(raster_area area)
{
    return raster_extent_of(area.address, raster_area_span(&area));
}

/* A dispatch looks at all that has a shadow, since it leaves the stamps of its reads there; but not at what
 * it samples. */
static bool may_matter(raster_check *check, const check_probe *probe, raster_work work, raster_area area)
{
    raster_shadow_block *block = raster_shadow_find(&check->hazards.shadow, area.address);
    if (block &&
        (probe->flags & CHECK_WRITES || (work == RASTER_COMPUTE_WORK && probe->kind < CHECK_PROBE_FETCH)))
        return true;
    for (unsigned slot = 0; area.is_image && slot < RASTER_CHECKED_SLOTS; slot++) {
        const raster_image *image = check->pass.slots[slot].image;
        if (image && raster_extents_overlap(extent_of(area), extent_of(raster_area_of_level(image, 0))))
            return true;
    }
    return block && raster_hazards_may_matter(&check->hazards, work, block, &area);
}

/* Returns whether the contents are to be watched. The view of a partially bound descriptor may have been
 * destroyed. */
static bool scan_binding(raster_check *check, const check_probe *probe, raster_work work,
                         const raster_descriptor_array *array, raster_extent *reach)
{
    if (array->count > RASTER_MOST_SCANNED || (probe->is_partial && probe->kind != CHECK_PROBE_BUFFER)) {
        *reach = RASTER_EVERYWHERE;
        return true;
    }
    bool matters = false;
    for (const raster_descriptor *d = array->first; d < array->first + array->count; d++) {
        const raster_image *image =
            probe->kind != CHECK_PROBE_BUFFER && d->view && raster_format_get(d->view->image.format)
                ? &d->view->image
                : NULL;
        for (uint32_t level = 0; level < (image ? image->level_count : d->size != 0); level++) {
            raster_area area =
                image ? raster_area_of_level(image, level) : raster_area_of_bytes(d->address, d->size);
            *reach = raster_join_extents(*reach, extent_of(area));
            matters = matters || may_matter(check, probe, work, area);
        }
    }
    return matters;
}

static uint32_t find_binding(const raster_resources *resources, const check_probe *probe)
{
    uint32_t index = 0;
    while (index < resources->bindings.count &&
           memcmp(&resources->bindings.data[index], &probe->binding, sizeof probe->binding) != 0)
        index++;
    return probe->has_binding ? index : (uint32_t)resources->bindings.count;
}

typedef struct binding_use {
    raster_extent reach; /* of its descriptors */
    bool is_read, is_written;
} binding_use;

/* The entry after the last binding's stands for the accesses that have no binding. */
bool raster_check_watch(arena *a, const raster_shader *shaders, const raster_resources *resources,
                        raster_uniforms *uniforms)
{
    size_t count = resources->bindings.count;
    uint8_t *watches = arena_alloc(a, count + 1, 1);
    binding_use *uses = arena_array(a, binding_use, count + 1);
    if (!watches || !uses)
        return false;
    uniforms->checking.watches = watches;
    uses[count].reach = RASTER_EVERYWHERE;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const raster_checked_shader *shader = shaders[stage].checked;
        for (uint32_t i = 0; shader && i < shader->probe_count; i++) {
            const check_probe *probe = &shader->probes[i];
            uint32_t binding = find_binding(resources, probe);
            bool *is_known = probe->flags & CHECK_WRITES ? &uses[binding].is_written : &uses[binding].is_read;
            if (probe->kind < CHECK_PROBE_BUFFER || *is_known || (probe->has_binding && binding == count))
                continue;
            *is_known = true;
            if (binding < count &&
                scan_binding(shader->check, probe,
                             stage == IR_STAGE_COMPUTE ? RASTER_COMPUTE_WORK : RASTER_DRAW_WORK,
                             &uniforms->descriptors[binding], &uses[binding].reach))
                watches[binding] |= RASTER_WATCH_CONTENTS;
        }
    }
    for (size_t written = 0; shaders[IR_STAGE_COMPUTE].checked && written <= count; written++) {
        for (size_t i = 0; uses[written].is_written && i < count; i++)
            watches[i] |= raster_extents_overlap(uses[i].reach, uses[written].reach) ? RASTER_WATCH_RACES : 0;
    }
    return true;
}

/* A texel may be as small as a byte. */
static uint32_t find_granule(const raster_checked_shader *shader, const raster_resources *resources,
                             const raster_uniforms *uniforms)
{
    uint32_t granule = RASTER_SHADOW_WORD;
    for (const check_probe *probe = shader->probes; probe < shader->probes + shader->probe_count; probe++) {
        uint32_t binding = find_binding(resources, probe),
                 size = probe->kind >= CHECK_PROBE_SHARED && probe->kind <= CHECK_PROBE_ADDRESS
                            ? probe->alignment
                            : granule;
        if (probe->kind == CHECK_PROBE_STORAGE) {
            const raster_descriptor_array *array =
                binding < resources->bindings.count ? &uniforms->descriptors[binding] : NULL;
            const raster_format *format =
                array && array->count == 1 ? raster_format_get(array->first->key.format) : NULL;
            size = format ? format->size : 1;
        }
        granule = MIN(granule, size & -size);
    }
    return granule;
}

bool raster_check_begin_dispatch(const raster_shader *shader, const raster_resources *resources,
                                 const raster_uniforms *uniforms, unsigned wave_width)
{
    const raster_checked_shader *checked = shader->checked;
    raster_hazards_begin_command(&checked->check->hazards, RASTER_COMPUTE_WORK);
    bool may_race = false;
    for (const check_probe *probe = checked->probes; probe < checked->probes + checked->probe_count; probe++)
        may_race |= probe->kind == CHECK_PROBE_SYNC || probe->kind == CHECK_PROBE_SHARED ||
                    (probe->kind != CHECK_PROBE_OPERANDS && probe->flags & CHECK_WRITES);
    if (may_race)
        checked->check->races = raster_races_create(ir_workgroup_invocations(&shader->module->info),
                                                    wave_width, find_granule(checked, resources, uniforms));
    if (may_race && !checked->check->races)
        raster_check_note_shader(shader, CHECK_RACES_UNCHECKED);
    return may_race;
}

void raster_check_end_dispatch(const raster_shader *shader)
{
    raster_check *check = shader->checked->check;
    if (check->races && raster_races_is_full(check->races))
        raster_check_note_shader(shader, CHECK_RACES_UNCHECKED);
    raster_races_destroy(check->races);
    check->races = NULL;
}
