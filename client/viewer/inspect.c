/* Neither of these ends the viewer when it fails. */
#include "client/viewer/inspect.h"

#include <limits.h>
#include <sys/stat.h>

#include "base/process/process.h"
#include "client/explain/trace.h"

typedef struct trace_job {
    const char *path;
    const render_settings *settings;
    const scene_frame *frame;
    observe_request request;
} trace_job;

static int print_trace(void *context, arena *a)
{
    const trace_job *job = context;
    observation o;
    tw_error error;
    bool ok = observation_of_scene(a, job->path, job->settings, job->frame, job->request, &o, &error);
    if (ok) {
        trace t = trace_build(&o);
        printf("\n%s at %g s\n", job->path, job->frame->time);
        trace_print(stdout, &t, NULL);
        fflush(stdout);
    }
    observation_end(&o);
    return ok ? STATUS_DONE : process_fail(&error);
}

void inspect_trace(const char *path, const render_settings *settings, const scene_frame *frame,
                   const int pixel[2])
{
    process_run_with_arena(print_trace, &(trace_job){path,
                                                     settings,
                                                     frame,
                                                     {.traces_pixel = true,
                                                      .traced = {(uint32_t)pixel[0], (uint32_t)pixel[1]}}});
}

void inspect_save_screenshot(const char *path, const picture *shown)
{
    const char *name = basename(path);
    char output[PATH_MAX];
    struct stat info;
    unsigned number = 0;
    do
        snprintf(output, sizeof output, "%.*s-%04u.png", (int)strcspn(name, "."), name, ++number);
    while (lstat(output, &info) == 0);
    tw_error error;
    if (picture_write(output, shown, &error))
        fprintf(stderr, "wrote %s\n", output);
    else
        process_fail(&error);
}
