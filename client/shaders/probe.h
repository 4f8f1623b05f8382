/* The questions that probe.frag can put to a device. Both C and GLSL include this file. */
#ifndef TILEWAVE_PROBE_H
#define TILEWAVE_PROBE_H

/* Each column of the picture has its own arguments. Its answer's low half is in the red and green of the
 * first row of quads, and the high half in the second. */
#define PROBE_COLUMNS 512
#define PROBE_ROWS 4

#define PROBE_PRODUCT 0
#define PROBE_MULTIPLY_ADD 1
#define PROBE_MEDIUMP_SUM 2
#define PROBE_DERIVATIVE 3
#define PROBE_SINE 4
#define PROBE_POWER 5
#define PROBE_TANH 6
#define PROBE_QUOTIENT 7
#define PROBE_REMAINDER 8
#define PROBE_UNINITIALISED 9
#define PROBE_DISCARD 10
#define PROBE_TEXTURE 11
#define PROBE_COVERAGE 12
#define PROBE_DIVISION 13
#define PROBE_SQUARE_ROOT 14
#define PROBE_ROUND 15
#define PROBE_MEDIUMP_SQUARE 16
#define PROBE_MEDIUMP_VARYING 17
#define PROBE_MEDIUMP_SAMPLE 18
#define PROBE_GRADIENT 19
/* A first pass asks PROBE_WRITE, which writes each first argument as a colour. PROBE_WRITTEN reads it back.
 */
#define PROBE_WRITE 20
#define PROBE_WRITTEN 21

/* The words of shared memory that probe_shared.comp reads. */
#define PROBE_SHARED_WORDS 256

#endif
