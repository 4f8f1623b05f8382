/* Judges each test of the plan against its golden. A golden that no test has is called an orphan, and fails
 * unless
 * --prune deletes it. */
#include "golden/run/test.h"

#include <stdio.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/process/process.h"
#include "golden/render/preflight.h"
#include "golden/run/actual.h"
#include "golden/run/ahead.h"
#include "golden/run/program.h"

typedef struct tester {
    golden_test_settings settings;

    arena *memory;
    suite_plan plan;
    golden_renderer renderer;
    golden_ahead ahead;
    program_run program;
    overwrite_check overwrites;
} tester;

static const char *in_suite(const tester *t, const char *name)
{
    return scenes_join(t->memory, t->plan.listing.folder, name);
}

/* From the suite's folder. */
static const char *golden_of(const tester *t, const plan_test *test)
{
    const player_settings *settings = &t->settings.options.player;
    const char *png = arena_printf(t->memory, "%s" GOLDEN_SUFFIX, test->name),
               *exr = arena_printf(t->memory, "%s" GOLDEN_FLOAT_SUFFIX, test->name);
    const golden_names *goldens = &t->plan.listing.goldens;
    if (test->is_program)
        return test->output &&
                       (file_has_extension(test->output, ".exr") || file_has_extension(test->output, ".hdr"))
                   ? exr
                   : png;
    if (settings->depth_is_set)
        return settings->scene.picture.depth == PICTURE_FLOATS ? exr : png;
    return !golden_has_name(goldens, png) && golden_has_name(goldens, exr) ? exr : png;
}

/* What the files state comes before what the golden records, and after the options. A listed time comes first
 * of all, since it is in the golden's name. */
static void adopt_plan(const plan_test *test, player_settings *settings)
{
    const scene_test_settings *stated = &test->file->settings;
    if (stated->width && !settings->size_is_set)
        settings->size = (frame_size){stated->width, stated->height};
    if (stated->samples && !settings->samples_is_set)
        settings->samples = stated->samples;
    if (test->time || (stated->has_time && !settings->time_is_set))
        settings->time = test->time ? *test->time : stated->time;
    settings->time_is_set |= test->time != NULL;
}

static void judge_picture(const tester *t, const plan_test *test, arena *scratch, golden_verdict *v)
{
    golden_tolerance tolerance;
    golden_tolerance_of(t->memory, &test->file->settings, &tolerance);
    golden_judge_file(scratch, v, &tolerance, in_suite(t, golden_of(t, test)));
}

/* It changes no file, since a worker may run it too. */
static void judge_scene(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    tester *t = context;
    const plan_test *test = &t->plan.tests.data[index];
    player_settings settings = t->settings.options.player;
    tw_error reported_by_the_judge;
    picture recorded;
    if (picture_read(scratch, in_suite(t, golden_of(t, test)), PICTURE_FILE_DEPTH, &recorded,
                     &reported_by_the_judge)) {
        golden_adopt_settings(&recorded, &settings);
        golden_adopt_contents(&recorded, &settings);
        if (picture_convert(scratch, &recorded, settings.scene.picture.depth, &reported_by_the_judge))
            v->expected = recorded;
    }
    adopt_plan(test, &settings);
    const char *spelling =
        test->profile ? arena_printf(t->memory, "profile:%s", test->profile) : t->settings.options.device;
    v->status = GOLDEN_BROKEN;
    if (golden_renderer_switch(&t->renderer, spelling, &v->message) &&
        golden_render_scene(&t->renderer, test->path, &settings, scratch, &v->actual, NULL, &v->message))
        judge_picture(t, test, scratch, v);
}

static void judge_program(tester *t, const plan_test *test, arena *scratch, golden_verdict *v)
{
    golden_renderer_close(&t->renderer);
    v->status = test->fault ? GOLDEN_BROKEN : GOLDEN_FAILED;
    if (test->fault)
        error_format(&v->message, "%s", test->fault);
    else if (!t->settings.runs_programs)
        error_format(&v->message, "it would run a program; if you trust the folder, add --programs");
    else if (strcmp(t->settings.options.device, "tilewave") != 0)
        error_format(
            &v->message,
            "a program is tested only on Tilewave; leave out --device, and choose a profile with --profile");
    else if (program_run_fetch(&t->program, test, scratch, v))
        judge_picture(t, test, scratch, v);
}

