/* Tessellation by concentric rings, as the Vulkan specification describes it.
 *
 * The outer levels divide the domain's border. The inner levels give a quad a grid inside that border, and a
 * triangle a nest of smaller triangles. The band between two rings is filled side by side, by walking along
 * both and always advancing on the one that is behind:
 *
 *        inner ring      o-----o-----o         2 segments
 *                       /|\   / \   /|\
 *        outer ring    o-o-o-o---o-o-o-o       7 segments, and so 9 triangles
 *
 * A mesh must be watertight: two patches that give a shared edge the same level must put the same points on
 * it, in whichever direction each runs along it. So positions are fixed-point numbers, and an edge's second
 * half is the exact mirror of its first. They have few enough bits that 1 - x and 1 - u - v are exact as
 * floats.
 */
#include "raster/geometry/tessellator.h"

#include <float.h>
#include <math.h>

enum {
    ONE = 1 << 22,
    MAX_RING_POINTS = 4 * RASTER_MAX_TESS_LEVEL,
};

/* With fractional spacing, the segments are as long as if there were `level` of them, and the two beside the
 * middle take up what is left. So they grow from nothing as the level rises, and the mesh changes smoothly.
 */
static raster_division divide_edge(float level, ir_spacing spacing)
{
    bool is_even = spacing == IR_SPACING_FRACTIONAL_EVEN, is_odd = spacing == IR_SPACING_FRACTIONAL_ODD;
    level = fminf(fmaxf(level, is_even ? 2 : 1), (float)(RASTER_MAX_TESS_LEVEL - is_odd));
    uint32_t segments = (uint32_t)ceilf(level);
    if (is_even || is_odd)
        segments += segments % 2 != is_odd;
    else
        level = (float)segments;
    return (raster_division){segments, (uint32_t)(ONE / (double)level)};
}

/* The position of point `i` of an edge, from 0 to ONE. */
static int32_t position(raster_division edge, uint32_t i)
{
    uint32_t from_end = MIN(i, edge.segments - i), at = from_end * edge.length;
    if (from_end && from_end == edge.segments / 2)
        at = edge.segments % 2 ? (ONE - edge.length) / 2 : ONE / 2;
    return (int32_t)(from_end == i ? at : ONE - at);
}

raster_patch_divisions raster_divide_patch(const raster_tessellation *modes, const raster_tess_levels *levels)
{
    /* An inner level of 1 counts as a little more, so that there is an inner ring to join the border to. */
    const float least_inner = 1 + FLT_EPSILON;
    raster_patch_divisions divisions = {0};
    bool is_isolines = modes->domain == IR_DOMAIN_ISOLINES, is_divided = false;
    unsigned outer_count = is_isolines                        ? 2
                           : modes->domain == IR_DOMAIN_QUADS ? 4
                                                              : 3,
             inner_count = outer_count - 2;
    for (unsigned i = 0; i < outer_count; i++) {
        if (!(levels->outer[i] > 0))
            return (raster_patch_divisions){0};
        divisions.outer[i] =
            divide_edge(levels->outer[i], is_isolines && i == 0 ? IR_SPACING_EQUAL : modes->spacing);
        is_divided |= divisions.outer[i].segments > 1;
    }
    for (unsigned i = 0; i < inner_count; i++)
        is_divided |= levels->inner[i] > 1;
    for (unsigned i = 0; i < inner_count; i++)
        divisions.inner[i] =
            divide_edge(is_divided ? fmaxf(levels->inner[i], least_inner) : 1, modes->spacing);
    return divisions;
}

typedef struct tessellator {
    raster_patch_mesh *mesh;
    bool is_clockwise;
} tessellator;

/* The points around a ring, in the direction that gives a positive area in (u, v). Side s runs from point
 * starts[s] to point starts[s + 1], and the last point is the first again. */
typedef struct ring {
    uint16_t points[MAX_RING_POINTS + 1];
    uint32_t starts[4 + 1];
} ring;

