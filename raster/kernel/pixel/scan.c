/* The scan kernel, which finds the pixels that a triangle covers and runs early-Z on them, in one loop.
 *
 * The C scanners write a list of quads, which the early-Z kernel reads back one quad at a time, since any two
 * may overlap. Here a wave is a strip of one triangle, whose depths are side by side in the tile. Its edge
 * functions take an addition each, and what fails is never written down:
 *
 *   for each box
 *       for each column of strips
 *           for each row
 *               covered = inside all three edges, and the box
 *               passed  = the depth and stencil tests of depth.c
 *               if any passed, append the strip
 */
#include "raster/kernel/pixel/scan.h"

#include "raster/kernel/stage/builder.h"

enum {
    STRIP_WIDTH = RASTER_STRIP_QUADS * RASTER_QUAD_SIZE /* in pixels */
};

#define BOX_FIELD(field) box_word(b, offset, offsetof(raster_scan_box, field))

/* A linear function of the pixel, which is negative outside. */
typedef struct edge {
    ir_instr *value; /* in each lane of the box's first strip */
    ir_instr *per_x, *per_y;
} edge;

typedef struct box {
    edge edges[3];
    ir_instr *triangle;
    ir_instr *left, *top;         /* of the first quad */
    ir_instr *lane_x, *lane_y;    /* in a strip */
    ir_instr *first[2], *last[2]; /* the x and y of the box's own pixels */
} box;

static ir_instr *box_word(ir_builder *b, ir_instr *offset, size_t field)
{
    return raster_read(b, IR_I32, raster_fragment_param(b, IR_I64, boxes), offset, field);
}

static edge spread_edge(ir_builder *b, const box *in, ir_instr *value, ir_instr *per_x, ir_instr *per_y)
{
    ir_instr *below = ir_and(b, ir_ineg(b, in->lane_y), per_y);
    return (edge){ir_iadd(b, ir_iadd(b, ir_imul(b, in->lane_x, per_x), below), value), per_x, per_y};
}

static box load_box(ir_builder *b, ir_instr *index)
{
    ir_instr *offset = raster_mul_imm(b, index, sizeof(raster_scan_box)),
             *lane = raster_nullary(b, IR_OP_LANE_ID);
    ir_instr *one = ir_i32(b, 1);
    box in = {.triangle = BOX_FIELD(triangle),
              .left = raster_and_imm(b, BOX_FIELD(left), ~1u),
              .top = raster_and_imm(b, BOX_FIELD(top), ~1u),
              .lane_x = ir_or(b, raster_and_imm(b, ir_ushr(b, lane, one), ~1u), ir_and(b, lane, one)),
              .lane_y = ir_and(b, ir_ushr(b, lane, one), one),
              .first = {BOX_FIELD(left), BOX_FIELD(top)},
              .last = {BOX_FIELD(right), BOX_FIELD(bottom)}};
    for (unsigned i = 0; i < 3; i++) {
        ir_instr *word = raster_add_imm(b, offset, (int32_t)(i * sizeof(int32_t)));
        in.edges[i] = spread_edge(b, &in, box_word(b, word, offsetof(raster_scan_box, values)),
                                  box_word(b, word, offsetof(raster_scan_box, per_x)),
                                  box_word(b, word, offsetof(raster_scan_box, per_y)));
    }
    return in;
}

