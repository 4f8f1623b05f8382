/* Adds up the sites of all shaders by source line, and the maps by size. */
#include "client/explain/cost.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json/json_text.h"
#include "client/explain/sources.h"

enum {
    MOST_PRINTED = 25,
    SOURCE_WIDTH = 70
};

static cost_line *find_line(cost_report *report, hash_map *indices, const observe_site *site)
{
    arena *a = report->observation->memory;
    const char *key = arena_printf(a, "%u %s", site->line, site->file);
    void **slot = hash_map_slot(a, indices, key, strlen(key));
    if (!*slot) {
        *slot = arena_copy(a, &report->lines.count, sizeof report->lines.count);
        array_push(a, &report->lines, (cost_line){site->file, site->line, .min_trips = UINT64_MAX});
    }
    return &report->lines.data[*(size_t *)*slot];
}

static void add_site(cost_report *report, hash_map *indices, const observed_shader *shader,
                     const observe_site *site)
{
    const observe_counter *counter = &shader->counters[site->counter];
    if (!counter->waves || !site->line)
        return;
    cost_line *line = find_line(report, indices, site);
    line->work += (double)counter->waves * shader->header.wave_width * site->weight;
    line->useful_work += (double)counter->lanes * site->weight;
    if (site->kind != OBSERVE_TRIPS)
        return;
    line->entries += (double)counter[0].lanes;
    line->trips += (double)counter[1].lanes;
    line->most_trips = MAX(line->most_trips, counter[1].most);
    line->min_trips = MIN(line->min_trips, site->min_trips);
    line->max_trips = MAX(line->max_trips, site->max_trips);
}

static int dearest_first(const void *first, const void *second)
{
    const cost_line *a = first, *b = second;
    return (a->work < b->work) - (a->work > b->work) ?: strcmp(a->file, b->file) ?: (a->line > b->line) - (a->line < b->line);
}

static size_t pixel_count(const observed_map *map)
{
    return (size_t)map->width * map->height;
}

static observed_map choose_map(const observation *o)
{
    observed_map chosen = {0};
    double most = 0;
    array_foreach (map, &o->maps) {
        if (map->width == o->request.pass_size[0] && map->height == o->request.pass_size[1])
            return *map;
        double work = 0;
        for (size_t i = 0; i < pixel_count(map); i++)
            work += (double)map->pixels[i].work;
        chosen = work > most ? *map : chosen;
        most = MAX(most, work);
    }
    return chosen;
}

static void measure_map(cost_report *report)
{
    const observed_map *map = &report->map;
    uint64_t fragments = 0, shaded = 0;
    for (size_t i = 0; i < pixel_count(map); i++) {
        const observe_pixel *pixel = &map->pixels[i];
        fragments += pixel->fragments;
        shaded += pixel->fragments != 0;
        report->most_fragments = MAX(report->most_fragments, pixel->fragments);
        if (pixel->work <= report->dearest_work)
            continue;
        report->dearest_work = pixel->work;
        report->dearest_pixel[0] = (uint32_t)(i % map->width);
        report->dearest_pixel[1] =
            observation_row(report->observation, (uint32_t)(i / map->width), map->height);
    }
    report->overdraw = (double)fragments / (double)MAX(shaded, 1);
}

/* Some sites of a shader are not counters, where it is also traced or prints. */
cost_report cost_build(observation *o)
{
    cost_report report = {.observation = o, .map = choose_map(o)};
    hash_map indices = {0};
    array_foreach (shader, &o->shaders) {
        for (uint32_t i = 0; (*shader)->counters && i < (*shader)->header.site_count; i++) {
            const observe_site *site = &(*shader)->sites[i];
            if (site->kind == OBSERVE_WORK || site->kind == OBSERVE_TRIPS)
                add_site(&report, &indices, *shader, site);
        }
    }
    if (report.lines.count)
        qsort(report.lines.data, report.lines.count, sizeof *report.lines.data, dearest_first);
    array_foreach (line, &report.lines) {
        report.work += line->work;
        report.useful_work += line->useful_work;
    }
    array_foreach (line, &report.lines)
        line->share = line->work / MAX(report.work, 1);
    measure_map(&report);
    return report;
}

