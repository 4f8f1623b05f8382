/* Turns the scan kernel's strips into quads, with one quad in each lane. */
#include "raster/simd/vector.h"
#include "raster/tile/scan.h"

enum {
    STRIPS_AT_ONCE = LANES / RASTER_STRIP_QUADS,
};

/* Each lane gets one word of its own strip. */
static inline ints load_word(const raster_quad *strips, unsigned word)
{
    ints words;
    memcpy(&words, strips, sizeof words);
    return permute(words, LANE_NUMBERS / RASTER_STRIP_QUADS * 2 + (int32_t)word);
}

raster_quad *RASTER_SIMD_NAME(raster_strips_to_quads)(const raster_quad *strips, uint32_t count,
                                                      raster_quad *quads)
{
    const ints quad = LANE_NUMBERS % RASTER_STRIP_QUADS, strip = LANE_NUMBERS / RASTER_STRIP_QUADS;
    for (uint32_t first = 0; first < count; first += STRIPS_AT_ONCE) {
        ints place = load_word(&strips[first], 1);
        ints coverage = place >> RASTER_QUAD_PIXELS * quad & RASTER_QUAD_MASK << RASTER_COVERAGE_SHIFT;
        ints position = (place & (int32_t)bit_mask(RASTER_COVERAGE_SHIFT)) + quad;
        quads = append_pairs(quads, load_word(&strips[first], 0), position | coverage,
                             (coverage != 0) & (strip < (int32_t)(count - first)));
    }
    return quads;
}
