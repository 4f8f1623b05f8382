/* Prints the benchmark's results as a table or as JSON. The summary is the geometric mean, over the
 * scenes, of the speed-up against each scene's fastest peer. The time from shader to first frame is compared
 * with each peer's separately, since the peer that draws fastest is seldom the one that starts soonest. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>

#include "base/json/json_text.h"
#include "client/measure/bench.h"

static const double mebibyte = 1 << 20;

/* How many times as fast as its fastest peer the subject is. There must be a peer. */
static double speedup(const bench_settings *settings, const bench_result *result)
{
    double fastest_peer = INFINITY;
    for (size_t i = 1; i <= settings->peers.count; i++)
        fastest_peer = MIN(fastest_peer, result->figures[i].median);
    return fastest_peer / result->figures[0].median;
}

static double mean_speedup(const bench_settings *settings, const bench_result *results, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log(speedup(settings, &results[i]));
    return exp(sum / (double)count);
}

/* How many times as soon as a peer the subject gets from its first shader module to its first frame. */
static double first_frame_speedup(const bench_result *result, size_t peer)
{
    return result->figures[peer].shader_to_frame / result->figures[0].shader_to_frame;
}

typedef struct first_frame_summary {
    double mean; /* geometric */
    const bench_result *worst;
} first_frame_summary;

static first_frame_summary summarize_first_frames(const bench_result *results, size_t count, size_t peer)
{
    double sum = 0;
    const bench_result *worst = results;
    for (const bench_result *result = results; result < results + count; result++) {
        sum += log(first_frame_speedup(result, peer));
        if (first_frame_speedup(result, peer) < first_frame_speedup(worst, peer))
            worst = result;
    }
    return (first_frame_summary){exp(sum / (double)count), worst};
}

static void print_row(const bench_settings *settings, const bench_result *result, size_t index,
                      int scene_width)
{
    const bench_figures *f = &result->figures[index];
    printf("%-*s  %zu %-12.*s", scene_width, index ? "" : basename(result->scene), index + 1,
           (int)MIN(strcspn(f->device.name, " "), 12), f->device.name);
    if (settings->first_frame_only)
        printf(" %9.1f %9.1f %6.1f%%", 1000 * f->first_frame, 1000 * f->shader_to_frame, 100 * f->spread);
    else
        printf(" %9.2f %6.1f%% %9.1f %9.0f %9.0f", 1000 * f->median, 100 * f->spread, 1000 * f->cpu_median,
               1000 * f->first_frame, 1000 * f->shader_to_frame);
    printf(" %9.1f", (double)f->peak_bytes / mebibyte);
    if (index)
        printf(" %8.2f%%", 100 * f->differing);
    if (index && settings->first_frame_only)
        printf(" %8.2fx", first_frame_speedup(result, index));
    if (!index && settings->peers.count && !settings->first_frame_only)
        printf(" %9s %8.2fx", "", speedup(settings, result));
    puts(index || bench_pictures_agree(settings, result) ? "" : "  THE PICTURES DIFFER");
}

static void print_summary(const bench_settings *settings, const bench_result *results, size_t count)
{
    putchar('\n');
    for (size_t i = 1; i <= settings->peers.count; i++) {
        first_frame_summary summary = summarize_first_frames(results, count, i);
        printf("Shader to first frame: %.2f times as soon as device %zu in the geometric mean, and %.2f at "
               "worst (%s)\n",
               summary.mean, i + 1, first_frame_speedup(summary.worst, i), basename(summary.worst->scene));
    }
    if (!settings->first_frame_only)
        printf("Geometric mean: %.2f times as fast as the fastest peer\n",
               mean_speedup(settings, results, count));
}

