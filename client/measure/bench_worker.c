/* Both ends of a benchmark worker. The parent never loads a driver, so forking it is safe and starts small.
 */
#include "cli/bench/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/os/clock.h"

/* A request is a step, or this. */
static const uint32_t finish = UINT32_MAX;

/* Time moves shaders and the camera sways for models, so no frame repeats the one before. */
static scene_frame frame_at_step(const render_options *options, uint32_t step)
{
    scene_frame frame =
        scene_frame_at(options->stage.time + (double)step / SCENE_FRAME_RATE, SCENE_FRAME_RATE);
    frame.orbit.yaw = 0.05 * angle_sin(0.1 * step);
    return frame;
}

static bool draw_first_frame(const worker *w, const render_options *options, stage *s, worker_reply *reply)
{
    if (!stage_load(s, w->scene, &options->stage, &reply->error))
        return false;
    /* Otherwise the time would depend on what earlier runs left on disk. The user's own settings stand. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", false);
    setenv("TILEWAVE_CACHE", "off", false);

    double started_at = clock_seconds();
    scene_frame frame = frame_at_step(options, 0);
    device *d = driver_open(w->device, &options->driver, &reply->error);
    if (!d || !stage_prepare(s, d, &reply->error) || !renderer_draw(s->renderer, &frame, NULL, &reply->error))
        return false;
    reply->seconds = clock_seconds() - started_at;
    reply->shader_seconds = clock_seconds() - renderer_shaders_started_at(s->renderer);
    reply->device = *device_describe(d);
    return true;
}

static _Noreturn void serve(const worker *w, const render_options *options)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* whatever a driver prints must stay out of the results */
    stage s;
    worker_reply reply = {0};
    reply.ok = draw_first_frame(w, options, &s, &reply);
    uint32_t request;
    while (send(w->socket, &reply, sizeof reply, MSG_NOSIGNAL) > 0 && reply.ok &&
           recv(w->socket, &request, sizeof request, 0) == sizeof request) {
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        reply.peak_bytes = (size_t)usage.ru_maxrss * 1024;
        scene_frame frame = frame_at_step(options, request == finish ? 0 : request);
        clock_t used = clock();
        reply.ok = renderer_draw(s.renderer, &frame, &reply.seconds, &reply.error) &&
                   (request != finish || renderer_read(s.renderer, w->picture.pixels, &reply.error));
        reply.cpu_seconds = (double)(clock() - used) / CLOCKS_PER_SEC;
    }
    _exit(0);
}

static bool receive(worker *w, worker_reply *reply)
{
    if (recv(w->socket, reply, sizeof *reply, 0) == sizeof *reply)
        return reply->ok;
    int status = 0;
    waitpid(w->pid, &status, 0);
    w->pid = 0;
    return error_set(&reply->error, "%s: device '%s' crashed: %s", w->scene, w->device,
                     WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "its process exited");
}

bool worker_start(worker *w, const char *scene_path, const render_options *options, worker_reply *reply)
{
    *w = (worker){.scene = scene_path,
                  .device = options->device,
                  .picture = {.width = options->stage.size.width, .height = options->stage.size.height}};
    void *shared = mmap(NULL, picture_byte_count(&w->picture), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    w->picture.pixels = shared == MAP_FAILED ? NULL : shared;
    int ends[2];
    if (w->picture.pixels && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
        w->pid = fork();
        bool is_child = w->pid == 0;
        w->socket = ends[is_child];
        close(ends[!is_child]);
        if (is_child)
            serve(w, options);
    }
    if (w->pid <= 0)
        return error_set(&reply->error, "tilewave bench: cannot start a process: %s", strerror(errno));
    return receive(w, reply);
}

bool worker_draw(worker *w, uint32_t step, worker_reply *reply)
{
    send(w->socket, &step, sizeof step, MSG_NOSIGNAL); /* a dead child shows in the reply */
    return receive(w, reply);
}

bool worker_finish(worker *w, worker_reply *reply)
{
    return worker_draw(w, finish, reply);
}

void worker_stop(worker *w)
{
    if (w->pid > 0) {
        kill(w->pid, SIGKILL);
        waitpid(w->pid, NULL, 0);
    }
    if (w->socket > 0)
        close(w->socket);
    if (w->picture.pixels)
        munmap(w->picture.pixels, picture_byte_count(&w->picture));
    *w = (worker){0};
}
