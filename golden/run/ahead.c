/* Speculative execution for a suite. Most of a small scene's time goes on steps that use one thread:
 * compiling its shaders, decoding its golden, and comparing. So worker processes, each with its own device,
 * judge the scenes that come next.
 *
 * A worker has less memory and less time than a scene is entitled to. Whatever goes wrong there, it reports
 * nothing and hands the scene back, and the command then draws that scene alone, under the real limits. So
 * every error is that of a serial run, and a scene never fails because of its neighbours. */
#include "golden/run/ahead.h"

#include <stdlib.h>

#include "base/os/cgroup.h"
#include "base/os/clock.h"
#include "base/os/limit.h"
#include "base/thread/thread.h"

enum {
    SCENES_A_WORKER = 2, /* with fewer, opening its device costs more than it saves */
    WORKER_MAX_SAMPLES = 1280 * 720,
    WORKER_MEMORY = 256 << 20,        /* beyond what its open device has */
    CGROUP_MEMORY_A_WORKER = 1 << 30, /* which leaves most of it to the scenes that are drawn alone */
    WORKER_TIMEOUT = 5,               /* in seconds */
    FREE_HAND_BACKS = 8
};

static void write_text(const char *text, FILE *out)
{
    fwrite(text, 1, strlen(text) + 1, out);
}

static void write_picture(const picture *p, FILE *out)
{
    if (p->pixels)
        fwrite(p->pixels, 1, picture_byte_count(p), out);
    for (size_t i = 0; i < p->text_count; i++) {
        write_text(p->texts[i].key, out);
        write_text(p->texts[i].value, out);
    }
}

static const char *read_text(char **at)
{
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

static bool read_picture(arena *a, char **at, picture *p)
{
    if (p->pixels) {
        p->pixels = arena_copy(a, *at, picture_byte_count(p)); /* which aligns them */
        if (!p->pixels)
            return false;
        *at += picture_byte_count(p);
    }
    picture_text *texts = arena_array(a, picture_text, p->text_count);
    for (size_t i = 0; texts && i < p->text_count; i++) {
        texts[i].key = read_text(at);
        texts[i].value = read_text(at);
    }
    p->texts = texts;
    return texts;
}

/* A verdict's pointers mean nothing in another process, so its pictures follow it. */
static void write_verdict(golden_verdict *v, FILE *out)
{
    if (v->status == GOLDEN_PASSED && !v->metrics.differing_pixels)
        v->expected = v->actual = v->difference = (picture){0};
    fwrite(v, sizeof *v, 1, out);
    write_picture(&v->expected, out);
    write_picture(&v->actual, out);
    write_picture(&v->difference, out);
}

static bool read_verdict(arena *a, const char *reply, size_t size, golden_verdict *v)
{
    golden_verdict read;
    memcpy(&read, reply, sizeof read);
    char *at = arena_copy(a, reply + sizeof read, size - sizeof read);
    if (!at || !read_picture(a, &at, &read.expected) || !read_picture(a, &at, &read.actual) ||
        !read_picture(a, &at, &read.difference))
        return false;
    *v = read;
    return true;
}

static void shorten_timeout(void)
{
    double seconds = strtod(config_read().timeout, NULL);
    char text[16];
    snprintf(text, sizeof text, "%d", WORKER_TIMEOUT);
    if (seconds == 0 || seconds > WORKER_TIMEOUT)
        setenv("TILEWAVE_TIMEOUT", text, true);
}

/* A scene that fails closes the device. The limit is lifted while it opens, since the driver would otherwise
 * start fewer threads. */
static bool open_device(golden_ahead *ahead)
{
    tw_error reported_by_the_command;
    shorten_timeout();
    if (ahead->worker_memory)
        limit_set_data(UINT64_MAX);
    ahead->renderer->max_samples = WORKER_MAX_SAMPLES;
    if (!golden_renderer_open(ahead->renderer, ahead->options->device, &ahead->worker_options,
                              &reported_by_the_command))
        return false;
    if (!ahead->worker_memory)
        ahead->worker_memory = limit_data_in_use() + WORKER_MEMORY;
    limit_set_data(ahead->worker_memory);
    return true;
}

static bool judge_in_worker(void *context, size_t index, FILE *out)
{
    golden_ahead *ahead = context;
    if (!ahead->renderer->device && !open_device(ahead))
        return false;
    arena scratch = {0};
    golden_verdict v = {0};
    double start = clock_seconds();
    ahead->judge(ahead->context, index, &scratch, &v);
    v.seconds = clock_seconds() - start;
    if (v.status != GOLDEN_BROKEN)
        write_verdict(&v, out);
    arena_free(&scratch);
    return v.status != GOLDEN_BROKEN;
}

static void close_device(void *context)
{
    golden_renderer_close(((golden_ahead *)context)->renderer);
}

void golden_ahead_start(golden_ahead *ahead)
{
    tw_config config = config_read();
    tw_error reported_by_the_command;
    uint32_t chosen_threads = ahead->options->driver.threads;
    uint64_t threads = chosen_threads ?: thread_default_count(&config, &reported_by_the_command);
    uint64_t count = MIN(threads, WORKERS_MAX_COUNT);
    count = MIN(count, ahead->scene_count / SCENES_A_WORKER);
    /* The sanitizer's report and the debugging dumps belong to one device. And under `ulimit`, a worker that
     * lifted its own limit would lift the user's too. */
    if (count < 2 || *config.check || *config.debug || limit_memory_left() != UINT64_MAX)
        return;
    count = MIN(count, cgroup_memory_limit("") / CGROUP_MEMORY_A_WORKER);
    if (count < 2)
        return;
    /* By default each worker has all the threads, so that a suite's one heavy scene is no slower than alone.
     * A count that the user chose is shared out. */
    ahead->worker_options = ahead->options->driver;
    if (chosen_threads || *config.threads)
        ahead->worker_options.threads = (uint32_t)(threads / count);
    ahead->workers = workers_start((unsigned)count,
                                   (workers_job){ahead->scene_count, judge_in_worker, close_device, ahead});
}

bool golden_ahead_take(golden_ahead *ahead, arena *a, golden_verdict *v)
{
    if (!ahead->workers)
        return false;
    size_t size;
    char *reply = workers_take(ahead->workers, &size);
    bool ok = reply && read_verdict(a, reply, size, v);
    free(reply);
    ahead->taken++;
    ahead->handed_back += !ok;
    /* A scene that is handed back is loaded twice, so workers only slow down a suite of mostly large scenes.
     */
    if (ahead->taken == ahead->scene_count ||
        (ahead->handed_back >= FREE_HAND_BACKS && ahead->handed_back > ahead->taken / 2))
        golden_ahead_stop(ahead);
    return ok;
}

void golden_ahead_stop(golden_ahead *ahead)
{
    workers_stop(ahead->workers);
    ahead->workers = NULL;
}
