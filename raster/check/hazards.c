/* Follows barriers as Vulkan's dependency chains do, between four kinds of work, and judges the commands that
 * are no shaders. */
#include "raster/check/tally.h"

enum {
    UNDEFINED = 1 << RASTER_FRESH | 1 << RASTER_DISCARDED
};

void raster_check_add_memory(raster_check *check, const uint8_t *address, size_t size, bool has_own_pages)
{
    if (check && !raster_shadow_add(&check->hazards.shadow, address, size, has_own_pages))
        raster_tally_note_loss(check);
}

void raster_check_remove_memory(raster_check *check, const uint8_t *address)
{
    if (check)
        raster_shadow_remove(&check->hazards.shadow, address);
}

static raster_shadow_block *find_block(raster_check *check, const raster_area *area)
{
    return check && raster_area_row_count(area) ? raster_shadow_find(&check->hazards.shadow, area->address)
                                                : NULL;
}

void raster_check_map_memory(raster_check *check, const uint8_t *address)
{
    raster_shadow_block *block = check ? raster_shadow_find(&check->hazards.shadow, address) : NULL;
    if (!block)
        return;
    pthread_mutex_lock(&check->hazards.shadow.lock);
    block->is_mapped = true;
    pthread_mutex_unlock(&check->hazards.shadow.lock);
}

static void set_contents(raster_check *check, const raster_area *area, unsigned from, unsigned contents)
{
    raster_shadow_block *block = find_block(check, area);
    if (block)
        raster_shadow_set_contents(block, area, from, contents);
}

void raster_check_define(raster_check *check, raster_area area)
{
    set_contents(check, &area, UNDEFINED, RASTER_DEFINED);
}

void raster_check_reuse(raster_check *check, raster_area area)
{
    raster_shadow_block *block = find_block(check, &area);
    if (block && block->has_discarded)
        raster_shadow_set_contents(block, &area, 1 << RASTER_DISCARDED, RASTER_DEFINED);
}

void raster_check_discard(raster_check *check, raster_area area)
{
    set_contents(check, &area, 1 << RASTER_FRESH | 1 << RASTER_DEFINED, RASTER_DISCARDED);
}

void raster_check_follow_host(raster_check *check)
{
    if (check)
        raster_shadow_follow_host(&check->hazards.shadow);
}

void raster_check_barrier(raster_check *check, raster_barrier barrier)
{
    raster_hazards *h = check ? &check->hazards : NULL;
    for (raster_work earlier = 0; h && earlier < RASTER_WORK_COUNT; earlier++) {
        raster_stamp covered = barrier.before >> earlier & 1 ? h->latest[earlier] : 0;
        if (barrier.flushes)
            h->flushed[earlier] = MAX(h->flushed[earlier], covered);
        for (raster_work link = 0; link < RASTER_WORK_COUNT; link++)
            covered = barrier.before >> link & 1 ? MAX(covered, h->ordered[earlier][link]) : covered;
        for (raster_work later = 0; later < RASTER_WORK_COUNT; later++) {
            if (!(barrier.after >> later & 1))
                continue;
            h->ordered[earlier][later] = MAX(h->ordered[earlier][later], covered);
            if (barrier.invalidates)
                h->visible[earlier][later] =
                    MAX(h->visible[earlier][later], MIN(covered, h->flushed[earlier]));
        }
    }
}

void raster_hazards_begin_command(raster_hazards *h, raster_work work)
{
    h->has_run_out |= h->number == -(raster_stamp)RASTER_STAMP_STEP;
    h->number = h->has_run_out ? 0 : h->number + RASTER_STAMP_STEP;
    h->latest[work] = h->number;
}

/* No stamp of the earlier kind up to this can be a hazard for the work. */
static raster_stamp floor_of(const raster_hazards *h, raster_work earlier, raster_work work)
{
    raster_stamp visible = h->visible[earlier][work];
    return h->latest[earlier] > visible ? visible + RASTER_STAMP_STEP - 1 : UINT32_MAX;
}