/* Tests the strip whose first pixel is (x, y), and appends it if anything passes. */
static void test_strip(ir_builder *b, const raster_depth_key *key, const box *in, ir_instr *const at[2],
                       ir_instr *is_covered, ir_instr *passed, ir_instr *kept)
{
    ir_instr *one = ir_i32(b, 1);
    raster_pixels p = {
        .b = b,
        .triangles = raster_fragment_param(b, IR_I64, triangles),
        .triangle = raster_mul_imm(b, in->triangle, sizeof(raster_triangle)),
        .first_position =
            ir_iadd(b, ir_ushr(b, at[0], one), ir_shl(b, at[1], ir_i32(b, RASTER_TILE_ROW_SHIFT - 1))),
        .position = raster_nullary(b, IR_OP_QUAD_ID),
        .pattern.count = 1,
        .sample_count = 1,
        .x = ir_iadd(b, at[0], in->lane_x),
        .y = ir_iadd(b, at[1], in->lane_y),
    };
    raster_evaluate_planes(&p);
    raster_test_result result = raster_test_sample(&p, key, NULL, NULL);
    ir_instr *passes = raster_apply_test_result(&p, key, &result, is_covered, passed);
    ir_instr *coverage = ir_uconvert(b, IR_I32, ir_ballot(b, passes, 0)), *count = ir_get(b, IR_I32, kept);
    ir_instr *words[] = {in->triangle,
                         ir_or(b, p.first_position, ir_shl(b, coverage, ir_i32(b, RASTER_COVERAGE_SHIFT)))};
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        ir_store(b, raster_fragment_param(b, IR_I64, quads), raster_mul_imm(b, count, sizeof(raster_quad)),
                 i * sizeof(uint32_t), words[i]);
    ir_set(b, kept, ir_iadd(b, count, ir_umin(b, coverage, one)));
}

/* Negative where a pixel's x or y is outside the box. */
static ir_instr *outside_box(ir_builder *b, const box *in, unsigned axis, ir_instr *coordinate)
{
    return ir_or(b, ir_isub(b, coordinate, in->first[axis]), ir_isub(b, in->last[axis], coordinate));
}

static void test_column(ir_builder *b, const raster_depth_key *key, const box *in, ir_instr *across,
                        ir_instr *passed, ir_instr *kept)
{
    ir_instr *values[COUNT_OF(in->edges)], *at[2] = {ir_iadd(b, in->left, across)};
    for (unsigned i = 0; i < COUNT_OF(values); i++)
        values[i] = ir_variable(b, ir_iadd(b, in->edges[i].value, ir_imul(b, across, in->edges[i].per_x)));
    ir_instr *outside = outside_box(b, in, 0, ir_iadd(b, at[0], in->lane_x));
    ir_instr *down = raster_begin_counted_loop(b);
    at[1] = ir_iadd(b, in->top, down);
    outside = ir_or(b, outside, outside_box(b, in, 1, ir_iadd(b, at[1], in->lane_y)));
    for (unsigned i = 0; i < COUNT_OF(values); i++) {
        ir_instr *value = ir_get(b, IR_I32, values[i]);
        outside = ir_or(b, outside, value);
        ir_set(b, values[i], ir_iadd(b, value, raster_mul_imm(b, in->edges[i].per_y, RASTER_QUAD_SIZE)));
    }
    test_strip(b, key, in, at, ir_ile(b, ir_i32(b, 0), outside), passed, kept);
    raster_end_counted_loop(b, down, ir_i32(b, RASTER_QUAD_SIZE),
                            raster_add_imm(b, ir_isub(b, in->last[1], in->top), 1));
}

void raster_scan_boxes(ir_builder *b, const raster_depth_key *key, ir_instr *passed)
{
    ir_instr *kept = ir_variable(b, ir_i32(b, 0)), *index = raster_begin_counted_loop(b);
    box in = load_box(b, index);
    ir_instr *across = raster_begin_counted_loop(b);
    test_column(b, key, &in, across, passed, kept);
    raster_end_counted_loop(b, across, ir_i32(b, STRIP_WIDTH),
                            raster_add_imm(b, ir_isub(b, in.last[0], in.left), 1));
    raster_end_counted_loop(b, index, ir_i32(b, 1), raster_fragment_param(b, IR_I32, count));
    ir_store(b, raster_fragment_param(b, IR_I64, count_left), NULL, 0, ir_get(b, IR_I32, kept));
}
