/* The geometry of cube maps: face selection, face coordinates, and seamless filtering across edges. */
#pragma once

#include "raster/kernel/idioms.h"

enum {
    RASTER_CUBE_FACES = 6
};

/* The face that a direction points at, from 0 to 5, in the order +x, -x, +y, -y, +z, -z. */
ir_instr *raster_cube_face(ir_builder *b, ir_instr *const direction[3]);
/* Rewrites a vector, in place, in a face's own axes: s, t, and the outward normal. */
void raster_cube_to_face(ir_builder *b, ir_instr *face, ir_instr *vector[3]);
/* Takes a texel's x and y, which may be one step off `face`, and rewrites them for the face that the texel is
 * really on. Returns that face. */
ir_instr *raster_cube_cross_edge(ir_builder *b, ir_instr *face, ir_instr *size, ir_instr *texel[2]);
