/* Counts failed checks. While a kernel runs, each invocation has a record with a bit for each site, which
 * a failing check sets. Afterwards the set bits are added to the device's tallies, under a lock. */
#include "raster/check/tally.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ir/text/words.h"

/* With the lock held. NULL if memory runs out. */
static raster_tally *find_tally(raster_check *check, arena *scratch, finding wanted)
{
    arena *a = &check->arena;
    const char *key =
        arena_printf(scratch, "%s %u %s\n%s", wanted.stage, wanted.line, wanted.message, wanted.file);
    void **slot = key ? hash_map_slot(a, &check->by_key, key, strlen(key)) : NULL;
    if (!slot || *slot)
        return slot ? *slot : NULL;
    wanted.file = arena_strdup(a, wanted.file);
    wanted.message = arena_strdup(a, wanted.message);
    raster_tally *tally = arena_copy(a, &(raster_tally){.finding = wanted}, sizeof *tally);
    if (!wanted.file || !wanted.message || !tally)
        return NULL;
    return *slot = array_push(a, &check->tallies, tally) ? tally : NULL;
}

typedef struct shader_name {
    char text[128];
} shader_name;

/* What stands for the file of a shader that has no debug information. */
static shader_name name_by_hash(const ir_spirv_source *source)
{
    shader_name name;
    uint32_t hash = (uint32_t)hash_bytes(source->words, source->word_count * sizeof source->words[0]);
    snprintf(name.text, sizeof name.text, "shader %08" PRIx32 "%s%.100s", hash, source->debug_name ? " " : "",
             source->debug_name ?: "");
    return name;
}

bool raster_check_adopt(raster_check *check, raster_shader *shader, const check_context *context,
                        const ir_spirv_source *source, tw_error *error)
{
    const ir_module *module = shader->module;
    size_t count = context->sites.count;
    raster_site_tallies *sites =
        arena_alloc(module->arena, 1, sizeof *sites + count * sizeof(raster_tally *));
    sites->check = check;
    shader->tallies = sites;
    shader->site_count = (uint32_t)count;

    shader_name nameless = name_by_hash(source);
    arena scratch = {0}; /* has no ir_try, which would jump away with the lock held */
    bool ok = true;
    pthread_mutex_lock(&check->lock);
    for (size_t i = 0; ok && i < count; i++) {
        const check_site *site = &context->sites.data[i];
        const char *file = site->source_location.file < module->files.count
                               ? module->files.data[site->source_location.file]
                               : nameless.text;
        finding wanted = {site->kind, site->message, file, ir_stage_words[module->info.stage],
                          .line = site->source_location.line};
        sites->tallies[i] = find_tally(check, &scratch, wanted);
        ok = sites->tallies[i];
    }
    pthread_mutex_unlock(&check->lock);
    arena_free(&scratch);
    return ok || error_set(error, "out of memory");
}

void raster_check_note_unchecked(raster_check *check, const ir_spirv_source *source, const tw_error *cause)
{
    tw_error message = *cause;
    error_prepend(&message, "its pipeline runs unchecked, for with guards: ");
    shader_name name = name_by_hash(source);
    arena scratch = {0};
    pthread_mutex_lock(&check->lock);
    raster_tally *tally =
        find_tally(check, &scratch,
                   (finding){"unchecked", message.text, name.text, .stage = ir_stage_words[source->stage]});
    if (tally)
        tally->finding.count = 1;
    check->has_new_findings = true;
    check->has_lost_findings |= !tally;
    pthread_mutex_unlock(&check->lock);
    arena_free(&scratch);
}

void raster_check_set_paused(raster_check *check, bool is_paused)
{
    if (check)
        check->is_paused = is_paused;
}

void raster_check_begin_pass(raster_check *check, uint32_t width, uint32_t height)
{
    if (!check)
        return;
    check->pass_width = width;
    check->pass_height = height;
}

/* A map has the size of the latest pass that the finding fell in. */
static void fit_map(raster_check *check, finding *f)
{
    uint32_t width = check->pass_width, height = check->pass_height;
    if (f->width == width && f->height == height)
        return;
    free(f->map);
    f->width = width;
    f->height = height;
    f->map = calloc(finding_map_size(f), 1);
    check->has_lost_findings |= !f->map;
}

static void count_site(const raster_site_tallies *sites, uint32_t site, const raster_fragment_params *pixels,
                       size_t invocation)
{
    finding *f = &sites->tallies[site]->finding;
    sites->check->has_new_findings |= !f->count;
    if (!pixels) {
        f->count++;
        return;
    }
    if (sites->check->keeps_maps)
        fit_map(sites->check, f);
    uint32_t position = pixels->quads[invocation / RASTER_QUAD_PIXELS].position,
             lane = invocation % RASTER_QUAD_PIXELS;
    uint64_t x = pixels->tile_x + raster_quad_x(position) + lane % 2;
    uint64_t y = pixels->tile_y + raster_quad_y(position) + lane / 2;
    finding_add_pixel(f, (uint32_t)x, (uint32_t)y);
}

/* `pixels` is NULL except for a fragment shader. */
static void count_records(const raster_shader *shader, const uint32_t *records, size_t invocations,
                          const raster_fragment_params *pixels)
{
    raster_check *check = shader->tallies->check;
    uint32_t words = check_word_count(shader->site_count);
    pthread_mutex_lock(&check->lock);
    check->has_lost_findings |= !records;
    for (size_t i = 0; records && i < invocations * words; i++) {
        for (uint32_t bits = records[i]; bits; bits &= bits - 1)
            count_site(shader->tallies, i % words * 32 + __builtin_ctz(bits), pixels, i / words);
    }
    pthread_mutex_unlock(&check->lock);
}

void raster_run_checked_kernel(jit_kernel *code, const raster_shader *shader, const void *params)
{
    const ir_shader_info *info = &shader->module->info;
    raster_any_params copy;
    memcpy(&copy, params, raster_params_size(info->stage));
    size_t invocations;
    uint32_t **records;
    if (info->stage == IR_STAGE_VERTEX) {
        invocations = copy.vertex.count;
        records = &copy.vertex.records;
    } else if (info->stage == IR_STAGE_FRAGMENT) {
        invocations = copy.fragment.count * RASTER_QUAD_PIXELS;
        records = &copy.fragment.records;
    } else if (info->stage != IR_STAGE_COMPUTE) {
        invocations = copy.stage.count * (info->stage == IR_STAGE_TESS_CONTROL ? IR_MAX_PATCH_VERTICES : 1);
        records = &copy.stage.records;
    } else {
        invocations = ir_workgroup_invocations(info);
        records = &copy.compute.records;
    }
    *records = calloc(align_up(invocations, jit_kernel_width(code)),
                      check_word_count(shader->site_count) * sizeof **records);
    jit_kernel_run(code, &copy);
    if (!shader->tallies->check->is_paused)
        count_records(shader, *records, invocations, info->stage == IR_STAGE_FRAGMENT ? params : NULL);
    free(*records);
}
