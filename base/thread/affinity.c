/* Both ends of a range are in one word, so one compare-and-swap takes an item from either. */
#include "base/thread/affinity.h"

#define ONE_FROM_END (UINT64_C(1) << 32)

void affinity_deal(affinity *a, uint32_t item_count, unsigned thread_count)
{
    a->thread_count = thread_count;
    for (uint64_t i = 0; i < thread_count; i++) {
        uint64_t first = i * item_count / thread_count, end = (i + 1) * item_count / thread_count;
        atomic_store_explicit(&a->threads[i].range, first + end * ONE_FROM_END, memory_order_relaxed);
    }
}

/* Ranges only shrink, and one item is left for each call, so this ends within one round of the threads. */
uint32_t affinity_take(affinity *a, unsigned thread)
{
    for (unsigned owner = thread;; owner = (owner + 1) % a->thread_count) {
        const bool is_own = owner == thread;
        _Atomic uint64_t *shared = &a->threads[owner].range;
        for (uint64_t range = *shared; (uint32_t)range < range / ONE_FROM_END;) {
            if (atomic_compare_exchange_weak(shared, &range, is_own ? range + 1 : range - ONE_FROM_END))
                return (uint32_t)(is_own ? range : range / ONE_FROM_END - 1);
        }
    }
}
