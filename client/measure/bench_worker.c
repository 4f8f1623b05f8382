/* Both ends of a benchmark worker, which exchange fixed-size messages over a socket pair. The picture
 * comes back through shared memory. The parent never loads a driver, so it is safe to fork, and the child
 * starts with little memory in use. */
#include "client/measure/bench_worker.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/os/clock.h"

/* A request is the number of the step to draw, or this value. */
static const uint32_t finish = UINT32_MAX;

/* Time animates a shader, and a swaying camera animates a model, so no frame repeats the one before. */
static scene_frame frame_at_step(const render_settings *options, uint32_t step)
{
    scene_frame frame =
        scene_frame_at(options->player.time + (double)step / SCENE_FRAME_RATE, SCENE_FRAME_RATE);
    frame.input = options->player.scene.input;
    frame.orbit.yaw = 0.05 * angle_sin(0.1 * step);
    return frame;
}

static bool draw_first_frame(const bench_worker *w, const render_settings *options, player *s,
                             bench_reply *reply)
{
    if (!player_load(s, w->scene, &options->player, &reply->error))
        return false;
    double started_at = clock_seconds();
    scene_frame frame = frame_at_step(options, 0);
    device *d = device_open_named(w->device, &options->driver, &reply->error);
    reply->is_refused = d && !player_prepare(s, d, &reply->error);
    if (!d || reply->is_refused || !renderer_draw(s->renderer, &frame, NULL, &reply->error))
        return false;
    reply->seconds = clock_seconds() - started_at;
    reply->shader_seconds = clock_seconds() - renderer_shaders_started_at(s->renderer);
    reply->device = *device_describe(d);
    return true;
}

static _Noreturn void serve(const bench_worker *w, const render_settings *options)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* whatever a driver prints must stay out of the results */
    player s;
    bench_reply reply = {0};
    reply.ok = draw_first_frame(w, options, &s, &reply);
    uint32_t request;
    picture last = w->picture;
    while (send(w->socket, &reply, sizeof reply, MSG_NOSIGNAL) > 0 && reply.ok &&
           recv(w->socket, &request, sizeof request, 0) == sizeof request) {
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        reply.peak_bytes = (size_t)usage.ru_maxrss * 1024;
        scene_frame frame = frame_at_step(options, request == finish ? 0 : request);
        clock_t used = clock();
        reply.ok = renderer_draw(s.renderer, &frame, &reply.seconds, &reply.error) &&
                   (request != finish || renderer_read(s.renderer, &last, &reply.error));
        reply.cpu_seconds = (double)(clock() - used) / CLOCKS_PER_SEC;
    }
    _exit(0);
}

static bool receive(bench_worker *w, bench_reply *reply)
{
    if (recv(w->socket, reply, sizeof *reply, 0) == sizeof *reply)
        return reply->ok;
    int status = 0;
    waitpid(w->pid, &status, 0);
    w->pid = 0;
    return error_set(&reply->error, "%s: device '%s' crashed: %s", w->scene, w->device,
                     WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "its process exited");
}

bool bench_worker_start(bench_worker *w, const char *scene_path, const render_settings *options,
                        bench_reply *reply)
{
    *w = (bench_worker){
        .scene = scene_path,
        .device = options->device,
        .picture = {.width = options->player.size.width, .height = options->player.size.height}};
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

bool bench_worker_draw(bench_worker *w, uint32_t step, bench_reply *reply)
{
    send(w->socket, &step, sizeof step, MSG_NOSIGNAL); /* a dead child shows in the reply */
    return receive(w, reply);
}

bool bench_worker_finish(bench_worker *w, bench_reply *reply)
{
    return bench_worker_draw(w, finish, reply);
}

void bench_worker_kill(bench_worker *w)
{
    if (w->pid > 0) {
        kill(w->pid, SIGKILL);
        waitpid(w->pid, NULL, 0);
    }
    w->pid = 0;
}

void bench_worker_stop(bench_worker *w)
{
    bench_worker_kill(w);
    if (w->socket > 0)
        close(w->socket);
    if (w->picture.pixels)
        munmap(w->picture.pixels, picture_byte_count(&w->picture));
    *w = (bench_worker){0};
}
