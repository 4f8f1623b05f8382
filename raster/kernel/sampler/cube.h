/* The geometry of cube maps, as IR. */
#pragma once

#include "raster/kernel/idioms.h"

/* The face that a direction points at, from 0 to 5. */
ir_instr *raster_cube_face(ir_builder *b, ir_instr *const direction[3]);
/* Turns a vector, in place, into a face's own axes: s, t, and outwards. */
void raster_cube_to_face(ir_builder *b, ir_instr *face, ir_instr *vector[3]);
/* Moves a texel's x and y, which may be one step off a face, onto the face that is there. Returns that face.
 */
ir_instr *raster_cube_cross_edge(ir_builder *b, ir_instr *face, ir_instr *size, ir_instr *texel[2]);
