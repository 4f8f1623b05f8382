/* Finds each source loop's trip count as its author would count it: how often the body starts.
 *
 * The IR has no notion of a body. The test of a `for` loop and a `break` at the top of a `do` loop come to
 * look alike, and a loop with no effect or no second iteration disappears. So this works on a copy of the
 * shader with two probes in each loop, one where the loop is entered and one where its body starts. A
 * probe is a store to an output that does not exist, so no pass may drop or reorder it. After
 * pass_prepare, the loop analysis and the position of the body's probe among the exits give the count.
 */
#include <inttypes.h>

#include "passes/loops/report.h"

enum {
    PROBE_LOCATION = 1 << 30, /* a probe's location is this plus the number of its loop */
    PROBE_ENTRY = 0,          /* a probe's component tells its kind */
    PROBE_BODY = 1,
    EXTRA_EFFORT = 1 << 25,
};

/* Whether it is the test of a `for` or `while`: `if c {} else { break loop }`, with the break written first.
 * The SPIR-V reader writes the blocks of the source's own `if` statements in order, and only a loop's test
 * the other way round. */
static bool is_own_test(const ir_instr *instr, const ir_instr *loop)
{
    if (instr->op != IR_OP_IF)
        return false;
    const ir_instr *stay = instr->control->blocks[0].first, *leave = instr->control->blocks[1].last;
    return stay->join == &instr->control->exit && leave->join == &loop->control->exit && leave->id < stay->id;
}

/* How many instructions of a loop's first scope come before its body. */
static size_t test_length(const ir_instr *loop)
{
    const ir_instr *scope = ir_body(loop)->first;
    size_t length = 0;
    for (const ir_instr *instr = scope->op == IR_OP_SCOPE ? ir_body(scope)->first : NULL; instr;
         instr = instr->next) {
        length++;
        if (is_own_test(instr, loop))
            return length;
    }
    return 0;
}

static ir_instr *skip_test(const ir_instr *loop, size_t length)
{
    ir_instr *body = length ? ir_body(ir_body(loop)->first)->first : ir_body(loop)->first;
    while (length--)
        body = body->next;
    return body;
}

ir_instr *loop_body_start(const ir_instr *loop)
{
    return skip_test(loop, test_length(loop));
}

static void add_probe(ir_function *fn, ir_instr *before, const ir_instr *loop, uint32_t kind)
{
    ir_builder b = ir_builder_before(fn, before);
    ir_instr *store = ir_emit(&b, IR_OP_STORE_OUTPUT, IR_VOID, ir_i32(&b, 0));
    store->imm[0] = PROBE_LOCATION + loop->imm[0];
    store->imm[1] = kind;
}

static void add_probes(ir_function *original, ir_function *copy, const loop_report *report)
{
    pass_instrs originals = loop_list(original), loops = loop_list(copy);
    /* Go from the outside in, so that the probes of inner loops do not shift the instructions that
     * test_length counted. */
    for (size_t i = loops.count; i-- > 0;) {
        size_t length = test_length(originals.data[i]);
        ir_instr *loop = loops.data[i], *body = skip_test(loop, length);
        loop_entry_of(report, loop)->tests_first = length > 0;
        add_probe(copy, loop, loop, PROBE_ENTRY);
        add_probe(copy, body, loop, PROBE_BODY);
    }
}

static void add_copy(loop_entry *entry, loop_trip_range trips, const char *unknown_because)
{
    if (!entry->is_reached) {
        entry->min_trips = trips.earliest;
        entry->max_trips = trips.latest;
    } else if (trips.earliest != entry->min_trips || trips.latest != entry->max_trips) {
        entry->min_trips = MIN(entry->min_trips, trips.earliest);
        entry->max_trips = MAX(entry->max_trips, trips.latest);
        entry->unknown_because = "it differs between the places that call it";
    }
    if (!loop_is_exact(trips))
        entry->unknown_because = unknown_because;
    entry->is_reached = true;
}

static const char *why_unknown(arena *a, const loop_info *info)
{
    array_foreach (exit, &info->exits) {
        if (exit->range.earliest != info->last.earliest || loop_is_exact(exit->range))
            continue;
        const loop_branch *branch = loop_last_branch(exit);
        uint32_t line = (branch ? branch->instr : exit->top)->source_location.line;
        if (exit->range.earliest == LOOP_NEVER)
            return arena_printf(a, "the condition at line %u never ends it", line);
        if (exit->is_certain && exit->is_computable)
            return arena_printf(
                a, "the condition at line %u does not end it in the first %" PRIu64 " iterations", line,
                exit->range.earliest);
        return arena_printf(
            a, "the exit at line %u depends on values that are known only when the shader runs", line);
    }
    return info->exits.count ? "its exits depend on values that are known only when the shader runs"
                             : "it has no exit";
}