static void judge(void *context, size_t index, arena *scratch, golden_verdict *v)
{
    tester *t = context;
    if (index >= t->plan.tests.count) {
        golden_judge_orphan(v, in_suite(t, t->plan.orphans.data[index - t->plan.tests.count]),
                            t->settings.prune);
        return;
    }
    const plan_test *test = &t->plan.tests.data[index];
    const char *golden = golden_of(t, test);
    if (t->settings.accepted)
        actual_accept(scratch, v, actual_path(t->memory, t->settings.accepted, golden), in_suite(t, golden));
    else if (test->is_program)
        judge_program(t, test, scratch, v);
    else if (!golden_ahead_take(&t->ahead, scratch, v))
        judge_scene(t, index, scratch, v);
    if (t->settings.update && v->actual.pixels)
        golden_update_file(v, in_suite(t, golden));
    if (t->settings.outputs.report && !t->overwrites.has_refused)
        actual_save(v, actual_path(t->memory, t->settings.outputs.report, golden));
}

static bool keep_accepted(tester *t, tw_error *error)
{
    size_t kept = 0;
    array_foreach (test, &t->plan.tests) {
        if (access(actual_path(t->memory, t->settings.accepted, golden_of(t, test)), F_OK) == 0)
            t->plan.tests.data[kept++] = *test;
    }
    t->plan.tests.count = kept;
    t->plan.orphans.count = 0;
    return kept || error_set(error, "%s: holds no picture of a failed test of %s", t->settings.accepted,
                             t->settings.operand);
}

/* A listed time or profile is in the golden's name, and so comes before an option. */
static bool check_option_use(const tester *t, tw_error *error)
{
    bool takes_time = !t->plan.tests.count, takes_profile = takes_time;
    array_foreach (test, &t->plan.tests) {
        takes_time |= !test->time && !test->is_program;
        takes_profile |= !test->profile;
    }
    const render_settings *options = &t->settings.options;
    const char *unused = options->player.time_is_set && !takes_time  ? "time"
                         : options->driver.profile && !takes_profile ? "profile"
                                                                     : NULL;
    return !unused ||
           error_set(error, "--%s would have no effect: each test has its own; --filter picks among them",
                     unused);
}

static bool pick(tester *t, tw_error *error)
{
    string_list *filters = &t->settings.filters;
    t->settings.selection.filters = (golden_names){filters->items, filters->count, filters->count};
    return plan_make(t->memory, t->settings.operand, &t->plan, error) && check_option_use(t, error) &&
           (plan_select(&t->plan, &t->settings.selection) ||
            error_set(error, "%s: no scene matches the filter", t->settings.operand)) &&
           (!t->settings.accepted || keep_accepted(t, error));
}

static bool declare_inputs(tester *t, const golden_names *names, const char *use, tw_error *error)
{
    golden_names paths = scenes_join_all(t->memory, t->plan.listing.folder, names);
    return overwrite_add_inputs(&t->overwrites, paths.data, paths.count, use, error);
}

/* --junit and --report may not overwrite any file of the suite, even one that this run has not selected. */
static bool declare_suite(tester *t, const golden_names *scene_paths, tw_error *error)
{
    overwrite_check *check = &t->overwrites;
    const scene_listing *listing = &t->plan.listing;
    bool ok = golden_declare_outputs(t->memory, check, &t->settings.outputs, error);
    array_foreach (test, &t->plan.tests) {
        const char *golden = golden_of(t, test), *report = t->settings.outputs.report;
        ok = ok && overwrite_add_input(check, in_suite(t, golden), "this is a golden", error) &&
             (!report || overwrite_add_output(check, actual_path(t->memory, report, golden), error));
    }
    return ok && preflight_declare_named(check, scene_paths, &t->settings.options, error) &&
           overwrite_add_inputs(check, t->plan.suite_files.data, t->plan.suite_files.count,
                                "this holds the suite's settings", error) &&
           declare_inputs(t, &listing->unlisted_models, "this is a scene", error) &&
           declare_inputs(t, &listing->programs, "this is a program's test", error) &&
           declare_inputs(t, &listing->goldens, "this is a golden", error);
}

