/* An open-addressing hash table with linear probing, hashed with XXH3. The capacity is a power of two, and
 * doubles when the table is half full. Keys are never removed, so no tombstones are needed. */
#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct hash_entry {
    uint64_t hash;
    const void *key; /* NULL in a free entry */
    size_t size;
    void *value;
} hash_entry;

uint64_t hash_bytes(const void *data, size_t size)
{
    return XXH3_64bits(data, size);
}

/* The key's entry, or the free one where it belongs. The map is never full. */
static hash_entry *probe(const hash_map *map, uint64_t hash, const void *key, size_t size)
{
    for (size_t i = hash;; i++) {
        hash_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0))
            return entry;
    }
}

static bool grow(arena *a, hash_map *map)
{
    hash_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.entries = arena_array(a, hash_entry, grown.capacity);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        const hash_entry *entry = &map->entries[i];
        if (entry->key)
            *probe(&grown, entry->hash, entry->key, entry->size) = *entry;
    }
    *map = grown;
    return true;
}

void *hash_map_get(const hash_map *map, const void *key, size_t size)
{
    return map->count ? probe(map, hash_bytes(key, size), key, size)->value : NULL;
}

void **hash_map_slot(arena *a, hash_map *map, const void *key, size_t size)
{
    if (map->count * 2 >= map->capacity && !grow(a, map))
        return NULL;
    uint64_t hash = hash_bytes(key, size);
    hash_entry *entry = probe(map, hash, key, size);
    if (!entry->key) {
        *entry = (hash_entry){.hash = hash, .key = arena_copy(a, key, size), .size = size};
        if (!entry->key)
            return NULL;
        map->count++;
    }
    return &entry->value;
}
