/* Collects the verdicts of a run. The pictures for the report are encoded as PNG at once, within a fixed
 * budget of memory. */
#include "golden/results.h"

/* Browsers give up on much larger pages. Results past it are listed without their pictures. */
enum {
    PICTURE_BUDGET = 256 << 20
};

const char *golden_status_name(golden_status status)
{
    static const char *const names[GOLDEN_STATUS_COUNT] = {"passed", "updated", "pruned", "failed", "broken"};
    return names[status];
}

static bool keep_png(arena *a, arena *scratch, const picture *p, golden_png *png)
{
    tw_error ignored;
    const uint8_t *data = picture_encode_png(scratch, p, &png->size, &ignored);
    png->data = data ? arena_copy(a, data, png->size) : NULL;
    return png->data;
}

static bool keep_values(arena *a, arena *scratch, const picture *p, golden_png *png)
{
    size_t count = picture_pixel_count(p);
    picture split = {
        .width = p->width, .height = p->height * 2, .pixels = arena_alloc_raw(scratch, count, 8)};
    if (!split.pixels)
        return false;
    memset(split.pixels, 0xff, count * 8);
    for (size_t i = 0; i < count; i++) {
        for (int c = 0; c < 3; c++) {
            split.pixels[i * 4 + c] = picture_wide_value(p, i, c) >> 8;
            split.pixels[(count + i) * 4 + c] = picture_wide_value(p, i, 3) >> 8;
        }
    }
    return keep_png(a, scratch, &split, png);
}

static bool keep_figure(arena *a, const picture *p, golden_figure *figure)
{
    if (!p->pixels)
        return true;
    picture bare = *p;
    bare.text_count = 0; /* another program's keys may be ones that libpng refuses to write */
    arena scratch = {0};
    bool ok = keep_png(a, &scratch, &bare, &figure->shown) &&
              (picture_is_opaque(p) || keep_values(a, &scratch, p, &figure->values));
    arena_free(&scratch);
    return ok;
}

bool golden_add_result(golden_results *results, const char *name, const golden_verdict *verdict,
                       double seconds, tw_error *error)
{
    arena *a = &results->memory;
    golden_result result = {.name = arena_strdup(a, name),
                            .message = arena_strdup(a, verdict->message.text),
                            .explanation = arena_strdup(a, verdict->explanation ? verdict->explanation : ""),
                            .status = verdict->status,
                            .seconds = seconds,
                            .metrics = verdict->metrics,
                            .kinds = verdict->kinds};
    result.kinds.of_pixel = NULL;
    bool ok = result.name && result.message && result.explanation;
    bool passed = verdict->status == GOLDEN_PASSED;
    /* Passes stop at half of the budget, to leave room for later failures. */
    if (results->keep_pictures && (!passed || verdict->metrics.differing_pixels) &&
        a->used < (passed ? PICTURE_BUDGET / 2 : PICTURE_BUDGET)) {
        ok = ok && keep_figure(a, &verdict->expected, &result.figures[GOLDEN_EXPECTED]) &&
             keep_figure(a, &verdict->actual, &result.figures[GOLDEN_ACTUAL]) &&
             keep_figure(a, &verdict->difference, &result.figures[GOLDEN_DIFFERENCE]);
    }
    results->counts[verdict->status]++;
    if (!ok || !array_reserve(a, &results->list, 1))
        return error_set(error, "%s: not enough memory to keep the result", name);
    results->list.data[results->list.count++] = result;
    return true;
}
