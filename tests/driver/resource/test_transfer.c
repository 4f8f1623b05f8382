/* Tests copies, fills and clears outside a render pass. */
#include "tests/driver/gpu.h"

/* Level 0 has rows that get padded. */
static const VkImageCreateInfo array_info = {.imageType = VK_IMAGE_TYPE_2D,
                                             .format = VK_FORMAT_R32_UINT,
                                             .extent = {128, 10, 1},
                                             .mipLevels = 3,
                                             .arrayLayers = 4};
static const VkImageCreateInfo volume_info = {
    .imageType = VK_IMAGE_TYPE_3D, .format = VK_FORMAT_R32_UINT, .extent = {13, 9, 8}, .mipLevels = 2};

/* Layers and depth slices alike count as z. */
typedef struct box {
    uint32_t x, y, z, width, height, depth;
} box;

static box level_box(const gpu_image *image, uint32_t level)
{
    VkExtent3D size = gpu_level_extent(image, level);
    return (box){0, 0, 0, size.width, size.height, size.depth * image->info.arrayLayers};
}

static uint32_t volume(box b)
{
    return b.width * b.height * b.depth;
}

static uint32_t code_of(uint32_t level, uint32_t x, uint32_t y, uint32_t z)
{
    return level << 24 | z << 16 | y << 8 | x;
}

static uint32_t code_at(uint32_t level, box b, uint32_t index)
{
    return code_of(level, b.x + index % b.width, b.y + index / b.width % b.height,
                   b.z + index / b.width / b.height);
}

