/* A lock-free pool with dynamic self-scheduling. A thread claims work by decrementing the count of free
 * items, and then takes the next item number from an atomic counter.
 *
 * A thread that runs out of work spins for a moment, because the next phase of a frame is usually
 * microseconds away. After that it sleeps on an event count, which is built on a futex. Sleepers are woken
 * as a tree: each thread that finds work wakes up to three more, so that no single thread makes all the
 * system calls.
 *
 * The foreground job goes first, since the caller is about to wait for it. A thread that is on the background
 * job looks for such items between its own. */
#include "base/thread/pool.h"

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/prefetch.h"
#include "base/thread/task_graph.h"
#include "base/thread/thread.h"

enum {
    WAKES_EACH = 3,
};

typedef struct worker {
    pool *pool;
    pthread_t thread;
    unsigned index;
} worker;

/* An event count lets threads sleep until a condition holds, without a mutex. A waiter registers as a
 * sleeper, reads the epoch, tests the condition once more, and sleeps only if the epoch is still the same.
 * A notifier makes the condition true and then advances the epoch. So a notification that arrives between
 * the test and the sleep is not lost. */
typedef struct event_count {
    _Alignas(CACHE_LINE) atomic_uint epoch;
    atomic_uint sleepers;
} event_count;

/* A job and its items. */
typedef struct task_group {
    /* The caller changes these only when no item is unfinished. */
    pool_job *job;
    void *context;

    /* A failed claim decrements this and then restores it, so it can briefly be too low. */
    _Alignas(CACHE_LINE) _Atomic int64_t free_items;
    atomic_uint next_item;
    _Alignas(CACHE_LINE) _Atomic int64_t unfinished;
} task_group;

struct pool {
    unsigned size;
    atomic_bool stopping;
    task_graph graph; /* it has cores only while predicting */
    uint64_t timed_until;

    task_group foreground, background;
    event_count for_workers, for_caller;
    worker workers[];
};

static void cpu_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

static void notify(event_count *event, int most)
{
    if (!event->sleepers)
        return;
    event->epoch++;
    syscall(SYS_futex, &event->epoch, FUTEX_WAKE_PRIVATE, most, NULL, NULL, 0);
}

/* A thread that makes the condition true must call notify() afterwards. The wait may end before the
 * condition holds, so callers loop. */
static void wait_for(pool *p, event_count *event, bool (*holds)(pool *))
{
    for (uint64_t start = clock_nanoseconds(); clock_nanoseconds() - start < POOL_SPIN_NANOSECONDS;
         cpu_relax()) {
        if (holds(p))
            return;
    }
    event->sleepers++;
    unsigned epoch = event->epoch;
    if (!holds(p))
        syscall(SYS_futex, &event->epoch, FUTEX_WAIT_PRIVATE, epoch, NULL, NULL, 0);
    event->sleepers--;
}

static bool has_foreground_items(pool *p)
{
    return p->foreground.free_items > 0;
}

static bool needs_worker(pool *p)
{
    return has_foreground_items(p) || p->background.free_items > 0 || p->stopping;
}

static bool foreground_needs_caller(pool *p)
{
    return has_foreground_items(p) || !p->foreground.unfinished;
}

static bool background_needs_caller(pool *p)
{
    return p->background.free_items > 0 || !p->background.unfinished;
}

static bool never(pool *p)
{
    (void)p;
    return false;
}

static void wake_workers(pool *p, int64_t items)
{
    if (items > 0)
        notify(&p->for_workers, (int)MIN(items, WAKES_EACH));
}

/* The time since the last call. */
static uint64_t lap(pool *p)
{
    uint64_t before = p->timed_until;
    p->timed_until = clock_nanoseconds();
    return p->timed_until - before;
}

static void run_item(pool *p, task_group *g, unsigned index)
{
    if (p->graph.cores)
        task_graph_add_serial(&p->graph, lap(p));
    g->job(g->context, g->next_item++, index);
    if (p->graph.cores)
        task_graph_add_item(&p->graph, g == &p->background, lap(p));
}

