/* tilewave test: the scenes in a folder against their golden images. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/shot.h"
#include "cli/testing/run.h"
#include "cli/testing/scenes.h"

typedef struct tester {
    const char *folder;
    render_options options;
    run_outputs outputs;
    bool update, list;
    option_list filters;
    golden_selection selection;
    shooter shooter;
    arena *memory;
} tester;

static bool read_shard(const char *value, void *field, tw_error *error)
{
    return golden_parse_shard(value, field, error);
}

static const option test_options[] = {
    {"update", 0, NULL, option_read_flag, offsetof(tester, update),
     "write the goldens that are missing or do not pass"},
    {"filter", 0, "PATTERN", option_read_list, offsetof(tester, filters),
     "only names that hold or match it; may be repeated"},
    {"shard", 0, "I/N", read_shard, offsetof(tester, selection),
     "only the Ith of N equal parts, counting from 1"},
    {"list", 0, NULL, option_read_flag, offsetof(tester, list),
     "print the scenes' names, and render nothing"},
    {0},
};

static void judge_scene(void *context, const char *name, arena *scratch, golden_verdict *verdict)
{
    tester *t = context;
    const char *path = scenes_join(t->memory, t->folder, name);
    golden_allowance allowance;
    verdict->status = GOLDEN_BROKEN;
    if (shooter_take(&t->shooter, path, &t->options.stage, scratch, &verdict->actual, &allowance,
                     &verdict->message))
        golden_judge_file(scratch, verdict, &allowance, arena_printf(t->memory, "%s" GOLDEN_SUFFIX, path),
                          t->update);
}

static bool pick_scenes(tester *t, golden_names *scenes, tw_error *error)
{
    golden_names orphans = {0};
    if (!scenes_in_folder(t->memory, t->folder, scenes, &orphans, error))
        return false;
    array_foreach (orphan, &orphans)
        fprintf(stderr, "%s: warning: this golden has no scene\n",
                scenes_join(t->memory, t->folder, *orphan));
    t->selection.filters = (golden_names){t->filters.items, t->filters.count, t->filters.count};
    return golden_select(scenes, &t->selection) ||
           error_set(error, "%s: no scene matches the filter", t->folder);
}

static int test_folder(void *context, arena *a)
{
    tester *t = context;
    t->memory = a;
    golden_names scenes;
    tw_error error;
    if (!pick_scenes(t, &scenes, &error))
        return options_fail(&error);
    if (t->list) {
        array_foreach (name, &scenes)
            puts(*name);
        return STATUS_DONE;
    }
    if (!shooter_open(&t->shooter, t->options.device, &t->options.driver, &error))
        return options_fail(&error);
    run r = {.outputs = t->outputs,
             .results = {.title = t->folder,
                         .labels = {"expected", "actual", "difference"},
                         .legend = RUN_HEAT_LEGEND},
             .judge = judge_scene,
             .context = t,
             .broken_status = STATUS_DIFFERENT};
    return run_all(&r, &scenes);
}

int cmd_test(int argc, char **argv)
{
    tester t = {.options = render_options_default(RENDER_DEFAULT_WIDTH, RENDER_DEFAULT_HEIGHT)};
    command_line line = {
        .usage = "DIR [OPTION]...",
        .about =
            "Renders every scene in and below DIR, and compares it with SCENE" GOLDEN_SUFFIX " beside it.\n"
            "The match must be exact, unless a scene file states a tolerance.",
        .examples = "  tilewave test scenes --update\n"
                    "  tilewave test scenes --shard 2/4 --junit results.xml --report report\n",
        .groups = {{test_options, &t}, {run_option_table, &t.outputs}, RENDER_OPTION_GROUPS(&t.options)},
        .operand = "DIR",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    t.folder = line.operands[0];
    int status = run_guarded(test_folder, &t);
    shooter_close(&t.shooter);
    return status;
}
