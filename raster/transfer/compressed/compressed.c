/* The table of compressed formats, which gives each one its block decoder and its decoded format, and the
 * loop that decodes a region. Rows of blocks are shared among the worker threads. */
#include "raster/transfer/compressed/compressed.h"

#include "raster/transfer/compressed/decoders.h"
#include "raster/transfer/rows.h"

enum {
    BLOCK_COST = 1024, /* decoding a block takes about as long as copying this many bytes */
};

typedef struct codec {
    raster_block_decoder *decode;
    uint8_t block_size, traits;
    VkFormat decoded;
    VkFormat sibling; /* the other format of its pair, which a view may have */
} codec;

#define CODEC(name, sibling, size, decoder, traits, decoded) \
    [VK_FORMAT_##name##                                      \
        _BLOCK] = {raster_decode_##decoder, size, traits, VK_FORMAT_##decoded, VK_FORMAT_##sibling##_BLOCK}
#define COLOR_PAIR(name, size, decoder, traits)                              \
    CODEC(name##_UNORM, name##_SRGB, size, decoder, traits, R8G8B8A8_UNORM), \
        CODEC(name##_SRGB, name##_UNORM, size, decoder, traits, R8G8B8A8_SRGB)
#define SIGNED_PAIR(name, size, decoder, traits, decoded)                      \
    CODEC(name##_UNORM, name##_SNORM, size, decoder, traits, decoded##_UNORM), \
        CODEC(name##_SNORM, name##_UNORM, size, decoder, (traits) | RASTER_BLOCK_SIGNED, decoded##_SNORM)

static const codec codecs[] = {
    COLOR_PAIR(BC1_RGB, 8, bc1, RASTER_BLOCK_OPAQUE),
    COLOR_PAIR(BC1_RGBA, 8, bc1, 0),
    COLOR_PAIR(BC2, 16, bc2, 0),
    COLOR_PAIR(BC3, 16, bc3, 0),
    SIGNED_PAIR(BC4, 8, rgtc, 0, R16),
    SIGNED_PAIR(BC5, 16, rgtc, RASTER_BLOCK_TWO_CHANNELS, R16G16),
    CODEC(BC6H_UFLOAT, BC6H_SFLOAT, 16, bc6h, RASTER_BLOCK_OPAQUE, R16G16B16A16_SFLOAT),
    CODEC(BC6H_SFLOAT, BC6H_UFLOAT, 16, bc6h, RASTER_BLOCK_OPAQUE | RASTER_BLOCK_SIGNED, R16G16B16A16_SFLOAT),
    COLOR_PAIR(BC7, 16, bc7, 0),
    COLOR_PAIR(ETC2_R8G8B8, 8, etc2, RASTER_BLOCK_OPAQUE),
    COLOR_PAIR(ETC2_R8G8B8A1, 8, etc2, 0),
    COLOR_PAIR(ETC2_R8G8B8A8, 16, etc2_eac, 0),
    SIGNED_PAIR(EAC_R11, 8, eac, 0, R16),
    SIGNED_PAIR(EAC_R11G11, 16, eac, RASTER_BLOCK_TWO_CHANNELS, R16G16),
};

static const codec *codec_of(VkFormat format)
{
    return (size_t)format < COUNT_OF(codecs) && codecs[format].decode ? &codecs[format] : NULL;
}

VkFormat raster_compressed_format(VkFormat format)
{
    const codec *c = codec_of(format);
    return !c                   ? VK_FORMAT_UNDEFINED
           : c->block_size == 8 ? VK_FORMAT_R32G32_UINT
                                : VK_FORMAT_R32G32B32A32_UINT;
}

VkFormat raster_decoded_format(VkFormat format)
{
    const codec *c = codec_of(format);
    return c ? c->decoded : VK_FORMAT_UNDEFINED;
}

uint32_t raster_in_blocks(uint32_t texels)
{
    return texels / RASTER_BLOCK_SIDE + (texels % RASTER_BLOCK_SIDE != 0);
}

static bool decode_alike(const codec *a, const codec *b)
{
    return a->decode == b->decode && a->traits == b->traits;
}

bool raster_compressed_lay_out(raster_image *blocks, raster_decoded *decoded, const VkImageCreateInfo *info)
{
    const codec *own = codec_of(info->format);
    bool needs_second_copy =
        (info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) && !decode_alike(own, codec_of(own->sibling));
    *decoded = (raster_decoded){.count = needs_second_copy ? 2 : 1, .formats = {info->format, own->sibling}};
    for (uint32_t i = 0; i < decoded->count; i++) {
        if (!raster_image_lay_out(&decoded->copies[i], raster_decoded_format(decoded->formats[i]), info))
            return false;
    }
    return raster_image_lay_out_blocks(blocks, raster_compressed_format(info->format), &decoded->copies[0],
                                       RASTER_BLOCK_SIDE);
}

bool raster_decoded_view(const raster_decoded *decoded, VkFormat format, VkImageSubresourceRange range,
                         VkComponentMapping components, raster_view *view)
{
    const codec *wanted = codec_of(format);
    for (uint32_t i = 0; wanted && i < decoded->count; i++) {
        if (!decode_alike(wanted, codec_of(decoded->formats[i])))
            continue;
        *view = raster_image_view(&decoded->copies[i], wanted->decoded, range, components);
        /* The format has no alpha, so alpha must read as 1. The decoded copy does have an alpha channel,
         * through which a border colour's alpha would show. */
        for (unsigned c = 0; c < 4 && (wanted->traits & RASTER_BLOCK_OPAQUE); c++) {
            if (view->swizzle[c] == VK_COMPONENT_SWIZZLE_A)
                view->swizzle[c] = VK_COMPONENT_SWIZZLE_ONE;
        }
        return true;
    }
    return false;
}

typedef struct decode_task {
    const codec *codec;
    raster_rows blocks, texels;
    size_t texel_size;
    uint32_t width, height; /* in texels, which may end inside a block */
} decode_task;

static void decode_row(const void *context, uint32_t y, uint32_t z)
{
    const decode_task *task = context;
    const uint8_t *block = raster_row(task->blocks, y, z);
    uint32_t top = y * RASTER_BLOCK_SIDE, rows = MIN(RASTER_BLOCK_SIDE, task->height - top);
    for (uint32_t x = 0; x < task->width; x += RASTER_BLOCK_SIDE, block += task->codec->block_size) {
        raster_block_texels texels;
        task->codec->decode(block, task->codec->traits, &texels);
        for (uint32_t row = 0; row < rows; row++) {
            memcpy(raster_row(task->texels, top + row, z) + x * task->texel_size,
                   (const uint8_t *)&texels + task->texel_size * RASTER_BLOCK_SIDE * row,
                   MIN(RASTER_BLOCK_SIDE, task->width - x) * task->texel_size);
        }
    }
}

void raster_decode_blocks(raster_device *device, const raster_decoded *decoded, const raster_image *blocks,
                          const raster_compressed_region *box)
{
    VkOffset3D corner = {box->offset.x * RASTER_BLOCK_SIDE, box->offset.y * RASTER_BLOCK_SIDE, box->offset.z};
    for (uint32_t i = 0; i < decoded->count; i++) {
        const raster_image *copy = &decoded->copies[i];
        const raster_level *level = &copy->levels[box->layers.mipLevel];
        decode_task task = {
            .codec = codec_of(decoded->formats[i]),
            .blocks = raster_image_rows(blocks, box->layers, box->offset),
            .texels = raster_image_rows(copy, box->layers, corner),
            .texel_size = raster_format_get(copy->format)->size,
            .width = MIN(box->extent.width * RASTER_BLOCK_SIDE, level->width - corner.x),
            .height = MIN(box->extent.height * RASTER_BLOCK_SIDE, level->height - corner.y),
        };
        raster_for_each_row(device, (size_t)box->extent.width * BLOCK_COST, box->extent.height,
                            MAX(box->extent.depth, box->layers.layerCount), decode_row, &task);
    }
}
