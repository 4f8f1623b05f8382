/* The table of multi-planar formats, and the matrix of a YCbCr conversion. */
#include "raster/resource/ycbcr.h"

static const raster_planar_format planar_formats[] = {
    {VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM, VK_FORMAT_R8_UNORM, VK_FORMAT_R8_UNORM, 3, {1, 1}},
    {VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, 2, {1, 1}},
    {VK_FORMAT_G8_B8_R8_3PLANE_422_UNORM, VK_FORMAT_R8_UNORM, VK_FORMAT_R8_UNORM, 3, {1, 0}},
    {VK_FORMAT_G8_B8R8_2PLANE_422_UNORM, VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, 2, {1, 0}},
    {VK_FORMAT_G8_B8_R8_3PLANE_444_UNORM, VK_FORMAT_R8_UNORM, VK_FORMAT_R8_UNORM, 3, {0, 0}},
    {VK_FORMAT_G8_B8R8_2PLANE_444_UNORM, VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, 2, {0, 0}},
    {VK_FORMAT_G16_B16_R16_3PLANE_420_UNORM, VK_FORMAT_R16_UNORM, VK_FORMAT_R16_UNORM, 3, {1, 1}},
    {VK_FORMAT_G16_B16R16_2PLANE_420_UNORM, VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, 2, {1, 1}},
    {VK_FORMAT_G16_B16_R16_3PLANE_422_UNORM, VK_FORMAT_R16_UNORM, VK_FORMAT_R16_UNORM, 3, {1, 0}},
    {VK_FORMAT_G16_B16R16_2PLANE_422_UNORM, VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, 2, {1, 0}},
    {VK_FORMAT_G16_B16_R16_3PLANE_444_UNORM, VK_FORMAT_R16_UNORM, VK_FORMAT_R16_UNORM, 3, {0, 0}},
    {VK_FORMAT_G16_B16R16_2PLANE_444_UNORM, VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, 2, {0, 0}},
};

const raster_planar_format *raster_planar_format_get(VkFormat format)
{
    for (size_t i = 0; format >= planar_formats[0].name && i < COUNT_OF(planar_formats); i++) {
        if (planar_formats[i].name == format)
            return &planar_formats[i];
    }
    return NULL;
}

/* A linear function of (Cr, Y, Cb, 1). */
typedef double row __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double))));

static const row unit_rows[] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};

enum {
    CR,
    LUMA,
    CB,
    ONE
};

static void swizzle(row rows[4], VkComponentMapping mapping)
{
    const VkComponentSwizzle swizzles[] = {mapping.r, mapping.g, mapping.b, mapping.a};
    for (unsigned i = 0; i < 4; i++) {
        if (swizzles[i] >= VK_COMPONENT_SWIZZLE_R && swizzles[i] <= VK_COMPONENT_SWIZZLE_A)
            rows[i] = unit_rows[swizzles[i] - VK_COMPONENT_SWIZZLE_R];
        else
            rows[i] = swizzles[i] == VK_COMPONENT_SWIZZLE_ZERO
                          ? (row){0}
                          : unit_rows[swizzles[i] == VK_COMPONENT_SWIZZLE_ONE ? ONE : i];
    }
}

/* Brings luma to the range from 0 to 1, and chroma to that from -1/2 to 1/2. In the narrow range, 8-bit luma
 * goes from 16 to 235, and chroma from 16 to 240. */
static void expand_range(row rows[4], VkSamplerYcbcrRange range, unsigned bits)
{
    const double most = bit_mask(bits), step = (most + 1) / 256;
    const bool is_narrow = range == VK_SAMPLER_YCBCR_RANGE_ITU_NARROW;
    if (is_narrow)
        rows[LUMA] = (rows[LUMA] * most - unit_rows[ONE] * (16 * step)) / (219 * step);
    for (unsigned i = CR; i <= CB; i += CB - CR)
        rows[i] = (rows[i] * most - unit_rows[ONE] * (128 * step)) / (is_narrow ? 224 * step : most);
}

/* A colour model is the shares of red and of blue in luma. */
static void convert_to_rgb(row rows[4], double red_share, double blue_share)
{
    row red = rows[LUMA] + rows[CR] * (2 - 2 * red_share),
        blue = rows[LUMA] + rows[CB] * (2 - 2 * blue_share);
    rows[1] = (rows[LUMA] - red * red_share - blue * blue_share) / (1 - red_share - blue_share);
    rows[0] = red;
    rows[2] = blue;
}

void raster_set_conversion(raster_ycbcr_view *view, const VkSamplerYcbcrConversionCreateInfo *conversion)
{
    const raster_planar_format *format = raster_planar_format_get(conversion->format);
    row rows[4];
    swizzle(rows, conversion->components);
    if (conversion->ycbcrModel != VK_SAMPLER_YCBCR_MODEL_CONVERSION_RGB_IDENTITY)
        expand_range(rows, conversion->ycbcrRange, 8 * raster_format_get(format->luma)->size);
    if (conversion->ycbcrModel == VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_601)
        convert_to_rgb(rows, 0.299, 0.114);
    else if (conversion->ycbcrModel == VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709)
        convert_to_rgb(rows, 0.2126, 0.0722);
    else if (conversion->ycbcrModel == VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_2020)
        convert_to_rgb(rows, 0.2627, 0.0593);
    for (unsigned i = 0; i < 4 * 4; i++)
        view->matrix[i / 4][i % 4] = (float)rows[i / 4][i % 4];

    /* A cosited chroma sample lies on the first of its two luma samples, half a texel before their middle. */
    const raster_level *luma = &view->planes[0].image.levels[0];
    const VkChromaLocation places[] = {conversion->xChromaOffset, conversion->yChromaOffset};
    for (unsigned axis = 0; axis < 2; axis++) {
        bool is_shifted = format->shifts[axis] && places[axis] == VK_CHROMA_LOCATION_COSITED_EVEN &&
                          conversion->chromaFilter == VK_FILTER_LINEAR;
        view->chroma_offsets[axis] = is_shifted ? 0.5f / (float)(axis ? luma->height : luma->width) : 0;
    }
    view->planes[0].image.format = conversion->format;
}