static uint16_t add_point(const tessellator *t, int32_t u, int32_t v)
{
    raster_patch_mesh *mesh = t->mesh;
    mesh->points[mesh->point_count][0] = (float)u / ONE;
    mesh->points[mesh->point_count][1] = (float)v / ONE;
    return (uint16_t)mesh->point_count++;
}

/* The points are given with a positive area, which is clockwise when the origin is at the upper left. */
static void add_triangle(const tessellator *t, uint16_t a, uint16_t b, uint16_t c)
{
    uint16_t *indices = &t->mesh->indices[t->mesh->index_count];
    indices[0] = a;
    indices[1] = t->is_clockwise ? b : c;
    indices[2] = t->is_clockwise ? c : b;
    t->mesh->index_count += 3;
}

/* Fills the band between two rings. An inner side lacks a segment at each end, so the middles of the segments
 * are at (i + 1/2) / outer_count and (k + 3/2) / (inner_count + 2) along the side. */
static void stitch(const tessellator *t, const ring *outer, const ring *inner, unsigned sides)
{
    for (unsigned side = 0; side < sides; side++) {
        const uint16_t *a = &outer->points[outer->starts[side]], *b = &inner->points[inner->starts[side]];
        uint32_t outer_count = outer->starts[side + 1] - outer->starts[side],
                 inner_count = inner->starts[side + 1] - inner->starts[side];
        for (uint32_t i = 0, k = 0; i < outer_count || k < inner_count;) {
            bool is_outer_behind = k == inner_count || (i < outer_count && (2 * i + 1) * (inner_count + 2) <
                                                                               (2 * k + 3) * outer_count);
            add_triangle(t, a[i], is_outer_behind ? a[i + 1] : b[k + 1], b[k]);
            i += is_outer_behind;
            k += !is_outer_behind;
        }
    }
}

/* Makes ring `depth` of a triangle, from the divisions of its sides v = 0, w = 0 and u = 0. Its corners are
 * where the perpendiculars through point `depth` of two sides meet, and its other points are projections of
 * the sides' points. */
static void make_triangle_ring(const tessellator *t, const raster_division sides[3], uint32_t depth,
                               ring *out)
{
    const int32_t third = position(sides[0], depth) / 3;
    uint32_t count = 0;
    for (unsigned side = 0; side < 3; side++) {
        out->starts[side] = count;
        for (uint32_t i = depth; i + depth < sides[side].segments; i++) {
            int32_t along = position(sides[side], i);
            const int32_t weights[] = {along - third, 2 * third,
                                       ONE - along - third}; /* (u, v, w) on the first side */
            out->points[count++] = add_point(t, weights[(3 - side) % 3], weights[(4 - side) % 3]);
        }
    }
    out->starts[3] = count;
    out->points[count] = count ? out->points[0] : add_point(t, ONE / 3, ONE / 3);
}

static void tessellate_triangle(const tessellator *t, const raster_patch_divisions *divisions)
{
    const raster_division border[] = {divisions->outer[1], divisions->outer[2], divisions->outer[0]},
                          inside[] = {divisions->inner[0], divisions->inner[0], divisions->inner[0]};
    ring rings[2];
    make_triangle_ring(t, border, 0, &rings[0]);
    uint32_t depth = 1;
    for (; 2 * depth <= inside[0].segments; depth++) {
        make_triangle_ring(t, inside, depth, &rings[depth % 2]);
        stitch(t, &rings[(depth - 1) % 2], &rings[depth % 2], 3);
    }
    const ring *innermost = &rings[(depth - 1) % 2];
    if (innermost->starts[3] == 3)
        add_triangle(t, innermost->points[0], innermost->points[1], innermost->points[2]);
}

