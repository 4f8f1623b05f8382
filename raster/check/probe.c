/* The host's side of a probe. It finds the bytes that each lane touches, and looks them up in the two
 * shadows: that of the device's memory, for hazards and undefined contents, and that of the dispatch, for
 * races. */
#include <math.h>

#include "raster/check/run.h"
#include "raster/resource/descriptor.h"

/* The arguments, after the rows of the result. */
enum {
    INVOCATION_ROW = IR_MAX_COMPONENTS,
    BASE_ROW,
    WORD_ROWS
};

enum {
    BY_ATOMIC = 1 /* in the spare bits of a read's stamp: the same atomic has written the word */
};

typedef struct wave {
    raster_checked_run *run;
    const check_probe *probe;
    uint32_t watch;
    raster_work work;
    uint32_t *answers;
    const uint32_t *invocations, *words[CHECK_MAX_PROBE_WORDS];
    const uintptr_t *bases;
    unsigned count;
    uint8_t lanes[IR_MAX_WIDTH]; /* the active ones */
} wave;

/* It has no size if the access is dropped. */
typedef struct target {
    const uint8_t *address;
    uint32_t size;
    size_t sample_offset; /* which only races look at */
} target;

void raster_run_pass_barrier(raster_checked_run *run)
{
    uint32_t probes[RASTER_MAX_INVOCATIONS];
    if (raster_races_pass_barrier(run->shader->check->races, probes))
        return;
    for (uint32_t i = 0; i < run->invocation_count; i++) {
        if (probes[i] != UINT32_MAX)
            raster_run_note(run, CHECK_DIVERGENT_BARRIER, &run->shader->probes[probes[i]], NULL, i);
    }
}

static void take_operands(const wave *w)
{
    for (unsigned i = 0; i < w->count; i++) {
        raster_example example = {.probe = w->probe};
        for (unsigned k = 0; k < w->probe->size; k++) {
            uint32_t bits = w->words[k][w->lanes[i]];
            example.operands[k] =
                w->probe->flags >> k & 1 ? (double)float_from_bits(bits) : (double)(int32_t)bits;
        }
        raster_run_add_example(w->run, example, w->invocations[w->lanes[i]]);
    }
}

static target find_texel(const raster_view *view, uint32_t x, uint32_t y, uint32_t slice, uint32_t level)
{
    const raster_format *format = view ? raster_format_get(view->image.format) : NULL;
    const raster_level *l = format && level < view->image.level_count ? &view->image.levels[level] : NULL;
    if (!l || x >= l->width || y >= l->height || slice >= l->slices)
        return (target){0};
    return (target){raster_image_row(&view->image, level, y, slice) + (size_t)x * format->size,
                    .size = format->size};
}

/* Only the nearest texel of a sample is followed, and only where no address mode or unknown level comes into
 * it. */
static target find_sampled(const check_probe *probe, const raster_descriptor *descriptor,
                           const float place[4])
{
    const raster_view *view = descriptor->view;
    if (!view || (isnan(place[3]) && view->image.level_count > 1) ||
        (descriptor->sampler && descriptor->sampler->unnormalized))
        return (target){0};
    uint32_t level =
                 place[3] > 0 ? (uint32_t)fminf(place[3] + 0.5f, (float)(view->image.level_count - 1)) : 0,
             texel[3];
    const raster_level *l = &view->image.levels[level];
    const uint32_t sizes[] = {l->width, l->height, l->slices};
    for (unsigned axis = 0; axis < 3; axis++) {
        float at =
            axis == 2 && probe->size != IR_IMAGE_3D ? place[2] + 0.5f : place[axis] * (float)sizes[axis];
        texel[axis] = at >= 0 && at < (float)sizes[axis] ? (uint32_t)at : UINT32_MAX;
    }
    return find_texel(view, texel[0], texel[1], texel[2], level);
}

