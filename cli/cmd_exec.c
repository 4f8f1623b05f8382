/* `tilewave exec` runs another program with Tilewave as its only Vulkan driver. It can also save the
 * program's frames, and check, trace or count what the program draws. */
#include <fcntl.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/process/supervise.h"
#include "base/process/use_mark.h"
#include "cli/commands.h"
#include "cli/options/device_options.h"
#include "cli/options/explain_options.h"
#include "cli/options/scene_options.h"
#include "client/setup/program.h"
#include "golden/render/sequence.h"

typedef struct executor {
    bool sends_opengl;
    frame_sequence frames; /* its output is NULL unless they are saved */
    observe_request request;
    explain_settings settings;
    char *const *words;
} executor;

static const option exec_options[] = {
    {"opengl", 0, NULL, option_read_flag, offsetof(executor, sends_opengl),
     "also send OpenGL to Tilewave, through Mesa's Zink"},
    {"frames", 0, "A:B", option_read_frames, offsetof(executor, frames.frames),
     "the frames to save or to explain, counted from 0 as they are presented"},
    {"output", 'o', "FILE", option_read_text, offsetof(executor, frames.output),
     "where the frames go, such as %04d.png; or the heat map of --cost"},
    {"check", 0, NULL, option_read_flag, offsetof(executor, request.checks),
     "name the lines whose results are undefined or differ between GPUs"},
    {"trace", 0, "X,Y", explain_read_pixel, offsetof(executor, settings.traced),
     "show why that pixel has its value"},
    {"cost", 0, NULL, option_read_flag, offsetof(executor, request.counts_work), "show what each line costs"},
    {0},
};

/* A program may silently fall back on another renderer, and its tests would then pass for the wrong reason.
 * So we warn if it never used the driver. `status` is as waitpid gives it. */
static bool run_and_report_use(char *const *words, int *status, bool *is_unused, tw_error *error)
{
    use_mark mark;
    bool has_mark = use_mark_create(&mark, error);
    if (!has_mark)
        fprintf(stderr, "tilewave exec: cannot tell whether Tilewave gets used: %s\n", error->text);
    bool has_run = supervise_run(words, status, error);
    *is_unused = has_mark && !use_mark_finish(&mark);
    if (has_run && *is_unused)
        fprintf(stderr, "tilewave exec: %s never used Tilewave: it created no Vulkan device on it\n",
                words[0]);
    return has_run;
}

/* `is_short` says that the program has presented fewer frames than were asked for. */
static bool save_frames(const observation *o, const frame_sequence *f, bool *is_short, tw_error *error)
{
    arena scratch = {0};
    bool ok = true;
    for (uint32_t number = f->frames.first; ok && !*is_short && number <= f->frames.last; number++) {
        picture frame;
        char numbered[PATH_MAX];
        const char *path = sequence_frame_path(f, number, numbered);
        arena_reset(&scratch);
        *is_short = !observation_read_frame(o, &scratch, number, &frame);
        if (*is_short)
            fprintf(stderr, "tilewave exec: the program never presented frame %u\n", number);
        else
            ok = file_make_parent(path, error) && picture_write(path, &frame, error);
    }
    arena_free(&scratch);
    return ok;
}

/* supervise_run closes our standard output, so we keep a copy for the results. */
static int run_observed(void *context, arena *a)
{
    const executor *e = context;
    observation o;
    tw_error error;
    int status, out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    bool falls_short = false;
    bool ok = observation_begin(a, e->request, &o, &error) &&
              run_and_report_use(e->words, &status, &falls_short, &error);
    dup2(out, STDOUT_FILENO);
    process_set_signals();
    ok = ok && observation_collect(&o, &error) &&
         (falls_short || explain_present(&o, e->words[0], &e->settings, &error)) &&
         (!e->frames.output || save_frames(&o, &e->frames, &falls_short, &error));
    observation_end(&o);
    fflush(stdout);
    if (!ok)
        return process_fail(&error);
    return supervise_pass_on(status) ?: falls_short || o.findings.count ? STATUS_DIFFERENT : STATUS_DONE;
}

/* Returns what is wrong with the options, or NULL. */
static const char *settle_request(executor *e)
{
    observe_request *request = &e->request;
    frame_sequence *f = &e->frames;
    request->traces_pixel = e->settings.traced.is_set;
    memcpy(request->traced, e->settings.traced.at, sizeof request->traced);
    request->first_frame = f->frames.first;
    request->last_frame = f->frames.is_set ? f->frames.last : UINT32_MAX;
    if (f->output && !picture_codec_for_name(f->output))
        return "the output must end in .png, .jpg or .exr";
    if (f->output && request->counts_work && !sequence_is_numbered(f)) {
        e->settings.heat = f->output;
        f->output = NULL;
    }
    request->saves_frames = f->output || (e->settings.report && f->frames.is_set);
    int result_count = request->checks + request->traces_pixel + request->counts_work;
    if (f->output && (!f->frames.is_set || (!sequence_is_numbered(f) && f->frames.first != f->frames.last)))
        return "to save frames, give --frames A:B and an output that holds %04d for the number";
    if (!result_count && (e->settings.json || e->settings.report || (f->frames.is_set && !f->output)))
        return "there is nothing to show; add --check, --trace or --cost, or with --frames an output";
    const check_settings *check = &e->settings.check;
    request->maps_findings = request->checks && e->settings.report;
    if ((check->silenced || check->junit || check->sarif) && !request->checks)
        return "--silence, --junit and --sarif need --check";
    if (e->settings.opened.count && !request->traces_pixel)
        return "--open needs --trace";
    if (result_count > 1 && (request->checks || e->settings.json))
        return request->checks ? "--check needs a run of its own"
                               : "--json prints either a trace or the cost";
    return NULL;
}

int cmd_exec(int argc, char **argv)
{
    device_options options = {0};
    executor e = {0};
    command_line line = {.usage = "[OPTION]... -- PROGRAM [ARGUMENT]...",
                         .about = "Runs a program with Tilewave as its only Vulkan driver. The exit status "
                                  "is the program's. If that is 0,\n"
                                  "it is 1 after a finding, or if something that was asked for is missing.",
                         .examples = "  tilewave exec -- vulkaninfo --summary\n"
                                     "  tilewave exec --opengl -- glxinfo -B\n"
                                     "  tilewave exec --frames 0:8 -o frames/%04d.png -- vkcube --c 9\n"
                                     "  tilewave exec --frames 5:5 --trace 250,250 -- vkcube --c 9\n",
                         .groups = {{exec_options, &e},
                                    {explain_open_option_table, &e.settings},
                                    {explain_option_table, &e.settings},
                                    {check_option_table, &e.settings.check},
                                    {device_option_table, &options}},
                         .operand = "PROGRAM",
                         .min_operands = 1,
                         .max_operands = SIZE_MAX,
                         .operand_ends_options = true};
    if (!options_parse(&line, argc, argv))
        return line.status;
    const char *fault = settle_request(&e);
    if (fault)
        return options_usage_error(&line, "%s", fault);
    e.words = line.operands;
    tw_error error;
    if (!program_configure(&options, e.sends_opengl, &error))
        return process_fail(&error);
    if (options_find_other(&line, "opengl profile threads"))
        return process_run_with_arena(run_observed, &e);
    int status;
    bool is_unused;
    return run_and_report_use(e.words, &status, &is_unused, &error) ? supervise_pass_on(status)
                                                                    : process_fail(&error);
}
