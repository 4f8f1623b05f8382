/* Growth for ARRAY. The capacity doubles, so a push takes amortized constant time. The old storage stays
 * in the arena until that is reset or freed. */
#include "base/array.h"

bool array_grow(arena *a, void *data_pointer, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = MAX(wanted, MAX(*capacity * 2, 4));
    void *data = arena_alloc_raw(a, grown, item_size);
    if (!data)
        return false;
    void *old;
    memcpy(&old, data_pointer, sizeof old);
    if (old)
        memcpy(data, old, *capacity * item_size);
    memcpy(data_pointer, &data, sizeof data);
    *capacity = grown;
    return true;
}
