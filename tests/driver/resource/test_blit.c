/* Tests blits against the specification's formula, evaluated in doubles. */
#include <math.h>

#include "tests/driver/draw.h"

typedef struct picture {
    gpu_image *image;
    const vec4 *texels;
    int sizes[3]; /* the last counts layers too */
} picture;

static gpu_image *new_image(gpu *g, VkFormat format, VkExtent3D extent, uint32_t levels, uint32_t layers)
{
    return gpu_new_image(
        g, (VkImageCreateInfo){.imageType = extent.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = extent,
                               .mipLevels = levels,
                               .arrayLayers = layers});
}

static picture new_noise(gpu *g, VkExtent3D extent, uint32_t layers, uint64_t seed)
{
    size_t count = (size_t)extent.width * extent.height * extent.depth * layers;
    vec4 *texels = arena_array(&g->memory, vec4, count);
    for (size_t i = 0; i < 4 * count; i++)
        texels[i / 4][i % 4] = (float)(test_random(&seed) % 1000) / 1000;
    gpu_image *image = new_image(g, VK_FORMAT_R32G32B32A32_SFLOAT, extent, 1, layers);
    gpu_write_image(g, image, 0, texels, count * sizeof *texels);
    return (picture){image, texels, {(int)extent.width, (int)extent.height, (int)(extent.depth * layers)}};
}

