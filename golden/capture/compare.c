/* tilewave compare: Tilewave's pictures against those of other devices, or of their captures. */
#include <stdio.h>

#include "base/os/file.h"
#include "cli/commands.h"
#include "cli/json_text.h"
#include "cli/shot.h"
#include "cli/survey.h"
#include "cli/testing/capture.h"
#include "cli/testing/explain.h"
#include "cli/testing/run.h"
#include "cli/testing/scenes.h"
#include "golden/origin.h"

/* What one --against names. */
typedef struct peer {
    const char *spelling, *name;
    bool is_capture;
    shooter shooter;
    capture_index index;
    capture_scenes scenes;
} peer;

typedef struct comparer {
    option_list against;
    char **operands;
    render_options options;
    run_outputs outputs;
    file_guard guard;
    shooter ours;
    peer peers[OPTIONS_MAX_REPEATS];
    arena *memory;
    golden_names paths;
    golden_names names; /* of the comparisons: each scene with each peer in turn */
    json_t *details;    /* by those names */
} comparer;

static const option compare_options[] = {
    {"against", 0, "DEVICE|DIR", option_read_list, offsetof(comparer, against),
     "another device, or a folder from 'tilewave capture'; may be repeated"},
    {0},
};

/* Reads the peer's picture, and makes the settings those that it was drawn with. Returns its path, or NULL.
 */
static const char *read_captured(comparer *c, const peer *p, size_t which, stage_settings *settings,
                                 arena *scratch, golden_verdict *v)
{
    const char *path = capture_find_picture(c->memory, &p->index, &p->scenes, which, &v->message);
    if (!path)
        error_prepend(&v->message, "%s: ", c->paths.data[which]);
    if (!path || !picture_read(scratch, path, PICTURE_8_BITS, &v->expected, &v->message))
        return NULL;
    shot_adopt_settings(&v->expected, settings);
    settings->size_is_set = true;
    settings->time_is_set |= golden_origin_fact(&v->expected, GOLDEN_TIME) != NULL;
    settings->samples_is_set |= golden_origin_fact(&v->expected, GOLDEN_SAMPLES) != NULL;
    return path;
}

static void judge(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    comparer *c = context;
    peer *p = &c->peers[index % c->against.count];
    size_t which = index / c->against.count;
    const char *path = c->paths.data[which], *expected_name = path;
    json_t *details =
        json_pack("{s:o, s:o}", "name", json_of_text(path), "against", json_of_text(p->spelling));
    json_object_set_nocheck(c->details, c->names.data[index], details);

    stage_settings settings = c->options.stage;
    if (p->is_capture)
        expected_name = read_captured(c, p, which, &settings, scratch, v);
    else if (!shooter_take(&p->shooter, path, &settings, scratch, &v->expected, NULL, &v->message))
        expected_name = NULL;
    golden_allowance allowance;
    v->status = GOLDEN_BROKEN;
    c->ours.records_source = p->is_capture;
    if (expected_name &&
        shooter_take(&c->ours, path, &settings, scratch, &v->actual, &allowance, &v->message))
        golden_judge_devices(scratch, v, &allowance, expected_name, "the rendered picture");
    if (v->status == GOLDEN_FAILED)
        json_object_update_new(details,
                               explain_difference(scratch, path, &settings, &c->ours, &p->shooter, v));
    if (v->status == GOLDEN_FAILED && p->is_capture)
        golden_explain_origins(&v->message, "capture", &v->expected, &v->actual, GOLDEN_TIME);
    json_decref(details);
}

static bool read_capture(comparer *c, peer *p, tw_error *error)
{
    golden_names files = {0};
    if (!capture_read(c->memory, p->spelling, &p->index, error) ||
        !golden_list_files(c->memory, p->spelling, &files, error))
        return false;
    p->name = p->index.device;
    p->scenes = capture_identify(c->memory, p->spelling, &c->paths);
    array_foreach (name, &files) {
        bool is_part = file_has_extension(*name, ".png") || strcmp(*name, CAPTURE_INDEX_NAME) == 0;
        if (is_part && !guard_input(&c->guard, scenes_join(c->memory, p->spelling, *name),
                                    "this file is part of the capture", error))
            return false;
    }
    return true;
}

