/* Copies between an image's rows and a tile's quads. For two rows of four pixels:
 *
 *   in the image:  a b c d      in the tile:  a b e f  c d g h
 *                  e f g h
 */
#include "raster/tile/attachment.h"

#include "base/prefetch.h"
#include "raster/resource/fill.h"

enum {
    ROWS_AHEAD = 8, /* a tile's rows are too short and too far apart for the CPU to fetch ahead by itself */
};

/* The first texel of a box in linear memory, and the way to the next row. */
typedef struct rows {
    uint8_t *first;
    size_t pitch;
} rows;

typedef enum direction {
    TO_TILE,
    TO_IMAGE
} direction;

static inline void move(uint8_t *in_image, uint8_t *in_tile, size_t size, direction way)
{
    memcpy(way == TO_IMAGE ? in_image : in_tile, way == TO_IMAGE ? in_tile : in_image, size);
}

static inline void prefetch_row(rows image, raster_box box, int32_t y, size_t texel_size, direction way)
{
    if (y <= box.bottom)
        prefetch_range(image.first + (y - box.top) * image.pitch,
                       (size_t)(box.right - box.left + 1) * texel_size, way == TO_IMAGE);
}

static inline void prefetch_first_rows(rows image, raster_box box, size_t texel_size, direction way)
{
    for (int32_t y = box.top; y < box.top + ROWS_AHEAD; y++)
        prefetch_row(image, box, y, texel_size, way);
}

/* Inlined for each texel size and direction, so that every memcpy becomes one move. It moves two pixels at
 * a time, since a quad holds two of each row. */
static inline __attribute__((always_inline)) void move_rows(rows image, raster_box box, uint8_t *buffer,
                                                            size_t size, direction way)
{
    for (int32_t y = box.top; y <= box.bottom; y++) {
        prefetch_row(image, box, y + ROWS_AHEAD, size, way);
        uint32_t x = (uint32_t)box.left % RASTER_TILE_SIZE, end = (uint32_t)box.right % RASTER_TILE_SIZE + 1;
        uint32_t row = (uint32_t)y % RASTER_TILE_SIZE;
        uint8_t *texel = image.first + (y - box.top) * image.pitch;
        uint8_t *pair = buffer + (row / 2 * 2 * RASTER_TILE_SIZE + row % 2 * 2 + x / 2 * 4) * size;
        if (x % 2) {
            move(texel, pair + size, size, way);
            x++, texel += size, pair += 4 * size;
        }
#pragma GCC unroll 4
        for (; x + 2 <= end; x += 2, texel += 2 * size, pair += 4 * size)
            move(texel, pair, 2 * size, way);
        if (x < end)
            move(texel, pair, size, way);
    }
}

/* With 4-byte texels, the example above is two 16-byte vectors that exchange halves, in either direction. */
static inline void move_quad_pair(uint8_t *upper, uint8_t *lower, uint8_t *quads, direction way)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    uint8_t *const addresses[2][2] = {{upper, lower}, {quads, quads + sizeof(halves)}};
    halves first, second;
    memcpy(&first, addresses[way == TO_IMAGE][0], sizeof first);
    memcpy(&second, addresses[way == TO_IMAGE][1], sizeof second);
    halves low = __builtin_shufflevector(first, second, 0, 2),
           high = __builtin_shufflevector(first, second, 1, 3);
    memcpy(addresses[way != TO_IMAGE][0], &low, sizeof low);
    memcpy(addresses[way != TO_IMAGE][1], &high, sizeof high);
}

/* For 4-byte texels, in a box of whole rows of quads. */
static inline __attribute__((always_inline)) void move_quad_rows(rows image, raster_box box, uint8_t *buffer,
                                                                 direction way)
{
    const size_t row_size = RASTER_TILE_SIZE * sizeof(uint32_t), step = 4 * sizeof(uint32_t);
    buffer += box.top % RASTER_TILE_SIZE * row_size;
    for (int32_t y = box.top; y < box.bottom; y += 2, buffer += 2 * row_size) {
        uint8_t *upper = image.first + (y - box.top) * image.pitch;
        prefetch_row(image, box, y + ROWS_AHEAD, sizeof(uint32_t), way);
        prefetch_row(image, box, y + ROWS_AHEAD + 1, sizeof(uint32_t), way);
#pragma GCC unroll 4
        for (size_t x = 0; x < row_size; x += step)
            move_quad_pair(upper + x, upper + image.pitch + x, buffer + 2 * x, way);
    }
}

