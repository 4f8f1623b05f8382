/* A clock ticks at each barrier, fence and workgroup, and each access is recorded with its time. The shadow
 * of a place keeps its last plain write, two reads and two atomic writes. Two are enough: a later access that
 * is ordered after two concurrent ones, as far apart in the hierarchy as any, is ordered after the rest.
 *
 * In place of vector clocks, an invocation has one time up to which it has acquired. An access counts as
 * ordered before it if it is older than that, and its own invocation or workgroup has released since. This
 * can miss a race in a shader that passes messages through atomics, but never invents one. */
#include "raster/check/races.h"

#include <stdlib.h>

#include "base/hash.h"
#include "ir/annotation.h"

enum {
    PAGE_BYTES = 4096,
    CACHED_PAGES = 64,
    MAX_SHADOW_BYTES = 512 << 20
};

typedef struct record {
    uint32_t time; /* 0 for none */
    uint16_t invocation, probe;
} record;

/* The planes of a page are made when they are first needed, so most memory has only two. A release has only a
 * time, and a value has its hash there. */
typedef enum plane {
    WRITE,
    READS,
    SECOND_READS,
    ATOMICS,
    SECOND_ATOMICS,
    RELEASE,
    VALUE,
    PLANE_COUNT
} plane;

typedef struct page {
    uintptr_t number;
    record *planes[PLANE_COUNT];
} page;

/* The times that matter to one invocation. */
typedef struct clocks {
    uint32_t released, fenced; /* its latest release, and its latest that covers buffers */
    uint32_t published;        /* `fenced`, as it was at the workgroup's latest barrier */
    uint32_t observed;         /* the latest release that its atomics have read from */
    uint32_t acquired;
    uint32_t wave_barrier;
    uint32_t waiting_at; /* not a time: 1 + the barrier's probe, or 0 */
} clocks;

typedef struct released_workgroup {
    uint32_t start, released;
} released_workgroup;

struct raster_races {
    uint32_t count, wave_width, granule_log2;
    uint32_t now, start, barrier;           /* the last two are the workgroup's */
    uint32_t waiting_count, written_shared; /* the latter in bytes */
    bool has_synced, is_full;

    arena memory;
    hash_map pages;
    page *cache[CACHED_PAGES];
    ARRAY(released_workgroup) releases; /* in order */
    clocks invocations[];
};

raster_races *raster_races_create(uint32_t invocations, uint32_t wave_width, uint32_t granule)
{
    raster_races *r = calloc(1, sizeof *r + invocations * sizeof(clocks));
    if (r)
        *r = (raster_races){invocations, wave_width, .granule_log2 = (uint32_t)__builtin_ctz(granule)};
    return r;
}

void raster_races_destroy(raster_races *races)
{
    if (races)
        arena_free(&races->memory);
    free(races);
}

bool raster_races_is_full(const raster_races *races)
{
    return races->is_full;
}

uint32_t raster_races_written_shared(const raster_races *races)
{
    return races->written_shared;
}

static uint32_t tick(raster_races *r)
{
    r->is_full |= r->now == UINT32_MAX;
    r->now += r->now < UINT32_MAX;
    return r->now;
}

void raster_races_begin_workgroup(raster_races *races)
{
    races->start = races->barrier = tick(races);
    if (races->has_synced)
        memset(races->invocations, 0, races->count * sizeof(clocks));
    races->has_synced = false;
    races->written_shared = 0;
}

static void *allocate(raster_races *r, size_t size)
{
    void *memory = r->memory.used + size <= MAX_SHADOW_BYTES ? arena_alloc(&r->memory, 1, size) : NULL;
    r->is_full |= !memory;
    return memory;
}

/* Shared memory has the lowest addresses, where no buffer lies. NULL if the shadow is full. */
static page *find_page(raster_races *r, uintptr_t number)
{
    page **cached = &r->cache[number % CACHED_PAGES];
    if (*cached && (*cached)->number == number)
        return *cached;
    page *found = hash_map_get(&r->pages, &number, sizeof number);
    void **slot = found || r->is_full ? NULL : hash_map_slot(&r->memory, &r->pages, &number, sizeof number);
    if (slot && (found = *slot = allocate(r, sizeof *found)))
        found->number = number;
    r->is_full |= !found;
    return *cached = found;
}

