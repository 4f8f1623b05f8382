/* Cuts a box into bands of rows, each worth about one thread's wake-up, and gives the bands to the pool. */
#include "raster/transfer/rows.h"

#include "raster/device.h"

enum {
    BAND_COST = 256 << 10 /* of the rows that a worker takes at once */
};

typedef struct bands {
    raster_row_function *function;
    const void *context;
    uint32_t height;
    uint64_t row_count, rows_per_band;
} bands;

raster_rows raster_image_rows(const raster_image *image, VkImageSubresourceLayers layers, VkOffset3D offset)
{
    const raster_level *level = &image->levels[layers.mipLevel];
    uint8_t *row = raster_image_row(image, layers.mipLevel, offset.y, layers.baseArrayLayer + offset.z);
    return (raster_rows){row + (size_t)offset.x * raster_format_get(image->format)->size, level->row_pitch,
                         level->slice_pitch};
}

static void run_band(void *context, uint32_t band, unsigned worker)
{
    (void)worker;
    const bands *all = context;
    uint64_t first = band * all->rows_per_band;
    uint32_t y = first % all->height, z = first / all->height;
    for (uint64_t left = MIN(all->rows_per_band, all->row_count - first); left; left--) {
        all->function(all->context, y, z);
        if (++y == all->height) {
            y = 0;
            z++;
        }
    }
}

void raster_for_each_row(raster_device *device, size_t row_cost, uint32_t height, uint32_t slices,
                         raster_row_function *function, const void *context)
{
    if (!row_cost)
        return;
    bands all = {function, context, height, (uint64_t)height * slices, divide_up(BAND_COST, row_cost)};
    uint32_t count = (uint32_t)divide_up(all.row_count, all.rows_per_band);
    for (uint32_t band = 0; !device && band < count; band++)
        run_band(&all, band, 0);
    if (device)
        pool_run(device->pool, count, run_band, &all);
}
