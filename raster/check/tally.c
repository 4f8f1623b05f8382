/* The device's counts of findings, one for each cause and line, under a lock. */
#include "raster/check/tally.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ir/text/words.h"

/* With the lock held. NULL if memory runs out. */
static raster_tally *find_tally(raster_check *check, finding wanted)
{
    arena *a = &check->arena;
    arena scratch = {0}; /* has no ir_try, which would jump away with the lock held */
    const char *key = arena_printf(&scratch, "%s %u %u %s\n%s", wanted.stage, wanted.line, wanted.other_line,
                                   wanted.message, wanted.file);
    void **slot = key ? hash_map_slot(a, &check->by_key, key, strlen(key)) : NULL;
    arena_free(&scratch);
    if (!slot || *slot)
        return slot ? *slot : NULL;
    wanted.file = arena_strdup(a, wanted.file);
    wanted.message = arena_strdup(a, wanted.message);
    wanted.other_file = wanted.other_file ? arena_strdup(a, wanted.other_file) : NULL;
    raster_tally *tally =
        arena_copy(a, &(raster_tally){.finding = wanted, .example = UINT64_MAX}, sizeof *tally);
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

static const char *file_of(const raster_checked_shader *shader, ir_source_location location)
{
    return location.file < shader->module->files.count ? shader->module->files.data[location.file]
                                                       : shader->name;
}

raster_tally *raster_tally_find(const raster_checked_shader *shader, check_cause cause,
                                ir_source_location location, const ir_source_location *other)
{
    return find_tally(shader->check,
                      (finding){check_causes[cause].kind, check_causes[cause].message,
                                file_of(shader, location), ir_stage_words[shader->module->info.stage],
                                location.line, .other_file = other ? file_of(shader, *other) : NULL,
                                .other_line = other ? other->line : 0});
}

bool raster_check_adopt(raster_check *check, raster_shader *shader, const check_context *context,
                        const ir_spirv_source *source, tw_error *error)
{
    arena *a = shader->module->arena;
    size_t count = context->sites.count;
    raster_checked_shader *checked = arena_alloc(a, 1, sizeof *checked + count * sizeof(raster_tally *));
    *checked = (raster_checked_shader){
        check,
        shader->module,
        arena_strdup(a, name_by_hash(source).text),
        arena_copy(a, context->sites.data, count * sizeof(check_site)),
        arena_copy(a, context->probes.data, context->probes.count * sizeof(check_probe)),
        (uint32_t)context->probes.count};
    shader->checked = checked;
    shader->site_count = (uint32_t)MAX(count, 1);
    if (checked->probe_count > UINT16_MAX)
        return error_set(error, "the shader has too many accesses to memory");

    bool ok = true;
    pthread_mutex_lock(&check->lock);
    for (size_t i = 0; ok && i < count; i++) {
        const check_site *site = &checked->sites[i];
        if (!check_causes[site->cause].kind)
            continue;
        checked->tallies[i] = raster_tally_find(checked, site->cause, site->source_location, NULL);
        ok = checked->tallies[i];
    }
    pthread_mutex_unlock(&check->lock);
    return ok || error_set(error, "out of memory");
}

void raster_check_note_unchecked(raster_check *check, const ir_spirv_source *source, const tw_error *cause)
{
    tw_error message = *cause;
    error_prepend(&message, "its pipeline runs unchecked, for with guards: ");
    shader_name name = name_by_hash(source);
    pthread_mutex_lock(&check->lock);
    check->hazards.has_lost_track = true;
    raster_tally *tally = find_tally(
        check, (finding){"unchecked", message.text, name.text, .stage = ir_stage_words[source->stage]});
    if (tally)
        tally->finding.count = 1;
    check->has_new_findings = true;
    check->has_lost_findings |= !tally;
    pthread_mutex_unlock(&check->lock);
}

void raster_check_set_paused(raster_check *check, bool is_paused)
{
    if (check)
        check->is_paused = is_paused;
}

/* A map has the size of the latest pass that the finding fell in. */
static void fit_map(raster_check *check, finding *f)
{
    VkRect2D area = check->pass.area;
    uint32_t width = (uint32_t)area.offset.x + area.extent.width,
             height = (uint32_t)area.offset.y + area.extent.height;
    if (f->width == width && f->height == height)
        return;
    free(f->map);
    f->width = width;
    f->height = height;
    f->map = calloc(finding_map_size(f), 1);
    check->has_lost_findings |= !f->map;
}

void raster_tally_count(raster_check *check, raster_tally *tally, const uint32_t *pixel, bool is_visible)
{
    check->has_lost_findings |= !tally;
    if (!tally || check->is_paused ||
        (check->hazards.has_lost_track && tally->finding.kind == check_causes[CHECK_UNDEFINED_MEMORY].kind))
        return;
    finding *f = &tally->finding;
    check->has_new_findings |= !f->count;
    f->visible += is_visible;
    if (pixel && check->keeps_maps)
        fit_map(check, f);
    if (pixel)
        finding_add_pixel(f, pixel[0], pixel[1]);
    else
        f->count++;
}

static void count_command(raster_check *check, raster_tally *tally)
{
    if (tally)
        tally->finding.is_of_commands = true;
    raster_tally_count(check, tally, NULL, false);
}

void raster_tally_command(raster_check *check, const char *name, check_cause cause)
{
    if (cause == CHECK_CAUSE_COUNT)
        return;
    pthread_mutex_lock(&check->lock);
    count_command(check, find_tally(check, (finding){check_causes[cause].kind, check_causes[cause].message,
                                                     name, .stage = "command"}));
    pthread_mutex_unlock(&check->lock);
}

void raster_check_note_shader(const raster_shader *shader, check_cause cause)
{
    const raster_checked_shader *checked = shader->checked;
    ir_source_location location = {0};
    ir_foreach_nested (instr, ir_entry(shader->module)->root)
        location = instr->source_location.line > location.line ? instr->source_location : location;
    pthread_mutex_lock(&checked->check->lock);
    count_command(checked->check, raster_tally_find(checked, cause, location, NULL));
    pthread_mutex_unlock(&checked->check->lock);
}

void raster_tally_note_loss(raster_check *check)
{
    pthread_mutex_lock(&check->lock);
    check->has_lost_findings = true;
    pthread_mutex_unlock(&check->lock);
}
