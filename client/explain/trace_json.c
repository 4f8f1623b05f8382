/* A trace as `trace --json` prints it. docs/debugging.md lists the fields. */
#include <math.h>

#include "base/json/json_text.h"
#include "client/explain/sources.h"
#include "client/explain/trace.h"

/* JSON has no number for these three. */
static json_t *number_to_json(double number)
{
    if (!isfinite(number))
        return json_string(isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

static json_t *numbers_to_json(const double *numbers, unsigned count)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < count; i++)
        json_array_append_new(list, number_to_json(numbers[i]));
    return list;
}

static json_t *group_to_json(const trace_values *v, unsigned group)
{
    return numbers_to_json(&v->numbers[v->starts[group]], v->starts[group + 1] - v->starts[group]);
}

/* With the lines of the calls that led there, and the rounds of the loops around it, outermost first. */
static json_t *place_to_json(const trace *t, const trace_step *step)
{
    if (sources_is_listing(step->site->file))
        sources_lines(t->observation, step->site->file);
    json_t *calls = json_array(), *rounds = json_array();
    for (const trace_step *outer = step->parent; outer; outer = outer->parent) {
        if (outer->site->kind == OBSERVE_CALL)
            json_array_insert_new(calls, 0, json_integer(outer->site->line));
        else if (outer->site->kind == OBSERVE_ROUND)
            json_array_insert_new(rounds, 0, json_integer(outer->round));
    }
    return json_pack("{s:o, s:i, s:o, s:o}", "file", json_of_text(step->site->file), "line", step->site->line,
                     "calls", calls, "rounds", rounds);
}

static json_t *step_to_json(const trace *t, const trace_step *step)
{
    json_t *object = place_to_json(t, step);
    trace_values v = trace_values_of(step);
    json_object_set_new(object, "name", json_of_text(trace_name(t->observation->memory, step)));
    json_object_set_new(object, "value", group_to_json(&v, v.group_count - 1));
    if (step->site->kind == OBSERVE_SAMPLE) {
        json_object_set_new(object, "coordinates", group_to_json(&v, 0));
        json_object_set_new(object, "level",
                            v.starts[2] > v.starts[1] ? number_to_json(v.numbers[v.starts[1]]) : json_null());
    }
    return object;
}

static json_t *nan_to_json(const trace *t, const trace_step *step)
{
    json_t *object = place_to_json(t, step), *operands = json_array();
    trace_values v = trace_values_of(step);
    for (unsigned i = 0; step->site->kind == OBSERVE_NAN && i < v.group_count; i++)
        json_array_append_new(operands, group_to_json(&v, i));
    json_object_set_new(object, "operands", operands);
    json_object_set_new(object, "message",
                        json_of_text(trace_describe_step(t->observation->memory, step, 0)));
    return object;
}

static void add_steps(const trace *t, const trace_event *e, json_t *object)
{
    json_t *steps = json_array(), *samples = json_array(), *outputs = json_object();
    array_foreach (step, &e->steps) {
        observe_kind kind = step->site->kind;
        if (kind == OBSERVE_ASSIGN || kind == OBSERVE_SAMPLE) {
            json_array_append_new(kind == OBSERVE_ASSIGN ? steps : samples, step_to_json(t, step));
        } else if (kind == OBSERVE_OUTPUT) {
            trace_values v = trace_values_of(step);
            json_object_set_new(outputs, step->site->name, group_to_json(&v, 0));
        }
    }
    json_object_update_new(object, json_pack("{s:o, s:o, s:o, s:o}", "first_nan",
                                             e->first_nan ? nan_to_json(t, e->first_nan) : json_null(),
                                             "outputs", outputs, "samples", samples, "steps", steps));
}

static json_t *event_to_json(const trace *t, const trace_event *e)
{
    const observe_event *facts = &e->source->facts;
    json_t *object = json_pack("{s:I, s:I, s:I, s:I, s:o, s:s, s:b}", "frame", (json_int_t)facts->frame,
                               "pass", (json_int_t)(facts->pass - t->observation->request.first_pass), "draw",
                               (json_int_t)facts->draw, "primitive", (json_int_t)facts->primitive, "label",
                               json_of_text(e->source->label), "outcome", trace_outcomes[facts->outcome],
                               "cut_short", facts->is_cut_short);
    if (facts->has_depth)
        json_object_update_new(object, json_pack("{s:o, s:o}", "depth", number_to_json(facts->depth),
                                                 "stored_depth", number_to_json(facts->stored_depth)));
    if (facts->samples)
        json_object_set_new(object, "sample_mask", json_integer(facts->samples));
    if (facts->targets) {
        int slot = __builtin_ctz(facts->targets);
        json_object_update_new(object,
                               json_pack("{s:o, s:o}", "before", numbers_to_json(facts->before[slot], 4),
                                         "after", numbers_to_json(facts->after[slot], 4)));
    }
    add_steps(t, e, object);
    return object;
}

json_t *trace_to_json(const trace *t)
{
    uint32_t place[3];
    double color[4];
    trace_place(t, place);
    bool is_invocation = t->observation->request.traces_invocation;
    json_t *object = json_pack("{s:o}", is_invocation ? "invocation" : "pixel",
                               numbers_to_json((double[]){place[0], place[1], place[2]}, 2 + is_invocation));
    if (!is_invocation)
        json_object_set_new(object, "color", trace_color(t, color) ? numbers_to_json(color, 4) : json_null());
    if (t->parting) {
        json_t *parting = t->parting_step ? place_to_json(t, t->parting_step) : json_object();
        json_object_set_new(parting, "message", json_of_text(t->parting));
        json_object_set_new(object, "parting", parting);
    }
    json_t *events = json_array();
    array_foreach (e, &t->events)
        json_array_append_new(events, event_to_json(t, e));
    json_object_set_new(object, "events", events);
    return object;
}
