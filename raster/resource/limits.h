/* The rasterizer's fixed limits, which the driver reports as the device's. */
#pragma once

enum {
    RASTER_MAX_COLOR_TARGETS = 8,
    RASTER_MAX_ATTRIBUTES = 32, /* and as many vertex buffers */
    RASTER_MAX_VARYINGS = 32,   /* locations */
    RASTER_MAX_PUSH_BYTES = 256,
    RASTER_MAX_INVOCATIONS = 1024, /* in a workgroup */
    RASTER_MAX_POINT_SIZE = 256,
    RASTER_MAX_LINE_WIDTH = RASTER_MAX_POINT_SIZE,
    RASTER_STIPPLE_BITS = 16,
    RASTER_MAX_LAYERS = 2048,
    RASTER_MAX_VIEWS = 16,
    RASTER_MAX_VIEWPORTS = 16,
    RASTER_MAX_TESS_LEVEL = 64,

    /* Screen positions are fixed-point numbers, in subpixels. */
    RASTER_SUBPIXEL_BITS = 8,
    RASTER_SUBPIXELS = 1 << RASTER_SUBPIXEL_BITS, /* along the side of a pixel */
    RASTER_HALF_PIXEL = RASTER_SUBPIXELS / 2,
};