static bool may_kill(const ir_instr *loop)
{
    ir_foreach_nested (instr, loop) {
        if (ir_is_kill(instr))
            return true;
    }
    return false;
}

static uint64_t plus(uint64_t iteration, bool one)
{
    return iteration == LOOP_NEVER ? iteration : iteration + one;
}

/* Converts the iterations of a loop's exits into a trip count. An exit before the probe ends the loop
 * before that iteration's body starts, and an exit after the probe adds one trip. */
static loop_trip_range count_probes(const ir_instr *loop, const ir_instr *body_probe)
{
    const loop_info *info = loop->control->loop_info;
    if (ir_parent(body_probe) != loop)
        return (loop_trip_range){0, plus(info->last.latest, /*one=*/true)};
    loop_trip_range trips = {LOOP_NEVER, LOOP_NEVER};
    const ir_instr *top = ir_body(loop)->first;
    bool is_past = false;
    array_foreach (exit, &info->exits) {
        for (; top != exit->top; top = top->next)
            is_past |= top == body_probe;
        trips.earliest = MIN(trips.earliest, plus(exit->range.earliest, is_past));
        trips.latest = MIN(trips.latest, plus(exit->range.latest, is_past));
    }
    return trips;
}

static void count_copy(const ir_module *source, loop_entry *entry, const ir_instr *entry_probe,
                       const ir_instr *body_probe)
{
    const ir_instr *loop = ir_parent(body_probe);
    while (loop && (loop->op != IR_OP_LOOP || PROBE_LOCATION + loop->imm[0] != body_probe->imm[0]))
        loop = ir_parent(loop);
    if (!loop) {
        const ir_instr *next = entry_probe;
        while (next && next != body_probe && !ir_has_trait(next, IR_CONSTRUCT))
            next = next->next;
        add_copy(entry, (loop_trip_range){next == body_probe, 1},
                 "its test depends on values that are known only when the shader runs");
        return;
    }
    if (!entry->inductions.count)
        loop_report_describe(source, loop->control->loop_info, entry);
    loop_trip_range trips = count_probes(loop, body_probe);
    if (trips.earliest > 1 && may_kill(loop))
        add_copy(entry, (loop_trip_range){1, trips.latest}, "a discard may end it");
    else
        add_copy(entry, trips, why_unknown(source->arena, loop->control->loop_info));
}

static void count_copies(const ir_module *source, const ir_module *module, const loop_report *report)
{
    /* For each source loop, the entry probe of a copy whose body probe has not been seen yet. If none
     * follows, that copy's body never starts. */
    const ir_instr **entered = arena_array(module->scratch, const ir_instr *, report->entries.count);
    ir_foreach_nested (instr, ir_entry(module)->root) {
        size_t index = instr->imm[0] - PROBE_LOCATION - 1;
        if (instr->op != IR_OP_STORE_OUTPUT || index >= report->entries.count)
            continue;
        loop_entry *entry = &report->entries.data[index];
        if (instr->imm[1] == PROBE_BODY)
            count_copy(source, entry, entered[index], instr);
        else if (entered[index])
            add_copy(entry, (loop_trip_range){0, 0}, NULL);
        entered[index] = instr->imm[1] == PROBE_ENTRY ? instr : NULL;
    }
    array_foreach (entry, &report->entries) {
        if (entered[entry - report->entries.data])
            add_copy(entry, (loop_trip_range){0, 0}, NULL);
        if (!entry->is_reached) {
            entry->max_trips = LOOP_NEVER;
            entry->unknown_because = "it is never reached";
        }
    }
}

bool loop_report_count_trips(const ir_module *module, loop_report *report, tw_error *error)
{
    ir_module *copy = ir_clone_module(module->arena, module->scratch, module);
    for (size_t i = 0; i < module->functions.count; i++)
        add_probes(module->functions.data[i], copy->functions.data[i], report);
    if (!pass_prepare(copy, error))
        return false;
    loop_analyze_with(ir_entry(copy), EXTRA_EFFORT);
    count_copies(module, copy, report);
    return true;
}