/* All that needs no device. */
static bool prepare(comparer *c, tw_error *error)
{
    bool ok = scenes_of_operands(c->memory, c->operands, &c->paths, error) &&
              survey_options(&c->paths, &c->options.stage.scene, error) &&
              run_guard_outputs(c->memory, &c->guard, &c->outputs, error) &&
              survey_guard_named(&c->guard, &c->paths, &c->options, error);
    for (size_t i = 0; ok && i < c->against.count; i++) {
        peer *p = &c->peers[i];
        p->spelling = c->against.items[i];
        p->is_capture = scenes_is_folder(p->spelling);
        ok = p->is_capture ? read_capture(c, p, error)
                           : driver_guard_files(&c->guard, p->spelling, &c->options.driver, error);
    }
    return ok;
}

static bool open_device(comparer *c, shooter *s, const char *spelling, driver_uptake *uptake, tw_error *error)
{
    s->guard = &c->guard;
    if (!shooter_open(s, spelling, &c->options.driver, error))
        return false;
    driver_note_uptake(uptake, spelling, &s->info);
    return true;
}

static bool open_devices(comparer *c, tw_error *error)
{
    driver_uptake uptake = {0};
    for (peer *p = c->peers; p < c->peers + c->against.count; p++) {
        if (p->is_capture)
            continue;
        if (!open_device(c, &p->shooter, p->spelling, &uptake, error))
            return false;
        p->name = p->shooter.info.name;
    }
    return open_device(c, &c->ours, c->options.device, &uptake, error) &&
           driver_check_uptake(&uptake, &c->options.driver, error);
}

static int compare_all(void *context, arena *a)
{
    comparer *c = context;
    c->memory = a;
    tw_error error;
    if (!prepare(c, &error) || !open_devices(c, &error))
        return options_fail(&error);

    bool has_one_peer = c->against.count == 1;
    const char *theirs = c->peers[0].name;
    for (size_t i = 1; i < c->against.count; i++)
        theirs = arena_printf(a, "%s, %s", theirs, c->peers[i].name);
    array_foreach (path, &c->paths) {
        for (size_t i = 0; i < c->against.count; i++)
            array_push(a, &c->names,
                       has_one_peer ? *path : arena_printf(a, "%s against %s", *path, c->against.items[i]));
    }
    run r = {.outputs = c->outputs,
             .results = {.title = arena_printf(a, "%s against %s", c->ours.info.name, theirs),
                         .labels = {has_one_peer ? theirs : "the other device", c->ours.info.name,
                                    "kind of difference"},
                         .legend =
                             "Blue pixels differ by rounding, and yellow ones by edge coverage or filtering. "
                             "Red ones are really different; only those fail."},
             .guard = &c->guard,
             .judge = judge,
             .context = c,
             .details = c->details,
             .has_kinds = true,
             .broken_status = STATUS_BAD_INPUT};
    fprintf(stderr, "%s\n", r.results.title);
    return run_all(&r, &c->names);
}

int cmd_compare(int argc, char **argv)
{
    comparer c = {.options = render_options_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT)};
    command_line line = {
        .usage = "SCENE... --against DEVICE|DIR... [OPTION]...",
        .about =
            "Renders each scene on Tilewave and on another device, and sorts the differences into rounding,\n"
            "edge coverage and real ones. Only the last fail, and come with the findings of 'check' that "
            "fall on\n"
            "them, and against profile:NAME with the traits that cause them. A SCENE may be a folder of "
            "scenes.",
        .examples = "  tilewave compare scenes --against gpu --report report\n"
                    "  tilewave compare water.frag --against profile:mali --against profile:adreno\n"
                    "  tilewave compare water.scene.json --against captures/laptop\n",
        .groups = {{compare_options, &c}, {run_option_table, &c.outputs}, RENDER_OPTION_GROUPS(&c.options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = SIZE_MAX};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (!c.against.count)
        return options_usage_error(&line, "missing --against DEVICE|DIR");
    c.operands = line.operands;
    c.details = json_object();
    int status = run_guarded(compare_all, &c);
    json_decref(c.details);
    shooter_close(&c.ours);
    for (size_t i = 0; i < c.against.count; i++)
        shooter_close(&c.peers[i].shooter);
    guard_free(&c.guard);
    return status;
}
