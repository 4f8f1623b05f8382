/* The shadow of device memory. For each word it holds two stamps, of the latest command that wrote the word
 * and of the latest that read it, and it says whether the word's contents are defined. So it is twice as
 * large as the memory, and takes pages only where commands have been. Memory that nobody has added is not
 * followed.
 *
 * A word that a command covers only in part gets no stamp, so neighbouring bytes cause no false hazard. */
#pragma once

#include <pthread.h>

#include "base/array.h"
#include "raster/check/area.h"

enum {
    RASTER_SHADOW_WORD = 4,
    RASTER_SHADOW_PAGE = 4096,

    /* The low bits of a write's stamp. */
    RASTER_FRESH = 0, /* nothing has written it since it was allocated */
    RASTER_DISCARDED = 1,
    RASTER_DEFINED = 2,
    RASTER_CONTENTS_BITS = 2,
    RASTER_CONTENTS_MASK = (1 << RASTER_CONTENTS_BITS) - 1,
    RASTER_WORK_BITS = 2, /* above those; no command is of RASTER_OTHER_WORK */
    RASTER_STAMP_KINDS = 1 << RASTER_WORK_BITS
};

/* A command's number and kind, above the bits of the contents. A later command has a larger one. 0 is none.
 */
typedef uint32_t raster_stamp;

static inline unsigned raster_stamp_kind(raster_stamp stamp)
{
    return stamp >> RASTER_CONTENTS_BITS & (RASTER_STAMP_KINDS - 1);
}

/* What saves looking at a page's words. */
typedef struct raster_shadow_page {
    raster_stamp latest[2];              /* write, read */
    bool has_writer[RASTER_STAMP_KINDS]; /* of that kind, ever */
    bool is_defined;                     /* all of it; false if that is not known */
    bool is_left_to_host;                /* the host may have written any of it */
} raster_shadow_page;

/* One allocation. */
typedef struct raster_shadow_block {
    const uint8_t *start;
    size_t size;
    raster_stamp *stamps[2]; /* writes, reads */
    raster_shadow_page *pages;
    bool is_mapped, has_own_pages, has_discarded;
} raster_shadow_block;

/* The lock is for the list, which any thread may change. The words belong to the queue's thread and its
 * workers. */
typedef struct raster_shadow {
    pthread_mutex_t lock;
    arena memory;
    ARRAY(raster_shadow_block *) blocks; /* by address */
} raster_shadow;

/* `has_own_pages` says that the block is a new mapping of its own. False if memory runs out. */
bool raster_shadow_add(raster_shadow *shadow, const uint8_t *start, size_t size, bool has_own_pages);
void raster_shadow_remove(raster_shadow *shadow, const uint8_t *start);
void raster_shadow_free(raster_shadow *shadow);
/* NULL if the address is in none. */
raster_shadow_block *raster_shadow_find(raster_shadow *shadow, const void *address);

/* Counts the fresh words as defined wherever the host may have written a mapped block. */
void raster_shadow_follow_host(raster_shadow *shadow);

/* Gives an area's words that stamp, if it is not 0. `is_read` says which of the two. */
void raster_shadow_stamp(raster_shadow_block *block, const raster_area *area, bool is_read,
                         raster_stamp stamp);
/* Changes those of its words whose contents have their bit in `from`. */
void raster_shadow_set_contents(raster_shadow_block *block, const raster_area *area, unsigned from,
                                unsigned contents);
/* A bit for each kind of contents but RASTER_DEFINED that the area has. */
unsigned raster_shadow_find_undefined(raster_shadow_block *block, const raster_area *area);

typedef bool raster_stamp_test(const void *context, raster_stamp stamp);
/* Whether the area has a stamp above `floor` that passes the test. */
bool raster_shadow_find_stamp(const raster_shadow_block *block, const raster_area *area, bool is_read,
                              raster_stamp floor, raster_stamp_test *test, const void *context);
/* A quick guess, by whole pages, that errs towards true: whether the bytes have a write above the floor of
 * its kind, or are undefined. */
bool raster_shadow_may_matter(raster_shadow_block *block, const uint8_t *address, size_t size,
                              const raster_stamp floors[RASTER_STAMP_KINDS]);
