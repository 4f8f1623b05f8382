/* Makes each mip level from the one above with a box filter, in integers. sRGB values are converted
 * through tables to 16-bit linear values, averaged, and converted back. */
#include "client/scene/mipmap.h"

#include <pthread.h>

enum {
    LINEAR_MAX = UINT16_MAX
};

static uint16_t linear_of_srgb[256];
static uint8_t srgb_of_linear[LINEAR_MAX + 1];

static void fill_tables(void)
{
    uint32_t linear = 0;
    for (int level = 0; level < 256; level++) {
        linear_of_srgb[level] = (uint16_t)(picture_srgb_to_linear(level / 255.0) * LINEAR_MAX + 0.5);
        double boundary = picture_srgb_to_linear((level + 0.5) / 255) * LINEAR_MAX;
        while (linear <= LINEAR_MAX && linear < boundary)
            srgb_of_linear[linear++] = (uint8_t)level;
    }
}

uint32_t mipmap_level_count(uint32_t width, uint32_t height)
{
    return 32 - (uint32_t)__builtin_clz(width | height);
}

/* A texel covers two of the level above along an even side, three along an odd one, and one if that is all.
 */
static uint32_t footprint(uint32_t side)
{
    return side == 1 ? 1 : 2 + side % 2;
}

static inline void average(const uint8_t *top_left, size_t stride, uint32_t columns, uint32_t rows, bool srgb,
                           uint8_t *out)
{
    uint32_t sums[4] = {0}, count = columns * rows;
    for (uint32_t y = 0; y < rows; y++) {
        for (const uint8_t *texel = top_left + y * stride; texel < top_left + y * stride + 4 * columns;
             texel += 4) {
            for (int c = 0; c < 4; c++)
                sums[c] += srgb && c < 3 ? linear_of_srgb[texel[c]] : texel[c];
        }
    }
    for (int c = 0; c < 4; c++) {
        uint32_t mean = (sums[c] + count / 2) / count;
        out[c] = srgb && c < 3 ? srgb_of_linear[mean] : (uint8_t)mean;
    }
}

void mipmap_shrink(picture *p, bool srgb)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);

    uint32_t columns = footprint(p->width), rows = footprint(p->height);
    size_t stride = (size_t)p->width * 4;
    p->width = MAX(p->width / 2, 1);
    p->height = MAX(p->height / 2, 1);
    /* Each texel is written at or before the first one that it reads, so none is lost too early. */
    uint8_t *out = p->pixels;
    for (size_t y = 0; y < p->height; y++) {
        for (size_t x = 0; x < p->width; x++, out += 4) {
            const uint8_t *top_left = p->pixels + 2 * y * stride + 8 * x;
            if (columns == 2 && rows == 2) /* as constants, which spares the loops and the division */
                average(top_left, stride, 2, 2, srgb, out);
            else
                average(top_left, stride, columns, rows, srgb, out);
        }
    }
}
