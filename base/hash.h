/* Hashing, and a map from byte strings to pointers. */
#pragma once

#include "base/arena.h"

uint64_t hash_bytes(const void *data, size_t size);

/* A zeroed map is empty. Its memory, with a copy of each key, lives in the arena given to hash_map_slot. */
typedef struct hash_map {
    struct hash_entry *entries;
    size_t count, capacity;
} hash_map;

/* The value stored under a key, or NULL. */
void *hash_map_get(const hash_map *map, const void *key, size_t size);
/* Where the key's value is kept: NULL there for a new key. Valid until the next call. NULL if the arena
 * fails. */
void **hash_map_slot(arena *a, hash_map *map, const void *key, size_t size);
