/* Times one scene. Each device runs in a process of its own. The devices take turns, one frame each a
 * round, so that a busy machine slows them all alike. We report the median frame time and the
 * interquartile range, since a few slow frames hardly affect those. */
#include "client/measure/bench.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/os/clock.h"
#include "client/measure/bench_worker.h"

enum {
    WARM_UP_ROUNDS = 1, /* after the first frame */
    MIN_ROUNDS = 5,
    MAX_ROUNDS = 200,
    LEVELS_ALLOWED = 8 /* by which a channel may differ between two correct devices */
};

static const double seconds_per_device = 2.5, differing_allowed = 0.01;

typedef struct bench_run {
    const bench_settings *settings;
    bench_result *result;
    size_t device_count;
    bench_worker workers[BENCH_MAX_DEVICES];
    ARRAY(double) times[BENCH_MAX_DEVICES], cpu_times[BENCH_MAX_DEVICES];
    arena memory;
    bench_reply reply;
} bench_run;

static bool start_workers(bench_run *t)
{
    device_option_use option_use = {0};
    for (size_t i = 0; i < t->device_count; i++) {
        render_settings options = t->settings->render;
        options.device = bench_device(t->settings, i);
        if (!bench_worker_start(&t->workers[i], t->result->scene, &options, &t->reply))
            return false;
        t->result->figures[i] = (bench_figures){.device = t->reply.device,
                                                .first_frame = t->reply.seconds,
                                                .shader_to_frame = t->reply.shader_seconds};
        device_note_option_use(&option_use, options.device, &t->reply.device);
    }
    return device_check_option_use(&option_use, &t->settings->render.driver, &t->reply.error);
}

static bool run_round(bench_run *t, uint32_t step, bool counts)
{
    for (size_t i = 0; i < t->device_count; i++) {
        if (!bench_worker_draw(&t->workers[i], step, &t->reply))
            return false;
        if (counts && (!array_push(&t->memory, &t->times[i], t->reply.seconds) ||
                       !array_push(&t->memory, &t->cpu_times[i], t->reply.cpu_seconds)))
            return error_set(&t->reply.error, "tilewave bench: out of memory");
    }
    t->result->rounds += counts;
    return true;
}

static bool wants_another_round(const bench_run *t, double elapsed)
{
    uint32_t done = t->result->rounds;
    if (t->settings->rounds)
        return done < t->settings->rounds;
    return done < MIN_ROUNDS || (done < MAX_ROUNDS && elapsed < seconds_per_device * (double)t->device_count);
}

static bool run_rounds(bench_run *t)
{
    uint32_t step = 1;
    bool ok = true;
    while (ok && step <= WARM_UP_ROUNDS)
        ok = run_round(t, step++, false);
    double started_at = clock_seconds();
    while (ok && wants_another_round(t, clock_seconds() - started_at))
        ok = run_round(t, step++, true);
    return ok;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, size_t count, double share)
{
    double position = share * (double)(count - 1);
    size_t below = (size_t)position, above = MIN(below + 1, count - 1);
    return sorted[below] + (sorted[above] - sorted[below]) * (position - (double)below);
}

static bool collect_figures(bench_run *t)
{
    for (size_t i = 0; i < t->device_count; i++) {
        if (!bench_worker_finish(&t->workers[i], &t->reply))
            return false;
        double *times = t->times[i].data;
        size_t count = t->times[i].count;
        qsort(times, count, sizeof *times, ascending);
        qsort(t->cpu_times[i].data, count, sizeof *times, ascending);
        bench_figures *f = &t->result->figures[i];
        f->fastest = times[0];
        f->median = quantile(times, count, 0.5);
        f->cpu_median = quantile(t->cpu_times[i].data, count, 0.5);
        f->spread = (quantile(times, count, 0.75) - quantile(times, count, 0.25)) / f->median;
        f->peak_bytes = t->reply.peak_bytes;
        const picture *own = &t->workers[i].picture;
        f->differing = (double)picture_count_beyond(&t->workers[0].picture, own, LEVELS_ALLOWED) /
                       (double)picture_pixel_count(own);
    }
    return true;
}

bool bench_measure(const bench_settings *settings, const char *scene_path, bench_result *result,
                   tw_error *error)
{
    *result = (bench_result){.scene = scene_path};
    bench_run t = {.settings = settings, .result = result, .device_count = 1 + settings->peers.count};
    bool ok = start_workers(&t) && run_rounds(&t) && collect_figures(&t);
    for (size_t i = 0; i < t.device_count; i++)
        bench_worker_stop(&t.workers[i]);
    arena_free(&t.memory);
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
