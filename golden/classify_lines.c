/* Differences that run along an edge or a line.
 *
 * Correct devices place an edge within a small fraction of a pixel of each other. Along a slanted or curved
 * edge that changes one pixel here and one there, so an unbroken chain of changed pixels means that the edge
 * is somewhere else. The exception is a tie: an edge that runs along a row, column or diagonal of pixel
 * centres may fall on either side of them all.
 *
 *   chance   ...#......#...      a tie   ##############      moved   #####.........
 *            ..............              ..............              .....#####....
 */
#include "golden/comparison.h"

enum {
    SHORTEST_TIE = 4,
    SHORTEST_DIAGONAL_TIE = 8, /* any slope near 45 degrees has short diagonal runs */
    SHORTEST_CHAIN = 24,       /* between correct devices the longest seen is 15 */
    SHORTEST_SMALL_CHAIN = 8,  /* in a small picture, one that crosses half of it counts */
    WIDENING_GAP = 2,          /* a thin line gains pixels now on one side, now on the other */
    WIDEST_LINE = 8
};

/* A line is wider than a tie explains when it has this many times the weight. */
#define WEIGHT_RATIO 1.75
/* The share of a faint line that a moved edge has to explain. */
#define EXPLAINED_SHARE 0.6

typedef struct step {
    int x, y;
} step;

/* Each direction of a run, and the step across it. */
static const step directions[][2] = {{{1, 0}, {0, 1}}, {{0, 1}, {1, 0}}, {{1, 1}, {1, 0}}, {{-1, 1}, {1, 0}}};

static bool has_moved(const comparison *c, int x, int y)
{
    return is_inside(c, x, y) && (*kind_at(c, x, y) == MARK_MOVED || *kind_at(c, x, y) == MARK_TIE);
}

/* Whether the cross-section through a pixel shows a line that is much heavier in one picture. A line's
 * weight is the sum, across it, of each pixel's distance from the background. The background is taken from
 * the two ends of the section, where the pictures must agree. */
static bool is_wider(const comparison *c, int x, int y, step across)
{
    int error = error_at(c, x, y);
    for (int reach = 2; reach <= WIDEST_LINE; reach++) {
        step ends[2] = {{x - reach * across.x, y - reach * across.y},
                        {x + reach * across.x, y + reach * across.y}};
        if (MAX(error_at(c, ends[0].x, ends[0].y), error_at(c, ends[1].x, ends[1].y)) > error / 4)
            continue;
        float weight[2] = {0, 0};
        for (int side = 0; side < 2; side++) {
            for (int i = 1 - reach; i < reach; i++)
                weight[side] += distance_from_mix(pixel_at(c, side, x + i * across.x, y + i * across.y),
                                                  pixel_at(c, side, ends[0].x, ends[0].y),
                                                  pixel_at(c, side, ends[1].x, ends[1].y));
        }
        float less = fminf(weight[0], weight[1]), more = fmaxf(weight[0], weight[1]);
        if (2 * less >= error && more >= WEIGHT_RATIO * less)
            return true;
    }
    return false;
}

/* Whether a run that ends before (x, y) goes on in the next row, as a stair does. Diagonal rows lie so
 * close together that the steps overlap. */
static bool steps_aside(const comparison *c, int x, int y, step along, step across)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        int next_x = x + sign * across.x, next_y = y + sign * across.y;
        if (has_moved(c, next_x, next_y) && has_moved(c, next_x + along.x, next_y + along.y) &&
            ((along.x && along.y) || !has_moved(c, next_x - 2 * along.x, next_y - 2 * along.y)))
            return true;
    }
    return false;
}

/* The run starts at (x, y). */
static void judge_run(const comparison *c, int x, int y, step along, step across)
{
    int length = 0, wider = 0;
    while (has_moved(c, x + length * along.x, y + length * along.y))
        length++;
    if (length < (along.x && along.y ? SHORTEST_DIAGONAL_TIE : SHORTEST_TIE) ||
        steps_aside(c, x - along.x, y - along.y, (step){-along.x, -along.y}, across) ||
        steps_aside(c, x + length * along.x, y + length * along.y, along, across))
        return;
    for (int i = 0; i < length; i++)
        wider += is_wider(c, x + i * along.x, y + i * along.y, across);
    for (int i = 0; 2 * wider <= length && i < length; i++)
        *kind_at(c, x + i * along.x, y + i * along.y) = MARK_TIE;
}