void bench_print_table(const bench_settings *settings, const bench_result *results, size_t count)
{
    const player_settings *frame = &settings->render.player;
    bool has_peers = settings->peers.count;
    int scene_width = (int)strlen("scene");
    for (size_t i = 0; i < count; i++)
        scene_width = MAX(scene_width, (int)strlen(basename(results[i].scene)));

    printf("%ux%u, %u sample%s a pixel\n", frame->size.width, frame->size.height, frame->samples,
           frame->samples > 1 ? "s" : "");
    for (size_t i = 0; i <= settings->peers.count; i++)
        printf("%zu: %s, from %s\n", i + 1, results->figures[i].device.name, bench_device(settings, i));
    printf("\n%-*s  %-14s %s  peak MiB%s\n", scene_width, "scene", "device",
           settings->first_frame_only ? " first ms shader ms  spread"
                                      : " frame ms  spread    CPU ms  first ms shader ms",
           has_peers ? " differing  speed-up" : "");
    for (const bench_result *result = results; result < results + count; result++) {
        for (size_t i = 0; i <= settings->peers.count; i++)
            print_row(settings, result, i, scene_width);
    }
    if (has_peers)
        print_summary(settings, results, count);
}

/* A figure about the frames after the first, which is null if those were not timed. */
static json_t *later_frame_figure(const bench_settings *settings, double value)
{
    return settings->first_frame_only ? json_null() : json_real(value);
}

static json_t *device_to_json(const bench_settings *settings, const bench_result *result, size_t index)
{
    const bench_figures *f = &result->figures[index];
    return json_pack(
        "{so so so so sf so sf sf so sI sf}", "device", json_of_text(bench_device(settings, index)), "name",
        json_of_text(f->device.name), "median_ms", later_frame_figure(settings, 1000 * f->median), "min_ms",
        later_frame_figure(settings, 1000 * f->fastest), "spread", f->spread, "cpu_ms",
        later_frame_figure(settings, 1000 * f->cpu_median), "first_frame_ms", 1000 * f->first_frame,
        "shader_to_frame_ms", 1000 * f->shader_to_frame, "shader_to_frame_speedup",
        index ? json_real(first_frame_speedup(result, index)) : json_null(), "peak_memory_bytes",
        (json_int_t)f->peak_bytes, "differing_share", f->differing);
}

static json_t *first_frames_to_json(const bench_settings *settings, const bench_result *results, size_t count)
{
    json_t *peers = json_array();
    for (size_t i = 1; i <= settings->peers.count; i++) {
        first_frame_summary summary = summarize_first_frames(results, count, i);
        json_array_append_new(peers,
                              json_pack("{so sf sf so}", "device", json_of_text(bench_device(settings, i)),
                                        "geometric_mean_speedup", summary.mean, "worst_speedup",
                                        first_frame_speedup(summary.worst, i), "worst_scene",
                                        json_of_text(summary.worst->scene)));
    }
    return peers;
}

static bool has_speedup(const bench_settings *settings)
{
    return settings->peers.count && !settings->first_frame_only;
}

static json_t *result_to_json(const bench_settings *settings, const bench_result *result)
{
    json_t *devices = json_array();
    for (size_t i = 0; i <= settings->peers.count; i++)
        json_array_append_new(devices, device_to_json(settings, result, i));
    return json_pack("{so si so sb so}", "scene", json_of_text(result->scene), "frames", (int)result->rounds,
                     "speedup", has_speedup(settings) ? json_real(speedup(settings, result)) : json_null(),
                     "pictures_agree", bench_pictures_agree(settings, result), "devices", devices);
}

bool bench_print_json(const bench_settings *settings, const bench_result *results, size_t count,
                      tw_error *error)
{
    json_t *scenes = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(scenes, result_to_json(settings, &results[i]));
    const player_settings *frame = &settings->render.player;
    json_t *root =
        json_pack("{si si si so so so}", "width", (int)frame->size.width, "height", (int)frame->size.height,
                  "samples", (int)frame->samples, "scenes", scenes, "geometric_mean_speedup",
                  has_speedup(settings) ? json_real(mean_speedup(settings, results, count)) : json_null(),
                  "shader_to_frame", first_frames_to_json(settings, results, count));
    if (!root)
        return error_set(error, "tilewave bench: out of memory");
    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(root);
    return true;
}
