/* Prints the benchmark's results as a table or as JSON. The summary is the geometric mean, over the
 * scenes, of the speed-up against each scene's fastest peer. */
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

static void print_row(const bench_settings *settings, const bench_result *result, size_t index,
                      int scene_width)
{
    const bench_figures *f = &result->figures[index];
    printf("%-*s  %zu %-12.*s %9.2f %6.1f%% %9.1f %9.0f %9.0f %9.1f", scene_width,
           index ? "" : basename(result->scene), index + 1, (int)MIN(strcspn(f->device.name, " "), 12),
           f->device.name, 1000 * f->median, 100 * f->spread, 1000 * f->cpu_median, 1000 * f->first_frame,
           1000 * f->shader_to_frame, (double)f->peak_bytes / mebibyte);
    if (index)
        printf(" %8.2f%%", 100 * f->differing);
    else if (settings->peers.count)
        printf(" %9s %8.2fx%s", "", speedup(settings, result),
               bench_pictures_agree(settings, result) ? "" : "  THE PICTURES DIFFER");
    putchar('\n');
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
    printf("\n%-*s  %-14s %9s %7s %9s %9s %9s %9s%s\n", scene_width, "scene", "device", "frame ms", "spread",
           "CPU ms", "first ms", "shader ms", "peak MiB", has_peers ? " differing  speed-up" : "");
    for (const bench_result *result = results; result < results + count; result++) {
        for (size_t i = 0; i <= settings->peers.count; i++)
            print_row(settings, result, i, scene_width);
    }
    if (has_peers)
        printf("\nGeometric mean: %.2f times as fast as the fastest peer\n",
               mean_speedup(settings, results, count));
}

static json_t *result_to_json(const bench_settings *settings, const bench_result *result)
{
    json_t *devices = json_array();
    for (size_t i = 0; i <= settings->peers.count; i++) {
        const bench_figures *f = &result->figures[i];
        json_array_append_new(devices,
                              json_pack("{so so sf sf sf sf sf sf sI sf}", "device",
                                        json_of_text(bench_device(settings, i)), "name",
                                        json_of_text(f->device.name), "median_ms", 1000 * f->median, "min_ms",
                                        1000 * f->fastest, "spread", f->spread, "cpu_ms",
                                        1000 * f->cpu_median, "first_frame_ms", 1000 * f->first_frame,
                                        "shader_to_frame_ms", 1000 * f->shader_to_frame, "peak_memory_bytes",
                                        (json_int_t)f->peak_bytes, "differing_share", f->differing));
    }
    return json_pack("{so si so sb so}", "scene", json_of_text(result->scene), "frames", (int)result->rounds,
                     "speedup", settings->peers.count ? json_real(speedup(settings, result)) : json_null(),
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
        json_pack("{si si si so so}", "width", (int)frame->size.width, "height", (int)frame->size.height,
                  "samples", (int)frame->samples, "scenes", scenes, "geometric_mean_speedup",
                  settings->peers.count ? json_real(mean_speedup(settings, results, count)) : json_null());
    if (!root)
        return error_set(error, "tilewave bench: out of memory");
    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(root);
    return true;
}
