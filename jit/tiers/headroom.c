/* A counting semaphore over the memory that is left under the process's limit. */
#include "jit/tiers/headroom.h"

#include <inttypes.h>

#include "base/os/limit.h"

bool jit_claim_headroom(jit_headroom *room, uint64_t bytes, tw_error *error)
{
    pthread_mutex_lock(&room->lock);
    bool fits;
    while (!(fits = limit_memory_left() >= room->claimed + bytes) && room->claimed)
        pthread_cond_wait(&room->released, &room->lock);
    room->claimed += fits ? bytes : 0;
    pthread_mutex_unlock(&room->lock);
    return fits ||
           error_set(error, "out of memory: the compiler needs %" PRIu64 " MiB under the process's limit",
                     divide_up(bytes, 1024 * 1024));
}

void jit_release_headroom(jit_headroom *room, uint64_t bytes)
{
    pthread_mutex_lock(&room->lock);
    room->claimed -= bytes;
    pthread_cond_broadcast(&room->released);
    pthread_mutex_unlock(&room->lock);
}
