/* Runs a scene under the observations that a command needs, and presents the results. */
#include "golden/explain/explain.h"

#include "base/os/file.h"
#include "base/process/process.h"
#include "client/explain/sources.h"
#include "golden/measure.h"
#include "golden/render/preflight.h"
#include "golden/run/run.h"

static void print_json(json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(json);
}

static void print_trace(const trace *t, const explain_settings *settings)
{
    if (settings->json)
        print_json(trace_to_json(t));
    else
        trace_print(stdout, t, &settings->opened);
}

/* A pixel that no shader ran for is black. It has no pixels if the report has no map. */
static picture draw_heat(const cost_report *report)
{
    const observed_map *map = &report->map;
    picture heat = {.width = map->width, .height = map->height};
    heat.pixels = map->pixels ? arena_alloc(report->observation->memory, picture_byte_count(&heat), 1) : NULL;
    for (size_t i = 0; heat.pixels && i < picture_pixel_count(&heat); i++) {
        size_t row = observation_row(report->observation, (uint32_t)(i / map->width), map->height);
        const observe_pixel *pixel = &map->pixels[row * map->width + i % map->width];
        if (pixel->fragments)
            golden_write_heat_colour(&heat.pixels[4 * i],
                                     (float)pixel->work / (float)MAX(report->dearest_work, 1));
        heat.pixels[4 * i + 3] = UINT8_MAX;
    }
    return heat;
}

static bool print_cost(const cost_report *report, const explain_settings *settings, tw_error *error)
{
    if (settings->json)
        print_json(cost_to_json(report));
    else
        cost_print(stdout, report);
    if (!settings->heat)
        return true;
    picture heat = draw_heat(report);
    return heat.pixels
               ? picture_write(settings->heat, &heat, error)
               : error_set(error, "%s: no pixel has been shaded, so there is no heat map", settings->heat);
}

static bool present_findings(observation *o, const char *title, const explain_settings *settings,
                             tw_error *error)
{
    if (!check_silence(o, settings->check.silenced, error))
        return false;
    check_result result = {title, .list = o->findings};
    if (!settings->json)
        check_print(o->memory, &result);
    return check_write(o->memory, &result, 1, &settings->check, settings->json, error);
}

bool explain_present(observation *o, const char *title, const explain_settings *settings, tw_error *error)
{
    bool traces = o->request.traces_pixel || o->request.traces_invocation;
    trace t = trace_build(o);
    cost_report cost = cost_build(o);
    array_foreach (f, &o->findings)
        sources_lines(o, f->file);
    if (o->request.checks && !present_findings(o, title, settings, error))
        return false;
    if (traces)
        print_trace(&t, settings);
    if (o->request.counts_work && !print_cost(&cost, settings, error))
        return false;
    if (!settings->report)
        return true;
    picture frame, heat = draw_heat(&cost);
    explain_page page = {title,
                         o,
                         observation_read_frame(o, o->memory, o->request.last_frame, &frame) ? &frame : NULL,
                         heat.pixels ? &heat : NULL,
                         o->request.counts_work ? &cost : NULL,
                         &o->findings,
                         traces ? &t : NULL};
    return explain_write_page(&page, settings->report, error);
}

bool explain_check_all_outputs(arena *a, const golden_names *paths, const render_settings *options,
                               const explain_settings *settings, tw_error *error)
{
    overwrite_check check = {0};
    bool ok =
        (!settings->heat || picture_check_name(settings->heat, error)) &&
        overwrite_add_output(&check, settings->heat, error) &&
        overwrite_add_output(&check, settings->check.sarif, error) &&
        overwrite_add_input(&check, settings->check.silenced, "--silence reads this file", error) &&
        golden_declare_outputs(a, &check,
                               &(golden_outputs){settings->check.junit, .report = settings->report}, error) &&
        preflight_declare_named(&check, paths, options, error) &&
        (!check.has_existing_output || preflight_declare_parts(&check, paths, &options->player.scene, error));
    overwrite_free(&check);
    return ok;
}

bool explain_check_outputs(arena *a, const char *path, const render_settings *options,
                           const explain_settings *settings, tw_error *error)
{
    return explain_check_all_outputs(a, &(golden_names){&path, 1, 1}, options, settings, error);
}

static render_settings quiet(const render_settings *options)
{
    render_settings copy = *options;
    copy.player.is_quiet = true;
    return copy;
}

static render_settings under_other_profile(const render_settings *options, const char *against)
{
    render_settings other = quiet(options);
    other.driver.profile = NULL;
    other.device = against;
    return other;
}