static inline target find_target(const wave *w, unsigned lane)
{
    const check_probe *probe = w->probe;
    const raster_descriptor *descriptor = (const raster_descriptor *)w->bases[lane];
    uint32_t x = w->words[0][lane];
    if (probe->kind == CHECK_PROBE_SHARED)
        return (target){
            (const uint8_t *)(uintptr_t)x,
            .size = (uint64_t)x + probe->size <= w->run->shader->module->info.shared_size ? probe->size : 0};
    if (probe->kind == CHECK_PROBE_ADDRESS)
        return (target){(const uint8_t *)(w->bases[lane] + x), .size = probe->size};
    if (probe->kind == CHECK_PROBE_BUFFER)
        return (uint64_t)x + probe->size <= descriptor->size
                   ? (target){descriptor->address + x, .size = probe->size}
                   : (target){0};
    uint32_t y = w->words[1][lane], z = w->words[2][lane], last = w->words[3][lane];
    if (probe->kind == CHECK_PROBE_SAMPLE)
        return find_sampled(
            probe, descriptor,
            (float[]){float_from_bits(x), float_from_bits(y), float_from_bits(z), float_from_bits(last)});
    target t = find_texel(descriptor->view, x, y, z, probe->kind == CHECK_PROBE_FETCH ? last : 0);
    t.sample_offset = t.size && probe->kind == CHECK_PROBE_STORAGE
                          ? (size_t)last * descriptor->view->image.sample_pitch
                          : 0;
    return t;
}

/* Returns the attachment's slot that holds the texel, or RASTER_CHECKED_SLOTS. It sets `pixel` to the
 * texel's. */
static unsigned find_attachment(const raster_checked_pass *pass, const uint8_t *address, uint32_t pixel[2])
{
    for (unsigned slot = 0; slot < RASTER_CHECKED_SLOTS; slot++) {
        const raster_image *image = pass->slots[slot].image;
        size_t offset = image ? (uintptr_t)address - (uintptr_t)raster_image_row(image, 0, 0, 0) : SIZE_MAX;
        const raster_level *l = image ? &image->levels[0] : NULL;
        if (!l || offset / l->slice_pitch >= l->slices)
            continue;
        pixel[0] =
            (uint32_t)(offset % l->slice_pitch % l->row_pitch / raster_format_get(image->format)->size);
        pixel[1] = (uint32_t)(offset % l->slice_pitch / l->row_pitch);
        if (pixel[0] - (uint32_t)pass->area.offset.x < pass->area.extent.width &&
            pixel[1] - (uint32_t)pass->area.offset.y < pass->area.extent.height)
            return slot;
    }
    return RASTER_CHECKED_SLOTS;
}

/* Returns whether the texel is in an attachment. A fragment may fetch its own pixel, as an input attachment
 * does. */
static bool judge_feedback(const wave *w, const target *t, uint32_t invocation)
{
    raster_checked_run *run = w->run;
    uint32_t pixel[2], own[2] = {UINT32_MAX};
    unsigned slot = find_attachment(&run->shader->check->pass, t->address, pixel);
    if (slot == RASTER_CHECKED_SLOTS)
        return false;
    if (run->pixels && (w->probe->kind != CHECK_PROBE_SAMPLE || run->checking->allows_feedback))
        raster_run_find_pixel(run, invocation, own);
    if (run->checking->written >> slot & 1 && memcmp(own, pixel, sizeof own) != 0)
        raster_run_note(run, CHECK_FEEDBACK_LOOP, w->probe, NULL, invocation);
    return true;
}

/* The atomics of two commands need no barrier between them. */
static inline check_cause find_hazard(const wave *w, raster_stamp write, raster_stamp read)
{
    const raster_hazards *h = &w->run->shader->check->hazards;
    bool reads = w->probe->flags & CHECK_READS;
    if (w->probe->flags & CHECK_IS_ATOMIC && read == ((write & ~RASTER_CONTENTS_MASK) | BY_ATOMIC))
        return CHECK_CAUSE_COUNT;
    if (raster_is_hazard(h, w->work, write, reads))
        return reads ? CHECK_READ_AFTER_WRITE : CHECK_WRITE_AFTER_WRITE;
    return raster_is_hazard(h, w->work, read, /*needs_visible=*/false) ? CHECK_WRITE_AFTER_READ
                                                                       : CHECK_CAUSE_COUNT;
}

/* Returns whether the access reads undefined contents. The invocations of a draw may meet in a word, but they
 * all leave the same stamp there. Only a dispatch stamps its reads. */
