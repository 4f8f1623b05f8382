/* The format table. Families that differ only in their encoding come from one macro. */
#include "raster/resource/format.h"

/* clang-format off */
#define R(n)    {{0, n}}
#define RG(n)   {{0, n}, {n, n}}
#define RGB(n)  {{0, n}, {n, n}, {2 * (n), n}}
#define BGR(n)  {{2 * (n), n}, {n, n}, {0, n}}
#define RGBA(n) {{0, n}, {n, n}, {2 * (n), n}, {3 * (n), n}}
#define BGRA(n) {{2 * (n), n}, {n, n}, {0, n}, {3 * (n), n}}
#define A2RGB10 {{20, 10}, {10, 10}, {0, 10}, {30, 2}}
#define A2BGR10 {{0, 10}, {10, 10}, {20, 10}, {30, 2}}

/* VK_FORMAT_<name>_<encoding><suffix>; the last argument is the channels. */
#define FORMAT(name, encoding, suffix, size, ...) \
    [VK_FORMAT_##name##_##encoding##suffix] = {size, RASTER_##encoding, .channels = __VA_ARGS__}
#define INTEGERS(name, ...) FORMAT(name, UINT, __VA_ARGS__), FORMAT(name, SINT, __VA_ARGS__)
#define FIXED(name, ...)                                                    \
    FORMAT(name, UNORM, __VA_ARGS__), FORMAT(name, SNORM, __VA_ARGS__),     \
    FORMAT(name, USCALED, __VA_ARGS__), FORMAT(name, SSCALED, __VA_ARGS__), \
    INTEGERS(name, __VA_ARGS__)
#define FAMILY_8(name, ...)  FIXED(name, __VA_ARGS__), FORMAT(name, SRGB, __VA_ARGS__)
#define FAMILY_16(name, ...) FIXED(name, __VA_ARGS__), FORMAT(name, SFLOAT, __VA_ARGS__)
#define FAMILY_32(name, ...) INTEGERS(name, __VA_ARGS__), FORMAT(name, SFLOAT, __VA_ARGS__)

static const raster_format core_formats[] = {
    FORMAT(R4G4,      UNORM,  _PACK8,  1, {{4, 4}, {0, 4}}),
    FORMAT(R4G4B4A4,  UNORM,  _PACK16, 2, {{12, 4}, {8, 4}, {4, 4}, {0, 4}}),
    FORMAT(B4G4R4A4,  UNORM,  _PACK16, 2, {{4, 4}, {8, 4}, {12, 4}, {0, 4}}),
    FORMAT(R5G6B5,    UNORM,  _PACK16, 2, {{11, 5}, {5, 6}, {0, 5}}),
    FORMAT(B5G6R5,    UNORM,  _PACK16, 2, {{0, 5}, {5, 6}, {11, 5}}),
    FORMAT(R5G5B5A1,  UNORM,  _PACK16, 2, {{11, 5}, {6, 5}, {1, 5}, {0, 1}}),
    FORMAT(B5G5R5A1,  UNORM,  _PACK16, 2, {{1, 5}, {6, 5}, {11, 5}, {0, 1}}),
    FORMAT(A1R5G5B5,  UNORM,  _PACK16, 2, {{10, 5}, {5, 5}, {0, 5}, {15, 1}}),
    FORMAT(B10G11R11, UFLOAT, _PACK32, 4, {{0, 11}, {11, 11}, {22, 10}}),
    FIXED(A2R10G10B10, _PACK32, 4, A2RGB10),
    FIXED(A2B10G10R10, _PACK32, 4, A2BGR10),

    FAMILY_8(R8,       ,        1, R(8)),
    FAMILY_8(R8G8,     ,        2, RG(8)),
    FAMILY_8(R8G8B8,   ,        3, RGB(8)),
    FAMILY_8(B8G8R8,   ,        3, BGR(8)),
    FAMILY_8(R8G8B8A8, ,        4, RGBA(8)),
    FAMILY_8(B8G8R8A8, ,        4, BGRA(8)),
    FAMILY_8(A8B8G8R8, _PACK32, 4, RGBA(8)),

    FAMILY_16(R16,          , 2, R(16)),
    FAMILY_16(R16G16,       , 4, RG(16)),
    FAMILY_16(R16G16B16,    , 6, RGB(16)),
    FAMILY_16(R16G16B16A16, , 8, RGBA(16)),

    FAMILY_32(R32,          , 4,  R(32)),
    FAMILY_32(R32G32,       , 8,  RG(32)),
    FAMILY_32(R32G32B32,    , 12, RGB(32)),
    FAMILY_32(R32G32B32A32, , 16, RGBA(32)),

    /* The one channel is held as two, with the low half in red. */
    [VK_FORMAT_R64_UINT] = {8, RASTER_UINT, .channels = RG(32)},
    [VK_FORMAT_R64_SINT] = {8, RASTER_SINT, .channels = RG(32)},

    [VK_FORMAT_E5B9G9R9_UFLOAT_PACK32] = {4, RASTER_SHARED_EXPONENT, .channels = RGB(9)},

    [VK_FORMAT_D16_UNORM]           = {2, RASTER_UNORM,  .is_depth = true,   .channels = R(16)},
    [VK_FORMAT_X8_D24_UNORM_PACK32] = {4, RASTER_UNORM,  .is_depth = true,   .channels = R(24)},
    [VK_FORMAT_D32_SFLOAT]          = {4, RASTER_SFLOAT, .is_depth = true,   .channels = R(32)},
    [VK_FORMAT_S8_UINT]             = {1, RASTER_UINT,   .is_stencil = true, .channels = R(8)},
};
/* clang-format on */

/* Formats that began as extensions have numbers too large to index by. */
static const struct {
    VkFormat name;
    raster_format format;
} extension_formats[] = {
    {VK_FORMAT_A4R4G4B4_UNORM_PACK16, {2, RASTER_UNORM, .channels = BGRA(4)}},
    {VK_FORMAT_A4B4G4R4_UNORM_PACK16, {2, RASTER_UNORM, .channels = RGBA(4)}},
    {VK_FORMAT_A1B5G5R5_UNORM_PACK16, {2, RASTER_UNORM, .channels = {{0, 5}, {5, 5}, {10, 5}, {15, 1}}}},
};

const raster_format *raster_format_get(VkFormat format)
{
    if ((size_t)format < COUNT_OF(core_formats))
        return core_formats[format].size ? &core_formats[format] : NULL;
    for (size_t i = 0; i < COUNT_OF(extension_formats); i++) {
        if (extension_formats[i].name == format)
            return &extension_formats[i].format;
    }
    return NULL;
}

/* Depth and stencil are kept apart, so that a pass which needs only one never touches the other. */
static const struct {
    VkFormat name, depth;
} combined_formats[] = {
    {VK_FORMAT_D16_UNORM_S8_UINT, VK_FORMAT_D16_UNORM},
    {VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_X8_D24_UNORM_PACK32},
    {VK_FORMAT_D32_SFLOAT_S8_UINT, VK_FORMAT_D32_SFLOAT},
};

static VkFormat depth_of_combined(VkFormat format)
{
    for (size_t i = 0; i < COUNT_OF(combined_formats); i++) {
        if (combined_formats[i].name == format)
            return combined_formats[i].depth;
    }
    return VK_FORMAT_UNDEFINED;
}

VkImageAspectFlags raster_format_aspects(VkFormat format)
{
    const raster_format *description = raster_format_get(format);
    if (!description)
        return depth_of_combined(format) ? VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT : 0;
    if (description->is_depth)
        return VK_IMAGE_ASPECT_DEPTH_BIT;
    return description->is_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkFormat raster_format_plane(VkFormat format, VkImageAspectFlagBits aspect)
{
    if (!(raster_format_aspects(format) & aspect))
        return VK_FORMAT_UNDEFINED;
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        return VK_FORMAT_S8_UINT;
    return depth_of_combined(format) ?: format;
}