/* The pixel in which the two profiles' pictures differ most. */
static bool find_worst_pixel(arena *a, const char *path, const render_settings *options, const char *against,
                             explain_place *worst, tw_error *error)
{
    const render_settings sides[] = {quiet(options), under_other_profile(options, against)};
    picture pictures[COUNT_OF(sides)];
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(sides); i++) {
        player p;
        ok = player_load(&p, path, &sides[i].player, error);
        scene_frame frame = player_frame_at(&p, p.time, SCENE_FRAME_RATE);
        ok = ok && render_once(&p, &sides[i], &frame, a, &pictures[i], error);
        player_close(&p);
    }
    int largest = -1;
    for (size_t i = 0; ok && i < picture_pixel_count(pictures); i++) {
        int difference = picture_pixel_error(&pictures[0], &pictures[1], i);
        if (difference > largest)
            *worst =
                (explain_place){{(uint32_t)(i % pictures->width), (uint32_t)(i / pictures->width)}, true};
        largest = MAX(largest, difference);
    }
    return ok;
}

/* The caller ends both observations. */
static bool trace_scene(arena *a, const char *path, const render_settings *options,
                        const explain_settings *settings, observation runs[2], trace *t, tw_error *error)
{
    observe_request request = {.traces_pixel = true,
                               .traced = {settings->traced.at[0], settings->traced.at[1]}};
    if (!observation_of_scene(a, path, options, NULL, request, &runs[0], error))
        return false;
    *t = trace_build(&runs[0]);
    if (!settings->against)
        return true;
    render_settings other = under_other_profile(options, settings->against);
    if (!observation_of_scene(a, path, &other, NULL, request, &runs[1], error))
        return false;
    trace theirs = trace_build(&runs[1]);
    trace_compare(t, &theirs, settings->against);
    return true;
}

int explain_trace_scene(arena *a, const char *path, const render_settings *options,
                        const explain_settings *settings)
{
    explain_settings chosen = *settings;
    observation runs[2] = {0};
    trace t;
    tw_error error;
    bool ok = explain_check_outputs(a, path, options, &chosen, &error) &&
              (chosen.traced.is_set ||
               find_worst_pixel(a, path, options, chosen.against, &chosen.traced, &error)) &&
              trace_scene(a, path, options, &chosen, runs, &t, &error);
    if (ok)
        print_trace(&t, &chosen);
    if (ok && chosen.against && !t.parting && !chosen.json)
        printf("the runs agree in every step\n");
    observation_end(&runs[0]);
    observation_end(&runs[1]);
    if (!ok || (chosen.report && !explain_write_scene_page(a, path, options, &chosen, &error)))
        return process_fail(&error);
    return t.parting ? STATUS_DIFFERENT : STATUS_DONE;
}

int explain_cost_scene(arena *a, const char *path, const render_settings *options,
                       const explain_settings *settings)
{
    observation o = {0};
    tw_error error;
    bool ok =
        explain_check_outputs(a, path, options, settings, &error) &&
        observation_of_scene(a, path, options, NULL, (observe_request){.counts_work = true}, &o, &error);
    if (ok) {
        cost_report report = cost_build(&o);
        ok = print_cost(&report, settings, &error);
    }
    observation_end(&o);
    return ok && (!settings->report || explain_write_scene_page(a, path, options, settings, &error))
               ? STATUS_DONE
               : process_fail(&error);
}

static explain_place choose_pixel(const findings *list, const cost_report *cost)
{
    array_foreach (f, list) {
        if (f->has_pixel && f->width == cost->map.width && f->height == cost->map.height)
            return (explain_place){{f->x, f->y}, true};
    }
    return (explain_place){{cost->dearest_pixel[0], cost->dearest_pixel[1]}, true};
}

bool explain_write_scene_page(arena *a, const char *path, const render_settings *options,
                              const explain_settings *settings, tw_error *error)
{
    render_settings silent = quiet(options), checked = silent;
    checked.player.scene.settings.asks_webgl = true;
    explain_settings chosen = *settings;
    observation found = {0}, counted = {0}, runs[2] = {0};
    const findings *list = settings->findings ?: &found.findings;
    silent.first_frame = settings->check.frames.last;
    bool ok =
        explain_check_outputs(a, path, &silent, &chosen, error) &&
        (settings->findings ||
         (check_scene(a, path, &checked, NULL, &found, error) && check_silence(&found, NULL, error))) &&
        observation_of_scene(a, path, &silent, NULL, (observe_request){.counts_work = true}, &counted, error);
    if (ok) {
        cost_report cost = cost_build(&counted);
        picture heat = draw_heat(&cost);
        trace t;
        chosen.traced = chosen.traced.is_set ? chosen.traced : choose_pixel(list, &cost);
        ok = trace_scene(a, path, &silent, &chosen, runs, &t, error) &&
             explain_write_page(&(explain_page){path, &counted, &counted.picture, heat.pixels ? &heat : NULL,
                                                &cost, list, &t},
                                chosen.report, error);
    }
    observation_end(&found);
    observation_end(&counted);
    observation_end(&runs[0]);
    observation_end(&runs[1]);
    return ok;
}