static inline bool access_memory(const wave *w, const target *t, uint32_t invocation)
{
    raster_checked_run *run = w->run;
    raster_hazards *h = &run->shader->check->hazards;
    if (!run->block || (uintptr_t)t->address - (uintptr_t)run->block->start >= run->block->size)
        run->block = raster_shadow_find(&h->shadow, t->address);
    raster_shadow_block *block = run->block;
    if (!block)
        return false;
    size_t start = (size_t)(t->address - block->start), end = MIN(start + t->size, block->size);
    bool reads = w->probe->flags & CHECK_READS, writes = w->probe->flags & CHECK_WRITES, is_undefined = false;
    raster_stamp stamp = t->size >= RASTER_SHADOW_WORD || !writes ? raster_hazards_stamp(h, w->work) : 0;
    bool stamps_read = writes ? w->probe->flags & CHECK_IS_ATOMIC
                              : w->work == RASTER_COMPUTE_WORK && t->size >= RASTER_SHADOW_WORD;
    for (size_t word = start / RASTER_SHADOW_WORD; word * RASTER_SHADOW_WORD < end; word++) {
        raster_stamp *write = &block->stamps[0][word], *read = &block->stamps[1][word],
                     old = __atomic_load_n(write, __ATOMIC_RELAXED);
        raster_shadow_page *page = &block->pages[word * RASTER_SHADOW_WORD / RASTER_SHADOW_PAGE];
        is_undefined |= reads && !(old & RASTER_DEFINED);
        check_cause hazard = stamp ? find_hazard(w, old,
                                                 writes && __atomic_load_n(&page->latest[1], __ATOMIC_RELAXED)
                                                     ? __atomic_load_n(read, __ATOMIC_RELAXED)
                                                     : 0)
                                   : CHECK_CAUSE_COUNT;
        if (hazard != CHECK_CAUSE_COUNT)
            raster_run_note(run, hazard, w->probe, NULL, invocation);
        if (writes)
            __atomic_store_n(write, (stamp ?: old & ~RASTER_CONTENTS_MASK) | RASTER_DEFINED,
                             __ATOMIC_RELAXED);
        if (writes && stamp) {
            __atomic_store_n(&page->latest[0], stamp, __ATOMIC_RELAXED);
            __atomic_store_n(&page->has_writer[w->work], true, __ATOMIC_RELAXED);
        }
        if (stamps_read) {
            __atomic_store_n(read, stamp | (writes ? BY_ATOMIC : 0), __ATOMIC_RELAXED);
            __atomic_store_n(&page->latest[1], stamp, __ATOMIC_RELAXED);
        }
    }
    return is_undefined;
}

/* A race is reported at its read, or at the later line of two writes. Returns false if there is one. */
static inline bool judge_race(const wave *w, const target *t, unsigned lane)
{
    const check_probe *probes = w->run->shader->probes, *own = w->probe;
    raster_race_access access = {(uintptr_t)t->address + t->sample_offset,
                                 t->size,
                                 own->flags,
                                 w->invocations[lane],
                                 (uint32_t)(own - probes),
                                 own->kind == CHECK_PROBE_SHARED,
                                 w->words[own->kind == CHECK_PROBE_STORAGE ? 4 : 1][lane]};
    raster_race race;
    raster_races_access(w->run->shader->check->races, &access, &race);
    w->answers[lane] |= race.is_unwritten && !(own->flags & CHECK_IS_ZEROED);
    if (race.cause == CHECK_CAUSE_COUNT)
        return true;
    const check_probe *other = &probes[race.other_probe];
    bool swaps = own->flags & CHECK_WRITES &&
                 (!(other->flags & CHECK_WRITES) || other->source_location.line > own->source_location.line);
    raster_run_note(w->run, race.cause, swaps ? other : own, swaps ? own : other, access.invocation);
    return false;
}

static uint32_t count_missing_channels(const raster_descriptor *descriptor)
{
    const raster_format *format = raster_format_get(descriptor->view->image.format);
    uint32_t missing = 0;
    while (missing < IR_MAX_COMPONENTS - 1 && !format->channels[IR_MAX_COMPONENTS - 1 - missing].bits)
        missing++;
    return missing;
}