bool raster_hazards_may_matter(const raster_hazards *h, raster_work work, raster_shadow_block *block,
                               const raster_area *area)
{
    raster_stamp floors[RASTER_STAMP_KINDS];
    for (raster_work earlier = 0; earlier < RASTER_OTHER_WORK; earlier++)
        floors[earlier] = floor_of(h, earlier, work);
    return raster_shadow_may_matter(block, area->address, raster_area_span(area), floors);
}

typedef struct question {
    const raster_hazards *hazards;
    raster_work work;
    bool needs_visible;
} question;

static bool conflicts(const void *context, raster_stamp stamp)
{
    const question *q = context;
    return raster_is_hazard(q->hazards, q->work, stamp, q->needs_visible);
}

check_cause raster_hazards_find(const raster_hazards *h, raster_work work, const raster_shadow_block *block,
                                const raster_area *area, bool writes)
{
    question q = {h, work, !writes};
    raster_stamp floor = UINT32_MAX;
    for (raster_work earlier = 0; earlier < RASTER_OTHER_WORK; earlier++)
        floor = MIN(floor, floor_of(h, earlier, work));
    if (raster_shadow_find_stamp(block, area, /*is_read=*/false, floor, conflicts, &q))
        return writes ? CHECK_WRITE_AFTER_WRITE : CHECK_READ_AFTER_WRITE;
    return writes && raster_shadow_find_stamp(block, area, /*is_read=*/true, floor, conflicts, &q)
               ? CHECK_WRITE_AFTER_READ
               : CHECK_CAUSE_COUNT;
}

static raster_shadow_block *judge_access(raster_check *check, const char *name, raster_work work,
                                         const raster_area *area, bool writes)
{
    raster_shadow_block *block = find_block(check, area);
    if (block)
        raster_tally_command(check, name, raster_hazards_find(&check->hazards, work, block, area, writes));
    return block;
}

/* Programs often copy buffers that they have filled only in part, and images whose other parts they never
 * use. So a copy's result counts as defined, and we report only the texels that were discarded, or that leave
 * their image. */
void raster_check_transfer(raster_check *check, const char *name, raster_area to, raster_area from)
{
    if (!check)
        return;
    raster_hazards_begin_command(&check->hazards, RASTER_TRANSFER_WORK);
    raster_stamp stamp = raster_hazards_stamp(&check->hazards, RASTER_TRANSFER_WORK);
    raster_shadow_block *source = judge_access(check, name, RASTER_TRANSFER_WORK, &from, /*writes=*/false);
    raster_shadow_block *target = judge_access(check, name, RASTER_TRANSFER_WORK, &to, /*writes=*/true);
    if (source && from.is_image &&
        raster_shadow_find_undefined(source, &from) & (to.is_image ? 1 << RASTER_DISCARDED : UNDEFINED))
        raster_tally_command(check, name, CHECK_UNDEFINED_MEMORY);
    if (source)
        raster_shadow_stamp(source, &from, /*is_read=*/true, stamp);
    if (target) {
        raster_shadow_stamp(target, &to, /*is_read=*/false, stamp);
        raster_shadow_set_contents(target, &to, UNDEFINED, RASTER_DEFINED);
    }
}

bool raster_check_has_open_writes(const raster_check *check, raster_work work)
{
    const raster_hazards *h = check ? &check->hazards : NULL;
    return h && (h->latest[RASTER_TRANSFER_WORK] > h->visible[RASTER_TRANSFER_WORK][work] ||
                 h->latest[RASTER_COMPUTE_WORK] > h->visible[RASTER_COMPUTE_WORK][work]);
}

/* A dispatch fetches before it begins, so the fetch is a command of its own. */
void raster_check_fetch(raster_check *check, const char *name, raster_work work, raster_area from)
{
    if (check && work == RASTER_COMPUTE_WORK)
        raster_hazards_begin_command(&check->hazards, work);
    judge_access(check, name, work, &from, /*writes=*/false);
}

void raster_check_present(raster_check *check, raster_area image)
{
    raster_shadow_block *block = find_block(check, &image);
    if (block && raster_shadow_find_undefined(block, &image))
        raster_tally_command(check, "vkQueuePresentKHR", CHECK_UNDEFINED_MEMORY);
}
