/* Selects a cube map's face by the direction's major axis, as in the Vulkan specification's table. Lanes may
 * be on different faces, so the table is written as selects, with no branches. */
#include "raster/kernel/sampler/cube.h"

/* A face's number is twice its axis, plus one on the negative side. */
typedef struct face_tests {
    ir_instr *is_x, *is_y, *is_negative;
} face_tests;

static face_tests test_face(ir_builder *b, ir_instr *face)
{
    ir_instr *axis = ir_ushr(b, face, ir_i32(b, 1));
    return (face_tests){ir_ieq(b, axis, ir_i32(b, 0)), ir_ieq(b, axis, ir_i32(b, 1)),
                        ir_ine(b, raster_and_imm(b, face, 1), ir_i32(b, 0))};
}

static ir_instr *by_axis(ir_builder *b, const face_tests *face, ir_instr *x, ir_instr *y, ir_instr *z)
{
    return ir_select(b, face->is_x, x, ir_select(b, face->is_y, y, z));
}

static ir_instr *by_side(ir_builder *b, const face_tests *face, ir_instr *value)
{
    return ir_select(b, face->is_negative, ir_fneg(b, value), value);
}

ir_instr *raster_cube_face(ir_builder *b, ir_instr *const direction[3])
{
    ir_instr *major = direction[0], *face = ir_i32(b, 0);
    for (unsigned axis = 1; axis < 3; axis++) {
        ir_instr *wins = ir_fle(b, ir_fabs(b, major), ir_fabs(b, direction[axis]));
        major = ir_select(b, wins, direction[axis], major);
        face = ir_select(b, wins, ir_i32(b, 2 * axis), face);
    }
    return ir_or(b, face, ir_select(b, ir_flt(b, major, ir_f32(b, 0)), ir_i32(b, 1), ir_i32(b, 0)));
}

void raster_cube_to_face(ir_builder *b, ir_instr *face, ir_instr *vector[3])
{
    face_tests f = test_face(b, face);
    ir_instr *x = vector[0], *y = vector[1], *z = vector[2];
    vector[0] = by_axis(b, &f, by_side(b, &f, ir_fneg(b, z)), x, by_side(b, &f, x));
    vector[1] = ir_select(b, f.is_y, by_side(b, &f, z), ir_fneg(b, y));
    vector[2] = by_side(b, &f, by_axis(b, &f, x, y, z));
}

/* The inverse of raster_cube_to_face. */
static void from_face(ir_builder *b, ir_instr *face, ir_instr *vector[3])
{
    face_tests f = test_face(b, face);
    ir_instr *s = vector[0], *t = vector[1], *out = by_side(b, &f, vector[2]);
    vector[0] = by_axis(b, &f, out, s, by_side(b, &f, s));
    vector[1] = ir_select(b, f.is_y, out, ir_fneg(b, t));
    vector[2] = by_axis(b, &f, by_side(b, &f, ir_fneg(b, s)), by_side(b, &f, t), out);
}

/* This needs no table of neighbouring faces. It turns the texel's centre into a direction, and selects a face
 * again. Measured in half texels from the cube's centre, a face is `size` away and its texels reach size - 1
 * to either side. A texel one step off the face is at size + 1, so that axis becomes the major one, and
 * selects the neighbour. */
ir_instr *raster_cube_cross_edge(ir_builder *b, ir_instr *face, ir_instr *size, ir_instr *texel[2])
{
    ir_instr *last = ir_i2f(b, IR_F32, raster_add_imm(b, size, -1));
    ir_instr *point[3] = {NULL, NULL, ir_i2f(b, IR_F32, size)};
    for (unsigned d = 0; d < 2; d++)
        point[d] = ir_ffma(b, ir_i2f(b, IR_F32, texel[d]), ir_f32(b, 2), ir_fneg(b, last));
    from_face(b, face, point);
    face = raster_cube_face(b, point);
    raster_cube_to_face(b, face, point);
    for (unsigned d = 0; d < 2; d++) {
        ir_instr *on_face = raster_lesser(b, raster_greater(b, point[d], ir_fneg(b, last)), last);
        texel[d] = raster_round_small(b, ir_fadd(b, on_face, last), ir_f32(b, 0.5f), 0);
    }
    return face;
}
