/* Growth for hash_set, which uses open addressing with linear probing. The capacity is a power of two, and
 * the table is at most half full. */
#include "base/hash_set.h"

enum {
    MIN_CAPACITY = 16
};

void hash_set_reserve(arena *a, hash_set *set, size_t count)
{
    size_t capacity = MAX(set->capacity, MIN_CAPACITY);
    while (capacity < count * 2)
        capacity *= 2;
    if (capacity == set->capacity)
        return;
    hash_set_entry *entries = arena_array(a, hash_set_entry, capacity);
    for (const hash_set_entry *old = set->entries; old && old < set->entries + set->capacity; old++) {
        if (!old->item)
            continue;
        size_t i = old->hash;
        while (entries[i & (capacity - 1)].item)
            i++;
        entries[i & (capacity - 1)] = *old;
    }
    *set = (hash_set){entries, set->count, capacity};
}
