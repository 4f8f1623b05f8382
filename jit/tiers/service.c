/* A work queue under one mutex.
 *
 * fork() copies only the thread that calls it. A lock inside LLVM that a service thread held at that moment
 * would stay locked in the child for ever, and hang any device that the child creates. So jobs hold a
 * process-wide lock for reading, and fork() takes it for writing. */
#include "jit/tiers/service.h"

#include "base/os/clock.h"
#include "base/thread/thread.h"

enum {
    WORKERS_PER_THREAD = 4,
    /* Most compiles end within this time, and their code in the disk cache then serves the next run. */
    PATIENCE_NANOSECONDS = 1000 * 1000 * 1000,
};

static pthread_rwlock_t fork_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void before_fork(void)
{
    pthread_rwlock_wrlock(&fork_lock);
}

static void after_fork_in_parent(void)
{
    pthread_rwlock_unlock(&fork_lock);
}

/* The child's thread has a new id, so it does not own the lock and cannot unlock it. */
static void after_fork_in_child(void)
{
    fork_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void *serve(void *argument)
{
    jit_service *service = argument;
    pthread_mutex_lock(&service->lock);
    while (!service->is_stopping || !STAILQ_EMPTY(&service->queue)) {
        jit_job *job = STAILQ_FIRST(&service->queue);
        if (!job) {
            pthread_cond_wait(&service->has_job, &service->lock);
            continue;
        }
        STAILQ_REMOVE_HEAD(&service->queue, link);
        bool is_cancelled = service->is_stopping;
        pthread_mutex_unlock(&service->lock);

        pthread_rwlock_rdlock(&fork_lock);
        job->run(job->context, is_cancelled);
        pthread_rwlock_unlock(&fork_lock);

        pthread_mutex_lock(&service->lock);
        if (--service->unfinished_count == 0)
            pthread_cond_broadcast(&service->is_done);
    }
    bool is_last = --service->running_threads == 0 && service->when_stopped;
    pthread_mutex_unlock(&service->lock);
    if (is_last)
        service->when_stopped(service->stop_context);
    return NULL;
}

void jit_service_init(jit_service *service, unsigned worker_count)
{
    *service =
        (jit_service){.lock = PTHREAD_MUTEX_INITIALIZER,
                      .has_job = PTHREAD_COND_INITIALIZER,
                      .is_done = PTHREAD_COND_INITIALIZER,
                      .max_threads = CLAMP(worker_count / WORKERS_PER_THREAD, 1, JIT_MAX_SERVICE_THREADS)};
    STAILQ_INIT(&service->queue);
}

void jit_service_stop(jit_service *service, bool may_detach, void (*when_stopped)(void *context),
                      void *context)
{
    pthread_mutex_lock(&service->lock);
    service->is_stopping = true;
    pthread_cond_broadcast(&service->has_job);
    const struct timespec deadline = clock_after(PATIENCE_NANOSECONDS);
    while (may_detach && service->unfinished_count &&
           pthread_cond_clockwait(&service->is_done, &service->lock, CLOCK_MONOTONIC, &deadline) == 0) {
    }
    if (may_detach && service->unfinished_count) {
        service->when_stopped = when_stopped;
        service->stop_context = context;
        for (unsigned i = 0; i < service->thread_count; i++)
            pthread_detach(service->threads[i]);
        pthread_mutex_unlock(&service->lock);
        return;
    }
    pthread_mutex_unlock(&service->lock);
    for (unsigned i = 0; i < service->thread_count; i++)
        pthread_join(service->threads[i], NULL);
    when_stopped(context);
}

void jit_service_add(jit_service *service, jit_job *job)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&service->lock);
    if (service->unfinished_count >= service->thread_count && service->thread_count < service->max_threads)
        service->thread_count += thread_start(&service->threads[service->thread_count], serve, service);
    service->running_threads = service->thread_count;
    bool has_thread = service->thread_count;
    if (has_thread) {
        STAILQ_INSERT_TAIL(&service->queue, job, link);
        service->unfinished_count++;
        pthread_cond_signal(&service->has_job);
    }
    pthread_mutex_unlock(&service->lock);
    if (!has_thread)
        job->run(job->context, /*is_cancelled=*/true);
}

void jit_service_finish(jit_service *service)
{
    pthread_mutex_lock(&service->lock);
    while (service->unfinished_count)
        pthread_cond_wait(&service->is_done, &service->lock);
    pthread_mutex_unlock(&service->lock);
}