static void make_quad_border(const tessellator *t, const raster_patch_divisions *divisions, ring *out)
{
    uint32_t count = 0;
    for (unsigned side = 0; side < 4; side++) {
        raster_division edge = divisions->outer[(side + 1) % 4];
        out->starts[side] = count;
        for (uint32_t i = 0; i < edge.segments; i++) {
            int32_t along = position(edge, i);
            const int32_t u[] = {along, ONE, ONE - along, 0}, v[] = {0, along, ONE, ONE - along};
            out->points[count++] = add_point(t, u[side], v[side]);
        }
    }
    out->starts[4] = count;
    out->points[count] = out->points[0];
}

/* Fills the grid inside a quad's border, and lists the points around it. It may be one row, or one point. */
static void make_quad_grid(const tessellator *t, const raster_division inner[2], ring *out)
{
    const int columns = (int)inner[0].segments - 1, rows = (int)inner[1].segments - 1;
    int point = (int)t->mesh->point_count;
    for (int y = 0; y < rows; y++) {
        int32_t v = position(inner[1], (uint32_t)y + 1);
        for (int x = 0; x < columns; x++) {
            uint16_t corner = add_point(t, position(inner[0], (uint32_t)x + 1), v);
            if (!x || !y)
                continue;
            /* Each cell's diagonal points to the middle, so that the mesh is symmetric. */
            const uint16_t cell[] = {corner - columns - 1, corner - columns, corner, corner - 1};
            unsigned turn = (2 * x < columns) != (2 * y < rows);
            add_triangle(t, cell[turn], cell[turn + 1], cell[turn + 2]);
            add_triangle(t, cell[turn], cell[turn + 2], cell[(turn + 3) % 4]);
        }
    }
    const int steps[] = {1, columns, -1, -columns};
    uint32_t count = 0;
    for (unsigned side = 0; side < 4; side++) {
        out->starts[side] = count;
        for (int i = 1; i < (side % 2 ? rows : columns); i++, point += steps[side])
            out->points[count++] = (uint16_t)point;
    }
    out->starts[4] = count;
    out->points[count] = (uint16_t)point;
}

static void tessellate_quad(const tessellator *t, const raster_patch_divisions *divisions)
{
    ring border = {0}, grid = {0};
    make_quad_border(t, divisions, &border);
    if (divisions->inner[0].segments == 1) {
        add_triangle(t, border.points[0], border.points[1], border.points[2]);
        add_triangle(t, border.points[0], border.points[2], border.points[3]);
        return;
    }
    make_quad_grid(t, divisions->inner, &grid);
    stitch(t, &border, &grid, 4);
}

static void tessellate_isolines(const tessellator *t, raster_division lines, raster_division along)
{
    raster_patch_mesh *mesh = t->mesh;
    for (uint32_t line = 0; line < lines.segments; line++) {
        int32_t v = position(lines, line);
        add_point(t, 0, v);
        for (uint32_t i = 1; i <= along.segments; i++) {
            uint16_t point = add_point(t, position(along, i), v);
            mesh->indices[mesh->index_count++] = point - 1;
            mesh->indices[mesh->index_count++] = point;
        }
    }
}

void raster_tessellate(const raster_tessellation *modes, const raster_patch_divisions *divisions,
                       raster_patch_mesh *mesh)
{
    const tessellator t = {mesh, modes->is_clockwise};
    mesh->point_count = mesh->index_count = 0;
    if (!divisions->outer[0].segments)
        return;
    if (modes->domain == IR_DOMAIN_ISOLINES)
        tessellate_isolines(&t, divisions->outer[0], divisions->outer[1]);
    else if (modes->domain == IR_DOMAIN_QUADS)
        tessellate_quad(&t, divisions);
    else
        tessellate_triangle(&t, divisions);
    if (!modes->makes_points)
        return;
    for (mesh->index_count = 0; mesh->index_count < mesh->point_count; mesh->index_count++)
        mesh->indices[mesh->index_count] = (uint16_t)mesh->index_count;
}
