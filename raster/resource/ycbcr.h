/* Multi-planar YCbCr formats, as video uses them: a plane of luma, and one or two of chroma that may have
 * half the resolution. */
#pragma once

#include "raster/resource/image.h"

enum {
    RASTER_MAX_IMAGE_PLANES = 3
};

typedef struct raster_planar_format {
    VkFormat name;
    VkFormat luma, chroma; /* of the planes; a chroma format with two channels holds Cb and then Cr */
    uint8_t plane_count;
    uint8_t shifts[2]; /* 1 along an axis where chroma has half the resolution */
} raster_planar_format;

/* NULL for a format that is not multi-planar. */
const raster_planar_format *raster_planar_format_get(VkFormat format);

/* A view with a YCbCr conversion. A descriptor points to its first plane, whose format is the multi-planar
 * one. */
typedef struct raster_ycbcr_view {
    raster_view planes[RASTER_MAX_IMAGE_PLANES];
    float chroma_offsets[2]; /* are added to the coordinates, to put the chroma samples in their places */
    /* Takes the planes' (Cr, Y, Cb, 1) to (red, green, blue, alpha), a row for each. The conversion's
     * swizzle, range and colour model are all linear, so one matrix does them. */
    float matrix[4][4];
} raster_ycbcr_view;

/* Completes a view whose planes are set. */
void raster_set_conversion(raster_ycbcr_view *view, const VkSamplerYcbcrConversionCreateInfo *conversion);
