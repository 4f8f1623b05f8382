/* The texel and vertex formats, as a table. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "base/util.h"

enum {
    RASTER_MAX_TEXEL_SIZE = 16 /* bytes */
};

typedef enum raster_encoding {
    RASTER_UNORM,
    RASTER_SNORM,
    RASTER_USCALED,
    RASTER_SSCALED,
    RASTER_UINT,
    RASTER_SINT,
    RASTER_SFLOAT,          /* 16 or 32 bits */
    RASTER_UFLOAT,          /* 10 or 11 bits */
    RASTER_SHARED_EXPONENT, /* mantissas, with one exponent in the texel's top 5 bits */
    RASTER_SRGB,            /* alpha is UNORM */
} raster_encoding;

/* Bits of the texel, read as one little-endian number. A channel never straddles two 32-bit words. */
typedef struct raster_channel {
    uint8_t shift, bits; /* 0 bits for a channel that the format lacks */
} raster_channel;

typedef struct raster_format {
    uint8_t size; /* bytes in a texel */
    raster_encoding encoding;
    bool is_depth;              /* then the first channel is depth */
    raster_channel channels[4]; /* red, green, blue, alpha */
    bool is_stencil;
} raster_format;

/* NULL for a format that is not supported, or that has both depth and stencil. */
const raster_format *raster_format_get(VkFormat format);

/* Whether a tile can hold it, and a shader's store write it in one piece. */
static inline bool raster_format_is_writable(const raster_format *format)
{
    return __builtin_popcount(format->size) == 1 && format->encoding != RASTER_SHARED_EXPONENT;
}

/* The format of the raster_image that holds one aspect of `format`; VK_FORMAT_UNDEFINED if it lacks that. */
VkFormat raster_format_plane(VkFormat format, VkImageAspectFlagBits aspect);
/* 0 for a format that is not supported. */
VkImageAspectFlags raster_format_aspects(VkFormat format);

static inline bool raster_format_is_integer(const raster_format *format)
{
    return format->encoding == RASTER_UINT || format->encoding == RASTER_SINT;
}

static inline bool raster_format_is_float(const raster_format *format)
{
    return format->encoding == RASTER_SFLOAT || format->encoding == RASTER_UFLOAT ||
           format->encoding == RASTER_SHARED_EXPONENT;
}

static inline bool raster_is_four_unorm_bytes(const raster_format *format)
{
    return format->encoding == RASTER_UNORM && format->size == 4 && format->channels[0].bits == 8;
}
