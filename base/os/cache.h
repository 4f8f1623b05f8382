/* A content-addressed disk cache, which any number of threads and processes may share without a lock. The
 * cache only saves time, so any trouble with the disk counts as a miss and not as an error. */
#pragma once

#include <limits.h>

#include "base/arena.h"
#include "base/config.h"
#include "base/digest.h"
#include "base/error.h"

enum {
    CACHE_SHARD_COUNT = 16 /* subfolders, each with an equal share of the limit */
};

/* A zeroed cache is off. It holds nothing that must be freed. */
typedef struct cache {
    char folder[PATH_MAX - 8];
    uint64_t limit; /* in bytes */
} cache;

/* Follows TILEWAVE_CACHE and TILEWAVE_CACHE_SIZE, and touches no file. The cache is off while
 * TILEWAVE_DEBUG is set, so that every step can be seen, unless that only says `tier=jit`. False for a bad
 * variable. */
bool cache_init(cache *c, const tw_config *config, tw_error *error);

/* The bytes that were stored under the key, whole and unchanged, in the arena; or NULL. It never jumps to the
 * arena's `on_failure`. */
const void *cache_load(const cache *c, digest key, arena *a, size_t *size);
/* Stores them if it can, and drops the entries that have gone unused the longest to make room. */
void cache_store(const cache *c, digest key, const void *data, size_t size);
