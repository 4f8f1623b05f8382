#include "base/pool.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/thread.h"

typedef struct worker {
    pool *pool;
    pthread_t thread;
    unsigned index;
} worker;

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t wake, idle;
    /* Under the lock. A worker joins a job only while it is open, so a late one costs the caller nothing. */
    uint64_t serial;
    bool open, stopping;
    unsigned busy;
    pool_job *job;
    void *context;
    uint32_t count;

    atomic_uint_fast64_t next_item;
    unsigned size;
    worker workers[];
};

static void take_items(pool *p, unsigned index)
{
    for (uint64_t item;
         (item = atomic_fetch_add_explicit(&p->next_item, 1, memory_order_relaxed)) < p->count;)
        p->job(p->context, (uint32_t)item, index);
}

static void *work(void *argument)
{
    const worker *self = argument;
    pool *p = self->pool;
    uint64_t seen = 0;
    pthread_mutex_lock(&p->lock);
    while (!p->stopping) {
        if (!p->open || p->serial == seen) {
            pthread_cond_wait(&p->wake, &p->lock);
            continue;
        }
        seen = p->serial;
        p->busy++;
        pthread_mutex_unlock(&p->lock);
        take_items(p, self->index);
        pthread_mutex_lock(&p->lock);
        if (--p->busy == 0)
            pthread_cond_signal(&p->idle);
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

pool *pool_create(unsigned size)
{
    pool *p = calloc(1, sizeof *p + size * sizeof(worker));
    if (!p)
        return NULL;
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->wake, NULL);
    pthread_cond_init(&p->idle, NULL);
    for (p->size = 1; p->size < size; p->size++) {
        worker *w = &p->workers[p->size];
        *w = (worker){.pool = p, .index = p->size};
        if (!thread_start(&w->thread, work, w)) {
            pool_destroy(p);
            return NULL;
        }
    }
    return p;
}

void pool_destroy(pool *p)
{
    if (!p)
        return;
    pthread_mutex_lock(&p->lock);
    p->stopping = true;
    pthread_cond_broadcast(&p->wake);
    pthread_mutex_unlock(&p->lock);
    for (unsigned i = 1; i < p->size; i++)
        pthread_join(p->workers[i].thread, NULL);
    pthread_cond_destroy(&p->idle);
    pthread_cond_destroy(&p->wake);
    pthread_mutex_destroy(&p->lock);
    free(p);
}

unsigned pool_size(const pool *p)
{
    return p->size;
}

void pool_run(pool *p, uint32_t count, pool_job *job, void *context)
{
    pthread_mutex_lock(&p->lock);
    p->job = job;
    p->context = context;
    p->count = count;
    atomic_store_explicit(&p->next_item, 0, memory_order_relaxed);
    p->serial++;
    p->open = count > 1;
    pthread_mutex_unlock(&p->lock);
    if (count > 1)
        pthread_cond_broadcast(&p->wake);

    take_items(p, 0);

    pthread_mutex_lock(&p->lock);
    p->open = false;
    while (p->busy)
        pthread_cond_wait(&p->idle, &p->lock);
    pthread_mutex_unlock(&p->lock);
}
