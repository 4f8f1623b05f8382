/* The program inherits its set-up through this process's environment, which we put back after each run. */
#include "golden/run/program.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/process/supervise.h"
#include "base/process/use_mark.h"
#include "client/explain/sources.h"
#include "client/setup/program.h"
#include "golden/origin.h"

enum {
    SHOWN_LINES = 10,
    SHOWN_BYTES = 2000
};

static const char *folder_of(arena *a, const plan_test *test)
{
    return arena_printf(a, "%.*s.", (int)(basename(test->path) - test->path), test->path);
}

static const char *path_of_output(arena *a, const plan_test *test, const char *output)
{
    return *output == '/'
               ? output
               : arena_printf(a, "%.*s%s", (int)(basename(test->path) - test->path), test->path, output);
}

/* When the file was last written or replaced; zero if there is none. */
static struct timespec last_change(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? info.st_ctim : (struct timespec){0};
}

static const char *read_last_lines(arena *a, const char *path)
{
    char *tail = arena_array(a, char, SHOWN_BYTES + 1);
    FILE *log = fopen(path, "re");
    if (!log)
        return NULL;
    fseek(log, -SHOWN_BYTES, SEEK_END);
    tail[fread(tail, 1, SHOWN_BYTES, log)] = '\0';
    fclose(log);
    glsl_strings lines = {0};
    while (tail && *tail)
        array_push(a, &lines, strsep(&tail, "\n"));
    text_buffer text = {0};
    for (size_t i = lines.count - MIN(lines.count, SHOWN_LINES); i < lines.count; i++)
        text_print(a, &text, "%s\n", sources_printable(a, lines.data[i]));
    return text.data;
}

static observe_request request_frames(const testfile *file)
{
    observe_request request = {.saves_frames = file->frames.count};
    array_foreach (frame, &file->frames) {
        request.listed_frames[request.listed_count++] = *frame;
        request.last_frame = MAX(request.last_frame, *frame);
    }
    return request;
}

static bool run_configured(program_run *run, tw_error *error)
{
    const testfile *file = run->test->file;
    observation *o = &run->observation;
    use_mark mark;
    if (!observation_begin(run->memory, request_frames(file), o, error) || !use_mark_create(&mark, error))
        return false;
    supervise_limits limits = {folder_of(run->memory, run->test), observation_path(o, "output"),
                               file->timeout,
                               file->is_stopped ? observation_frame_path(o, o->request.last_frame) : NULL};
    bool has_run = supervise_run_limited(file->command.data, &limits, error),
         is_used = use_mark_finish(&mark);
    run->last_lines = read_last_lines(run->memory, limits.log);
    return has_run && observation_collect(o, error) &&
           (is_used || error_set(error, "%s never used Tilewave: it created no Vulkan device on it",
                                 file->command.data[0]));
}

static bool run_program(program_run *run, tw_error *error)
{
    ARRAY(char *) saved = {0};
    for (char **variable = environ; *variable; variable++)
        array_push(run->memory, &saved, *variable);
    device_options options = {.profile = run->test->profile ?: run->options->profile,
                              .threads = run->options->threads};
    bool ok = program_configure(&options, run->test->file->sends_opengl, error) && run_configured(run, error);
    run->profile = device_profile("tilewave");
    clearenv();
    array_foreach (variable, &saved)
        putenv(*variable);
    return ok;
}

static void start(program_run *run, const plan_test *test)
{
    arena *a = run->memory;
    program_run_end(run);
    run->test = test;
    const testfile *file = test->file;
    struct timespec *before = arena_array(a, struct timespec, file->outputs.count);
    for (size_t i = 0; i < file->outputs.count; i++)
        before[i] = last_change(path_of_output(a, test, file->outputs.data[i]));
    run->has_failed = !run_program(run, &run->failure);
    for (size_t i = 0; i < file->outputs.count; i++) {
        struct timespec after = last_change(path_of_output(a, test, file->outputs.data[i]));
        if (after.tv_sec == before[i].tv_sec && after.tv_nsec == before[i].tv_nsec)
            *hash_map_slot(a, &run->stale_outputs, file->outputs.data[i], strlen(file->outputs.data[i])) =
                run;
    }
}

static bool read_picture(const program_run *run, const plan_test *test, arena *scratch, picture *p,
                         tw_error *error)
{
    const char *program = test->file->command.data[0];
    if (run->has_failed)
        return error_set(error, "%s", run->failure.text);
    if (test->frame)
        return observation_read_frame(&run->observation, scratch, *test->frame, p) ||
               error_set(error, "%s never presented frame %u", program, *test->frame);
    if (hash_map_get(&run->stale_outputs, test->output, strlen(test->output)))
        return error_set(error, "%s did not write %s", program, test->output);
    return picture_read(scratch, path_of_output(run->memory, test, test->output), PICTURE_FILE_DEPTH, p,
                        error);
}

bool program_run_fetch(program_run *run, const plan_test *test, arena *scratch, golden_verdict *v)
{
    if (!run->test || run->test->file != test->file || run->test->profile != test->profile)
        start(run, test);
    golden_origin origin = {"Tilewave", run->profile.text, .samples = 1, .arithmetic = IR_ARITHMETIC_VERSION};
    if (read_picture(run, test, scratch, &v->actual, &v->message) &&
        (golden_record_origin(scratch, &v->actual, &origin) || error_set(&v->message, "out of memory")))
        return true;
    v->actual = (picture){0};
    v->explanation = run->last_lines;
    return false;
}

void program_run_end(program_run *run)
{
    observation_end(&run->observation);
    *run = (program_run){run->memory, .options = run->options};
}