const char *cost_describe_loop(arena *a, const cost_line *line)
{
    if (line->entries == 0)
        return NULL;
    double mean = line->trips / line->entries;
    const char *measured =
        mean == (double)line->most_trips
            ? arena_printf(a, "%" PRIu64 " trips", line->most_trips)
            : arena_printf(a, "%.1f trips on average, and at most %" PRIu64, mean, line->most_trips);
    if (line->max_trips == UINT64_MAX)
        return arena_printf(a, "%s; the analysis finds no bound", measured);
    if (line->min_trips == line->max_trips)
        return arena_printf(a, "%s; the analysis says %" PRIu64, measured, line->max_trips);
    return arena_printf(a, "%s; the analysis says %" PRIu64 " to %" PRIu64, measured, line->min_trips,
                        line->max_trips);
}

const char *cost_summarize(const cost_report *report)
{
    arena *a = report->observation->memory;
    const char *whole = arena_printf(a, "%.4g units of work, %.1f%% of them in idle lanes", report->work,
                                     100 * (1 - report->useful_work / MAX(report->work, 1)));
    if (!report->dearest_work)
        return report->work > 0 ? whole : "no shader has done any work";
    return arena_printf(a,
                        "%s\noverdraw: %.2f fragments for each shaded pixel, and at most %" PRIu64
                        "\nthe dearest pixel is (%u, %u), with %" PRIu64 " units",
                        whole, report->overdraw, report->most_fragments, report->dearest_pixel[0],
                        report->dearest_pixel[1], report->dearest_work);
}

static const char *describe_place(arena *a, const cost_line *line)
{
    return sources_printable(a, arena_printf(a, "%s:%u", line->file, line->line));
}

void cost_print(FILE *out, const cost_report *report)
{
    observation *o = report->observation;
    arena *a = o->memory;
    size_t count = MIN(report->lines.count, MOST_PRINTED);
    int width = 0;
    for (size_t i = 0; i < count; i++)
        width = MAX(width, (int)strlen(describe_place(a, &report->lines.data[i])));
    fprintf(out, " share   idle  %s\n", "line");
    double rest = 1;
    for (size_t i = 0; i < count; i++) {
        const cost_line *line = &report->lines.data[i];
        const char *text = sources_printable(a, sources_line(o, line->file, line->line));
        int length = 0;
        while (text[length] && (length < SOURCE_WIDTH || (text[length] & 0xc0) == 0x80))
            length++;
        fprintf(out, "%5.1f%% %5.1f%%  %-*s  %.*s\n", 100 * line->share, 100 * cost_idle_share(line), width,
                describe_place(a, line), length, text);
        rest -= line->share;
    }
    if (count < report->lines.count)
        fprintf(out, "%5.1f%%         %zu more lines, which --json lists\n", 100 * MAX(rest, 0),
                report->lines.count - count);
    fputc('\n', out);
    array_foreach (line, &report->lines) {
        if (line->entries > 0)
            fprintf(out, "the loop at %s: %s\n", describe_place(a, line), cost_describe_loop(a, line));
    }
    fprintf(out, "%s\n", cost_summarize(report));
}

json_t *cost_to_json(const cost_report *report)
{
    json_t *list = json_array();
    array_foreach (line, &report->lines) {
        if (sources_is_listing(line->file))
            sources_lines(report->observation, line->file);
        json_t *object =
            json_pack("{s:o, s:i, s:f, s:I, s:f}", "file", json_of_text(line->file), "line", line->line,
                      "share", line->share, "work", (json_int_t)line->work, "idle", cost_idle_share(line));
        if (line->entries > 0)
            json_object_set_new(object, "loop",
                                json_pack("{s:f, s:I, s:I, s:o}", "mean_trips", line->trips / line->entries,
                                          "most_trips", (json_int_t)line->most_trips, "analysis_min",
                                          (json_int_t)MIN(line->min_trips, INT64_MAX), "analysis_max",
                                          line->max_trips > INT64_MAX
                                              ? json_null()
                                              : json_integer((json_int_t)line->max_trips)));
        json_array_append_new(list, object);
    }
    return list;
}
