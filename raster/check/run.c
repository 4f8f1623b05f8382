/* Runs a checked kernel, and counts what it has found. Each invocation has a record with a bit for each site,
 * which a failing check sets. A fragment's record also says whether it has given its pixel a defined value.
 */
#include "raster/check/run.h"

#include <stdlib.h>

static bool is_same_line(const check_probe *a, const check_probe *b)
{
    return a == b || (a && b && a->source_location.line == b->source_location.line &&
                      a->source_location.file == b->source_location.file);
}

void raster_run_note(raster_checked_run *run, check_cause cause, const check_probe *probe,
                     const check_probe *other, uint32_t invocation)
{
    raster_note *note = NULL;
    array_foreach (each, &run->notes)
        note = each->cause == cause && is_same_line(each->probe, probe) && is_same_line(each->other, other)
                   ? each
                   : note;
    uint8_t *bits =
        note ? note->invocations : arena_alloc(&run->memory, divide_up(run->invocation_count, 8), 1);
    if (bits && (note || array_push(&run->memory, &run->notes, (raster_note){cause, probe, other, bits})))
        bits[invocation / 8] |= 1u << invocation % 8;
    else
        run->has_lost_findings = true;
}

static const raster_quad *quad_of(const raster_checked_run *run, uint32_t invocation)
{
    size_t index = MIN(invocation / RASTER_QUAD_PIXELS, run->pixels->count - 1);
    return &run->pixels->quads[index * run->checking->quad_records];
}

void raster_run_find_pixel(const raster_checked_run *run, uint32_t invocation, uint32_t pixel[2])
{
    uint32_t position = quad_of(run, invocation)->position;
    pixel[0] = (uint32_t)run->pixels->tile_x + (uint32_t)raster_quad_x(position) + invocation % 2;
    pixel[1] = (uint32_t)run->pixels->tile_y + (uint32_t)raster_quad_y(position) + invocation / 2 % 2;
}

/* Vertices have no place that is the same on any thread count, so the least bits of the operands settle a
 * tie. */
static bool comes_before(uint64_t place, const double *operands, uint64_t other_place,
                         const double *other_operands)
{
    return place != other_place ? place < other_place
                                : memcmp((const void *)operands, (const void *)other_operands,
                                         sizeof(double[FINDING_MAX_OPERANDS])) < 0;
}

void raster_run_add_example(raster_checked_run *run, raster_example example, uint32_t invocation)
{
    uint32_t pixel[2] = {0};
    if (run->pixels)
        raster_run_find_pixel(run, invocation, pixel);
    example.place = run->shader->module->info.stage == IR_STAGE_COMPUTE ? run->first_place + invocation
                                                                        : (uint64_t)pixel[1] << 32 | pixel[0];
    array_foreach (known, &run->examples) {
        if (known->probe->site != example.probe->site)
            continue;
        if (comes_before(example.place, example.operands, known->place, known->operands))
            *known = example;
        return;
    }
    run->has_lost_findings |= !array_push(&run->memory, &run->examples, example);
}

/* Each tile belongs to one thread, and so do the words of its pixels. */
static void define_pixels(const raster_checked_run *run, const uint32_t *records, uint32_t words)
{
    const raster_check *check = run->shader->check;
    const raster_checking *draw = run->checking;
    for (uint32_t slots = check->undefined_slots & draw->replaced_if_opaque; slots; slots &= slots - 1) {
        unsigned slot = (unsigned)__builtin_ctz(slots);
        const raster_image *image = check->pass.slots[slot].image;
        raster_shadow_block *block = check->pass_blocks[slot];
        size_t texel = raster_format_get(image->format)->size;
        uint32_t spoilers = check_fact_bit(CHECK_IS_DISCARDED) |
                            (draw->replaced >> slot & 1 ? 0 : check_fact_bit(CHECK_IS_TRANSLUCENT));
        for (uint32_t i = 0, pixel[2]; i < run->pixels->count * RASTER_QUAD_PIXELS; i++) {
            const uint32_t every_sample = 0x11111111u << i % RASTER_QUAD_PIXELS;
            if (records[(size_t)i * words] & spoilers ||
                !(raster_quad_coverage(quad_of(run, i), draw->quad_records) & every_sample))
                continue;
            raster_run_find_pixel(run, i, pixel);
            uint32_t layer = (uint32_t)(check->pass.view_mask ? run->pixels->view : run->pixels->layer);
            size_t start =
                (size_t)(raster_image_row(image, 0, pixel[1], layer) - block->start) + pixel[0] * texel;
            for (size_t word = start / RASTER_SHADOW_WORD;
                 word * RASTER_SHADOW_WORD < MIN(start + texel, block->size); word++)
                block->stamps[0][word] = (block->stamps[0][word] & ~RASTER_CONTENTS_MASK) | RASTER_DEFINED;
        }
    }
}

static void count(const raster_checked_run *run, raster_tally *tally, uint32_t invocation, bool is_visible)
{
    uint32_t pixel[2];
    if (run->pixels)
        raster_run_find_pixel(run, invocation, pixel);
    raster_tally_count(run->shader->check, tally, run->pixels ? pixel : NULL, is_visible);
}

/* The bits of the first word that are facts, and no findings. */
static uint32_t fact_bits(const raster_checked_run *run)
{
    return run->pixels ? (uint32_t)bit_mask(CHECK_CAUSE_COUNT - CHECK_IS_DISCARDED) : 0;
}

