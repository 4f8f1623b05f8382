/* Finds the lines on whose last bits a picture hangs. We draw the frame with every line nudged up, and then
 * down (see ir/spirv/nudge.c), and judge each picture as `compare` would. If one is really different, we
 * bisect the lines, later ones first, until single lines are left that change the picture by themselves. */
#include <stdlib.h>

#include "golden/check/check.h"
#include "golden/classify.h"

enum {
    MAX_DRAWINGS = 16,
    /* A ray marcher always has a few pixels that graze an edge. A change counts from one pixel in so many on.
     */
    LEAST_SHARE = 200
};

typedef struct line {
    uint32_t key, number;
    const char *file;
    text_buffer freedoms;
} line;

typedef struct search {
    observation *observation;
    const char *path;
    const render_settings *options;
    const scene_frame *frame;
    tw_error *error;
    bool has_failed;

    int32_t direction;
    unsigned drawings_left;
    ARRAY(line) lines; /* by key */
} search;

static void add_line(search *s, const observe_site *site)
{
    arena *a = s->observation->memory;
    line *found = NULL;
    array_foreach (each, &s->lines)
        found = each->key == site->weight ? each : found;
    if (!found) {
        array_push(a, &s->lines, (line){site->weight, site->line, .file = arena_strdup(a, site->file)});
        found = &s->lines.data[s->lines.count - 1];
    }
    if (!strstr(found->freedoms.data ?: "", site->name))
        text_print(a, &found->freedoms, "%s%s", found->freedoms.count ? ", " : "", site->name);
}

static int by_key(const void *first, const void *second)
{
    const line *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

static void list_lines(search *s, const observation *run)
{
    array_foreach (shader, &run->shaders) {
        for (uint32_t i = 0; i < (*shader)->header.site_count; i++)
            add_line(s, &(*shader)->sites[i]);
    }
    if (s->lines.count)
        qsort(s->lines.data, s->lines.count, sizeof *s->lines.data, by_key);
}

/* A hash that is built on a sine has its own finding, which says more. Every line that feeds it would be
 * blamed here. */
static bool is_explained(const observation *o, size_t pixel)
{
    array_foreach (f, &o->findings) {
        if (f->map && f->width == o->picture.width && f->height == o->picture.height &&
            strcmp(f->kind, "large_argument") == 0 && finding_covers(f, pixel))
            return true;
    }
    return false;
}

/* Returns the pixels that really change when the lines between those keys are nudged. Its count is 0 if they
 * are too few. */
static finding draw(search *s, uint32_t first_key, uint32_t last_key)
{
    const observation *o = s->observation;
    finding changed = {
        .kind = "unstable", .stage = "fragment", .width = o->picture.width, .height = o->picture.height};
    if (s->has_failed || !s->drawings_left)
        return changed;
    s->drawings_left--;
    arena scratch = {.on_failure = o->memory->on_failure};
    observation run;
    golden_kinds kinds = {0};
    picture map;
    s->has_failed =
        !observation_of_scene(&scratch, s->path, s->options, s->frame,
                              (observe_request){.nudge = s->direction, .nudged_keys = {first_key, last_key}},
                              &run, s->error) ||
        !golden_classify(&scratch, &o->picture, &run.picture, &kinds, &map);
    if (!s->has_failed && !s->lines.count)
        list_lines(s, &run);
    changed.map = kinds.pixels[GOLDEN_REAL] ? arena_alloc(o->memory, finding_map_size(&changed), 1) : NULL;
    for (size_t i = 0; changed.map && i < picture_pixel_count(&o->picture); i++) {
        if (kinds.of_pixel[i] == GOLDEN_REAL && !is_explained(o, i))
            finding_add_pixel(&changed, (uint32_t)(i % changed.width), (uint32_t)(i / changed.width));
    }
    observation_end(&run);
    arena_free(&scratch);
    changed.visible = changed.count =
        changed.count * LEAST_SHARE >= picture_pixel_count(&o->picture) ? changed.count : 0;
    return changed;
}

static finding draw_lines(search *s, size_t first, size_t end)
{
    return draw(s, s->lines.data[first].key, s->lines.data[end - 1].key);
}

/* The lines from `first` up to `end` are thought to change the picture. `changed` has no count if that has
 * not been seen, but only inferred from their neighbours' changing nothing. */
static void bisect(search *s, size_t first, size_t end, finding changed)
{
    if (end - first > 1) {
        size_t middle = (first + end) / 2;
        finding later = draw_lines(s, middle, end);
        if (later.count)
            bisect(s, middle, end, later);
        finding earlier = later.count ? draw_lines(s, first, middle) : later;
        if (earlier.count || !later.count)
            bisect(s, first, middle, earlier);
        return;
    }
    const line *l = &s->lines.data[first];
    changed = changed.count ? changed : draw_lines(s, first, end);
    changed.file = l->file;
    changed.line = l->number;
    changed.message = arena_printf(
        s->observation->memory, "the picture hangs on rounding in which GPUs differ: %s", l->freedoms.data);
    if (changed.count)
        array_push(s->observation->memory, &s->observation->findings, changed);
}

/* A model has only our own shaders, so nothing is nudged, and it is drawn just once. */
bool check_find_unstable(observation *o, const char *path, const render_settings *options,
                         const scene_frame *frame, tw_error *error)
{
    search s = {o, path, options, frame, error, .direction = -1, .drawings_left = MAX_DRAWINGS};
    size_t count = o->findings.count;
    finding changed = draw(&s, 0, UINT32_MAX);
    if (!changed.count && s.lines.count) {
        s.direction = 1;
        changed = draw(&s, 0, UINT32_MAX);
    }
    if (!changed.count || !s.lines.count)
        return !s.has_failed;
    bisect(&s, 0, s.lines.count, changed);
    if (o->findings.count == count) {
        changed.file = s.lines.data[s.lines.count - 1].file;
        changed.message = "the picture hangs on rounding in which GPUs differ, in several lines together";
        array_push(o->memory, &o->findings, changed);
    }
    return !s.has_failed;
}
