/* Finds differences that look harmless pixel by pixel, but not over an area. Square windows slide over the
 * pictures, and each is tested for a tint, for edges that moved too far, for too many ties, and for a
 * common shift. The shift is estimated by least squares, as in Lucas-Kanade optical flow. */
#include "golden/comparison.h"

enum {
    LARGEST_WINDOW = 128,
    TIE_WINDOW = 64,
    MOST_TIES = 5,    /* rows or columns of that window */
    FEWEST_MOVED = 12 /* pixels; a few may all have moved by chance */
};

/* A window has shifted when moving it this far, in pixels, removes this share of its squared difference. */
#define SHIFT_DISTANCE 0.15
#define SHIFT_SHARE 0.6
/* How far its edges may move on average, each its own way. Vulkan's coarsest subpixel grid is 1/16. */
#define EDGE_DISTANCE 0.3
/* The largest share of a window's pixels that may have moved, ties included. It leaves room for two
 * crossing lines that are both ties, each of which changes a row of pixels on either side. */
#define MOVED_SHARE 0.35

typedef struct box {
    int left, top, right, bottom; /* the last two are past the end */
} box;

typedef bool window_test(const comparison *c, box window);

static int area(box b)
{
    return (b.right - b.left) * (b.bottom - b.top);
}

/* A square, pushed inside the picture, and cut only if the picture is smaller. */
static box window_at(const comparison *c, int left, int top, int side)
{
    int width = MIN(side, c->width), x = CLAMP(left, 0, c->width - width);
    int height = MIN(side, c->height), y = CLAMP(top, 0, c->height - height);
    return (box){x, y, x + width, y + height};
}

size_t comparison_count_tolerated(const comparison *c, int x, int y, int radius)
{
    box window = window_at(c, x - radius, y - radius, 2 * radius);
    size_t count = 0;
    for (int k = window.top; k < window.bottom; k++) {
        for (int i = window.left; i < window.right; i++)
            count += is_tolerated(*kind_at(c, i, k)) && *kind_at(c, i, k) != MARK_OUTLIER;
    }
    return count;
}

/* Sampling errors go both ways. A tint moves most of a window's pixels the same way in some channel. */
static bool is_tinted(const comparison *c, box window)
{
    int votes[4] = {0};
    for (int y = window.top; y < window.bottom; y++) {
        for (int x = window.left; x < window.right; x++) {
            for (int i = 0; i < 4; i++) {
                int error = pixel_at(c, 0, x, y)[i] - pixel_at(c, 1, x, y)[i];
                votes[i] += (error > ROUNDING_LEVELS) - (error < -ROUNDING_LEVELS);
            }
        }
    }
    int most = MAX(MAX(abs(votes[0]), abs(votes[1])), MAX(abs(votes[2]), abs(votes[3])));
    return most > area(window) / 2;
}

/* Whether too many of a window's pixels have moved, or its edges have moved too far.
 *
 * An edge of length L that moves by d pixels sweeps an area of L * d, so the average distance is area over
 * length. `swept` sums the errors of the moved pixels, which gives area times contrast. `length` sums the
 * gradient, averaged over the two pictures, which gives length times contrast. The contrast cancels.
 */
static bool has_other_edges(const comparison *c, box window)
{
    size_t moved = 0, ties = 0;
    double swept = 0, length = 0;
    for (int y = window.top; y < window.bottom; y++) {
        for (int x = window.left; x < window.right; x++) {
            bool has_moved = *kind_at(c, x, y) == MARK_MOVED;
            moved += has_moved;
            ties += *kind_at(c, x, y) == MARK_TIE;
            swept += has_moved ? error_at(c, x, y) : 0;
        }
    }
    if (moved + ties > MOVED_SHARE * area(window))
        return true;
    if (moved < FEWEST_MOVED)
        return false;
    for (int y = window.top; y < window.bottom; y++) {
        for (int x = window.left; x < window.right; x++) {
            for (int side = 0; side < 2; side++) {
                const uint8_t *here = pixel_at(c, side, x, y);
                length += hypot(distance(here, pixel_at(c, side, x + 1, y)),
                                distance(here, pixel_at(c, side, x, y + 1))) /
                          2;
            }
        }
    }
    return swept > EDGE_DISTANCE * length;
}

