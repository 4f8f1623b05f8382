/* tilewave test: a scene, or those in a folder, against their golden images. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/shot.h"
#include "cli/survey.h"
#include "cli/testing/run.h"
#include "cli/testing/scenes.h"

typedef struct tester {
    const char *operand;
    render_options options;
    run_outputs outputs;
    bool update, prune, list;
    option_list filters;
    golden_selection selection;
    shooter shooter;
    file_guard guard;
    arena *memory;
    scene_listing suite;
    golden_names picked; /* this run's scenes, then its orphans */
    size_t scene_count;  /* among those */
} tester;

static bool read_shard(const char *value, void *field, tw_error *error)
{
    return golden_parse_shard(value, field, error);
}

static const option test_options[] = {
    {"update", 0, NULL, option_read_flag, offsetof(tester, update),
     "write the goldens that are missing or do not pass"},
    {"prune", 0, NULL, option_read_flag, offsetof(tester, prune), "delete the goldens whose scenes are gone"},
    {"filter", 0, "PATTERN", option_read_list, offsetof(tester, filters),
     "only names that hold or match it; may be repeated"},
    {"shard", 0, "I/N", read_shard, offsetof(tester, selection),
     "only the Ith of N equal parts, counting from 1"},
    {"list", 0, NULL, option_read_flag, offsetof(tester, list),
     "print the scenes' names, and render nothing"},
    {0},
};

static const char *golden_of(const tester *t, const char *scene_path)
{
    return arena_printf(t->memory, "%s" GOLDEN_SUFFIX, scene_path);
}

static void judge_scene(tester *t, const char *path, arena *scratch, golden_verdict *v)
{
    const char *golden = golden_of(t, path);
    stage_settings settings = t->options.stage;
    tw_error reported_by_the_judge;
    picture recorded;
    if (picture_read(scratch, golden, PICTURE_8_BITS, &recorded, &reported_by_the_judge)) {
        shot_adopt_settings(&recorded, &settings);
        v->expected = recorded;
    }
    golden_allowance allowance;
    v->status = GOLDEN_BROKEN;
    if (shooter_take(&t->shooter, path, &settings, scratch, &v->actual, &allowance, &v->message))
        golden_judge_file(scratch, v, &allowance, golden, t->update);
}

static void judge(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    tester *t = context;
    const char *path = scenes_join(t->memory, t->suite.folder, t->picked.data[index]);
    if (index < t->scene_count)
        judge_scene(t, path, scratch, v);
    else
        golden_judge_orphan(v, path, t->prune);
}

/* An orphan is filtered by the name that its scene had. All go to the first shard: dealing them out would
 * miss some, when another shard has pruned its own before this one looks. */
static size_t pick_orphans(tester *t)
{
    golden_names gone = {0};
    array_foreach (name, &t->suite.orphans)
        array_push(t->memory, &gone,
                   arena_printf(t->memory, "%.*s", (int)(strlen(*name) - strlen(GOLDEN_SUFFIX)), *name));
    golden_select(&gone, &(golden_selection){.filters = t->selection.filters});
    for (size_t i = 0; t->selection.shard <= 1 && i < gone.count; i++)
        array_push(t->memory, &t->picked, golden_of(t, gone.data[i]));
    return gone.count;
}

static bool pick(tester *t, tw_error *error)
{
    if (!scenes_list(t->memory, t->operand, &t->suite, error))
        return false;
    t->selection.filters = (golden_names){t->filters.items, t->filters.count, t->filters.count};
    array_foreach (name, &t->suite.scenes)
        array_push(t->memory, &t->picked, *name);
    size_t matches = golden_select(&t->picked, &t->selection);
    t->scene_count = t->picked.count;
    return matches + pick_orphans(t) || error_set(error, "%s: no scene matches the filter", t->operand);
}

