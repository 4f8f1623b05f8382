/* Times one scene. Each device runs in a process of its own. The devices take turns, one frame each a
 * round, so that a busy machine slows them all alike. We report the median frame time and the
 * interquartile range, since a few slow frames hardly affect those.
 *
 * A first frame comes only once in a process. So to time first frames, each turn starts a new process, and
 * ends it before the next begins. No driver is then still compiling in the background. */
#include "client/measure/bench.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/os/clock.h"
#include "client/measure/bench_worker.h"

enum {
    MAX_WARM_UP_FRAMES = 100,
    MIN_ROUNDS = 5,
    MAX_ROUNDS = 200,
    COLD_ROUNDS = 5,
    LEVELS_ALLOWED = 8 /* by which a channel may differ between two correct devices */
};

static const double warm_up_seconds = 1, seconds_per_device = 2.5, differing_allowed = 0.01;

typedef ARRAY(double) timings;

typedef struct bench_run {
    const bench_settings *settings;
    bench_result *result;
    size_t device_count;
    bench_worker workers[BENCH_MAX_DEVICES];
    device_option_use option_use;
    timings times[BENCH_MAX_DEVICES], cpu_times[BENCH_MAX_DEVICES];
    timings first_times[BENCH_MAX_DEVICES], shader_times[BENCH_MAX_DEVICES];
    arena memory;
    bench_reply reply;
} bench_run;

void bench_turn_caches_off(const bench_settings *settings)
{
    setenv("MESA_SHADER_CACHE_DISABLE", "true", settings->first_frame_only);
    setenv("TILEWAVE_CACHE", "off", settings->first_frame_only);
}

static bool record(bench_run *t, timings *list, double seconds)
{
    return array_push(&t->memory, list, seconds) ||
           error_set(&t->reply.error, "tilewave bench: out of memory");
}

static bool start_worker(bench_run *t, size_t i)
{
    render_settings options = t->settings->render;
    options.device = bench_device(t->settings, i);
    if (!bench_worker_start(&t->workers[i], t->result->scene, &options, &t->reply))
        return false;
    t->result->figures[i].device = t->reply.device;
    device_note_option_use(&t->option_use, options.device, &t->reply.device);
    return record(t, &t->first_times[i], t->reply.seconds) &&
           record(t, &t->shader_times[i], t->reply.shader_seconds);
}

static bool check_option_use(bench_run *t)
{
    return device_check_option_use(&t->option_use, &t->settings->render.driver, &t->reply.error);
}

/* Takes the worker's peak memory and its picture. The subject's picture must have been taken first. */
static bool finish_worker(bench_run *t, size_t i)
{
    if (!bench_worker_finish(&t->workers[i], &t->reply))
        return false;
    bench_figures *f = &t->result->figures[i];
    const picture *own = &t->workers[i].picture;
    f->peak_bytes = t->reply.peak_bytes;
    f->differing = (double)picture_count_beyond(&t->workers[0].picture, own, LEVELS_ALLOWED) /
                   (double)picture_pixel_count(own);
    return true;
}

static bool time_first_frames(bench_run *t)
{
    t->result->rounds = t->settings->rounds ?: COLD_ROUNDS;
    for (uint32_t round = 0; round < t->result->rounds; round++) {
        for (size_t i = 0; i < t->device_count; i++) {
            bench_worker_stop(&t->workers[i]);
            if (!start_worker(t, i) || (round == 0 && !finish_worker(t, i)))
                return false;
            bench_worker_kill(&t->workers[i]);
        }
        if (!check_option_use(t))
            return false;
    }
    return true;
}

/* Gives a driver that compiles in the background the time to finish. */
static bool warm_up(bench_run *t, size_t i)
{
    double end = clock_seconds() + warm_up_seconds;
    uint32_t step = 0;
    do {
        if (!bench_worker_draw(&t->workers[i], ++step, &t->reply))
            return false;
    } while (step < MAX_WARM_UP_FRAMES && clock_seconds() < end);
    return true;
}

static bool run_round(bench_run *t)
{
    uint32_t step = 1 + ++t->result->rounds;
    for (size_t i = 0; i < t->device_count; i++) {
        if (!bench_worker_draw(&t->workers[i], step, &t->reply) ||
            !record(t, &t->times[i], t->reply.seconds) || !record(t, &t->cpu_times[i], t->reply.cpu_seconds))
            return false;
    }
    return true;
}

static bool wants_another_round(const bench_run *t, double elapsed)
{
    uint32_t done = t->result->rounds;
    if (t->settings->rounds)
        return done < t->settings->rounds;
    return done < MIN_ROUNDS || (done < MAX_ROUNDS && elapsed < seconds_per_device * (double)t->device_count);
}

static bool time_later_frames(bench_run *t)
{
    bool ok = true;
    for (size_t i = 0; ok && i < t->device_count; i++)
        ok = start_worker(t, i) && warm_up(t, i);
    ok = ok && check_option_use(t);
    double started_at = clock_seconds();
    while (ok && wants_another_round(t, clock_seconds() - started_at))
        ok = run_round(t);
    for (size_t i = 0; ok && i < t->device_count; i++)
        ok = finish_worker(t, i);
    return ok;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* It sorts the list, which must not be empty. */
static double quantile(timings *list, double share)
{
    qsort(list->data, list->count, sizeof *list->data, ascending);
    double position = share * (double)(list->count - 1);
    size_t below = (size_t)position, above = MIN(below + 1, list->count - 1);
    return list->data[below] + (list->data[above] - list->data[below]) * (position - (double)below);
}

static void summarize(bench_run *t, size_t i)
{
    bench_figures *f = &t->result->figures[i];
    f->first_frame = quantile(&t->first_times[i], 0.5);
    f->shader_to_frame = quantile(&t->shader_times[i], 0.5);
    timings *measured = t->settings->first_frame_only ? &t->shader_times[i] : &t->times[i];
    f->spread = (quantile(measured, 0.75) - quantile(measured, 0.25)) / quantile(measured, 0.5);
    if (t->settings->first_frame_only)
        return;
    f->fastest = quantile(measured, 0);
    f->median = quantile(measured, 0.5);
    f->cpu_median = quantile(&t->cpu_times[i], 0.5);
}

bool bench_measure(const bench_settings *settings, const char *scene_path, bench_result *result,
                   tw_error *error)
{
    *result = (bench_result){.scene = scene_path};
    bench_run t = {.settings = settings, .result = result, .device_count = 1 + settings->peers.count};
    bool ok = settings->first_frame_only ? time_first_frames(&t) : time_later_frames(&t);
    for (size_t i = 0; i < t.device_count; i++) {
        bench_worker_stop(&t.workers[i]);
        if (ok)
            summarize(&t, i);
    }
    arena_free(&t.memory);
    result->is_refused = t.reply.is_refused;
    *error = t.reply.error;
    return ok;
}

bool bench_pictures_agree(const bench_settings *settings, const bench_result *result)
{
    for (size_t i = 1; i <= settings->peers.count; i++) {
        if (result->figures[i].differing > differing_allowed)
            return false;
    }
    return true;
}
