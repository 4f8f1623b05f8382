/* A row names the largest causes only. The lines of each verdict have them all. */
#include "golden/capture/table.h"

enum {
    MAX_CAUSES = 3
};

static const char *list_causes(arena *a, const json_t *explanation)
{
    const json_t *traits = json_object_get(explanation, "traits");
    if (!json_array_size(traits))
        traits = json_object_get(explanation, "minor_traits");
    const char *text = "";
    for (size_t i = 0; i < MIN(json_array_size(traits), MAX_CAUSES); i++) {
        const json_t *trait = json_array_get(traits, i);
        text = arena_printf(a, "%s%s%s=%s", text, i ? ", " : "  ",
                            json_string_value(json_object_get(trait, "trait")),
                            json_string_value(json_object_get(trait, "value")));
    }
    return text;
}

void comparison_table_add(arena *a, comparison_table *table, const char *scene, const char *device,
                          const golden_verdict *verdict, const json_t *explanation)
{
    const golden_metrics *m = &verdict->metrics;
    array_push(a, table,
               (comparison_row){scene, device, list_causes(a, explanation), verdict->status, m->pixels,
                                m->pixels - m->differing_pixels, verdict->kinds.pixels[GOLDEN_REAL]});
}

void comparison_table_print(const comparison_table *table, FILE *out)
{
    int scene_width = strlen("SCENE"), device_width = strlen("DEVICE");
    bool has_causes = false;
    array_foreach (row, table) {
        scene_width = MAX(scene_width, (int)strlen(row->scene));
        device_width = MAX(device_width, (int)strlen(row->device));
        has_causes |= *row->causes;
    }
    fprintf(out, "%-*s  %-*s  %-9s  %8s  %16s%s\n", scene_width, "SCENE", device_width, "DEVICE", "LOOKS",
            "EQUAL", "REALLY DIFFERENT", has_causes ? "  WHY" : "");
    array_foreach (row, table) {
        fprintf(out, "%-*s  %-*s  ", scene_width, row->scene, device_width, row->device);
        if (row->status == GOLDEN_BROKEN || !row->pixels) {
            fputs("not compared\n", out);
            continue;
        }
        /* Rounding down keeps 100% for pictures that are equal. */
        size_t hundredths = row->equal_pixels * 10000 / row->pixels;
        fprintf(out, "%-9s  %7.2f%%  %9zu pixels%s\n", row->status == GOLDEN_PASSED ? "alike" : "different",
                (double)hundredths / 100, row->really_different_pixels, row->causes);
    }
}
