/* Memory reservations for LLVM, which ends the process when an allocation fails. Under a memory limit, a
 * thread calls LLVM only after it has reserved the most that the call may need. If there is not room for
 * all the threads' reservations, they take turns. */
#pragma once

#include <pthread.h>

#include "base/error.h"

typedef struct jit_headroom {
    pthread_mutex_t lock;
    pthread_cond_t released;
    uint64_t claimed;
} jit_headroom;

#define JIT_HEADROOM_INITIALIZER {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0}

/* Reserves `bytes`, waiting for other threads to release theirs if necessary. False, with nothing
 * reserved, if there is not that much room even then. */
bool jit_claim_headroom(jit_headroom *room, uint64_t bytes, tw_error *error);
void jit_release_headroom(jit_headroom *room, uint64_t bytes);