/* Each texel holds the code of its own place. */
static gpu_image *new_coded_image(gpu *g, VkImageCreateInfo info)
{
    gpu_image *image = gpu_new_image(g, info);
    for (uint32_t level = 0; level < image->info.mipLevels; level++) {
        box all = level_box(image, level);
        uint32_t *codes = arena_array(&g->memory, uint32_t, volume(all));
        for (uint32_t i = 0; i < volume(all); i++)
            codes[i] = code_at(level, all, i);
        gpu_write_image(g, image, level, codes, volume(all) * sizeof *codes);
    }
    gpu_transition(g, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    return image;
}

/* One box of one level has changed: it holds `first` plus, if `counting`, the code of the place in the box.
 */
static void expect_change(gpu *g, gpu_image *image, uint32_t changed_level, box changed, uint32_t first,
                          bool counting)
{
    for (uint32_t level = 0; level < image->info.mipLevels; level++) {
        const uint32_t *texels = gpu_read_image(g, image, level);
        box all = level_box(image, level);
        for (uint32_t i = 0; i < volume(all); i++) {
            uint32_t x = i % all.width - changed.x, y = i / all.width % all.height - changed.y,
                     z = i / all.width / all.height - changed.z;
            bool inside =
                level == changed_level && x < changed.width && y < changed.height && z < changed.depth;
            assert_int_equal(texels[i],
                             inside ? first + counting * code_of(0, x, y, z) : code_at(level, all, i));
        }
    }
}

static void buffers_are_filled_updated_and_copied(void **state)
{
    gpu *g = *state;
    enum {
        WORDS = 5000
    };
    gpu_buffer a = gpu_new_buffer(g, NULL, 4 * WORDS + 2), b = gpu_new_buffer(g, NULL, 16);
    uint32_t update[] = {1, 2};
    vkCmdFillBuffer(g->commands, a.handle, 4, VK_WHOLE_SIZE, 0xabcdef01);
    gpu_barrier(g);
    vkCmdUpdateBuffer(g->commands, a.handle, 8, sizeof update, update);
    update[0] = 99;
    gpu_barrier(g);
    vkCmdCopyBuffer(g->commands, a.handle, b.handle, 2, (VkBufferCopy[]){{8, 0, 8}, {5, 12, 3}});
    gpu_run(g);
    assert_memory_equal(b.data, ((uint32_t[]){1, 2, 0, 0xabcdef}), 16);
    const uint32_t *words = a.data;
    assert_int_equal(words[0], 0);
    for (size_t i = 4; i < WORDS; i++)
        assert_int_equal(words[i], 0xabcdef01);
    assert_memory_equal(&words[WORDS], "\0\0", 2);
}

static void buffer_copies_follow_their_pitches(void **state)
{
    gpu *g = *state;
    const box pitches = {0, 0, 0, 7, 5, 2}, part = {3, 1, 2, 4, 3, 2};
    const uint32_t first = 0x7f000000, skipped = 3;
    size_t size = (skipped + volume(pitches)) * sizeof(uint32_t);
    gpu_buffer from = gpu_new_buffer(g, NULL, size), to = gpu_new_buffer(g, NULL, size);
    for (uint32_t i = 0; i < volume(pitches); i++)
        ((uint32_t *)from.data)[skipped + i] = first + code_at(0, pitches, i);

    gpu_image *image = new_coded_image(g, array_info);
    VkBufferImageCopy region = {4 * skipped,         pitches.width,
                                pitches.height,      {VK_IMAGE_ASPECT_COLOR_BIT, 1, part.z, part.depth},
                                {part.x, part.y, 0}, {part.width, part.height, 1}};
    vkCmdCopyBufferToImage(g->commands, from.handle, image->handle, image->layout, 1, &region);
    expect_change(g, image, 1, part, first, true);

    vkCmdCopyImageToBuffer(g->commands, image->handle, image->layout, to.handle, 1, &region);
    gpu_run(g);
    for (uint32_t i = 0; i < volume(pitches); i++) {
        bool copied = i % pitches.width < part.width && i / pitches.width % pitches.height < part.height;
        assert_int_equal(((uint32_t *)to.data)[skipped + i], copied ? first + code_at(0, pitches, i) : 0);
    }
}

static void layers_and_slices_are_copied_into_each_other(void **state)
{
    gpu *g = *state;
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 3},
                                   slices = {VK_IMAGE_ASPECT_COLOR_BIT, 1, 0, 1};
    const VkOffset3D in_layers = {100, 5, 0}, in_slices = {1, 2, 1};
    const VkExtent3D extent = {5, 2, 3};
    for (int to_volume = 0; to_volume < 2; to_volume++) {
        gpu_image *from = new_coded_image(g, to_volume ? array_info : volume_info);
        gpu_image *to = new_coded_image(g, to_volume ? volume_info : array_info);
        VkImageCopy region = to_volume ? (VkImageCopy){layers, in_layers, slices, in_slices, extent}
                                       : (VkImageCopy){slices, in_slices, layers, in_layers, extent};
        gpu_transition(g, from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        vkCmdCopyImage(g->commands, from->handle, from->layout, to->handle, to->layout, 1, &region);
        if (to_volume)
            expect_change(g, to, 1, (box){1, 2, 1, 5, 2, 3}, code_of(0, 100, 5, 1), true);
        else
            expect_change(g, to, 0, (box){100, 5, 1, 5, 2, 3}, code_of(1, 1, 2, 1), true);
    }
}

static void clears_keep_to_their_range(void **state)
{
    gpu *g = *state;
    const VkClearColorValue color = {.uint32 = {0xfedcba98}};
    gpu_image *array = new_coded_image(g, array_info), *solid = new_coded_image(g, volume_info);
    vkCmdClearColorImage(
        g->commands, array->handle, array->layout, &color, 1,
        &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 2, VK_REMAINING_ARRAY_LAYERS});
    vkCmdClearColorImage(
        g->commands, solid->handle, solid->layout, &color, 1,
        &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 1, VK_REMAINING_MIP_LEVELS, 0, 1});
    expect_change(g, array, 0, (box){0, 0, 2, 128, 10, 2}, color.uint32[0], false);
    expect_change(g, solid, 1, level_box(solid, 1), color.uint32[0], false);
}

static void depth_images_are_cleared(void **state)
{
    gpu *g = *state;
    gpu_image *images[2];
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        images[i] =
            gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                 .extent = {3, 1, 1},
                                                 .format = i ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_D16_UNORM});
        gpu_transition(g, images[i], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdClearDepthStencilImage(g->commands, images[i]->handle, images[i]->layout,
                                    &(VkClearDepthStencilValue){0.2f, 0}, 1, &images[i]->whole);
    }
    assert_memory_equal(gpu_read_image(g, images[0], 0), ((uint16_t[]){13107, 13107, 13107}), 6);
    assert_memory_equal(gpu_read_image(g, images[1], 0), ((float[]){0.2f, 0.2f, 0.2f}), 12);
}

