/* Counts a shader's work. Each stretch of straight-line code gets one counter, and a site for each of its
 * source lines, whose weight is what the cost model says of that line's instructions there. The work of a
 * line is then the sum of weight times count over its sites.
 *
 * A loop has two more counters, for its entries and for the starts of its body. A fragment shader also adds
 * up its own work, and reports the total for the heat map. */
#include "passes/observe/steps.h"

typedef struct counting {
    ir_function *fn;
    const loop_report *loops;
    ir_observations *o;
    ir_instr *total; /* a variable; NULL but in a fragment shader */
    uint32_t old_id_count;
} counting;

static ir_instr *emit_counter(const counting *c, ir_builder *b)
{
    ir_instr *observe = ir_emit(b, IR_OP_OBSERVE, IR_VOID, ir_bool(b, true));
    observe->imm[0] = c->o->counter_count++;
    observe->imm[1] = true;
    return observe;
}

static void add_weight(const counting *c, const ir_instr *instr, size_t first_site, uint32_t weight)
{
    ir_builder b = {.fn = c->fn, .source_location = instr->source_location};
    const char *file = c->fn->module->files.data[instr->source_location.file];
    observe_site *sites = c->o->sites.data;
    for (size_t i = c->o->sites.count; i-- > first_site;) {
        if (sites[i].line == instr->source_location.line && sites[i].file == file) {
            sites[i].weight += weight;
            return;
        }
    }
    ir_add_site(&b, c->o, (observe_site){OBSERVE_WORK, .counter = c->o->counter_count, .weight = weight});
}

/* A stretch ends with a construct, or with a discard, after which the lane no longer counts. Returns its end.
 */
static ir_instr *count_stretch(const counting *c, ir_instr *first)
{
    size_t first_site = c->o->sites.count;
    uint32_t total = 0;
    ir_instr *instr = first;
    for (bool ends = false; instr && !ends; instr = instr->next) {
        ends = ir_has_trait(instr, IR_CONSTRUCT) || instr->op == IR_OP_DISCARD;
        bool is_free = !instr->source_location.line || instr->id >= c->old_id_count ||
                       instr->op == IR_OP_OBSERVE || instr->op == IR_OP_BREAK;
        uint32_t weight = is_free ? 0 : pass_cost(instr);
        if (weight)
            add_weight(c, instr, first_site, weight);
        total += weight;
    }
    if (!total)
        return instr;
    ir_builder b = ir_builder_before(c->fn, first);
    emit_counter(c, &b);
    if (c->total)
        ir_set(&b, c->total, ir_iadd(&b, ir_get(&b, IR_I32, c->total), ir_i32(&b, total)));
    return instr;
}

/* Where the source's body starts: past the loop's own test, if the passes have left it one. */
static ir_cursor find_body(ir_instr *loop, const loop_entry *entry)
{
    ir_foreach_instr (instr, ir_body(loop)) {
        if (!entry->tests_first || instr->op == IR_OP_LOOP)
            break;
        for (unsigned side = 0; instr->op == IR_OP_IF && side < 2; side++) {
            if (instr->control->blocks[side].last->join == &loop->control->exit &&
                instr->source_location.line == loop->source_location.line)
                return ir_at_start(&instr->control->blocks[!side]);
        }
    }
    return ir_at_start(ir_body(loop));
}

static void count_loop(const counting *c, ir_instr *loop)
{
    const loop_entry *entry = loop_entry_of(c->loops, loop);
    ir_builder b = ir_builder_before(c->fn, loop);
    ir_add_site(&b, c->o,
                (observe_site){OBSERVE_TRIPS, .counter = c->o->counter_count, .min_trips = entry->min_trips,
                               .max_trips = entry->max_trips});
    emit_counter(c, &b);
    ir_instr *trips = ir_variable(&b, ir_i32(&b, 0));
    b.cursor = find_body(loop, entry);
    ir_instr *next = ir_iadd(&b, ir_get(&b, IR_I32, trips), ir_i32(&b, 1));
    ir_set(&b, trips, next);
    ir_add_source(c->fn, emit_counter(c, &b), next);
}

static void count_within(const counting *c, ir_instr *construct)
{
    ir_foreach_block (block, construct) {
        for (ir_instr *first = block->first; first;)
            first = count_stretch(c, first);
        ir_foreach_instr (instr, block)
            count_within(c, instr);
    }
    if (construct->op == IR_OP_LOOP)
        count_loop(c, construct);
}

void observe_count_work(ir_function *fn, const loop_report *loops, ir_observations *o)
{
    counting c = {fn, loops, o, .old_id_count = fn->id_count};
    ir_builder b = instrument_builder_at_start(fn);
    c.total = fn->module->info.stage == IR_STAGE_FRAGMENT ? ir_local(&b, 1, 32) : NULL;
    count_within(&c, fn->root);
    if (!c.total)
        return;
    ir_move(c.total, ir_at_start(ir_body(fn->root)));
    ir_foreach_nested (instr, fn->root) {
        if (instr->op != IR_OP_DISCARD && instr->join != &fn->root->control->exit)
            continue;
        b = ir_builder_before(fn, instr);
        ir_observed list = {0};
        ir_observed_add(&b, &list, ir_get(&b, IR_I32, c.total), /*is_signed=*/false);
        observe_add_pixel(fn, ir_observe(&b, o, OBSERVE_TOTAL, NULL, &list));
    }
}
