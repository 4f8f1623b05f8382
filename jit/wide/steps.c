/* Appends steps to the list. On the way it records where each word is used, estimates each step's cost, and
 * coalesces moves. */
#include "jit/wide/steps.h"

/* Rough costs, in cycles. They only decide when a kernel is hot. */
enum {
    DISPATCH_WORK = 4, /* of any op; arithmetic adds one for each vector */
    CALL_WORK = 20,
};

wide_word wide_new_word(wide_builder *b, bool is_varying)
{
    array_push(b->scratch, &b->words, (wide_word_info){.is_varying = is_varying});
    return (wide_word)b->words.count - 1;
}

wide_word wide_constant(wide_builder *b, uint32_t value)
{
    void **slot = hash_map_slot(b->scratch, &b->constants, &value, sizeof value);
    if (!*slot) {
        array_push(b->scratch, &b->words, (wide_word_info){.is_constant = true, .value = value});
        *slot = (void *)b->words.count;
    }
    return (wide_word)(uintptr_t)*slot - 1;
}

wide_pair wide_constant_pair(wide_builder *b, uint64_t value)
{
    wide_word low = wide_constant(b, (uint32_t)value);
    return (wide_pair){low, value >> 32 ? wide_constant(b, (uint32_t)(value >> 32)) : WIDE_ZERO};
}

static void add_fixed_word(wide_builder *b, size_t offset, bool is_varying)
{
    array_push(b->scratch, &b->words,
               (wide_word_info){.is_varying = is_varying, .has_offset = true, .offset = (uint32_t)offset});
}

void wide_begin(wide_builder *b, const wide_machine *machine, const ir_module *module, unsigned width,
                arena *kept)
{
    arena *scratch = module->scratch;
    size_t id_count = ir_entry(module)->id_count;
    *b = (wide_builder){.machine = machine,
                        .module = module,
                        .width = width,
                        .scratch = scratch,
                        .kept = kept,
                        .values = arena_array(scratch, wide_pair *, id_count),
                        .tree_height = arena_array(scratch, uint8_t, id_count),
                        .exec = WIDE_ALL_ONES,
                        .tables = arena_array(scratch, const void *, module->tables.count)};
    wide_constant(b, 0);
    wide_constant(b, UINT32_MAX);
    const size_t addresses[] = {offsetof(wide_frame, params), offsetof(wide_frame, locals)};
    for (size_t i = 0; i < 2 * COUNT_OF(addresses); i++)
        add_fixed_word(b, addresses[i / 2] + i % 2 * WIDE_WORD_SIZE, /*is_varying=*/false);
    add_fixed_word(b, sizeof(wide_frame), /*is_varying=*/true);
    b->quad_ids = wide_with_constant(b, IR_OP_USHR, WIDE_LANE_IDS, 2);
}

bool wide_any_varying(const wide_builder *b, const wide_word *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (b->words.data[words[i]].is_varying)
            return true;
    }
    return false;
}

static void mention(wide_word_info *word, uint32_t step, bool is_written)
{
    if (!word->writes && !word->reads)
        word->first = step;
    word->last = step;
    word->writes += is_written;
    word->reads += !is_written;
}

static void add_step(wide_builder *b, wide_step step, const wide_word *results, const wide_word *sources)
{
    size_t count = step.result_count + step.source_count;
    step.words = arena_alloc_raw(b->scratch, count, sizeof(wide_word));
    for (size_t i = 0; i < count; i++) {
        step.words[i] = i < step.result_count ? results[i] : sources[i - step.result_count];
        mention(&b->words.data[step.words[i]], (uint32_t)b->steps.count, i < step.result_count);
    }
    array_push(b->scratch, &b->steps, step);
    if (step.kind != WIDE_STEP_ARITHMETIC && step.kind != WIDE_STEP_CALL)
        b->straight_since = (uint32_t)b->steps.count;
}

void wide_compute_into(wide_builder *b, wide_word result, unsigned opcode, wide_word first, wide_word second,
                       wide_word third)
{
    unsigned vectors = b->words.data[result].is_varying ? divide_up(b->width, b->machine->vector_lanes) : 0;
    wide_step step = {WIDE_STEP_ARITHMETIC, .result_count = 1,
                      .source_count = b->machine->arithmetic[opcode]->source_count,
                      .work = DISPATCH_WORK + vectors, .opcode = opcode};
    add_step(b, step, &result, (wide_word[]){first, second, third});
}

wide_word wide_compute(wide_builder *b, unsigned opcode, wide_word first, wide_word second, wide_word third)
{
    const unsigned count = b->machine->arithmetic[opcode]->source_count;
    const wide_word used[] = {first, count > 1 ? second : WIDE_ZERO, count > 2 ? third : WIDE_ZERO};
    wide_word result = wide_new_word(b, wide_any_varying(b, used, COUNT_OF(used)));
    wide_compute_into(b, result, opcode, first, second, third);
    return result;
}

void wide_move(wide_builder *b, wide_word to, wide_word from)
{
    if (to != from)
        wide_compute_into(b, to, WIDE_MOVE, from, WIDE_ZERO, WIDE_ZERO);
}

/* Move coalescing: the step that computed `from` writes `to` instead. That step must run whenever the move
 * would, and nothing since then may have mentioned `to`. */
void wide_move_last_use(wide_builder *b, wide_word to, wide_word from)
{
    wide_word_info *source = &b->words.data[from], *target = &b->words.data[to];
    uint32_t at = source->first;
    if (source->writes != 1 || source->reads || source->phi_join ||
        source->is_varying != target->is_varying || at < b->straight_since || target->last > at ||
        b->steps.data[at].kind != WIDE_STEP_ARITHMETIC) {
        wide_move(b, to, from);
        return;
    }
    b->steps.data[at].words[0] = to;
    source->writes = 0;
    mention(target, at, /*is_written=*/true);
}

void wide_add_call(wide_builder *b, wide_call call, wide_call_words *words)
{
    for (unsigned i = 0; i < words->result_count; i++)
        words->results[i] = wide_new_word(b, !words->is_uniform);
    call.result_count = words->result_count;
    wide_step step = {WIDE_STEP_CALL, words->result_count, words->source_count,
                      .work = CALL_WORK + words->lane_work * (words->is_uniform ? 1 : b->width),
                      .call = arena_copy(b->kept, &call, sizeof call)};
    add_step(b, step, words->results, words->sources);
}

wide_label wide_new_label(wide_builder *b)
{
    array_push(b->scratch, &b->labels, 0);
    return (wide_label)b->labels.count - 1;
}

void wide_place_label(wide_builder *b, wide_label label)
{
    b->labels.data[label] = (uint32_t)b->steps.count;
    add_step(b, (wide_step){WIDE_STEP_LABEL, .label = label}, NULL, NULL);
}

void wide_jump_if_none(wide_builder *b, wide_word condition, wide_label target)
{
    if (condition != WIDE_ALL_ONES)
        add_step(b, (wide_step){WIDE_STEP_JUMP, .source_count = 1, .work = DISPATCH_WORK, .label = target},
                 NULL, &condition);
}

void wide_repeat(wide_builder *b, wide_label target, const wide_watched_loop *loop)
{
    add_step(b, (wide_step){WIDE_STEP_REPEAT, .work = CALL_WORK, .label = target, .loop = loop}, NULL, NULL);
}
