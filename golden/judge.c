/* Decides whether a picture passes. We mask the ignored regions, measure the difference, and count the
 * pixels beyond the tolerance. Between two devices, a picture also passes if golden_classify finds no real
 * difference. */
#include "golden/judge.h"

#include <errno.h>
#include <unistd.h>

#include "golden/origin.h"

/* `actual`, with the ignored regions taken from `expected`. */
static bool mask_regions(arena *a, const golden_verdict *v, const golden_tolerance *tolerance,
                         picture *masked)
{
    *masked = v->actual;
    if (!tolerance->ignored_count)
        return true;
    masked->pixels = arena_copy(a, v->actual.pixels, picture_byte_count(masked));
    for (size_t i = 0; masked->pixels && i < tolerance->ignored_count; i++) {
        golden_region region = tolerance->ignored[i];
        size_t right = MIN((size_t)region.x + region.width, masked->width);
        size_t bottom = MIN((size_t)region.y + region.height, masked->height);
        for (size_t y = region.y; y < bottom && region.x < right; y++) {
            size_t start = (y * masked->width + region.x) * picture_pixel_size(masked);
            memcpy(masked->pixels + start, v->expected.pixels + start,
                   (right - region.x) * picture_pixel_size(masked));
        }
    }
    return masked->pixels;
}

/* Fills in the metrics and the heat map. On failure the verdict is final. */
static bool measure(arena *a, golden_verdict *v, const golden_tolerance *tolerance, const char *expected_name,
                    const char *actual_name, picture *masked)
{
    v->status = GOLDEN_BROKEN;
    v->message.text[0] = '\0';
    if (v->expected.width != v->actual.width || v->expected.height != v->actual.height)
        return error_set(&v->message, "the sizes differ: %s is %ux%u, but %s is %ux%u", expected_name,
                         v->expected.width, v->expected.height, actual_name, v->actual.width,
                         v->actual.height);
    if (mask_regions(a, v, tolerance, masked) &&
        golden_measure(a, &v->expected, masked, &v->metrics, &v->difference))
        return true;
    return error_set(&v->message, "%s: not enough memory to compare it", expected_name);
}

static bool have_same_alpha(const picture *expected, const picture *actual)
{
    for (size_t i = 0; i < picture_pixel_count(expected); i++) {
        if (picture_wide_value(expected, i, 3) != picture_wide_value(actual, i, 3))
            return false;
    }
    return true;
}

static bool is_allowed(const golden_verdict *v, const picture *masked, const golden_tolerance *tolerance)
{
    if (!v->metrics.differing_pixels)
        return true;
    if (tolerance->flip > 0 && v->metrics.flip_mean > tolerance->flip)
        return false;
    return tolerance->has_flip_alone
               ? have_same_alpha(&v->expected, masked)
               : picture_count_beyond(&v->expected, masked, tolerance->levels) <= tolerance->pixels;
}

void golden_judge_pixels(arena *a, golden_verdict *v, const golden_tolerance *tolerance,
                         const char *expected_name, const char *actual_name)
{
    picture masked;
    if (!measure(a, v, tolerance, expected_name, actual_name, &masked))
        return;
    const golden_metrics *m = &v->metrics;
    v->status = is_allowed(v, &masked, tolerance) ? GOLDEN_PASSED : GOLDEN_FAILED;
    if (m->differing_pixels)
        error_format(&v->message,
                     "%s%zu of %zu pixels differ; largest error %.4g at (%u, %u); PSNR %.1f dB; FLIP %.3g",
                     v->status == GOLDEN_PASSED ? "within the tolerance: " : "", m->differing_pixels,
                     m->pixels, m->max_error, m->worst_x, m->worst_y, m->psnr, m->flip_mean);
}

void golden_judge_devices(arena *a, golden_verdict *v, const golden_tolerance *tolerance,
                          const char *expected_name, const char *actual_name)
{
    picture masked;
    if (!measure(a, v, tolerance, expected_name, actual_name, &masked))
        return;
    if (!golden_classify(a, &v->expected, &masked, &v->kinds, &v->difference)) {
        error_format(&v->message, "%s: not enough memory to compare it", expected_name);
        return;
    }
    const size_t *pixels = v->kinds.pixels;
    v->status = !pixels[GOLDEN_REAL] || is_allowed(v, &masked, tolerance) ? GOLDEN_PASSED : GOLDEN_FAILED;
    if (v->metrics.differing_pixels)
        error_format(&v->message, "of %zu pixels, %zu differ by rounding and %zu by edge coverage",
                     v->metrics.pixels, pixels[GOLDEN_ROUNDING], pixels[GOLDEN_EDGE]);
    if (pixels[GOLDEN_REAL])
        error_prepend(&v->message, "%s%zu pixels are really different, inside %ux%u at (%u, %u); ",
                      v->status == GOLDEN_PASSED ? "within the tolerance: " : "", pixels[GOLDEN_REAL],
                      v->kinds.real.width, v->kinds.real.height, v->kinds.real.x, v->kinds.real.y);
}

static bool is_missing(const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT;
}

void golden_judge_file(arena *a, golden_verdict *v, const golden_tolerance *tolerance, const char *path)
{
    if (is_missing(path)) {
        v->status = GOLDEN_FAILED;
        error_format(&v->message, "%s: the golden is missing; --update writes it", path);
    } else if (!v->expected.pixels && !(picture_read(a, path, v->actual.depth, &v->expected, &v->message) &&
                                        picture_convert(a, &v->expected, v->actual.depth, &v->message))) {
        v->status = GOLDEN_BROKEN;
    } else {
        golden_judge_pixels(a, v, tolerance, path, "the rendered picture");
        if (v->status != GOLDEN_PASSED)
            golden_explain_origins(&v->message, "golden", &v->expected, &v->actual, GOLDEN_SOFTWARE);
    }
}

void golden_update_file(golden_verdict *v, const char *path)
{
    if (v->status == GOLDEN_PASSED)
        return;
    if (is_missing(path))
        error_format(&v->message, "wrote %s", path);
    v->status = picture_write(path, &v->actual, &v->message) ? GOLDEN_UPDATED : GOLDEN_BROKEN;
}

void golden_judge_orphan(golden_verdict *v, const char *path, bool prune)
{
    if (!prune) {
        v->status = GOLDEN_FAILED;
        error_format(&v->message, "this golden has no scene or program that asks for it; --prune deletes it");
    } else if (unlink(path) == 0) {
        v->status = GOLDEN_PRUNED;
    } else {
        v->status = GOLDEN_BROKEN;
        error_format(&v->message, "%s: cannot delete: %s", path, strerror(errno));
    }
}