static bool has_whole_quad_rows(raster_box box)
{
    return box.right - box.left == RASTER_TILE_SIZE - 1 && box.top % 2 == 0 && box.bottom % 2 == 1;
}

static inline __attribute__((always_inline)) void move_sample(const raster_target *target, rows image,
                                                              raster_box box, uint8_t *buffer, direction way)
{
    prefetch_first_rows(image, box, target->texel_size, way);
    if (target->texel_size == 4 && has_whole_quad_rows(box))
        move_quad_rows(image, box, buffer, way);
    else if (target->texel_size == 4)
        move_rows(image, box, buffer, 4, way);
    else if (target->texel_size == 8)
        move_rows(image, box, buffer, 8, way);
    else if (target->texel_size == 16)
        move_rows(image, box, buffer, 16, way);
    else if (target->texel_size == 2)
        move_rows(image, box, buffer, 2, way);
    else
        move_rows(image, box, buffer, 1, way);
}

static size_t sample_size(const raster_target *target)
{
    return (size_t)RASTER_TILE_PIXELS * target->texel_size;
}

static rows rows_of(const raster_target *target, const raster_image *image, raster_tile_rect rect,
                    size_t sample)
{
    uint8_t *row = raster_image_row(image, 0, (uint32_t)rect.box.top, rect.layer);
    return (rows){row + sample * image->sample_pitch + (size_t)rect.box.left * target->texel_size,
                  image->levels[0].row_pitch};
}

static void read_samples(const raster_target *target, rows image, size_t sample_pitch, raster_box box,
                         uint8_t *buffer)
{
    for (unsigned i = 0; i < target->samples; i++, image.first += sample_pitch)
        move_sample(target, image, box, buffer + i * sample_size(target), TO_TILE);
}

static void write_samples(const raster_target *target, const raster_image *image, raster_tile_rect rect,
                          uint8_t *buffer)
{
    for (unsigned i = 0; i < raster_image_samples(image); i++)
        move_sample(target, rows_of(target, image, rect, i), rect.box, buffer + i * sample_size(target),
                    TO_IMAGE);
}

void raster_tile_load(const raster_target *target, raster_tile_rect rect, uint8_t *buffer)
{
    read_samples(target, rows_of(target, target->image, rect, 0), target->image->sample_pitch, rect.box,
                 buffer);
}

void raster_tile_store(const raster_target *target, raster_tile_rect rect, uint8_t *buffer)
{
    write_samples(target, target->image, rect, buffer);
}

void raster_tile_resolve(const raster_target *target, raster_tile_rect rect, uint8_t *buffer)
{
    if (target->resolve_kernel)
        raster_run_kernel(target->resolve_kernel, &(raster_resolve_params){buffer});
    write_samples(target, target->resolve, rect, buffer);
}

void raster_tile_fill(const raster_target *target, raster_box box, const uint8_t *texel, uint8_t *buffer)
{
    if (box.right - box.left == RASTER_TILE_SIZE - 1 && box.bottom - box.top == RASTER_TILE_SIZE - 1) {
        raster_fill(buffer, raster_tile_size(target), texel, target->texel_size);
        return;
    }
    uint8_t row[RASTER_TILE_SIZE * RASTER_MAX_TEXEL_SIZE];
    raster_fill(row, (size_t)RASTER_TILE_SIZE * target->texel_size, texel, target->texel_size);
    read_samples(target, (rows){row, 0}, 0, box, buffer);
}

void raster_tile_clear_image(const raster_target *target, const raster_image *image, raster_tile_rect rect)
{
    uint8_t row[RASTER_TILE_SIZE * RASTER_MAX_TEXEL_SIZE];
    size_t size = (size_t)(rect.box.right - rect.box.left + 1) * target->texel_size;
    raster_fill(row, size, target->clear, target->texel_size);
    for (unsigned i = 0; i < raster_image_samples(image); i++) {
        rows to = rows_of(target, image, rect, i);
        prefetch_first_rows(to, rect.box, target->texel_size, TO_IMAGE);
        for (int32_t y = rect.box.top; y <= rect.box.bottom; y++) {
            prefetch_row(to, rect.box, y + ROWS_AHEAD, target->texel_size, TO_IMAGE);
            memcpy(to.first + (y - rect.box.top) * to.pitch, row, size);
        }
    }
}
