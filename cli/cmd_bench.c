/* The command line of `tilewave bench`, and its default list of scenes. client/measure/bench.c does the
 * timing. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "cli/commands.h"
#include "cli/options/render_options.h"
#include "client/measure/bench.h"
#include "client/setup/install.h"
#include "demo/workloads/workloads.h"
#include "golden/render/preflight.h"

static const option bench_option_table[] = {
    {"against", 0, "DEVICE", option_read_list, offsetof(bench_settings, peers),
     "a device to compare with; may be repeated"},
    {"rounds", 0, "N", option_read_count, offsetof(bench_settings, rounds),
     "frames to time (default: a few seconds' worth)"},
    {"first-frame", 0, NULL, option_read_flag, offsetof(bench_settings, first_frame_only),
     "time only cold starts, at 256x144 with all caches off"},
    {"all", 0, NULL, option_read_flag, offsetof(bench_settings, adds_defaults),
     "time the workloads and demo scenes besides those named"},
    {"json", 0, NULL, option_read_flag, offsetof(bench_settings, json), "print JSON, not a table"},
    {0},
};

static int is_scene(const struct dirent *entry)
{
    return scene_is_scene_file(entry->d_name);
}

static bool add_path(arena *a, golden_names *paths, const char *path, tw_error *error)
{
    return (path && array_push(a, paths, path)) || error_set(error, "tilewave bench: out of memory");
}

static bool list_default_scenes(arena *a, golden_names *paths, tw_error *error)
{
    for (size_t i = 0; workload_path(i); i++) {
        if (!add_path(a, paths, workload_path(i), error))
            return false;
    }
    install_path folder;
    if (!install_find_scenes(&folder, error))
        return false;
    struct dirent **entries = NULL;
    int count = scandir(folder.text, &entries, is_scene, alphasort);
    bool ok = count > 0 || error_set(error, "%s: holds no scenes", folder.text);
    for (int i = 0; i < count; i++) {
        ok = ok && add_path(a, paths, arena_printf(a, "%s/%s", folder.text, entries[i]->d_name), error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

/* With `has_defaults`, the paths start with the workloads, and those that some device lacks a stage for are
 * left out. */
static int run(const bench_settings *settings, bool has_defaults, const golden_names *paths, arena *a,
               tw_error *error)
{
    bench_result *results = arena_array(a, bench_result, paths->count);
    bool ok = results || error_set(error, "tilewave bench: out of memory"), agree = true;
    size_t count = 0;
    for (size_t i = 0; ok && i < paths->count; i++) {
        if (isatty(STDERR_FILENO))
            fprintf(stderr, "[%zu/%zu] %s\n", i + 1, paths->count, basename(paths->data[i]));
        ok = bench_measure(settings, paths->data[i], &results[count], error);
        if (ok) {
            agree &= bench_pictures_agree(settings, &results[count++]);
        } else if (results[count].is_refused && has_defaults && workload_needs_optional_feature(i)) {
            fprintf(stderr, "tilewave bench: leaving out %s\n", error->text);
            ok = true;
        }
    }
    if (ok && settings->json)
        ok = bench_print_json(settings, results, count, error);
    else if (ok)
        bench_print_table(settings, results, count);
    return !ok ? process_fail(error) : agree ? STATUS_DONE : STATUS_DIFFERENT;
}

int cmd_bench(int argc, char **argv)
{
    bench_settings settings = {.render = render_settings_default(1920, 1080)};
    command_line line = {
        .usage = "[SCENE]... [--against DEVICE]... [OPTION]...",
        .about = "Times scenes at 1920x1080, unless --size says otherwise. With none, it times the\n"
                 "built-in workloads, such as workload:triangles, and the demo scenes.\n"
                 "Exits with 1 if the devices' pictures differ.",
        .examples = "  tilewave bench --against lavapipe\n"
                    "  tilewave bench --first-frame --against lavapipe\n"
                    "  tilewave bench waves.frag --against gpu --size 1280x720 --json\n",
        .groups = {{bench_option_table, &settings}, RENDER_OPTION_GROUPS(&settings.render)},
        .max_operands = SIZE_MAX};
    if (!options_parse(&line, argc, argv))
        return line.status;
    player_settings *frame = &settings.render.player;
    if (settings.first_frame_only && !frame->size_is_set)
        frame->size = (frame_size){256, 144};
    /* All rows of the table must be comparable, so a scene file's own size and sample count are ignored. */
    frame->size_is_set = frame->samples_is_set = true;
    bench_turn_caches_off(&settings);

    arena memory = {0};
    tw_error error;
    golden_names paths = {0};
    bool has_defaults = !line.operand_count || settings.adds_defaults;
    bool have_scenes = !has_defaults || list_default_scenes(&memory, &paths, &error);
    for (size_t i = 0; have_scenes && i < line.operand_count; i++)
        have_scenes = add_path(&memory, &paths, line.operands[i], &error);
    have_scenes = have_scenes && preflight_check_options(&paths, &settings.render.player.scene, &error);
    int status = have_scenes ? run(&settings, has_defaults, &paths, &memory, &error) : process_fail(&error);
    arena_free(&memory);
    return status;
}