/* --update, --accept and --prune write to goldens, which declare_suite has declared as inputs. So a second
 * overwrite check, in which they are outputs, makes sure that no scene reads them. */
static bool check_goldens(tester *t, const golden_names *scene_paths, tw_error *error)
{
    golden_names drawn = {0};
    overwrite_check check = {0};
    bool ok = true;
    array_foreach (test, &t->plan.tests) {
        if (t->settings.update || t->settings.accepted)
            ok = ok && overwrite_add_output(&check, in_suite(t, golden_of(t, test)), error);
        if (!test->is_program && (!drawn.count || drawn.data[drawn.count - 1] != test->path))
            array_push(t->memory, &drawn, test->path);
    }
    array_foreach (orphan, &t->plan.orphans)
        ok = ok && (!t->settings.prune || overwrite_add_output(&check, in_suite(t, *orphan), error));
    bool can_lose_files = check.has_existing_output;
    ok = ok && golden_declare_outputs(t->memory, &check, &t->settings.outputs, error) &&
         preflight_declare_named(&check, scene_paths, &t->settings.options, error) &&
         (!can_lose_files ||
          preflight_declare_parts(&check, &drawn, &t->settings.options.player.scene, error));
    overwrite_free(&check);
    return ok;
}

static bool open_devices(tester *t, tw_error *error)
{
    t->ahead = (golden_ahead){
        .judge = judge_scene, .context = t, .renderer = &t->renderer, .options = &t->settings.options};
    array_foreach (test, &t->plan.tests)
        t->ahead.scene_count += !test->is_program;
    golden_ahead_start(&t->ahead);
    if (!golden_renderer_open_sole(&t->renderer, &t->settings.options, error))
        return false;
    /* The workers' limits on time and memory would not hold another driver. */
    if (!golden_renderer_is_tilewave(&t->renderer))
        golden_ahead_stop(&t->ahead);
    return true;
}

static int test_all(void *context, arena *a)
{
    tester *t = context;
    t->memory = a;
    t->program = (program_run){a, .options = &t->settings.options.driver};
    tw_error error;
    if (!pick(t, &error))
        return process_fail(&error);
    golden_names names = {0};
    array_foreach (test, &t->plan.tests)
        array_push(a, &names, test->name);
    if (t->settings.list) {
        array_foreach (name, &names)
            puts(*name);
        return STATUS_DONE;
    }
    array_foreach (orphan, &t->plan.orphans)
        array_push(a, &names, *orphan);
    golden_names scene_paths = scenes_join_all(a, t->plan.listing.folder, &t->plan.listing.scenes);
    if (!preflight_check_options(&scene_paths, &t->settings.options.player.scene, &error) ||
        !declare_suite(t, &scene_paths, &error) || !check_goldens(t, &scene_paths, &error) ||
        (!t->settings.accepted && !open_devices(t, &error)))
        return process_fail(&error);
    golden_run r = {.outputs = t->settings.outputs,
                    .results = {.title = t->settings.operand,
                                .labels = {"expected", "actual", "difference"},
                                .legend = GOLDEN_HEAT_LEGEND},
                    .overwrites = &t->overwrites,
                    .judge = judge,
                    .context = t,
                    .broken_status = STATUS_DIFFERENT};
    int status = golden_run_all(&r, &names);
    program_run_end(&t->program);
    return status;
}

int golden_test(const golden_test_settings *settings)
{
    tester t = {.settings = *settings};
    t.renderer.overwrites = &t.overwrites;
    int status = process_run_with_arena(test_all, &t);
    golden_ahead_stop(&t.ahead);
    golden_renderer_close(&t.renderer);
    overwrite_free(&t.overwrites);
    return status;
}
