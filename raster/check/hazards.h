/* Which earlier commands the barriers so far have ordered before the current one. */
#pragma once

#include "passes/check/check.h"
#include "raster/check/commands.h"
#include "raster/check/shadow.h"

enum {
    RASTER_STAMP_STEP = 1 << (RASTER_WORK_BITS + RASTER_CONTENTS_BITS)
};

/* Each stamp here stands for all the commands of its kind up to it. */
typedef struct raster_hazards {
    raster_shadow shadow;
    bool has_lost_track; /* something has run unchecked, so contents that seem undefined may not be */

    raster_stamp latest[RASTER_WORK_COUNT], flushed[RASTER_WORK_COUNT];
    raster_stamp ordered[RASTER_WORK_COUNT][RASTER_WORK_COUNT]; /* by the earlier kind, and then the later */
    raster_stamp visible[RASTER_WORK_COUNT][RASTER_WORK_COUNT];

    raster_stamp
        number; /* of the current command; it is 0 before the first, and once the numbers have run out */
    bool has_run_out;
} raster_hazards;

void raster_hazards_begin_command(raster_hazards *h, raster_work work);
/* The current command's stamp. A render pass has one for its shaders, and one for its attachments. */
static inline raster_stamp raster_hazards_stamp(const raster_hazards *h, raster_work work)
{
    return h->number ? h->number | (raster_stamp)work << RASTER_CONTENTS_BITS : 0;
}

/* A quick guess that errs towards true: whether a read of the area may be a hazard, or meet undefined
 * contents. */
bool raster_hazards_may_matter(const raster_hazards *h, raster_work work, raster_shadow_block *block,
                               const raster_area *area);

/* Whether an access by the current command conflicts with the one that left the stamp. Only a read of a write
 * needs it to be visible. Render passes are taken to reach an attachment in their order. */
static inline bool raster_is_hazard(const raster_hazards *h, raster_work work, raster_stamp stamp,
                                    bool needs_visible)
{
    raster_work earlier = raster_stamp_kind(stamp);
    raster_stamp number = stamp & -(raster_stamp)RASTER_STAMP_STEP;
    return number > (needs_visible ? h->visible : h->ordered)[earlier][work] && number < h->number &&
           (earlier != RASTER_ATTACHMENT_WORK || work != earlier);
}

/* The hazard that reading or writing the area would be; CHECK_CAUSE_COUNT for none. */
check_cause raster_hazards_find(const raster_hazards *h, raster_work work, const raster_shadow_block *block,
                                const raster_area *area, bool writes);
