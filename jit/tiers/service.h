/* The compile service: a queue of jobs, and the background threads that do them in order. A thread starts
 * only when a job finds none idle, so a short run has none. */
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "base/util.h"

enum {
    JIT_MAX_SERVICE_THREADS = 4
};

typedef struct jit_job {
    /* Called once. A job that is cancelled must only clean up. */
    void (*run)(void *context, bool is_cancelled);
    void *context;
    STAILQ_ENTRY(jit_job) link;
} jit_job;

typedef struct jit_service {
    pthread_mutex_t lock; /* around all the rest */
    pthread_cond_t has_job, is_done;
    STAILQ_HEAD(, jit_job) queue;
    unsigned unfinished_count; /* of the jobs that are queued or running */
    pthread_t threads[JIT_MAX_SERVICE_THREADS];
    unsigned thread_count, running_threads, max_threads;
    bool is_stopping;
    void (*when_stopped)(void *context); /* set once the threads are detached */
    void *stop_context;
} jit_service;

/* `worker_count` is the number of threads that the service competes with. It must not move afterwards. */
void jit_service_init(jit_service *service, unsigned worker_count);
/* Cancels the jobs that are queued, and waits for those that are running. With `may_detach` it waits only
 * briefly, and leaves the threads to end by themselves. Whoever is last calls `when_stopped`, which may free
 * the service. */
void jit_service_stop(jit_service *service, bool may_detach, void (*when_stopped)(void *context),
                      void *context);

/* The job must stay valid until it has run. If no thread can be started, it is cancelled at once. */
void jit_service_add(jit_service *service, jit_job *job);
/* Waits until no job is left. */
void jit_service_finish(jit_service *service);
