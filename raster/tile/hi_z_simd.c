/* Hi-Z for the scan kernel's boxes (see hi_z.h), whose triangles are too small to set limits of their own.
 * The limits are measured in the depth buffer instead, which costs about as much as scanning two boxes. So
 * that is done only after some boxes have been scanned in vain.
 */
#include "raster/simd/vector.h"
#include "raster/tile/blocks.h"
#include "raster/tile/depth_plane.h"
#include "raster/tile/hi_z.h"

enum {
    WASTED_BOXES = 32,                                 /* between two measurements */
    ROW_TEXELS = RASTER_BLOCK_SIZE * RASTER_QUAD_SIZE, /* in one row of a block's quads */
};

typedef uint16_t shorts __attribute__((vector_size(2 * LANES)));

/* Stored depths as integers in the same order. That does not hold among negative floats, but they are all
 * beyond the range of a fragment's depth. */
static inline ints load_depths(const uint8_t *buffer, size_t texel, unsigned bits)
{
    if (bits == 16) {
        shorts narrow;
        memcpy(&narrow, buffer + texel * sizeof(uint16_t), sizeof narrow);
        return __builtin_convertvector(narrow, ints);
    }
    ints wide;
    memcpy(&wide, buffer + texel * sizeof(uint32_t), sizeof wide);
    return wide & (int32_t)bit_mask(bits);
}

/* The farthest depth in a block. `flip` is -1 where lesser depths are further, and otherwise 0. */
static inline int32_t farthest_in(const uint8_t *buffer, unsigned block, unsigned bits, int32_t flip)
{
    ints farthest = splat(INT32_MIN);
#pragma GCC unroll 4
    for (unsigned row = 0; row < RASTER_BLOCK_SIZE / RASTER_QUAD_SIZE; row++) {
        size_t first =
            (size_t)raster_block_quad(block, row * RASTER_BLOCK_SIZE / RASTER_QUAD_SIZE) * RASTER_QUAD_PIXELS;
#pragma GCC unroll 4
        for (unsigned i = 0; i < ROW_TEXELS; i += LANES)
            farthest = greatest(farthest, load_depths(buffer, first + i, bits) ^ flip);
    }
#pragma GCC unroll 3
    for (int32_t step = 1; step < LANES; step *= 2)
        farthest = greatest(farthest, permute(farthest, LANE_NUMBERS ^ step));
    return farthest[0] ^ flip;
}

static inline void measure(raster_hi_z *hi_z, const raster_hi_z_state *test, const uint8_t *buffer,
                           unsigned bits)
{
    const float scale = (float)test->direction / (bits == 32 ? 1 : (float)bit_mask(bits));
    hi_z->direction = test->direction;
    for (unsigned i = 0; i < COUNT_OF(hi_z->far_limits); i++) {
        raster_ivec4 depths;
#pragma GCC unroll 4
        for (unsigned k = 0; k < 4; k++)
            depths[k] = farthest_in(buffer, 4 * i + k, bits, -(test->direction < 0));
        raster_vec4 far = bits == 32 ? (raster_vec4)depths : __builtin_convertvector(depths, raster_vec4);
        hi_z->far_limits[i] = raster_far_limits(test, far * scale);
    }
}

/* The blocks whose limit does not lie before `depth`. */
static inline raster_blocks blocks_reaching(const raster_hi_z *hi_z, float depth)
{
    raster_blocks hidden = 0;
#pragma GCC unroll 16
    for (unsigned block = 0; block < RASTER_TILE_BLOCKS; block += LANES) {
        floats limits;
        memcpy(&limits, &hi_z->far_limits[block / 4], sizeof limits);
        hidden |= (raster_blocks)lane_bits(depth > limits) << block;
    }
    return ~hidden;
}

__attribute__((flatten)) raster_scan_box *
RASTER_SIMD_NAME(raster_hi_z_cull_boxes)(raster_hi_z *hi_z, const raster_draw_state *draw,
                                         const raster_fragment_params *params, raster_scan_box *boxes,
                                         const raster_scan_box *end)
{
    const raster_hi_z_state *test = &draw->hi_z;
    if (hi_z->wasted_boxes >= WASTED_BOXES) {
        hi_z->wasted_boxes = 0;
        if (test->bits == 32)
            measure(hi_z, test, params->depth, 32);
        else if (test->bits == 24)
            measure(hi_z, test, params->depth, 24);
        else
            measure(hi_z, test, params->depth, 16);
    }
    if (hi_z->direction != test->direction)
        return (raster_scan_box *)end;
    raster_scan_box *kept = boxes;
    for (const raster_scan_box *box = boxes; box < end; box++) {
        raster_box pixels = {box->left, box->top, box->right, box->bottom};
        float nearest =
            raster_nearest_depth(&params->triangles[box->triangle], (float)test->direction, pixels);
        bool may_pass = blocks_reaching(hi_z, nearest) & raster_blocks_touching(pixels);
        *kept = *box;
        kept += may_pass;
    }
    return kept;
}