static void find_ties(const comparison *c)
{
    for (int y = 0; y < c->height; y++) {
        for (int x = 0; x < c->width; x++) {
            for (size_t i = 0; has_moved(c, x, y) && i < COUNT_OF(directions); i++) {
                if (!has_moved(c, x - directions[i][0].x, y - directions[i][0].y))
                    judge_run(c, x, y, directions[i][0], directions[i][1]);
            }
        }
    }
}

static bool is_in_chain(const comparison *c, uint32_t seed, int x, int y)
{
    (void)seed;
    return *kind_at(c, x, y) == MARK_MOVED;
}

static bool is_in_widening(const comparison *c, uint32_t seed, int x, int y)
{
    return is_in_chain(c, seed, x, y) && (is_wider(c, x, y, (step){0, 1}) || is_wider(c, x, y, (step){1, 0}));
}

static void judge_chain(const comparison *c, size_t count)
{
    if (comparison_group_extent(c, count) >=
        CLAMP(MAX(c->width, c->height) / 2, SHORTEST_SMALL_CHAIN, SHORTEST_CHAIN))
        comparison_mark_group(c, count, GOLDEN_REAL);
}

static bool is_brighter(const comparison *c, int x, int y)
{
    int sum = 0;
    for (int i = 0; i < 4; i++)
        sum += pixel_at(c, 0, x, y)[i] - pixel_at(c, 1, x, y)[i];
    return sum > 0;
}

/* The pictures differ here, the same way as at the seed, and agree close by on both sides. */
static bool is_in_faint_line(const comparison *c, uint32_t seed, int x, int y)
{
    if (!is_tolerated(*kind_at(c, x, y)) ||
        is_brighter(c, x, y) != is_brighter(c, seed % c->width, seed / c->width))
        return false;
    int quiet = error_at(c, x, y) / 3;
    return MAX(error_at(c, x - 2, y), error_at(c, x + 2, y)) <= quiet ||
           MAX(error_at(c, x, y - 2), error_at(c, x, y + 2)) <= quiet;
}

/* Whether a faint line of differences runs across the picture's detail at this pixel, and not along it. It
 * does if the colour changes more from here to a neighbouring pixel of the line than it does between the
 * two pictures. */
static bool crosses_detail(const comparison *c, uint32_t pixel)
{
    int x = pixel % c->width, y = pixel / c->width;
    for (int i = 0; i < 9; i++) {
        int next_x = x + i % 3 - 1, next_y = y + i / 3 - 1;
        if (is_inside(c, next_x, next_y) && is_in_faint_line(c, pixel, next_x, next_y) &&
            distance(pixel_at(c, 0, x, y), pixel_at(c, 0, next_x, next_y)) > error_at(c, x, y))
            return true;
    }
    return false;
}

/* A long, faint line of differences may be a real fault, such as a seam. But an antialiased edge that has
 * moved a little leaves one too. So the line is tolerated if it shows either sign of being such an edge:
 *
 *   - It runs along the picture's detail: fewer than half of its pixels cross any.
 *   - One small shift explains it: at EXPLAINED_SHARE of its pixels, one picture's colour is close to a mix
 * of the other's colours at that pixel and at its neighbour, in the same direction for all.
 */
static void judge_faint_line(const comparison *c, size_t count)
{
    if (comparison_group_extent(c, count) < SHORTEST_CHAIN)
        return;
    size_t crossing = 0;
    for (size_t i = 0; i < count; i++)
        crossing += crosses_detail(c, c->group[i]);
    if (2 * crossing < count)
        return;
    size_t most = 0;
    for (int side = 0; side < 2; side++) {
        for (int neighbour = 0; neighbour < 9; neighbour++) {
            size_t explained = 0;
            for (size_t i = 0; i < count; i++) {
                int x = c->group[i] % c->width, y = c->group[i] / c->width;
                explained += distance_from_mix(pixel_at(c, !side, x, y), pixel_at(c, side, x, y),
                                               pixel_at(c, side, x + neighbour % 3 - 1,
                                                        y + neighbour / 3 - 1)) <= error_at(c, x, y) / 2.0f;
            }
            most = MAX(most, explained);
        }
    }
    if (most < EXPLAINED_SHARE * count)
        comparison_mark_group(c, count, GOLDEN_REAL);
}

void comparison_judge_lines(const comparison *c)
{
    find_ties(c);
    comparison_judge_groups(c, 1, is_in_chain, judge_chain);
    comparison_judge_groups(c, WIDENING_GAP, is_in_widening, judge_chain);
    comparison_judge_groups(c, 1, is_in_faint_line, judge_faint_line);
}
