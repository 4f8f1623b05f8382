/* What the sanitizer is told of memory and of the commands that touch it, so that it can find missing
 * barriers and undefined contents. Each function does nothing if `check` is NULL. */
#pragma once

#include "raster/check/area.h"

typedef struct raster_check raster_check;

/* Any thread may call these five. See raster_shadow_add. */
void raster_check_add_memory(raster_check *check, const uint8_t *address, size_t size, bool has_own_pages);
void raster_check_remove_memory(raster_check *check, const uint8_t *address);
/* From now on the host may write the memory that holds the address. */
void raster_check_map_memory(raster_check *check, const uint8_t *address);
/* Counts the area as defined, because something writes it that the sanitizer does not follow. */
void raster_check_define(raster_check *check, raster_area area);
/* Forgets that an earlier image in the same memory was discarded. */
void raster_check_reuse(raster_check *check, raster_area area);

/* The rest is for the queue's thread. */

/* The kinds of work that a barrier tells apart. */
typedef enum raster_work {
    RASTER_TRANSFER_WORK,
    RASTER_COMPUTE_WORK,
    RASTER_DRAW_WORK, /* all that a draw does, but for its attachments */
    RASTER_ATTACHMENT_WORK,
    RASTER_OTHER_WORK, /* the stages that touch nothing, through which barriers may still be chained */
    RASTER_WORK_COUNT
} raster_work;

/* A barrier counts for all memory, whichever buffer or image it names. */
typedef struct raster_barrier {
    uint8_t before, after; /* a bit for each raster_work */
    bool flushes;          /* its first access mask has a write */
    bool invalidates;      /* it has a second access mask */
} raster_barrier;

#define RASTER_FULL_BARRIER ((raster_barrier){UINT8_MAX, UINT8_MAX, true, true})

void raster_check_barrier(raster_check *check, raster_barrier barrier);
/* Call it where the host may have written mapped memory. */
void raster_check_follow_host(raster_check *check);
/* Makes the contents undefined. */
void raster_check_discard(raster_check *check, raster_area area);
/* One command that reads `from` and writes `to`, either of which may be empty. The name must be static. */
void raster_check_transfer(raster_check *check, const char *name, raster_area to, raster_area from);
/* Whether a transfer or a dispatch may not yet be visible to that kind of work. */
bool raster_check_has_open_writes(const raster_check *check, raster_work work);
/* A read by the fixed-function part of a draw or a dispatch, such as that of its indices. */
void raster_check_fetch(raster_check *check, const char *name, raster_work work, raster_area from);
/* Writes the findings that are new. No kernel may be running. */
void raster_check_publish(raster_check *check);
void raster_check_present(raster_check *check, raster_area image);
