/* Every extent errs on the large side: it is a whole binding of buffers, or a whole image. */
#include "raster/program/access_set.h"

static void add(raster_extent_list *list, raster_extent extent)
{
    if (!extent.end)
        return;
    if (list->count == RASTER_MAX_EXTENTS)
        extent = raster_join_extents(extent, list->extents[--list->count]);
    list->extents[list->count++] = extent;
}

static raster_extent extent_of_buffers(raster_descriptor_array array)
{
    if (array.count > RASTER_MOST_SCANNED)
        return RASTER_EVERYWHERE;
    raster_extent all = {0};
    for (uint32_t i = 0; i < array.count; i++)
        all = raster_join_extents(all, raster_extent_of(array.first[i].address, array.first[i].size));
    return all;
}

/* Returns whether one of the views has a `written` flag. */
static bool add_accesses(raster_extent_list *list, const raster_accesses *accesses,
                         const raster_resources *resources, const raster_descriptor_array *descriptors)
{
    if (accesses->anywhere)
        add(list, RASTER_EVERYWHERE);
    for (uint64_t left = accesses->buffers; left; left &= left - 1)
        add(list, extent_of_buffers(descriptors[__builtin_ctzll(left)]));
    bool has_flag = false;
    for (uint64_t left = accesses->textures; left; left &= left - 1) {
        const raster_view *view =
            raster_texture_descriptor(resources->textures[__builtin_ctzll(left)], descriptors)->view;
        if (!view)
            continue;
        add(list, raster_extent_of(view->image.memory, view->image.size));
        has_flag |= view->written != NULL;
    }
    return has_flag;
}

void raster_find_access_set(raster_access_set *set, const raster_shader *shader,
                            const raster_resources *resources, const raster_descriptor_array *descriptors)
{
    raster_clear_access_set(set);
    add_accesses(&set->reads, &shader->reads, resources, descriptors);
    set->has_untracked_writes =
        add_accesses(&set->writes, &shader->writes, resources, descriptors) || shader->writes.anywhere;
}

static bool lists_overlap(const raster_extent_list *a, const raster_extent_list *b)
{
    bool overlaps = false;
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t k = 0; k < b->count; k++)
            overlaps |= raster_extents_overlap(a->extents[i], b->extents[k]);
    }
    return overlaps;
}

bool raster_access_sets_conflict(const raster_access_set *a, const raster_access_set *b)
{
    return lists_overlap(&a->writes, &b->writes) || lists_overlap(&a->writes, &b->reads) ||
           lists_overlap(&a->reads, &b->writes);
}

void raster_merge_access_set(raster_access_set *to, const raster_access_set *from)
{
    for (uint32_t i = 0; i < from->reads.count; i++)
        add(&to->reads, from->reads.extents[i]);
    for (uint32_t i = 0; i < from->writes.count; i++)
        add(&to->writes, from->writes.extents[i]);
    to->has_untracked_writes |= from->has_untracked_writes;
}
