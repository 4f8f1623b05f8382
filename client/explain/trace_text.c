/* Puts a trace into words, for the terminal and for the page. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "client/explain/sources.h"
#include "client/explain/trace.h"

enum {
    DIGITS = 6,
    ROUNDS_BEFORE_FOLD = 2, /* the last is shown too */
    LONGEST_UNFOLDED = 4,
    PLACE_WIDTH = 22
};

const char *const trace_outcomes[] = {"written", "discarded", "depth_failed", "stencil_failed"};

static const char *describe_numbers(arena *a, const double *numbers, const char *types, unsigned count,
                                    int digits)
{
    text_buffer text = {0};
    for (unsigned i = 0; i < count; i++) {
        text_print(a, &text, i ? ", " : count > 1 ? "(" : "");
        if (types && types[i] == 'b')
            text_print(a, &text, numbers[i] != 0 ? "true" : "false");
        else if (isnan(numbers[i]))
            text_print(a, &text, "NaN");
        else
            text_print(a, &text, "%.*g", !types || strchr("fd", types[i]) ? digits : 20, numbers[i]);
    }
    text_print(a, &text, "%s", count > 1 ? ")" : "");
    return text.data;
}

static const char *describe_group(arena *a, const trace_values *v, unsigned group, int digits)
{
    unsigned start = v->starts[group];
    return describe_numbers(a, &v->numbers[start], &v->types[start], v->starts[group + 1] - start, digits);
}

static const char *describe_color(arena *a, const double color[4])
{
    return describe_numbers(a, color, NULL, 4, DIGITS - 2);
}

const char *trace_name(arena *a, const trace_step *step)
{
    const char *name = step->site->name;
    if (!strchr(name, '#'))
        return name;
    trace_values v = trace_values_of(step);
    text_buffer text = {0};
    for (unsigned group = 0; *name; name++) {
        if (*name == '#' && group + 1 < v.group_count)
            text_print(a, &text, "%s", describe_group(a, &v, group++, DIGITS));
        else
            text_append(a, &text, name, 1);
    }
    return text.data;
}

/* The driver names an operation as SPIR-V does. */
static const char *describe_operation(arena *a, const char *name, const trace_values *v, int digits)
{
    static const char *const operators[][2] = {
        {"OpFAdd", "+"}, {"OpFSub", "-"}, {"OpFMul", "*"}, {"OpFDiv", "/"}, {"Times", "*"}};
    for (size_t i = 0; v->group_count == 2 && i < COUNT_OF(operators); i++) {
        if (strstr(name, operators[i][0]))
            return arena_printf(a, "%s %s %s", describe_group(a, v, 0, digits), operators[i][1],
                                describe_group(a, v, 1, digits));
    }
    name = strchr(name, ' ') ? strchr(name, ' ') + 1 : name + strlen("Op");
    name += name[0] == 'F' && isupper((unsigned char)name[1]);
    text_buffer text = {0};
    for (; *name; name++)
        text_print(a, &text, "%c", tolower((unsigned char)*name));
    for (unsigned i = 0; i < v->group_count; i++)
        text_print(a, &text, "%s%s", i ? ", " : "(", describe_group(a, v, i, digits));
    return arena_printf(a, "%s)", text.data);
}

static const char *describe(arena *a, const trace_step *step, int digits)
{
    const observe_site *site = step->site;
    trace_values v = trace_values_of(step);
    const char *value = v.group_count ? describe_group(a, &v, v.group_count - 1, digits) : "";
    switch (site->kind) {
    case OBSERVE_CALL:
        return arena_printf(a, "call %s", site->name);
    case OBSERVE_LOOP:
        return arena_printf(a, "loop of %u round%s", step->round, step->round == 1 ? "" : "s");
    case OBSERVE_ROUND:
        return arena_printf(a, "round %u", step->round);
    case OBSERVE_DISCARD:
        return "discard";
    case OBSERVE_NAN:
        return arena_printf(a, "%s gives NaN", describe_operation(a, site->name, &v, digits));
    case OBSERVE_OUTPUT:
        return arena_printf(a, "output %s is %s", site->name, value);
    case OBSERVE_SAMPLE:
        return arena_printf(a, "%s at %s%s%s gives %s", site->name, describe_group(a, &v, 0, digits),
                            v.starts[2] > v.starts[1] ? ", level " : "", describe_group(a, &v, 1, digits - 3),
                            value);
    default:
        return arena_printf(a, strcmp(site->name, "return") == 0 ? "%s %s" : "%s = %s", trace_name(a, step),
                            value);
    }
}

