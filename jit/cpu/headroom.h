/* LLVM ends the process when an allocation fails. So under a limit on memory, it is entered only with room
 * for all that it may want, and threads take turns where there is not room for all of them. */
#pragma once

#include <pthread.h>

#include "base/error.h"

typedef struct jit_headroom {
    pthread_mutex_t lock;
    pthread_cond_t released;
    uint64_t claimed;
} jit_headroom;

#define JIT_HEADROOM_INITIALIZER {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0}

/* False, with nothing claimed, if there is not that much room even with no other claim. */
bool jit_claim_headroom(jit_headroom *room, uint64_t bytes, tw_error *error);
void jit_release_headroom(jit_headroom *room, uint64_t bytes);
