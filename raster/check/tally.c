/* Running a kernel that has guards. Each invocation gets a record for its bits, which is counted afterwards.
 */
#include "raster/check/tally.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "raster/device.h"

static const char *const stage_names[] = {
    [IR_STAGE_VERTEX] = "vertex", [IR_STAGE_FRAGMENT] = "fragment", [IR_STAGE_COMPUTE] = "compute"};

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
    char text[32];
} shader_name;

/* What stands for the file of a shader that has no debug information. */
static shader_name name_by_hash(const ir_spirv_source *source)
{
    shader_name name;
    uint32_t hash = (uint32_t)hash_bytes(source->words, source->word_count * sizeof source->words[0]);
    snprintf(name.text, sizeof name.text, "shader %08" PRIx32, hash);
    return name;
}

bool raster_check_adopt(raster_check *check, raster_shader *shader, const check_context *context,
                        const ir_spirv_source *source, tw_error *error)
{
    const ir_module *module = shader->module;
    size_t count = context->sites.count;
    raster_site_tallies *guards =
        arena_alloc(module->arena, 1, sizeof *guards + count * sizeof(raster_tally *));
    guards->check = check;
    shader->guards = guards;
    shader->site_count = (uint32_t)count;

    shader_name nameless = name_by_hash(source);
    arena scratch = {0}; /* it must not jump, with the lock held */
    bool ok = true;
    pthread_mutex_lock(&check->lock);
    for (size_t i = 0; ok && i < count; i++) {
        const check_site *site = &context->sites.data[i];
        const char *file = site->source_location.file < module->files.count
                               ? module->files.data[site->source_location.file]
                               : nameless.text;
        finding wanted = {site->kind, site->message, file, stage_names[module->info.stage],
                          .line = site->source_location.line};
        guards->tallies[i] = find_tally(check, &scratch, wanted);
        ok = guards->tallies[i];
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
                   (finding){"unchecked", message.text, name.text, .stage = stage_names[source->stage]});
    if (tally)
        tally->finding.count = 1;
    check->has_news = true;
    check->has_gaps |= !tally;
    pthread_mutex_unlock(&check->lock);
    arena_free(&scratch);
}

/* A map has the size of the latest pass that the finding fell in. */
static void fit_map(raster_check *check, finding *f)
{
    raster_box area = check->device->recording.area;
    uint32_t width = (uint32_t)area.right + 1, height = (uint32_t)area.bottom + 1;
    if (f->width == width && f->height == height)
        return;
    free(f->map);
    f->width = width;
    f->height = height;
    f->map = calloc(finding_map_size(f), 1);
    check->has_gaps |= !f->map;
}

static void count_site(const raster_site_tallies *guards, uint32_t site, const raster_fragment_params *pixels,
                       size_t invocation)
{
    finding *f = &guards->tallies[site]->finding;
    guards->check->has_news |= !f->count;
    if (!pixels) {
        f->count++;
        return;
    }
    if (guards->check->keeps_maps)
        fit_map(guards->check, f);
    uint32_t position = pixels->quads[invocation / 4].position, lane = invocation % 4;
    uint64_t x = pixels->tile_x + (position & bit_mask(RASTER_TILE_ROW_SHIFT)) * 2 + lane % 2;
    uint64_t y = pixels->tile_y + (position >> RASTER_TILE_ROW_SHIFT) * 2 + lane / 2;
    finding_add_pixel(f, (uint32_t)x, (uint32_t)y);
}

/* `pixels` is NULL but for a fragment shader. */
static void count_records(const raster_shader *shader, const uint32_t *records, size_t invocations,
                          const raster_fragment_params *pixels)
{
    raster_check *check = shader->guards->check;
    uint32_t words = check_word_count(shader->site_count);
    pthread_mutex_lock(&check->lock);
    check->has_gaps |= !records;
    for (size_t i = 0; records && i < invocations * words; i++) {
        for (uint32_t bits = records[i]; bits; bits &= bits - 1)
            count_site(shader->guards, i % words * 32 + __builtin_ctz(bits), pixels, i / words);
    }
    pthread_mutex_unlock(&check->lock);
}

void raster_run_checked_kernel(const raster_kernel *kernel, const void *params)
{
    const raster_shader *shader = kernel->source.shader;
    const ir_shader_info *info = &shader->module->info;
    union {
        raster_vertex_params vertex;
        raster_fragment_params fragment;
        raster_compute_params compute;
    } copy;
    size_t invocations;
    uint32_t **records;
    if (info->stage == IR_STAGE_VERTEX) {
        copy.vertex = *(const raster_vertex_params *)params;
        invocations = copy.vertex.count;
        records = &copy.vertex.records;
    } else if (info->stage == IR_STAGE_FRAGMENT) {
        copy.fragment = *(const raster_fragment_params *)params;
        invocations = copy.fragment.count * 4;
        records = &copy.fragment.records;
    } else {
        copy.compute = *(const raster_compute_params *)params;
        invocations = ir_workgroup_invocations(info);
        records = &copy.compute.records;
    }
    *records = calloc(align_up(invocations, kernel->source.width),
                      check_word_count(shader->site_count) * sizeof **records);
    kernel->entry((const void *)&copy);
    count_records(shader, *records, invocations, info->stage == IR_STAGE_FRAGMENT ? params : NULL);
    free(*records);
}
