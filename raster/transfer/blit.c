/* Blits. Where each column, row and slice of the destination falls in the source is worked out here, exactly,
 * in integers. A kernel for the two formats then filters and converts, unless whole rows can be copied. */
#include <stdlib.h>

#include "raster/device.h"
#include "raster/kernel/stage/blit.h"
#include "raster/transfer/rows.h"
#include "raster/transfer/transfer.h"

enum {
    TEXELS_PER_CALL = 1024, /* texels that one call of the kernel makes: whole waves */
    TEXEL_COST = 16,        /* as raster_for_each_row counts */
};

typedef struct axis {
    int32_t from[2], to[2]; /* the region's edges */
    uint32_t size, pitch;   /* of the source */
} axis;

typedef struct blit {
    const raster_kernel *kernel;
    const uint8_t *source;
    raster_rows to;
    size_t texel_size; /* of the destination */
    uint32_t counts[3];
    raster_blit_coordinate *coordinates[3];
} blit;

static int64_t divide_down(int64_t x, int64_t positive)
{
    return (x - (x < 0 ? positive - 1 : 0)) / positive;
}

/* Where the centre of the destination's texel `index`, counted from the region's lower edge, falls in the
 * source. Positions are in units of 1 / `steps` of a source texel, which makes them whole numbers. */
static raster_blit_coordinate find_coordinate(const axis *a, uint32_t index, bool is_linear)
{
    bool is_mirrored = a->to[1] < a->to[0];
    int64_t start = a->from[is_mirrored], length = a->from[!is_mirrored] - start;
    int64_t steps = 2 * (int64_t)abs(a->to[1] - a->to[0]); /* in a source texel */
    int64_t position = start * steps + (2 * (int64_t)index + 1) * length - (is_linear ? steps / 2 : 0);
    int64_t first = divide_down(position, steps), last = a->size - 1;
    return (raster_blit_coordinate){
        .offsets = {CLAMP(first, 0, last) * a->pitch, CLAMP(first + 1, 0, last) * a->pitch},
        .weight = (float)(position - first * steps) / (float)steps,
    };
}

/* Array layers are treated as slices of a 3D image that are not scaled. */
static axis slice_axis(const VkImageBlit2 *region, const raster_level *level)
{
    int32_t more_layers = (int32_t)region->srcSubresource.layerCount - 1;
    return (axis){{region->srcOffsets[0].z, region->srcOffsets[1].z + more_layers},
                  {region->dstOffsets[0].z, region->dstOffsets[1].z + more_layers},
                  level->slices,
                  level->slice_pitch};
}

static unsigned filtered_dimensions(const axis axes[3], VkFilter filter)
{
    bool is_scaled[3];
    for (unsigned d = 0; d < 3; d++)
        is_scaled[d] = abs(axes[d].from[1] - axes[d].from[0]) != abs(axes[d].to[1] - axes[d].to[0]);
    if (filter == VK_FILTER_NEAREST)
        return 0;
    return is_scaled[2] ? 3 : is_scaled[0] || is_scaled[1] ? 2 : 0;
}

static bool find_coordinates(arena *a, blit *work, const axis axes[3], unsigned dimensions)
{
    for (unsigned d = 0; d < 3; d++) {
        work->counts[d] = abs(axes[d].to[1] - axes[d].to[0]);
        work->coordinates[d] = arena_array(a, raster_blit_coordinate, work->counts[d] + IR_MAX_WIDTH);
        if (!work->coordinates[d])
            return false;
        for (uint32_t i = 0; i < work->counts[d]; i++)
            work->coordinates[d][i] = find_coordinate(&axes[d], i, d < dimensions);
    }
    return true;
}

static bool prepare_kernel(raster_device *device, arena *a, blit *work, raster_blit_key formats,
                           tw_error *error)
{
    raster_key key;
    raster_clear_key(&key);
    key.blit = formats;
    raster_kernel *kernel = raster_variants_find(&device->blit_kernels, &key, NULL);
    raster_kernel_list list = {.serial = ++device->work_serial};
    uint64_t texels = (uint64_t)work->counts[0] * work->counts[1] * work->counts[2];
    if (!kernel || !raster_require_kernel(a, &list, kernel, texels))
        return error_set(error, "out of memory in a blit");
    work->kernel = kernel;
    return raster_prepare_kernels(device->compiler.jit, device->pool, &list, error);
}

/* The kernel's last wave may pass the end of the row, so it writes to a buffer. */
static void blit_row(const void *context, uint32_t y, uint32_t z)
{
    const blit *work = context;
    _Alignas(64) uint8_t texels[TEXELS_PER_CALL * RASTER_MAX_TEXEL_SIZE];
    for (uint32_t x = 0; x < work->counts[0]; x += TEXELS_PER_CALL) {
        raster_blit_params params = {work->source,
                                     &work->coordinates[0][x],
                                     &work->coordinates[1][y],
                                     &work->coordinates[2][z],
                                     texels,
                                     MIN(work->counts[0] - x, TEXELS_PER_CALL)};
        raster_run_kernel(work->kernel, &params);
        memcpy(raster_row(work->to, y, z) + x * work->texel_size, texels, params.count * work->texel_size);
    }
}

static void copy_row(const void *context, uint32_t y, uint32_t z)
{
    const blit *work = context;
    const uint8_t *first = work->source + work->coordinates[0][0].offsets[0] +
                           work->coordinates[1][y].offsets[0] + work->coordinates[2][z].offsets[0];
    memmove(raster_row(work->to, y, z), first, work->counts[0] * work->texel_size);
}

/* Whether the axis takes consecutive texels, all inside the source. */
static bool is_unscaled_copy(const axis *a)
{
    return a->from[1] - a->from[0] == a->to[1] - a->to[0] && MIN(a->from[0], a->from[1]) >= 0 &&
           MAX(a->from[0], a->from[1]) <= (int32_t)a->size;
}

bool raster_blit(raster_device *device, const raster_image *to, const raster_image *from,
                 const VkImageBlit2 *region, VkFilter filter, tw_error *error)
{
    const raster_level *level = &from->levels[region->srcSubresource.mipLevel];
    const VkOffset3D *in = region->srcOffsets, *out = region->dstOffsets;
    const axis axes[3] = {
        {{in[0].x, in[1].x}, {out[0].x, out[1].x}, level->width, raster_format_get(from->format)->size},
        {{in[0].y, in[1].y}, {out[0].y, out[1].y}, level->height, level->row_pitch},
        slice_axis(region, level),
    };
    unsigned dimensions = filtered_dimensions(axes, filter);
    VkOffset3D corner = {MIN(out[0].x, out[1].x), MIN(out[0].y, out[1].y), MIN(out[0].z, out[1].z)};
    blit work = {
        .source = raster_image_rows(from, region->srcSubresource, (VkOffset3D){0}).start,
        .to = raster_image_rows(to, region->dstSubresource, corner),
        .texel_size = raster_format_get(to->format)->size,
    };
    bool copies_rows = from->format == to->format && !dimensions && is_unscaled_copy(&axes[0]);
    arena a = {0};
    bool ok =
        (find_coordinates(&a, &work, axes, dimensions) || error_set(error, "out of memory in a blit")) &&
        (copies_rows ||
         prepare_kernel(device, &a, &work, (raster_blit_key){from->format, to->format, dimensions}, error));
    if (ok)
        raster_for_each_row(device, work.counts[0] * (copies_rows ? work.texel_size : TEXEL_COST),
                            work.counts[1], work.counts[2], copies_rows ? copy_row : blit_row, &work);
    arena_free(&a);
    return ok;
}
