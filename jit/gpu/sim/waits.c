/* The scoreboard behind waits.h. */
#include "jit/gpu/sim/waits.h"

static const rdna_counter COUNTER_OF[RDNA_EVENT_COUNT] = {
    [RDNA_VECTOR_LOAD] = RDNA_VMCNT,  [RDNA_VECTOR_STORE] = RDNA_VSCNT,    [RDNA_SCALAR_LOAD] = RDNA_LGKMCNT,
    [RDNA_LDS_ACCESS] = RDNA_LGKMCNT, [RDNA_PARAMETER_LOAD] = RDNA_EXPCNT, [RDNA_EXPORT] = RDNA_EXPCNT,
};

static const char *const COUNTER_NAMES[RDNA_COUNTER_COUNT] = {"vmcnt", "lgkmcnt", "expcnt", "vscnt"};

/* A wave stalls before a counter would overflow, so an access is done once this many later ones have started.
 */
static const uint32_t COUNTER_LIMITS[RDNA_COUNTER_COUNT] = {63, 63, 7, 63};

static void wait(rdna_in_flight *f, const rdna_timing *timing)
{
    for (rdna_event event = RDNA_VECTOR_LOAD; event < RDNA_EVENT_COUNT; event++) {
        uint32_t count = timing->counts[COUNTER_OF[event]];
        if ((timing->waits >> COUNTER_OF[event] & 1) && f->started[event] - f->finished[event] > count &&
            (event != RDNA_SCALAR_LOAD || !count))
            f->finished[event] = f->started[event] - count;
    }
}

static unsigned first_slot(const rdna_use *use)
{
    return use->first + (use->is_vector ? 0 : RDNA_MAX_VECTORS);
}

/* Whether a use must wait for an earlier access to its register. A load may follow another of its kind into
 * the same register, if those keep their order. */
static bool conflicts(const rdna_use *use, rdna_event own, rdna_event earlier)
{
    if (earlier == RDNA_EXPORT)
        return use->is_written;
    return !use->is_written || own != earlier || own == RDNA_SCALAR_LOAD;
}

static bool check_use(const rdna_in_flight *f, const rdna_use *use, rdna_event own, tw_error *error)
{
    for (unsigned i = 0, slot = first_slot(use); i < use->count; i++, slot++) {
        rdna_event earlier = f->latest[slot].event;
        if (f->latest[slot].number > f->finished[earlier] && conflicts(use, own, earlier))
            return error_set(error, "an s_waitcnt is missing: %c%u is %s before %s has been waited for",
                             use->is_vector ? 'v' : 's', use->first + i, use->is_written ? "written" : "read",
                             COUNTER_NAMES[COUNTER_OF[earlier]]);
    }
    return true;
}

static void start(rdna_in_flight *f, const rdna_timing *timing)
{
    uint32_t number = ++f->started[timing->event], limit = COUNTER_LIMITS[COUNTER_OF[timing->event]];
    if (timing->event != RDNA_SCALAR_LOAD && number - f->finished[timing->event] > limit)
        f->finished[timing->event] = number - limit;
    for (const rdna_use *use = timing->uses.items; use < timing->uses.items + timing->uses.count; use++) {
        for (unsigned i = 0; (use->is_written || timing->event == RDNA_EXPORT) && i < use->count; i++) {
            f->latest[first_slot(use) + i].number = number;
            f->latest[first_slot(use) + i].event = timing->event;
        }
    }
}

bool rdna_track_waits(rdna_in_flight *in_flight, const rdna_timing *timing, tw_error *error)
{
    if (timing->waits)
        wait(in_flight, timing);
    for (unsigned i = 0; i < timing->uses.count; i++) {
        if (!check_use(in_flight, &timing->uses.items[i], timing->event, error))
            return false;
    }
    if (timing->needs_stores &&
        in_flight->finished[RDNA_VECTOR_STORE] < in_flight->started[RDNA_VECTOR_STORE])
        return error_set(error, "an s_waitcnt is missing: the next stage may start before vscnt has been "
                                "waited for");
    if (timing->event)
        start(in_flight, timing);
    return true;
}
