#include "raster/tile.h"

#include "raster/transfer.h"

static inline void move(uint8_t *in_image, uint8_t *in_tile, size_t size, bool to_image)
{
    memcpy(to_image ? in_image : in_tile, to_image ? in_tile : in_image, size);
}

/* Inlined for each texel size and direction, so that every copy is one move. A quad holds two pixels of a
 * row. */
static inline __attribute__((always_inline)) void move_rows(const raster_target *target, raster_box box,
                                                            uint8_t *buffer, size_t size, bool to_image)
{
    for (int32_t y = box.top; y <= box.bottom; y++) {
        uint32_t x = (uint32_t)box.left % RASTER_TILE_SIZE, end = (uint32_t)box.right % RASTER_TILE_SIZE + 1;
        uint32_t row = (uint32_t)y % RASTER_TILE_SIZE;
        uint8_t *texel = raster_image_row(target->image, 0, (uint32_t)y, 0) + box.left * size;
        uint8_t *pair = buffer + (row / 2 * 2 * RASTER_TILE_SIZE + row % 2 * 2 + x / 2 * 4) * size;
        if (x % 2) {
            move(texel, pair + size, size, to_image);
            x++, texel += size, pair += 4 * size;
        }
#pragma GCC unroll 4
        for (; x + 2 <= end; x += 2, texel += 2 * size, pair += 4 * size)
            move(texel, pair, 2 * size, to_image);
        if (x < end)
            move(texel, pair, size, to_image);
    }
}

static inline __attribute__((always_inline)) void move_box(const raster_target *target, raster_box box,
                                                           uint8_t *buffer, bool to_image)
{
    if (target->texel_size == 4)
        move_rows(target, box, buffer, 4, to_image);
    else if (target->texel_size == 8)
        move_rows(target, box, buffer, 8, to_image);
    else if (target->texel_size == 16)
        move_rows(target, box, buffer, 16, to_image);
    else if (target->texel_size == 2)
        move_rows(target, box, buffer, 2, to_image);
    else
        move_rows(target, box, buffer, 1, to_image);
}

void raster_tile_load(const raster_target *target, raster_box box, uint8_t *buffer)
{
    move_box(target, box, buffer, false);
}

void raster_tile_store(const raster_target *target, raster_box box, uint8_t *buffer)
{
    move_box(target, box, buffer, true);
}

void raster_tile_clear_image(const raster_target *target, raster_box box)
{
    uint8_t row[RASTER_TILE_SIZE * RASTER_MAX_TEXEL_SIZE];
    size_t size = (size_t)(box.right - box.left + 1) * target->texel_size;
    raster_fill(row, size, target->clear, target->texel_size);
    for (int32_t y = box.top; y <= box.bottom; y++)
        memcpy(raster_image_row(target->image, 0, (uint32_t)y, 0) + box.left * target->texel_size, row, size);
}