/* Once two lanes have read one place with no race, the next lanes that read it can add nothing. */
static void access_all(const wave *w)
{
    bool is_plain_read = !(w->probe->flags & (CHECK_WRITES | CHECK_IS_ATOMIC));
    bool may_be_attachment = w->work == RASTER_DRAW_WORK && w->probe->kind >= CHECK_PROBE_STORAGE;
    const uint8_t *previous = NULL;
    for (unsigned i = 0, repeats = 0; i < w->count; i++) {
        unsigned lane = w->lanes[i];
        target t = find_target(w, lane);
        if (!t.size || (may_be_attachment && judge_feedback(w, &t, w->invocations[lane])))
            continue;
        if (w->watch & RASTER_WATCH_CONTENTS)
            w->answers[lane] = access_memory(w, &t, w->invocations[lane]);
        repeats = is_plain_read && t.address + t.sample_offset == previous ? repeats + 1 : 0;
        previous = t.address + t.sample_offset;
        if (w->watch & RASTER_WATCH_RACES && repeats < 2 && (!judge_race(w, &t, lane) || w->answers[lane]))
            repeats = 0;
        if (w->probe->kind == CHECK_PROBE_STORAGE && !(w->probe->flags & CHECK_READS))
            w->answers[lane] = count_missing_channels((const raster_descriptor *)w->bases[lane]);
    }
}

static void answer_unwritten(const wave *w, const raster_races *races)
{
    if (races && raster_races_written_shared(races) < w->run->shader->module->info.shared_size) {
        for (unsigned i = 0; i < w->count; i++)
            w->answers[w->lanes[i]] = 1;
    }
}

static uint32_t find_watch(const raster_checked_run *run, const check_probe *probe, uint32_t binding)
{
    uint32_t races = run->shader->check->races ? RASTER_WATCH_RACES : 0;
    if (probe->kind == CHECK_PROBE_SHARED)
        return races;
    return (probe->has_binding ? run->checking->watches[binding] : UINT8_MAX) &
           (RASTER_WATCH_CONTENTS | races);
}

void raster_run_probe(void *context, const void *data, ir_invocation *invocation)
{
    raster_checked_run *run = context;
    size_t row_size = (size_t)run->width * IR_INVOKE_LANE_ROOM;
    wave w;
    w.run = run;
    w.probe = &run->shader->probes[(uint32_t)(uintptr_t)data];
    w.watch = find_watch(run, w.probe, (uint32_t)((uintptr_t)data >> 32));
    w.work = run->shader->module->info.stage == IR_STAGE_COMPUTE ? RASTER_COMPUTE_WORK : RASTER_DRAW_WORK;
    w.answers = memset(invocation->rows, 0, run->width * sizeof(uint32_t));
    w.invocations = (const uint32_t *)&invocation->rows[INVOCATION_ROW * row_size];
    w.bases = (const uintptr_t *)&invocation->rows[BASE_ROW * row_size];
    for (unsigned i = 0; i < CHECK_MAX_PROBE_WORDS; i++)
        w.words[i] = (const uint32_t *)&invocation->rows[(WORD_ROWS + i) * row_size];
    uint32_t active[IR_MAX_WIDTH];
    w.count = 0;
    for (unsigned lane = 0; lane < run->width; lane++) {
        active[w.count] = w.invocations[lane];
        w.lanes[w.count] = (uint8_t)lane;
        w.count +=
            invocation->active[lane / 32] >> lane % 32 & 1 && w.invocations[lane] < run->invocation_count;
    }
    raster_races *races = run->shader->check->races;
    if (races && w.count && raster_races_has_waited(races, active[0]))
        raster_run_pass_barrier(run);
    if (w.probe->kind == CHECK_PROBE_OPERANDS)
        take_operands(&w);
    else if (w.probe->kind == CHECK_PROBE_UNWRITTEN)
        answer_unwritten(&w, races);
    else if (w.probe->kind != CHECK_PROBE_SYNC)
        access_all(&w);
    else if (races)
        raster_races_sync(races, (uint32_t)(uintptr_t)data, w.probe->flags, active, w.count);
}
