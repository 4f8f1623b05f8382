/* `tilewave survey` is `profiles --measure`, `capture` and a comparison in one, for whoever has a GPU. It
 * writes one folder:
 *
 *   profile.json   the measured profile
 *   scenes/        the demo scenes and the pitfalls
 *   capture/       the device's pictures of them
 *   summary.txt    how well Tilewave predicts those pictures with that profile
 */
#include <stdlib.h>

#include "base/os/file.h"
#include "cli/commands.h"
#include "cli/options/render_options.h"
#include "client/measure/calibrate.h"
#include "client/setup/install.h"
#include "demo/bundle.h"
#include "golden/capture/predict.h"
#include "golden/capture/record.h"
#include "golden/run/scenes.h"

enum {
    WIDTH = 640,
    HEIGHT = 360,
};

typedef struct survey {
    const char *device, *folder, *summarized;
} survey;

static const option survey_options[] = {
    {"output", 'o', "DIR", option_read_text, offsetof(survey, folder),
     "the folder to write, which must be new or empty"},
    {"device", 0, "DEVICE", option_read_text, offsetof(survey, device),
     "the device to survey (default: gpu)"},
    {"summarize", 0, "DIR", option_read_text, offsetof(survey, summarized),
     "only write the summary of a folder that was made without Tilewave's driver"},
    {0},
};

static bool check_empty(arena *a, const char *folder, tw_error *error)
{
    golden_names files = {0};
    return !scenes_is_folder(folder) ||
           (golden_list_files(a, folder, &files, error) &&
            (!files.count || error_set(error, "%s: the folder is not empty", folder)));
}

static bool write_scenes(arena *a, const char *folder, tw_error *error)
{
    bool ok = file_make_folder(folder, error);
    for (const demo_file *file = demo_bundle; ok && file->name; file++)
        ok = file_write(scenes_join(a, folder, file->name), file->start, (size_t)(file->end - file->start),
                        error);
    return ok;
}

/* A scene that the device cannot draw is reported, and the survey goes on without it. */
static bool measure_and_capture(arena *a, const survey *s, tw_error *error)
{
    ir_profile profile;
    char *scenes = arena_printf(a, "%s/scenes", s->folder);
    if (!check_empty(a, s->folder, error) || !calibrate_named(s->device, &profile, error) ||
        !write_scenes(a, scenes, error) ||
        !ir_profile_save(&profile, scenes_join(a, s->folder, "profile.json"), error))
        return false;
    capture_settings settings = {scenes_join(a, s->folder, "capture"), (char *[]){scenes, NULL},
                                 render_settings_default(WIDTH, HEIGHT)};
    settings.options.device = s->device;
    capture_record(&settings);
    return true;
}

static bool describe(arena *a, const char *folder, bool needs_driver, FILE *out, tw_error *error)
{
    const char *path = scenes_join(a, folder, "profile.json"), *text = file_read_text(a, path, error);
    ir_profile profile;
    if (!text || !ir_profile_parse(text, path, &profile, error))
        return false;
    fprintf(out, "%s\nIn terms of the nearest built-in profile: %s\n\n", profile.description,
            ir_profile_spell(&profile).text);
    const render_settings defaults = render_settings_default(WIDTH, HEIGHT);
    if (needs_driver || install_find_manifest(&(install_path){0}, &(tw_error){0}))
        return capture_predict(a, scenes_join(a, folder, "scenes"), scenes_join(a, folder, "capture"),
                               &profile, &defaults.player, out, error);
    fputs("This command has no Tilewave driver to draw the predictions with. Copy the folder to a machine "
          "that has\n"
          "one, and run: tilewave survey --summarize DIR\n",
          out);
    return true;
}

static bool summarize(arena *a, const char *folder, bool needs_driver, tw_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return error_set(error, "tilewave survey: out of memory");
    bool ok = describe(a, folder, needs_driver, out, error);
    ok = (fclose(out) == 0 || error_set(error, "tilewave survey: out of memory")) && ok &&
         file_write(scenes_join(a, folder, "summary.txt"), text, size, error);
    if (ok)
        fputs(text, stdout);
    free(text);
    return ok;
}

static int run(void *context, arena *a)
{
    const survey *s = context;
    tw_error error;
    bool ok = s->summarized ? summarize(a, s->summarized, /*needs_driver=*/true, &error)
                            : measure_and_capture(a, s, &error) &&
                                  summarize(a, s->folder, /*needs_driver=*/false, &error);
    return ok ? STATUS_DONE : process_fail(&error);
}

int cmd_survey(int argc, char **argv)
{
    survey s = {0};
    command_line line = {.usage = "-o DIR [OPTION]...",
                         .about = "Measures a GPU's profile, captures the demo scenes and the pitfalls on "
                                  "it, and writes them to one\n"
                                  "folder, with a summary of how well the profile predicts the pictures.",
                         .examples = "  tilewave survey -o my-gpu\n"
                                     "  tilewave survey --summarize my-gpu\n",
                         .groups = {{survey_options, &s}}};
    if (!options_parse(&line, argc, argv))
        return line.status;
    if (s.summarized && (s.folder || s.device))
        return options_usage_error(&line, "--summarize takes no other option");
    if (!s.summarized && !s.folder)
        return options_usage_error(&line, "missing -o DIR");
    s.device = s.device ?: "gpu";
    return process_run_with_arena(run, &s);
}