/* One edge or line may lie on pixel centres by chance, but not many side by side. */
static bool has_many_ties(const comparison *c, box window)
{
    int ties = 0;
    for (int y = window.top; y < window.bottom; y++) {
        for (int x = window.left; x < window.right; x++)
            ties += *kind_at(c, x, y) == MARK_TIE;
    }
    return ties > MOST_TIES * TIE_WINDOW;
}

/* Sums for fitting `difference = shift . gradient` by least squares. */
typedef struct shift_fit {
    double xx, xy, yy, xd, yd, dd;
} shift_fit;

/* Takes the difference and the gradient from the same four pixels, which makes the fit exact for a step that
 * moved by a whole pixel. */
static void add_to_fit(shift_fit *fit, const comparison *c, int x, int y)
{
    const uint8_t *pixels[8];
    for (int i = 0; i < 8; i++)
        pixels[i] = pixel_at(c, i >> 2, x + (i & 1), y + (i >> 1 & 1));
    for (int channel = 0; channel < 4; channel++) {
        double dx = 0, dy = 0, d = 0;
        for (int i = 0; i < 8; i++) {
            double value = pixels[i][channel];
            dx += i & 1 ? value : -value;
            dy += i & 2 ? value : -value;
            d += i & 4 ? value : -value;
        }
        fit->xx += dx * dx;
        fit->xy += dx * dy;
        fit->yy += dy * dy;
        fit->xd += dx * d;
        fit->yd += dy * d;
        fit->dd += d * d;
    }
}

/* Whether everything in the window has moved together. */
static bool is_shifted(const comparison *c, box window)
{
    shift_fit fit = {0};
    for (int y = window.top; y < window.bottom; y++) {
        for (int x = window.left; x < window.right; x++)
            add_to_fit(&fit, c, x, y);
    }
    /* Parallel stripes look the same after any shift along them, so the fit alone would have no single
     * answer. Adding to the diagonal (Tikhonov regularization) makes it choose the smallest shift. */
    double damping = 1 + (fit.xx + fit.yy) / 100, xx = fit.xx + damping, yy = fit.yy + damping;
    double determinant = xx * yy - fit.xy * fit.xy;
    double x = (fit.xd * yy - fit.yd * fit.xy) / determinant,
           y = (fit.yd * xx - fit.xd * fit.xy) / determinant;
    return hypot(x, y) >= SHIFT_DISTANCE && x * fit.xd + y * fit.yd >= SHIFT_SHARE * fit.dd;
}

/* Slides a square window of `side` pixels over the picture, in steps of half that. A window is skipped if
 * its differing pixels would fill no more than `allowed_rows` of its rows. Any other for which `is_real`
 * holds is marked in `is_taken`, and the caller then makes its tolerated differences real. */
static void try_windows(const comparison *c, int side, int allowed_rows, window_test *is_real)
{
    for (int top = 0; top == 0 || top + side / 2 < c->height; top += side / 2) {
        for (int left = 0; left == 0 || left + side / 2 < c->width; left += side / 2) {
            box window = window_at(c, left, top, side);
            int differing = 0;
            for (int y = window.top; y < window.bottom; y++) {
                for (int x = window.left; x < window.right; x++)
                    differing += *kind_at(c, x, y) > GOLDEN_ROUNDING;
            }
            if (differing <= allowed_rows * MAX(window.right - window.left, window.bottom - window.top) ||
                !is_real(c, window))
                continue;
            for (int y = window.top; y < window.bottom; y++) {
                for (int x = window.left; x < window.right; x++)
                    c->is_taken[(size_t)y * c->width + x] = true;
            }
        }
    }
}

/* A device that breaks a tie the other way moves both sides of a straight line. So the tests that do not
 * know about ties allow two rows of differences. The windows overlap, so pixels become real differences
 * only after all windows have been tested. */
void comparison_judge_windows(const comparison *c)
{
    size_t total = (size_t)c->width * c->height;
    memset(c->is_taken, 0, total);
    try_windows(c, SMALLEST_WINDOW, 0, has_other_edges);
    try_windows(c, TIE_WINDOW, 0, has_many_ties);
    try_windows(c, SMALLEST_WINDOW, 2, is_tinted);
    for (int side = SMALLEST_WINDOW; side <= LARGEST_WINDOW; side *= 2)
        try_windows(c, side, 2, is_shifted);
    for (size_t i = 0; i < total; i++) {
        if (c->is_taken[i] && is_tolerated(c->kinds[i]))
            c->kinds[i] = GOLDEN_REAL;
    }
}