static void count_record(const raster_checked_run *run, const uint32_t *record, uint32_t words,
                         uint32_t invocation)
{
    bool shows = record[0] & fact_bits(run) & check_fact_bit(CHECK_OUTPUTS_NAN);
    for (uint32_t word = 0; word < words; word++) {
        for (uint32_t bits = record[word] & ~(word ? 0 : fact_bits(run)); bits; bits &= bits - 1) {
            uint32_t number = word * CHECK_SITES_PER_WORD + (uint32_t)__builtin_ctz(bits);
            const check_site *site = &run->shader->sites[number];
            raster_tally *tally = run->shader->tallies[number];
            if (site->cause == CHECK_UNWRITTEN_ALPHA &&
                !(run->checking->needed_alphas >> site->output % 8 & 1))
                continue;
            if (!tally->finding.count)
                tally->finding.calls = site->calls;
            count(run, tally, invocation, shows && site->cause != CHECK_REVERSED_EDGES);
        }
    }
}

static void count_note(const raster_checked_run *run, const raster_note *note)
{
    raster_tally *tally = raster_tally_find(run->shader, note->cause, note->probe->source_location,
                                            note->other ? &note->other->source_location : NULL);
    if (tally && !tally->finding.count)
        tally->finding.calls = note->probe->calls;
    for (uint32_t i = 0; i < run->invocation_count; i++) {
        if (note->invocations[i / 8] >> i % 8 & 1)
            count(run, tally, i, false);
    }
}

static void keep_example(const raster_checked_run *run, const raster_example *example)
{
    raster_tally *tally = run->shader->tallies[example->probe->site];
    finding *f = &tally->finding;
    if (run->shader->check->is_paused ||
        !comes_before(example->place, example->operands, tally->example, f->operands))
        return;
    tally->example = example->place;
    f->calls = example->probe->calls;
    f->operand_count = example->probe->size;
    memcpy(f->operands, example->operands, sizeof f->operands);
}

static bool has_findings(const raster_checked_run *run, const uint32_t *records, uint32_t words)
{
    uint32_t first = 0, rest = 0;
    for (const uint32_t *record = records; record < records + run->invocation_count * words;
         record += words) {
        first |= record[0];
        for (uint32_t word = 1; word < words; word++)
            rest |= record[word];
    }
    return first & ~fact_bits(run) || rest || run->notes.count || run->has_lost_findings;
}

static void count_findings(const raster_checked_run *run, const uint32_t *records, uint32_t words)
{
    raster_check *check = run->shader->check;
    if (!has_findings(run, records, words))
        return;
    pthread_mutex_lock(&check->lock);
    check->has_lost_findings |= run->has_lost_findings;
    for (uint32_t i = 0; i < run->invocation_count; i++)
        count_record(run, &records[(size_t)i * words], words, i);
    array_foreach (note, &run->notes)
        count_note(run, note);
    array_foreach (example, &run->examples)
        keep_example(run, example);
    pthread_mutex_unlock(&check->lock);
}

/* Returns the place for the address of the records. */
static uint32_t **describe_run(raster_checked_run *run, raster_any_params *params)
{
    const ir_shader_info *info = &run->shader->module->info;
    if (info->stage == IR_STAGE_VERTEX) {
        run->invocation_count = params->vertex.count;
        return &params->vertex.records;
    }
    if (info->stage == IR_STAGE_FRAGMENT) {
        run->pixels = &params->fragment;
        run->invocation_count = params->fragment.count * RASTER_QUAD_PIXELS;
        return &params->fragment.records;
    }
    if (info->stage != IR_STAGE_COMPUTE) {
        run->invocation_count =
            params->stage.count * (info->stage == IR_STAGE_TESS_CONTROL ? IR_MAX_PATCH_VERTICES : 1);
        return &params->stage.records;
    }
    const uint64_t *id = params->compute.workgroup_id, *counts = params->compute.workgroup_count;
    run->invocation_count = ir_workgroup_invocations(info);
    run->first_place = ((id[2] * counts[1] + id[1]) * counts[0] + id[0]) * run->invocation_count;
    return &params->compute.records;
}

void raster_run_checked_kernel(jit_kernel *code, const raster_shader *shader, const void *params)
{
    raster_any_params copy;
    memcpy(&copy, params, raster_params_size(shader->module->info.stage));
    raster_uniforms uniforms = *copy.vertex.uniforms;
    raster_checked_run run = {shader->checked, &uniforms.checking, .width = jit_kernel_width(code)};
    uniforms.checking.probe = raster_run_probe;
    uniforms.checking.run = &run;
    copy.vertex.uniforms = &uniforms;
    uint32_t words = check_word_count(shader->site_count), **place = describe_run(&run, &copy);
    uint32_t *records = *place = calloc(align_up(run.invocation_count, run.width), words * sizeof *records);

    raster_races *races = shader->checked->check->races;
    if (races)
        raster_races_begin_workgroup(races);
    jit_kernel_run(code, &copy);
    if (races)
        raster_run_pass_barrier(&run);

    if (records && run.pixels)
        define_pixels(&run, records, words);
    if (records)
        count_findings(&run, records, words);
    else
        raster_tally_note_loss(shader->checked->check);
    free(records);
    arena_free(&run.memory);
}