const char *trace_describe_step(arena *a, const trace_step *step, int digits)
{
    return sources_printable(a, describe(a, step, digits ?: DIGITS));
}

const char *trace_describe_place(arena *a, const trace_step *step)
{
    text_buffer text = {0};
    text_print(a, &text, step->site->line ? "%s:%u" : "the shader's end%.0s%.0u", step->site->file,
               step->site->line);
    for (const trace_step *outer = step->parent; outer; outer = outer->parent) {
        if (outer->site->kind == OBSERVE_CALL)
            text_print(a, &text, ", in %s, called at %s:%u", outer->site->name, outer->site->file,
                       outer->site->line);
        else if (outer->site->kind == OBSERVE_ROUND)
            text_print(a, &text, ", in round %u of the loop at line %u", outer->round, outer->site->line);
    }
    return sources_printable(a, text.data);
}

static void describe_primitive(const observation *o, const observed_event *e, text_buffer *text)
{
    static const char *const fates[] = {"written", "discarded", "it fails the depth test",
                                        "it fails the stencil test"};
    arena *a = o->memory;
    const observe_event *facts = &e->facts;
    uint64_t pass = facts->pass - o->request.first_pass;
    const char *label = *e->label ? e->label : pass < o->pass_names.count ? o->pass_names.data[pass] : NULL;
    if (!o->picture.pixels && !o->request.traces_invocation)
        text_print(a, text, "frame %u, ", facts->frame);
    if (o->request.traces_invocation)
        text_print(a, text, "dispatch");
    else
        text_print(a, text, "pass %" PRIu64 ", draw %u", pass, facts->draw);
    if (label)
        text_print(a, text, " (%s)", sources_printable(a, label));
    if (!o->request.traces_invocation)
        text_print(a, text, ", primitive %u%s%.0u: %s", facts->primitive, facts->layer ? ", layer " : "",
                   facts->layer, fates[facts->outcome]);
}

const char *trace_describe_event(const trace *t, const trace_event *e)
{
    arena *a = t->observation->memory;
    const observe_event *facts = &e->source->facts;
    text_buffer text = {0};
    describe_primitive(t->observation, e->source, &text);
    if (facts->has_depth)
        text_print(a, &text, "\n  its depth is %.8g, and the pixel's was %.8g", facts->depth,
                   facts->stored_depth);
    for (uint32_t left = facts->outcome == OBSERVE_WRITTEN ? facts->samples : 0; left; left &= left - 1)
        text_print(a, &text, "%s%d",
                   left != facts->samples ? ", "
                   : left & (left - 1)    ? "\n  it covers the samples "
                                          : "\n  it covers sample ",
                   __builtin_ctz(left));
    for (unsigned slot = 0; facts->outcome == OBSERVE_WRITTEN && slot < OBSERVE_MAX_TARGETS; slot++) {
        if (facts->targets >> slot & 1)
            text_print(a, &text, "\n  colour%s%.0u goes from %s to %s", slot ? " " : "", slot,
                       describe_color(a, facts->before[slot]), describe_color(a, facts->after[slot]));
    }
    if (facts->is_cut_short)
        text_print(a, &text, "\n  it took too many steps, and only the first %zu are kept", e->steps.count);
    return text.data;
}

