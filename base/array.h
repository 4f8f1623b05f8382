/* Growable arrays that live in an arena. A zeroed array is empty. */
#pragma once

#include "base/arena.h"

#define ARRAY(type)             \
    struct {                    \
        __typeof__(type) *data; \
        size_t count, capacity; \
    }

/* Makes room for `extra` more items. False when the arena fails and has no `on_failure`. */
#define array_reserve(a, array, extra)                \
    ((array)->count + (extra) <= (array)->capacity || \
     array_grow(a, &(array)->data, &(array)->capacity, (array)->count + (extra), sizeof *(array)->data))

/* Appends an item; fails as array_reserve does. Pointers into the array may go stale. */
#define array_push(a, array, ...)                         \
    __extension__({                                       \
        __typeof__(*(array)->data) item_ = (__VA_ARGS__); \
        bool fits_ = array_reserve(a, array, 1);          \
        if (fits_)                                        \
            (array)->data[(array)->count++] = item_;      \
        fits_;                                            \
    })

/* `item` points at each item in turn. */
#define array_foreach(item, array)                           \
    for (__typeof__(*(array)->data) *(item) = (array)->data; \
         (item) && (item) < (array)->data + (array)->count; (item)++)

bool array_grow(arena *a, void *data_pointer, size_t *capacity, size_t wanted, size_t item_size);
