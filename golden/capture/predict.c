/* A scene that the device could not draw has no picture in the capture, and shows as not compared. */
#include "golden/capture/predict.h"

#include "golden/capture/capture.h"
#include "golden/capture/table.h"
#include "golden/run/scenes.h"

typedef struct prediction {
    const char *label;
    golden_renderer renderer;
    size_t compared, alike;
    double equal_share_sum;
} prediction;

typedef struct predictor {
    arena *memory;
    player_settings settings;
    golden_names paths;
    capture_index index;
    capture_scenes scenes;
    comparison_table table;
} predictor;

static void predict_scene(predictor *p, prediction *by, size_t which)
{
    const char *path = p->paths.data[which];
    player_settings settings = p->settings;
    arena scratch = {0};
    golden_verdict v = {.status = GOLDEN_BROKEN};
    golden_tolerance tolerance;
    const char *captured =
        capture_read_picture(p->memory, &p->index, &p->scenes, which, path, &settings, &scratch, &v);
    if (captured &&
        golden_render_scene(&by->renderer, path, &settings, &scratch, &v.actual, &tolerance, &v.message))
        golden_judge_devices(&scratch, &v, &tolerance, captured, "the rendered picture");
    arena_free(&scratch);
    comparison_table_add(p->memory, &p->table, basename(path), by->label, &v, NULL);
    if (!v.metrics.pixels)
        return;
    by->compared++;
    by->alike += v.status == GOLDEN_PASSED;
    by->equal_share_sum += 1 - (double)v.metrics.differing_pixels / (double)v.metrics.pixels;
}

static void print_total(const prediction *by, FILE *out)
{
    fprintf(out,
            "Under %s, %zu of %zu scenes look alike, and %.2f%% of a scene's pixels are equal on average.\n",
            by->label, by->alike, by->compared, 100 * by->equal_share_sum / (double)MAX(by->compared, 1));
}

bool capture_predict(arena *a, const char *scene_folder, const char *capture_folder,
                     const ir_profile *profile, const player_settings *settings, FILE *out, tw_error *error)
{
    predictor p = {.memory = a, .settings = *settings};
    if (!scenes_of_operands(a, (char *[]){arena_strdup(a, scene_folder), NULL}, &p.paths, error) ||
        !capture_read(a, capture_folder, &p.index, error))
        return false;
    p.scenes = capture_identify(a, capture_folder, &p.paths);
    prediction both[] = {{.label = "portable"}, {.label = "the measured profile"}};
    const device_options options = {0};
    bool ok =
        golden_renderer_open(&both[0].renderer, "profile:portable", &options, error) &&
        golden_renderer_open(&both[1].renderer, arena_printf(a, "profile:%s", ir_profile_spell(profile).text),
                             &options, error);
    for (size_t i = 0; ok && i < p.paths.count * COUNT_OF(both); i++)
        predict_scene(&p, &both[i % COUNT_OF(both)], i / COUNT_OF(both));
    if (ok) {
        comparison_table_print(&p.table, out);
        fputc('\n', out);
    }
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (ok)
            print_total(&both[i], out);
        golden_renderer_close(&both[i].renderer);
    }
    return ok;
}