const char *trace_summarize(const trace *t)
{
    arena *a = t->observation->memory;
    uint32_t place[3];
    double color[4];
    text_buffer text = {0};
    trace_place(t, place);
    if (t->observation->request.traces_invocation)
        text_print(a, &text, "invocation (%u, %u, %u)%s", place[0], place[1], place[2],
                   t->events.count ? "" : " never ran");
    else
        text_print(a, &text, "pixel (%u, %u) %s%s%s", place[0], place[1],
                   trace_color(t, color) ? "is " : "is in no pass",
                   trace_color(t, color) ? describe_color(a, color) : "",
                   t->events.count ? "" : "; no primitive covers it");
    array_foreach (e, &t->events) {
        if (!e->first_nan)
            continue;
        text_print(a, &text, "\nthe first NaN is at %s\n  %s", trace_describe_place(a, e->first_nan),
                   trace_describe_step(a, e->first_nan, 0));
        break;
    }
    if (t->parting)
        text_print(a, &text, "\n%s", t->parting);
    return text.data;
}

typedef struct printer {
    FILE *out;
    const trace *trace;
    const trace_event *event;
    const string_list *opened;
    arena *memory;
} printer;

static bool holds(const printer *p, const trace_step *outer, const trace_step *step)
{
    return (uintptr_t)step >= (uintptr_t)outer &&
           (uintptr_t)step < (uintptr_t)(p->event->steps.data + outer->end);
}

static bool is_folded(const printer *p, const trace_step *step)
{
    if (step->site->kind != OBSERVE_ROUND || step->parent->round <= LONGEST_UNFOLDED ||
        step->round <= ROUNDS_BEFORE_FOLD || step->round == step->parent->round ||
        holds(p, step, p->event->first_nan) || holds(p, step, p->trace->parting_step))
        return false;
    for (size_t i = 0; p->opened && i < p->opened->count; i++) {
        if (strcmp(p->opened->items[i], "all") == 0 ||
            strtoul(p->opened->items[i], NULL, 10) == step->site->line)
            return false;
    }
    return true;
}

static void print_line(const printer *p, const observe_site *site, int depth, const char *text)
{
    const char *place = site->line ? arena_printf(p->memory, "%s:%u", basename(site->file), site->line) : "";
    fprintf(p->out, "  %-*s %*s%s\n", PLACE_WIDTH, sources_printable(p->memory, place), 2 * depth, "", text);
}

static void print_step(const printer *p, const trace_step *step, int depth)
{
    const observe_site *site = step->site;
    const char *text = trace_describe_step(p->memory, step, 0);
    if (site->kind == OBSERVE_ASSIGN && sources_is_listing(site->file)) {
        const char *instruction = sources_line(p->trace->observation, site->file, site->line);
        text = arena_printf(p->memory, "%-36s ; %s", text,
                            sources_printable(p->memory, strstr(instruction, "Op") ?: ""));
    }
    const char *mark = step == p->event->first_nan      ? "    <- the first NaN"
                       : step == p->trace->parting_step ? "    <- the runs part"
                                                        : "";
    print_line(p, site, depth, arena_printf(p->memory, "%s%s", text, mark));
}

static void print_steps(const printer *p, uint32_t first, uint32_t end, int depth)
{
    const trace_step *steps = p->event->steps.data;
    for (uint32_t i = first; i < end; i = steps[i].end) {
        if (!is_folded(p, &steps[i])) {
            print_step(p, &steps[i], depth);
            print_steps(p, i + 1, steps[i].end, depth + 1);
            continue;
        }
        uint32_t from = steps[i].round;
        while (is_folded(p, &steps[steps[i].end]))
            i = steps[i].end;
        print_line(p, steps[i].site, depth,
                   arena_printf(p->memory, "rounds %u to %u are folded; --open %u shows them", from,
                                steps[i].round, steps[i].site->line));
    }
}

void trace_print(FILE *out, const trace *t, const string_list *opened)
{
    const char *listing = "";
    array_foreach (e, &t->events) {
        fprintf(out, "%s\n", trace_describe_event(t, e));
        const char *file = e->steps.count ? e->steps.data->site->file : "";
        if (sources_is_listing(file) && strcmp(file, listing) != 0 &&
            sources_lines(t->observation, file)->count)
            fprintf(out, "  the shader has no source lines, so these are those of %s\n", listing = file);
        print_steps(&(printer){out, t, e, opened, t->observation->memory}, 0, (uint32_t)e->steps.count, 0);
        fputc('\n', out);
    }
    fprintf(out, "%s\n", trace_summarize(t));
}