static record *find_record(raster_races *r, page *p, plane which, size_t index)
{
    if (!p->planes[which])
        p->planes[which] = allocate(r, (PAGE_BYTES >> r->granule_log2) * sizeof(record));
    return p->planes[which] ? &p->planes[which][index] : NULL;
}

/* What an earlier workgroup has left in shared memory does not count. */
static inline record peek(const raster_races *r, const raster_race_access *a, const page *p, plane which,
                          size_t index)
{
    record found = p->planes[which] ? p->planes[which][index] : (record){0};
    return a->is_shared && found.time < r->start ? (record){0} : found;
}

static bool has_its_workgroup_released(const raster_races *r, uint32_t time)
{
    size_t low = 0, high = r->releases.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (r->releases.data[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low && time < r->releases.data[low - 1].released;
}

/* GLSL's usual idiom has no acquire, and reads a `coherent` buffer after the atomic. */
static inline bool is_ordered(const raster_races *r, record earlier, const raster_race_access *a,
                              bool needs_fence)
{
    bool is_own_workgroup = earlier.time >= r->start;
    if (!earlier.time || (is_own_workgroup && earlier.invocation == a->invocation))
        return true;
    const clocks *own = &r->invocations[a->invocation], *other = &r->invocations[earlier.invocation];
    if (is_own_workgroup && earlier.time < r->barrier && (!needs_fence || earlier.time < other->published))
        return true;
    uint32_t acquired = a->flags & (CHECK_IS_COHERENT | CHECK_IS_ATOMIC) ? own->observed : own->acquired;
    if (!is_own_workgroup)
        return earlier.time < acquired && has_its_workgroup_released(r, earlier.time);
    return earlier.time < MIN(acquired, other->released) ||
           (earlier.time < MIN(own->wave_barrier, other->wave_barrier) &&
            earlier.invocation / r->wave_width == a->invocation / r->wave_width);
}

static inline void judge(const raster_races *r, record earlier, const raster_race_access *a,
                         bool is_plain_write, raster_race *race)
{
    if (is_ordered(r, earlier, a, is_plain_write && !a->is_shared) || race->cause != CHECK_CAUSE_COUNT)
        return;
    race->other_probe = earlier.probe;
    race->cause = a->is_shared                ? CHECK_SHARED_RACE
                  : earlier.time < r->start   ? CHECK_WORKGROUP_RACE
                  : earlier.time < r->barrier ? CHECK_UNFENCED_RACE
                                              : CHECK_BUFFER_RACE;
}

/* 0 within a wave, 1 within the workgroup, and 2 beyond it. */
static unsigned distance(const raster_races *r, record earlier, record later)
{
    if (MIN(earlier.time, later.time) < r->start)
        return 2;
    return earlier.invocation / r->wave_width != later.invocation / r->wave_width;
}

static inline record record_of(const raster_races *r, const raster_race_access *a)
{
    return (record){r->now, (uint16_t)a->invocation, (uint16_t)a->probe};
}

/* An access replaces one that is ordered before it. Otherwise it takes the second place, if that widens the
 * pair. */
static inline void keep_pair(raster_races *r, page *p, plane pair, size_t index, const raster_race_access *a)
{
    record own = record_of(r, a), first = peek(r, a, p, pair, index), second = peek(r, a, p, pair + 1, index);
    bool takes_first = is_ordered(r, first, a, /*needs_fence=*/false);
    if (!takes_first && (first.time < r->start || (!is_ordered(r, second, a, /*needs_fence=*/false) &&
                                                   distance(r, first, own) <= distance(r, first, second))))
        return;
    record *place = find_record(r, p, pair + !takes_first, index);
    if (place)
        *place = own;
}

static void pass_release(raster_races *r, page *p, size_t index, const raster_race_access *a)
{
    clocks *own = &r->invocations[a->invocation];
    uint32_t released = peek(r, a, p, RELEASE, index).time;
    if (a->flags & CHECK_READS && released > own->observed) {
        own->observed = released;
        r->has_synced = true;
    }
    record *place =
        a->flags & CHECK_WRITES && own->released > released ? find_record(r, p, RELEASE, index) : NULL;
    if (place)
        place->time = own->released;
}

static inline void access_granule(raster_races *r, page *p, size_t index, const raster_race_access *a,
                                  raster_race *race)
{
    bool writes = a->flags & CHECK_WRITES, is_atomic = a->flags & CHECK_IS_ATOMIC;
    record write = peek(r, a, p, WRITE, index);
    if (is_atomic)
        pass_release(r, p, index, a);
    if (!writes || is_atomic || !p->planes[VALUE] || p->planes[VALUE][index].time != a->value)
        judge(r, write, a, /*is_plain_write=*/true, race);
    for (unsigned i = 0; !is_atomic && p->planes[ATOMICS] && i < 2; i++)
        judge(r, peek(r, a, p, ATOMICS + i, index), a, /*is_plain_write=*/false, race);
    for (unsigned i = 0; writes && p->planes[READS] && i < 2; i++)
        judge(r, peek(r, a, p, READS + i, index), a, /*is_plain_write=*/false, race);
    if (a->is_shared && !write.time && !peek(r, a, p, ATOMICS, index).time) {
        race->is_unwritten |= a->flags & CHECK_READS;
        r->written_shared += (uint32_t)writes << r->granule_log2;
    }

    if (writes && is_atomic) {
        keep_pair(r, p, ATOMICS, index, a);
    } else if (writes) {
        record *place = find_record(r, p, WRITE, index), *value = find_record(r, p, VALUE, index);
        if (place && value) {
            *place = record_of(r, a);
            value->time = a->value;
        }
    } else if (!is_atomic) {
        keep_pair(r, p, READS, index, a);
    }
}

void raster_races_access(raster_races *races, const raster_race_access *access, raster_race *race)
{
    *race = (raster_race){.cause = CHECK_CAUSE_COUNT};
    for (uintptr_t at = access->address; at < access->address + access->size;
         at += (uintptr_t)1 << races->granule_log2) {
        page *p = find_page(races, at / PAGE_BYTES);
        if (p)
            access_granule(races, p, at % PAGE_BYTES >> races->granule_log2, access, race);
    }
    race->is_unwritten &= !races->is_full;
}

static void note_workgroup_release(raster_races *r, uint32_t time)
{
    if (r->releases.count && r->releases.data[r->releases.count - 1].start == r->start)
        r->releases.data[r->releases.count - 1].released = time;
    else
        r->is_full |= !array_push(&r->memory, &r->releases, (released_workgroup){r->start, time});
}

void raster_races_sync(raster_races *races, uint32_t probe, uint32_t sync, const uint32_t *invocations,
                       unsigned count)
{
    uint32_t time = tick(races);
    const uint32_t to_device = IR_SYNC_RELEASE | IR_SYNC_BUFFERS | IR_SYNC_DEVICE;
    races->has_synced = true;
    if ((sync & to_device) == to_device)
        note_workgroup_release(races, time);
    for (unsigned i = 0; i < count; i++) {
        clocks *own = &races->invocations[invocations[i]];
        own->released = sync & IR_SYNC_RELEASE ? time : own->released;
        own->fenced = sync & IR_SYNC_RELEASE && sync & IR_SYNC_BUFFERS ? time : own->fenced;
        own->acquired = sync & IR_SYNC_ACQUIRE ? own->observed : own->acquired;
        own->wave_barrier = sync & IR_SYNC_SUBGROUP ? time : own->wave_barrier;
        if (sync & IR_SYNC_WORKGROUP) {
            own->waiting_at = probe + 1;
            races->waiting_count++;
        }
    }
}

bool raster_races_has_waited(const raster_races *races, uint32_t invocation)
{
    return races->invocations[invocation].waiting_at;
}

/* What one invocation has acquired, the barrier hands to all. */
bool raster_races_pass_barrier(raster_races *races, uint32_t *probes)
{
    if (!races->waiting_count)
        return true;
    uint32_t observed = 0, acquired = 0;
    bool is_together = true;
    for (uint32_t i = 0; i < races->count; i++) {
        const clocks *each = &races->invocations[i];
        observed = MAX(observed, each->observed);
        acquired = MAX(acquired, each->acquired);
        probes[i] = each->waiting_at - 1;
        is_together &= probes[i] == probes[0];
    }
    for (clocks *each = races->invocations; each < races->invocations + races->count; each++) {
        each->published = each->fenced;
        each->observed = observed;
        each->acquired = acquired;
        each->waiting_at = 0;
    }
    races->waiting_count = 0;
    races->barrier = tick(races);
    return is_together;
}