static void a_linear_image_lies_where_it_says(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkImageCreateInfo info = array_info;
    info.tiling = VK_IMAGE_TILING_LINEAR;
    gpu_image *image = new_coded_image(g, info);
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    gpu_run(g);
    VkSubresourceLayout layout;
    vkGetImageSubresourceLayout(g->device, image->handle,
                                &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 1, 2}, &layout);
    const uint32_t *row =
        (uint32_t *)((char *)image->data + layout.offset + layout.arrayPitch + 4 * layout.rowPitch);
    assert_int_equal(row[63], code_of(1, 63, 4, 3));
}

static const void *read_aspect(gpu *g, gpu_image *image, VkImageAspectFlags aspect)
{
    gpu_transition(g, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    gpu_buffer buffer = gpu_new_buffer(g, NULL, 2 * sizeof(uint32_t));
    VkBufferImageCopy2 *region = INFO(VkBufferImageCopy2, BUFFER_IMAGE_COPY_2,
                                      .imageSubresource = {aspect, 0, 0, 1}, .imageExtent = {2, 1, 1});
    vkCmdCopyImageToBuffer2(g->commands,
                            INFO(VkCopyImageToBufferInfo2, COPY_IMAGE_TO_BUFFER_INFO_2,
                                 .srcImage = image->handle, .srcImageLayout = image->layout,
                                 .dstBuffer = buffer.handle, .regionCount = 1, .pRegions = region));
    gpu_run(g);
    return buffer.data;
}

static void depth_and_stencil_move_apart_or_together(void **state)
{
    gpu *g = *state;
    gpu_image *images[2];
    for (uint32_t i = 0; i < 2; i++) {
        images[i] = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                         .format = VK_FORMAT_D24_UNORM_S8_UINT,
                                                         .extent = {2, 1, 1}});
        gpu_transition(g, images[i], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdClearDepthStencilImage(g->commands, images[i]->handle, images[i]->layout,
                                    &(VkClearDepthStencilValue){i ? 1 : 0.25f, 7 + i}, 1, &images[i]->whole);
    }
    gpu_transition(g, images[0], VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    gpu_barrier(g);
    const VkImageSubresourceLayers both = {images[0]->whole.aspectMask, 0, 0, 1},
                                   stencil = {VK_IMAGE_ASPECT_STENCIL_BIT, 0, 0, 1};
    const VkImageCopy regions[] = {{both, {0}, both, {0}, {1, 1, 1}},
                                   {stencil, {0}, stencil, {1, 0, 0}, {1, 1, 1}}};
    vkCmdCopyImage(g->commands, images[0]->handle, images[0]->layout, images[1]->handle, images[1]->layout, 2,
                   regions);
    const uint32_t *depths = read_aspect(g, images[1], VK_IMAGE_ASPECT_DEPTH_BIT);
    assert_int_equal(depths[0] & 0xffffff, 0x400000);
    assert_int_equal(depths[1] & 0xffffff, 0xffffff);
    assert_memory_equal(read_aspect(g, images[1], VK_IMAGE_ASPECT_STENCIL_BIT), ((uint8_t[]){7, 7, 0}), 3);
}

/* Enough bytes for several workers, and not a round number of them. */
static void large_fills_and_copies_end_where_they_should(void **state)
{
    gpu *g = *state;
    const size_t words = 300001, size = words * sizeof(uint32_t);
    gpu_buffer from = gpu_new_buffer(g, NULL, size), to = gpu_new_buffer(g, NULL, size);
    vkCmdFillBuffer(g->commands, from.handle, 8, size - 12, 0x01020304);
    gpu_barrier(g);
    vkCmdCopyBuffer(g->commands, from.handle, to.handle, 1, &(VkBufferCopy){4, 0, size - 4});
    gpu_run(g);
    for (size_t i = 0; i < words; i++)
        assert_int_equal(((const uint32_t *)to.data)[i], i && i < words - 2 ? 0x01020304 : 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(buffers_are_filled_updated_and_copied),
        GPU_TEST(buffer_copies_follow_their_pitches),
        GPU_TEST(layers_and_slices_are_copied_into_each_other),
        GPU_TEST(clears_keep_to_their_range),
        GPU_TEST(depth_images_are_cleared),
        GPU_TEST(depth_and_stencil_move_apart_or_together),
        GPU_TEST(large_fills_and_copies_end_where_they_should),
        GPU_TEST(a_linear_image_lies_where_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
