/* tilewave compare: Tilewave's pictures against those of another device, or of its capture. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/shot.h"
#include "cli/testing/capture.h"
#include "cli/testing/explain.h"
#include "cli/testing/run.h"
#include "cli/testing/scenes.h"
#include "golden/origin.h"

typedef struct comparer {
    const char *against;
    char **operands;
    render_options options;
    run_outputs outputs;
    shooter ours, theirs;
    arena *memory;
    json_t *explanations; /* by scene */
} comparer;

static const option compare_options[] = {
    {"against", 0, "DEVICE|DIR", option_read_text, offsetof(comparer, against),
     "the other device, or a folder from 'tilewave capture'"},
    {0},
};

static void judge_ours(comparer *c, const char *path, const stage_settings *settings,
                       const char *expected_name, arena *scratch, golden_verdict *v)
{
    golden_allowance allowance;
    if (shooter_take(&c->ours, path, settings, scratch, &v->actual, &allowance, &v->message))
        golden_judge_devices(scratch, v, &allowance, expected_name, "the rendered picture");
    if (v->status == GOLDEN_FAILED)
        json_object_set_new_nocheck(c->explanations, path,
                                    explain_difference(scratch, path, settings, &c->ours, &c->theirs, v));
}

static void judge_against_device(void *context, const char *path, arena *scratch, golden_verdict *v)
{
    comparer *c = context;
    v->status = GOLDEN_BROKEN;
    if (shooter_take(&c->theirs, path, &c->options.stage, scratch, &v->expected, NULL, &v->message))
        judge_ours(c, path, &c->options.stage, path, scratch, v);
}

static void judge_against_capture(void *context, const char *path, arena *scratch, golden_verdict *v)
{
    comparer *c = context;
    v->status = GOLDEN_BROKEN;
    const char *captured = capture_find_picture(c->memory, c->against, path);
    if (!captured) {
        error_format(&v->message, "%s: the capture in %s has no picture of it", path, c->against);
        return;
    }
    if (!picture_read(scratch, captured, PICTURE_8_BITS, &v->expected, &v->message))
        return;
    stage_settings settings = c->options.stage;
    capture_adopt_settings(&v->expected, &settings);
    judge_ours(c, path, &settings, captured, scratch, v);
    if (v->status == GOLDEN_FAILED)
        golden_explain_origins(&v->message, "capture", &v->expected, &v->actual, GOLDEN_TIME);
}

/* The other device's name, or NULL. */
static const char *open_other_side(comparer *c, bool is_capture, tw_error *error)
{
    if (is_capture)
        return capture_read_device(c->memory, c->against, error);
    return shooter_open(&c->theirs, c->against, &c->options.driver, error) ? c->theirs.info.name : NULL;
}

static int compare_all(void *context, arena *a)
{
    comparer *c = context;
    c->memory = a;
    bool is_capture = c->ours.records_source = scenes_is_folder(c->against);
    golden_names scenes = {0};
    tw_error error;
    const char *theirs =
        scenes_of_operands(a, c->operands, &scenes, &error) ? open_other_side(c, is_capture, &error) : NULL;
    if (!theirs || !shooter_open(&c->ours, c->options.device, &c->options.driver, &error))
        return options_fail(&error);

    run r = {.outputs = c->outputs,
             .results = {.title = arena_printf(a, "%s against %s", c->ours.info.name, theirs),
                         .labels = {theirs, c->ours.info.name, "kind of difference"},
                         .legend =
                             "Blue pixels differ by rounding, and yellow ones by edge coverage or filtering. "
                             "Red ones are really different; only those fail."},
             .judge = is_capture ? judge_against_capture : judge_against_device,
             .context = c,
             .details = c->explanations,
             .has_kinds = true,
             .broken_status = STATUS_BAD_INPUT};
    fprintf(stderr, "%s\n", r.results.title);
    return run_all(&r, &scenes);
}

int cmd_compare(int argc, char **argv)
{
    comparer c = {.options = render_options_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT)};
    command_line line = {
        .usage = "SCENE... --against DEVICE|DIR [OPTION]...",
        .about =
            "Renders each scene on Tilewave and on another device, and sorts the differences into rounding,\n"
            "edge coverage and real ones. Only the last fail, and come with the findings of 'check' that "
            "fall on\n"
            "them, and against profile:NAME with the traits that cause them. A SCENE may be a folder of "
            "scenes.",
        .examples = "  tilewave compare scenes --against gpu --report report\n"
                    "  tilewave compare water.frag --against profile:mali\n"
                    "  tilewave compare water.scene.json --against captures/laptop\n",
        .groups = {{compare_options, &c}, {run_option_table, &c.outputs}, RENDER_OPTION_GROUPS(&c.options)},
        .operand = "SCENE",
        .min_operands = 1,
        .max_operands = SIZE_MAX};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (!c.against)
        return options_usage_error(&line, "missing --against DEVICE|DIR");
    c.operands = line.operands;
    c.explanations = json_object();
    int status = run_guarded(compare_all, &c);
    json_decref(c.explanations);
    shooter_close(&c.ours);
    shooter_close(&c.theirs);
    return status;
}
