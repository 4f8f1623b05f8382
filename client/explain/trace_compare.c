/* Walks two traces side by side. Two profiles differ in the last bits of almost any division or sine, and the
 * first such step is seldom the cause of a visible difference. So we look for the first step that differs by
 * more than rounding explains, and settle for the first that differs at all only if there is none. */
#include <math.h>

#include "client/explain/sources.h"
#include "client/explain/trace.h"

enum {
    EXACT_DIGITS = 9
};

/* Of the largest component of a value, or of 1/64 if that is larger. It is about 100 units in the last place.
 */
static const double rounding_share = 1e-5, least_scale = 1.0 / 64;

typedef struct parting {
    const trace_event *events[2];
    const trace_step *steps[2]; /* either is NULL where its run has ended */
} parting;

static bool is_same_site(const observe_site *a, const observe_site *b)
{
    return a->kind == b->kind && a->line == b->line && strcmp(a->types, b->types) == 0 &&
           strcmp(a->name, b->name) == 0;
}

static bool differ(const trace_step *a, const trace_step *b, double tolerance)
{
    trace_values x = trace_values_of(a), y = trace_values_of(b);
    double scale = least_scale;
    for (unsigned i = 0; i < x.count; i++)
        scale = isfinite(x.numbers[i]) ? fmax(scale, fabs(x.numbers[i])) : scale;
    for (unsigned i = 0; i < x.count; i++) {
        double p = x.numbers[i], q = y.numbers[i];
        if (p != q && !(isnan(p) && isnan(q)) &&
            !(strchr("fd", x.types[i]) && fabs(p - q) <= tolerance * scale))
            return true;
    }
    return false;
}

/* A NaN's own step is left out, since the value that follows says the same in both runs' terms. */
static const trace_step *step_at(const trace_event *e, size_t *index)
{
    while (*index < e->steps.count && e->steps.data[*index].site->kind == OBSERVE_NAN)
        ++*index;
    return *index < e->steps.count ? &e->steps.data[(*index)++] : NULL;
}

static bool is_same_primitive(const observe_event *a, const observe_event *b)
{
    return a->pass == b->pass && a->draw == b->draw && a->primitive == b->primitive;
}

static bool find_parting(const trace *t, const trace *other, double tolerance, parting *p)
{
    for (size_t i = 0; i < MAX(t->events.count, other->events.count); i++) {
        *p = (parting){.events = {i < t->events.count ? &t->events.data[i] : NULL,
                                  i < other->events.count ? &other->events.data[i] : NULL}};
        const trace_event *a = p->events[0], *b = p->events[1];
        if (!a || !b || !is_same_primitive(&a->source->facts, &b->source->facts))
            return true;
        for (size_t next[2] = {0, 0}; a->steps.count && b->steps.count;) {
            const trace_step *x = p->steps[0] = step_at(a, &next[0]), *y = p->steps[1] = step_at(b, &next[1]);
            if (!x && !y)
                break;
            if (!x || !y || !is_same_site(x->site, y->site) || differ(x, y, tolerance))
                return true;
        }
        if (a->source->facts.outcome != b->source->facts.outcome)
            return true;
    }
    return false;
}

static const char *describe_side(const trace *t, const parting *p, int side)
{
    arena *a = t->observation->memory;
    const trace_step *step = p->steps[side];
    if (step && !step->site->line)
        return trace_describe_step(a, step, EXACT_DIGITS);
    if (step)
        return arena_printf(a, "line %u: %s", step->site->line, trace_describe_step(a, step, EXACT_DIGITS));
    if (p->steps[!side] || !p->events[side])
        return p->events[side] ? "the shader has ended" : "no further primitive covers the pixel";
    const char *lines = trace_describe_event(t, p->events[side]);
    return arena_printf(a, "%.*s", (int)strcspn(lines, "\n"), lines);
}

void trace_compare(trace *t, const trace *other, const char *other_name)
{
    arena *a = t->observation->memory;
    parting p;
    bool is_clear = find_parting(t, other, rounding_share, &p);
    if (!is_clear && !find_parting(t, other, 0, &p))
        return;
    const trace_step *step = p.steps[0] ?: p.steps[1];
    t->parting_step = step;
    t->parting = arena_printf(a, "the runs part %s%s%s\n  here: %s\n  under %s: %s",
                              is_clear ? "" : "only by rounding, first ", step ? "at " : "before any shader",
                              step ? trace_describe_place(a, step) : "", describe_side(t, &p, 0), other_name,
                              describe_side(other, &p, 1));
}