/* While a failed claim has `free_items` too low, other threads may overlook a new item. The thread that
 * failed tests the count again after restoring it, so that item is still taken. */
static void take_items(pool *p, task_group *g, unsigned index, bool (*must_yield)(pool *))
{
    int64_t done = 0;
    while (g->free_items > 0 && !must_yield(p)) {
        int64_t left = --g->free_items;
        if (left < 0) {
            g->free_items++;
            continue;
        }
        if (!done)
            wake_workers(p, left);
        run_item(p, g, index);
        done++;
    }
    if (done && (g->unfinished -= done) == 0)
        notify(&p->for_caller, 1);
}

static void *work(void *argument)
{
    const worker *self = argument;
    pool *p = self->pool;
    while (!p->stopping) {
        take_items(p, &p->foreground, self->index, never);
        take_items(p, &p->background, self->index, has_foreground_items);
        wait_for(p, &p->for_workers, needs_worker);
    }
    return NULL;
}

pool *pool_create(unsigned size)
{
    size_t bytes = align_up(sizeof(pool) + size * sizeof(worker), CACHE_LINE);
    pool *p = aligned_alloc(CACHE_LINE, bytes);
    if (!p)
        return NULL;
    memset(p, 0, bytes);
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
    p->stopping = true;
    notify(&p->for_workers, INT_MAX);
    for (unsigned i = 1; i < p->size; i++)
        pthread_join(p->workers[i].thread, NULL);
    task_graph_free(&p->graph);
    free(p);
}

unsigned pool_size(const pool *p)
{
    return p->size;
}

unsigned pool_width(const pool *p)
{
    return p->graph.cores ?: p->size;
}

void pool_begin_prediction(pool *p, unsigned cores)
{
    p->graph.cores = MIN(cores, THREAD_MAX_COUNT);
    task_graph_begin(&p->graph);
    lap(p);
}

void pool_end_prediction(pool *p)
{
    pool_finish(p, 0);
    if (p->graph.cores && p->graph.item_count)
        task_graph_print(&p->graph, stderr);
    p->graph.cores = 0;
}

static void start(task_group *g, pool_job *job, void *context)
{
    g->job = job;
    g->context = context;
    g->next_item = 0;
}

static void offer(task_group *g, uint32_t count)
{
    g->unfinished += count;
    g->free_items += count;
}

static void offer_to_others(pool *p, task_group *g, uint32_t count)
{
    offer(g, count);
    if (p->size == 1)
        take_items(p, g, 0, never);
    else
        wake_workers(p, count);
}

/* While others finish the foreground's last items, the caller works in the background. */
static void join(pool *p, task_group *g, bool (*needs_caller)(pool *))
{
    for (take_items(p, g, 0, never); g->unfinished; take_items(p, g, 0, never)) {
        take_items(p, &p->background, 0, needs_caller);
        wait_for(p, &p->for_caller, needs_caller);
    }
    if (p->graph.cores) {
        task_graph_add_serial(&p->graph, lap(p));
        task_graph_join(&p->graph, g == &p->background);
        lap(p);
    }
}

void pool_start(pool *p, pool_job *job, void *context)
{
    pool_finish(p, 0);
    start(&p->foreground, job, context);
}

pool_job *pool_latest_job(const pool *p)
{
    return p->foreground.job;
}

void pool_add(pool *p, uint32_t count)
{
    offer_to_others(p, &p->foreground, count);
}

void pool_finish(pool *p, uint32_t count)
{
    offer(&p->foreground, count);
    join(p, &p->foreground, foreground_needs_caller);
}

void pool_run(pool *p, uint32_t count, pool_job *job, void *context)
{
    pool_start(p, job, context);
    pool_finish(p, count);
}

void pool_run_in_background(pool *p, uint32_t count, pool_job *job, void *context)
{
    pool_finish_background(p);
    start(&p->background, job, context);
    offer_to_others(p, &p->background, count);
}

void pool_finish_background(pool *p)
{
    join(p, &p->background, background_needs_caller);
}