/* The whole suite is kept from --junit and --report, whichever part of it this run has picked. */
static bool guard_suite(tester *t, const golden_names *scene_paths, tw_error *error)
{
    file_guard *g = &t->guard;
    golden_names models = scenes_join_all(t->memory, t->suite.folder, &t->suite.unlisted_models);
    golden_names goldens = scenes_join_all(t->memory, t->suite.folder, &t->suite.orphans);
    array_foreach (path, scene_paths)
        array_push(t->memory, &goldens, golden_of(t, *path));
    return run_guard_outputs(t->memory, g, &t->outputs, error) &&
           survey_guard_named(g, scene_paths, &t->options, error) &&
           guard_inputs(g, models.data, models.count, "this is a scene", error) &&
           guard_inputs(g, goldens.data, goldens.count, "this is a golden", error);
}

/* The goldens that this run may replace or delete are inputs to guard_suite, so they have a guard of their
 * own.
 */
static bool guard_goldens(tester *t, const golden_names *scene_paths, tw_error *error)
{
    golden_names paths = scenes_join_all(t->memory, t->suite.folder, &t->picked);
    file_guard g = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        bool is_scene = i < t->scene_count;
        if (is_scene ? t->update : t->prune)
            ok = guard_output(&g, is_scene ? golden_of(t, paths.data[i]) : paths.data[i], error);
    }
    paths.count = t->scene_count;
    bool can_lose_files = g.has_existing_output;
    ok = ok && run_guard_outputs(t->memory, &g, &t->outputs, error) &&
         survey_guard_named(&g, scene_paths, &t->options, error) &&
         (!can_lose_files || survey_guard_parts(&g, &paths, &t->options.stage.scene, error));
    guard_free(&g);
    return ok;
}

static int test_all(void *context, arena *a)
{
    tester *t = context;
    t->memory = a;
    tw_error error;
    if (!pick(t, &error))
        return options_fail(&error);
    if (t->list) {
        for (size_t i = 0; i < t->scene_count; i++)
            puts(t->picked.data[i]);
        return STATUS_DONE;
    }
    golden_names scene_paths = scenes_join_all(a, t->suite.folder, &t->suite.scenes);
    if (!survey_options(&scene_paths, &t->options.stage.scene, &error) ||
        !guard_suite(t, &scene_paths, &error) || !guard_goldens(t, &scene_paths, &error) ||
        !shooter_open_alone(&t->shooter, &t->options, &error))
        return options_fail(&error);
    run r = {.outputs = t->outputs,
             .results = {.title = t->operand,
                         .labels = {"expected", "actual", "difference"},
                         .legend = RUN_HEAT_LEGEND},
             .guard = &t->guard,
             .judge = judge,
             .context = t,
             .broken_status = STATUS_DIFFERENT};
    return run_all(&r, &t->picked);
}

int cmd_test(int argc, char **argv)
{
    tester t = {.options = render_options_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT)};
    command_line line = {
        .usage = "DIR|FILE [OPTION]...",
        .about =
            "Renders FILE, or every scene in and below DIR, and compares it with SCENE" GOLDEN_SUFFIX "\n"
            "beside it. The match must be exact, unless a scene file states a tolerance. A golden's size, "
            "time\n"
            "and samples hold, unless an option or the scene file sets them.",
        .examples = "  tilewave test scenes --update\n"
                    "  tilewave test scenes --shard 2/4 --junit results.xml --report report\n",
        .groups = {{test_options, &t}, {run_option_table, &t.outputs}, RENDER_OPTION_GROUPS(&t.options)},
        .operand = "DIR or FILE",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    const char *other = t.list ? options_find_other(&line, "list filter shard") : NULL;
    if (other)
        return options_usage_error(&line, "--%s has no effect with --list", other);
    t.operand = line.operands[0];
    t.shooter.guard = &t.guard;
    int status = run_guarded(test_all, &t);
    shooter_close(&t.shooter);
    guard_free(&t.guard);
    return status;
}
