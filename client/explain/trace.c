/* Turns the flat list of reports into a tree, and leaves out what the shader's author did not write. */
#include "client/explain/trace.h"

#include <math.h>

typedef struct builder {
    trace_event *event;
    trace_step *open; /* the innermost call, loop or round */
} builder;

trace_values trace_values_of(const trace_step *step)
{
    trace_values v = {0};
    const uint32_t *words = step->words;
    for (const char *type = step->site->types; *type; type++) {
        if (*type == ' ') {
            v.starts[++v.group_count] = v.count;
            continue;
        }
        v.types[v.count] = *type;
        v.numbers[v.count++] = observe_take_value(*type, &words);
    }
    return v;
}

static bool has_nan(const trace_step *step)
{
    trace_values v = trace_values_of(step);
    for (unsigned i = 0; i < v.count; i++) {
        if (isnan(v.numbers[i]))
            return true;
    }
    return false;
}

/* A loop that holds nothing but rounds is one that the compiler has made, to fill an array. */
static void close_innermost(builder *b)
{
    trace_step *step = b->open, *steps = b->event->steps.data;
    b->open = (trace_step *)step->parent;
    step->end = (uint32_t)b->event->steps.count;
    if (step->site->kind == OBSERVE_LOOP && step->round && steps + step->end == step + 1 + step->round)
        b->event->steps.count = (size_t)(step - steps);
}

/* Closes all that is inside the innermost open step of a site, or with NULL of any call. A `return` or a
 * `break` may have left those without their own ends. Returns that step, or NULL. */
static trace_step *close_inside(builder *b, const observe_site *site)
{
    trace_step *found = b->open;
    while (found && (site ? found->site != site : found->site->kind != OBSERVE_CALL))
        found = (trace_step *)found->parent;
    while (found && b->open != found)
        close_innermost(b);
    return found;
}

/* The front end calls mainImage from a main of its own, through variables of its own. */
static bool is_ours(const observe_site *site)
{
    bool is_call = site->kind == OBSERVE_CALL || site->kind == OBSERVE_RETURN;
    return is_call ? observe_is_shadertoy_entry(site->name)
                   : strncmp(site->name, "tilewave_", strlen("tilewave_")) == 0;
}

/* An assignment to a swizzle comes as one store for each component. */
static bool continues(const trace_step *last, const trace_step *step)
{
    return last->parent == step->parent && last->site->is_partial && step->site->is_partial &&
           last->site->line == step->site->line && last->site < step->site &&
           strcmp(last->site->name, step->site->name) == 0;
}

/* The three sites of a loop follow each other: its start, its rounds and its end. */
static void add_report(builder *b, const observe_site *site, const uint32_t *words)
{
    trace_event *e = b->event;
    trace_step step = {.site = site, .words = words};
    if (site->kind == OBSERVE_RETURN || site->kind == OBSERVE_LOOP_END) {
        if (close_inside(b, site->kind == OBSERVE_RETURN ? NULL : site - 2))
            close_innermost(b);
        return;
    }
    if (site->kind == OBSERVE_ROUND) {
        trace_step *loop = close_inside(b, site - 1);
        if (!loop)
            return;
        step.round = ++loop->round;
    }
    if (site->kind == OBSERVE_NAN && (e->first_nan || has_nan(&step)))
        return;
    step.parent = b->open;
    e->steps.count -= e->steps.count && continues(&e->steps.data[e->steps.count - 1], &step);
    step.end = (uint32_t)e->steps.count + 1;
    trace_step *added = &e->steps.data[e->steps.count++];
    *added = step;
    if (site->kind == OBSERVE_CALL || site->kind == OBSERVE_LOOP || site->kind == OBSERVE_ROUND)
        b->open = added;
    if (!e->first_nan && (site->kind == OBSERVE_NAN || has_nan(added)))
        e->first_nan = added;
}

/* Adds each report to the builder, unless that is NULL, and returns their number. */
static size_t walk_reports(const observed_event *source, builder *b)
{
    size_t count = 0;
    for (const uint32_t *at = source->words, *end = at + source->word_count; at < end; count++) {
        const observe_site *site = &source->shader->sites[*at++];
        if (b && !is_ours(site))
            add_report(b, site, at);
        at += observe_word_count(site->types);
    }
    return count;
}

trace trace_build(observation *o)
{
    trace t = {.observation = o};
    array_foreach (source, &o->events) {
        trace_event e = {.source = source};
        builder b = {&e, NULL};
        /* Steps point at each other, so their array must not move. */
        e.steps.data = arena_array(o->memory, trace_step, walk_reports(source, NULL));
        walk_reports(source, &b);
        while (b.open)
            close_innermost(&b);
        array_push(o->memory, &t.events, e);
    }
    return t;
}

void trace_place(const trace *t, uint32_t place[3])
{
    const observation *o = t->observation;
    memcpy(place, o->request.traced, sizeof o->request.traced);
    place[1] = observation_row(o, place[1], o->request.pass_size[1]);
}

/* A scene's picture is the truth, since it may drop the alpha or come from another pass than the last. */
bool trace_color(const trace *t, double color[4])
{
    const observation *o = t->observation;
    uint32_t place[3];
    trace_place(t, place);
    for (int c = 0; o->picture.pixels && c < 4; c++)
        color[c] = picture_value(&o->picture, (size_t)place[1] * o->picture.width + place[0], c);
    for (size_t i = o->passes.count; !o->picture.pixels && i-- > 0;) {
        const observe_event *pass = &o->passes.data[i];
        if (pass->targets)
            return memcpy(color, pass->after[__builtin_ctz(pass->targets)], sizeof pass->after[0]);
    }
    return o->picture.pixels;
}
