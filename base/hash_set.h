/* A hash set of objects that hold their own keys. Unlike a hash_map it copies nothing, and the caller's hash
 * and comparison are inlined, which suits a table that the compiler visits once for each instruction. */
#pragma once

#include "base/arena.h"

typedef struct hash_set_entry {
    uint64_t hash;
    void *item; /* NULL in a free entry */
} hash_set_entry;

/* A zeroed set is empty. */
typedef struct hash_set {
    hash_set_entry *entries;
    size_t count, capacity;
} hash_set;

typedef bool hash_set_match(const void *item, const void *key);

/* Adds one word of a key to a hash, which starts at 0. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

/* Makes room for that many items in all. The arena must have an `on_failure`. */
void hash_set_reserve(arena *a, hash_set *set, size_t count);

/* Where the item with that key is kept. If there is NULL, the caller must put the item there. The pointer is
 * valid until the next call. */
static inline void **hash_set_slot(arena *a, hash_set *set, uint64_t hash, hash_set_match *matches,
                                   const void *key)
{
    if (set->count * 2 >= set->capacity)
        hash_set_reserve(a, set, set->count * 2 + 1);
    for (size_t i = hash;; i++) {
        hash_set_entry *entry = &set->entries[i & (set->capacity - 1)];
        if (!entry->item) {
            entry->hash = hash;
            set->count++;
            return &entry->item;
        }
        if (entry->hash == hash && matches(entry->item, key))
            return &entry->item;
    }
}