static void blit(gpu *g, gpu_image *to, gpu_image *from, VkImageBlit region, VkFilter filter)
{
    gpu_transition(g, from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    gpu_transition(g, to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    region.srcSubresource.aspectMask = region.dstSubresource.aspectMask = from->whole.aspectMask;
    region.srcSubresource.layerCount = region.dstSubresource.layerCount =
        MAX(region.srcSubresource.layerCount, 1);
    vkCmdBlitImage(g->commands, from->handle, from->layout, to->handle, to->layout, 1, &region, filter);
}

static vec4 filter_at(const picture *from, const double at[3], VkFilter filter)
{
    vec4 sum = BLANK;
    for (unsigned corner = 0; corner < 8; corner++) {
        double weight = 1;
        int index = 0;
        for (int d = 2; d >= 0; d--) {
            double u = filter == VK_FILTER_LINEAR ? at[d] - 0.5 : floor(at[d]),
                   texel = floor(u) + (corner >> d & 1);
            weight *= 1 - fabs(texel - u);
            index = index * from->sizes[d] + CLAMP((int)texel, 0, from->sizes[d] - 1);
        }
        sum += from->texels[index] * (float)weight;
    }
    return sum;
}

/* Layers count as z. */
static void find_edges(const VkOffset3D corners[2], VkImageSubresourceLayers layers, int edges[3][2])
{
    for (int side = 0; side < 2; side++) {
        edges[0][side] = corners[side].x;
        edges[1][side] = corners[side].y;
        edges[2][side] = corners[side].z + (int)layers.baseArrayLayer + side * ((int)layers.layerCount - 1);
    }
}

static void check_blit(gpu *g, picture to, picture from, VkImageBlit region, VkFilter filter)
{
    blit(g, to.image, from.image, region, filter);
    const vec4 *got = gpu_read_image(g, to.image, 0);
    int in[3][2], out[3][2];
    find_edges(region.srcOffsets, region.srcSubresource, in);
    find_edges(region.dstOffsets, region.dstSubresource, out);
    for (int i = 0; i < to.sizes[0] * to.sizes[1] * to.sizes[2]; i++) {
        double at[3];
        bool is_inside = true;
        for (int d = 0, rest = i; d < 3; rest /= to.sizes[d++]) {
            double along = (rest % to.sizes[d] + 0.5 - out[d][0]) / (out[d][1] - out[d][0]);
            at[d] = in[d][0] + along * (in[d][1] - in[d][0]) + 1e-9;
            is_inside &= along > 0 && along < 1;
        }
        vec4 expected = is_inside ? filter_at(&from, at, filter) : to.texels[i];
        for (int c = 0; c < 4; c++)
            assert_float_equal(got[i][c], expected[c], g->is_tilewave ? 1e-5 : 1e-2);
    }
}

static void layers_are_scaled_and_mirrored(void **state)
{
    gpu *g = *state;
    const VkImageSubresourceLayers first_two = {.layerCount = 2},
                                   last_two = {.baseArrayLayer = 1, .layerCount = 2};
    const VkImageBlit regions[] = {
        {first_two, {{0, 0, 0}, {21, 9, 1}}, last_two, {{3, 1, 0}, {1190, 12, 1}}},
        {last_two, {{20, 1, 0}, {1, 8, 1}}, first_two, {{5, 11, 0}, {12, 8, 1}}},
        {last_two, {{2, 9, 0}, {19, 0, 1}}, last_two, {{40, 2, 0}, {23, 11, 1}}},
        /* These are not scaled across, so whole rows can be copied. */
        {last_two, {{2, 9, 0}, {19, 0, 1}}, first_two, {{23, 2, 0}, {40, 11, 1}}},
        {first_two, {{19, 1, 0}, {2, 5, 1}}, last_two, {{40, 1, 0}, {23, 12, 1}}},
    };
    picture from = new_noise(g, (VkExtent3D){21, 9, 1}, 3, 1);
    for (size_t i = 0; i < 2 * COUNT_OF(regions); i++)
        check_blit(g, new_noise(g, (VkExtent3D){1200, 13, 1}, 3, 2), from, regions[i / 2], (VkFilter)(i % 2));
}

static void volumes_are_filtered_in_depth(void **state)
{
    gpu *g = *state;
    const VkImageSubresourceLayers all = {.layerCount = 1};
    picture from = new_noise(g, (VkExtent3D){6, 5, 4}, 1, 1);
    for (VkFilter filter = VK_FILTER_NEAREST; filter <= VK_FILTER_LINEAR; filter++)
        check_blit(g, new_noise(g, (VkExtent3D){9, 4, 9}, 1, 2), from,
                   (VkImageBlit){all, {{0, 0, 0}, {6, 5, 4}}, all, {{1, 0, 8}, {8, 3, 1}}}, filter);
}

/* Half of white is 188 in sRGB. */
static void mipmaps_are_averaged_in_linear_light(void **state)
{
    gpu *g = *state;
    const int size = 512, levels = 10;
    uint32_t *texels = arena_array(&g->memory, uint32_t, size *size);
    for (int i = 0; i < size * size; i++)
        texels[i] = i % 2 ? 0xfeff00ff : 0x00ff0000;
    gpu_image *image = new_image(g, VK_FORMAT_R8G8B8A8_SRGB, (VkExtent3D){size, size, 1}, levels, 1);
    gpu_write_image(g, image, 0, texels, sizeof *texels * size * size);
    gpu_image finer = *image; /* each level has a layout of its own */
    finer.whole.levelCount = 1;
    for (int level = 1; level < levels; level++) {
        int side = size >> level;
        gpu_image coarser = finer;
        coarser.whole.baseMipLevel = level;
        coarser.layout = image->layout;
        blit(g, &coarser, &finer,
             (VkImageBlit){{.mipLevel = level - 1},
                           {{0}, {2 * side, 2 * side, 1}},
                           {.mipLevel = level},
                           {{0}, {side, side, 1}}},
             VK_FILTER_LINEAR);
        const uint32_t *got = gpu_read_image(g, &coarser, level);
        for (int i = 0; i < side * side; i++)
            assert_int_equal(got[i], 0x7fff00bc);
        finer = coarser;
    }
}

static void texels_are_converted(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    static const struct {
        VkFormat from, to;
        VkClearColorValue texel;
        uint32_t expected;
    } cases[] = {
        {VK_FORMAT_R32G32B32A32_UINT,
         VK_FORMAT_A2B10G10R10_UINT_PACK32,
         {.uint32 = {5, 1024, ~0u, 4}},
         0xfffffc05},
        {VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R8G8B8A8_SINT, {.int32 = {-129, 128, -2, 3}}, 0x03fe7f80},
        {VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_B8G8R8A8_UNORM, {.float32 = {2, 0.2f}}, 0xffff3300},
        {VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_B8G8R8_UNORM, {.float32 = {1, -1, 0.2f}}, 0xff0033},
        /* Red rounds up into the next exponent. */
        {VK_FORMAT_R32G32B32_SFLOAT,
         VK_FORMAT_E5B9G9R9_UFLOAT_PACK32,
         {.float32 = {1.999f, 0.5f, -1}},
         17u << 27 | 64 << 9 | 256},
        {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32,
         VK_FORMAT_R16G16_SFLOAT,
         {.uint32 = {17u << 27 | 64 << 9 | 256}},
         0x38004000},
        {VK_FORMAT_D32_SFLOAT, VK_FORMAT_D32_SFLOAT, {.float32 = {0.75f}}, 0x3f400000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpu_image *from = new_image(g, cases[i].from, (VkExtent3D){1, 1, 1}, 1, 1);
        gpu_image *to = new_image(g, cases[i].to, (VkExtent3D){1, 1, 1}, 1, 1);
        gpu_write_image(g, from, 0, &cases[i].texel, sizeof cases[i].texel);
        blit(g, to, from, (VkImageBlit){.srcOffsets[1] = {1, 1, 1}, .dstOffsets[1] = {1, 1, 1}},
             VK_FILTER_NEAREST);
        assert_int_equal(*(const uint32_t *)gpu_read_image(g, to, 0), cases[i].expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(layers_are_scaled_and_mirrored),
        GPU_TEST(volumes_are_filtered_in_depth),
        GPU_TEST(mipmaps_are_averaged_in_linear_light),
        GPU_TEST(texels_are_converted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
