/* Tests block-compressed images: decoding, copies, blits, and views in other formats. */
#include <inttypes.h>
#include <math.h>

#include "base/hash.h"
#include "tests/driver/texture.h"

/* BC1 blocks of one colour. */
static const uint64_t red_block = 0xf800, green_block = 0x07e0, blue_block = 0x001f;

#define FETCH_BLOCK "texelFetch(t, p % 4, 0)"

static const vec4 *fetch(gpu *g, gpu_image *image, VkFormat format, const char *expression)
{
    VkImageViewCreateInfo view = {.pNext = INFO(VkImageViewUsageCreateInfo, IMAGE_VIEW_USAGE_CREATE_INFO,
                                                .usage = VK_IMAGE_USAGE_SAMPLED_BIT),
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format};
    return texture_sample(g, draw_texture(g, image, view, (VkSamplerCreateInfo){0}), "sampler2D", expression);
}

static gpu_image *new_image(gpu *g, VkFormat format, VkExtent3D extent, VkImageCreateFlags flags,
                            VkImageUsageFlags usage)
{
    return gpu_new_image(g, (VkImageCreateInfo){.flags = flags,
                                                .imageType = VK_IMAGE_TYPE_2D,
                                                .format = format,
                                                .extent = extent,
                                                .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT});
}

/* Each row has the indices 0 to 3. */
static void bc1_to_bc3_have_their_ramps(void **state)
{
    gpu *g = *state;
    const uint64_t falling = 0xe4e4e4e4001ff800, rising = 0xe4e4e4e4f800001f;
    const float third = 1.0f / 3;
    const struct {
        VkFormat format;
        uint64_t block[2];
        vec4 row[4];
    } cases[] = {
        {VK_FORMAT_BC1_RGBA_UNORM_BLOCK,
         {falling},
         {RED, BLUE, {2 * third, 0, third, 1}, {third, 0, 2 * third, 1}}},
        {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, {rising}, {BLUE, RED, {0.5f, 0, 0.5f, 1}, BLANK}},
        {VK_FORMAT_BC1_RGB_SRGB_BLOCK, {rising}, {BLUE, RED, {0.214f, 0, 0.214f, 1}, {0, 0, 0, 1}}},
        {VK_FORMAT_BC2_UNORM_BLOCK,
         {0x05af05af05af05af, rising},
         {BLUE, {1, 0, 0, 2 * third}, {third, 0, 2 * third, third}, {2 * third, 0, third, 0}}},
        {VK_FORMAT_BC3_UNORM_BLOCK,
         {0xe88e88e88e8800ff, red_block},
         {RED, {1, 0, 0, 0}, {1, 0, 0, 6.0f / 7}, {1, 0, 0, 1.0f / 7}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpu_image *image = texture_new_flat(g, cases[i].format, (VkExtent3D){4, 4, 1}, cases[i].block, 16);
        expect_picture(fetch(g, image, 0, FETCH_BLOCK), 0.008f, cases[i].row[x % 4]);
    }
}

/* Each row has the indices 0, 1, 2 and 7. The red endpoints fall as unsigned numbers, and rise as signed. */
static void a_view_may_change_the_sign_of_bc5(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *image =
        new_image(g, VK_FORMAT_BC5_UNORM_BLOCK, (VkExtent3D){4, 4, 1}, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT, 0);
    gpu_write_image(g, image, 0, (uint64_t[]){0xe88e88e88e880080, 0x7f7f}, 16);
    const float half = 128.0f / 255, as_unsigned[] = {half, 0, half * 6 / 7, half / 7},
                as_signed[] = {-1, 0, -0.8f, 1};
    expect_picture(fetch(g, image, 0, FETCH_BLOCK), 1e-4f, (vec4){as_unsigned[x % 4], 127.0f / 255, 0, 1});
    expect_picture(fetch(g, image, VK_FORMAT_BC5_SNORM_BLOCK, FETCH_BLOCK), 1e-4f,
                   (vec4){as_signed[x % 4], 1, 0, 1});
}

/* The image has enough blocks to meet every mode and partition many times. BC7 encodes its mode as a run of
 * zero bits, which would make the high modes rare in random data, so modes are assigned explicitly. */
static gpu_image *new_random_image(gpu *g, VkFormat format, VkExtent3D extent)
{
    size_t count = (size_t)extent.width * extent.height / 8;
    uint64_t seed = format, *words = arena_array(&g->memory, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        words[i] = test_random(&seed);
        if (format == VK_FORMAT_BC7_UNORM_BLOCK && i % 2 == 0)
            words[i] = (words[i] | 1) << i / 2 % 8;
    }
    return texture_new_flat(g, format, extent, words, count * sizeof *words);
}

static void *blit_to(gpu *g, gpu_image *from, VkFormat format)
{
    VkExtent3D size = from->info.extent;
    gpu_image *to = new_image(g, format, size, 0, 0);
    gpu_transition(g, from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    gpu_transition(g, to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D end = {size.width, size.height, 1};
    vkCmdBlitImage(g->commands, from->handle, from->layout, to->handle, to->layout, 1,
                   &(VkImageBlit){layers, {{0}, end}, layers, {{0}, end}}, VK_FILTER_NEAREST);
    return gpu_read_image(g, to, 0);
}

/* These formats decode to exact bits, so the hashes hold on any driver. */
static void random_blocks_decode_exactly(void **state)
{
    gpu *g = *state;
    static const struct {
        VkFormat format, decoded;
        size_t texel_size;
        uint64_t hash;
    } cases[] = {
        {VK_FORMAT_BC6H_UFLOAT_BLOCK, VK_FORMAT_R16G16B16A16_SFLOAT, 8, 0x20c958e156a17898},
        {VK_FORMAT_BC6H_SFLOAT_BLOCK, VK_FORMAT_R16G16B16A16_SFLOAT, 8, 0xba99fbace4fd27cf},
        {VK_FORMAT_BC7_UNORM_BLOCK, VK_FORMAT_R8G8B8A8_UNORM, 4, 0x0b4fc596c9f9c1a4},
        {VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK, VK_FORMAT_R8G8B8A8_UNORM, 4, 0x60ea11f5f8c5d398},
        {VK_FORMAT_ETC2_R8G8B8A1_UNORM_BLOCK, VK_FORMAT_R8G8B8A8_UNORM, 4, 0x22a6b94cabd313b7},
        {VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK, VK_FORMAT_R8G8B8A8_UNORM, 4, 0xa442c05663afeeac},
    };
    const VkExtent3D size = {256, 256, 1};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const void *texels = blit_to(g, new_random_image(g, cases[i].format, size), cases[i].decoded);
        uint64_t hash = hash_bytes(texels, cases[i].texel_size * size.width * size.height);
        if (hash != cases[i].hash)
            fail_msg("format %d has the hash 0x%016" PRIx64, cases[i].format, hash);
    }
}

/* Base 64, multiplier 2 and the table whose steps are -1 and 9, which the even and odd columns take. */
static void eac_has_eleven_bits(void **state)
{
    gpu *g = *state;
    const uint8_t block[16] = {64, 0x2d, 0x00, 0x0f, 0xff, 0x00, 0x0f, 0xff, 0xc0, 0x0d};
    const VkExtent3D size = {4, 4, 1};
    expect_picture(
        fetch(g, texture_new_flat(g, VK_FORMAT_EAC_R11_UNORM_BLOCK, size, block, 8), 0, FETCH_BLOCK), 1e-4f,
        (vec4){(x % 2 ? 660 : 500) / 2047.0f, 0, 0, 1});
    expect_picture(
        fetch(g, texture_new_flat(g, VK_FORMAT_EAC_R11G11_SNORM_BLOCK, size, block, 16), 0, FETCH_BLOCK),
        1e-4f, (vec4){(x % 2 ? 656 : 496) / 1023.0f, -513 / 1023.0f, 0, 1});
}

/* Level 1 is 5x3 texels, which is two blocks: more than half of level 0's three. */
static void copies_count_in_blocks_and_may_end_inside_one(void **state)
{
    gpu *g = *state;
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_BC1_RGB_UNORM_BLOCK,
                                                            .extent = {10, 6, 1},
                                                            .mipLevels = 2,
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_write_image(g, image, 1, (uint64_t[]){red_block, green_block}, 16);
    gpu_image *plain = texture_new_flat(g, VK_FORMAT_R32G32_UINT, (VkExtent3D){1, 1, 1}, &blue_block, 8);
    gpu_transition(g, plain, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkImageCopy region = {.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                          .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                          .dstOffset = {4, 0, 0},
                          .extent = {1, 1, 1}};
    vkCmdCopyImage(g->commands, plain->handle, plain->layout, image->handle, image->layout, 1, &region);

    assert_memory_equal(gpu_read_image(g, image, 1), ((uint64_t[]){red_block, green_block}), 16);
    expect_picture(
        fetch(g, image, 0,
              "p.y < 3 ? texelFetch(t, ivec2(p.x % 5, p.y), 1) : texelFetch(t, p % 4 + ivec2(4, 0), 0)"),
        0,
        y >= 3      ? BLUE
        : x % 5 < 4 ? RED
                    : GREEN);
}

static void a_format_without_alpha_has_none_in_its_border(void **state)
{
    gpu *g = *state;
    gpu_image *image =
        texture_new_flat(g, VK_FORMAT_BC1_RGB_UNORM_BLOCK, (VkExtent3D){4, 4, 1}, &red_block, 8);
    VkSamplerCreateInfo sampler = {.addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
    expect_picture(
        texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D", "texture(t, vec2(2))"), 0,
        (vec4){0, 0, 0, 1});
}

/* Creates a compressed image with one block for each pixel of a render target. */
static gpu_image *new_block_target(gpu *g, VkImageUsageFlags usage, VkImageView *view)
{
    const VkImageCreateFlags flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT |
                                     VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT;
    gpu_image *image =
        new_image(g, VK_FORMAT_BC1_RGB_UNORM_BLOCK, (VkExtent3D){4 * WIDTH, 4 * HEIGHT, 1}, flags, usage);
    *view = gpu_new_view(
        g, image,
        (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D, .format = VK_FORMAT_R32G32_UINT});
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    return image;
}

static void blocks_that_a_shader_stores_are_decoded(void **state)
{
    gpu *g = *state;
    descriptor blocks = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .image.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    gpu_image *image = new_block_target(g, VK_IMAGE_USAGE_STORAGE_BIT, &blocks.image.imageView);
    draw_bind(g, &blocks, 1);
    draw_begin(g);
    draw_everywhere(g,
                    FRAGMENT_OUTPUT "layout(binding = 0, rg32ui) uniform uimage2D blocks;"
                                    "void main() { ivec2 p = ivec2(gl_FragCoord); result = vec4(0);"
                                    "imageStore(blocks, p, uvec4(p.x < p.y ? 0xf800 : 0x07e0, 0, 0, 0)); }");
    vkCmdEndRenderPass(g->commands);
    expect_picture(fetch(g, image, 0, "texelFetch(t, 4 * p + 3, 0)"), 0, x < y ? RED : GREEN);
}

static void blocks_that_a_pass_writes_are_decoded(void **state)
{
    gpu *g = *state;
    VkRenderingAttachmentInfo *target =
        INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue.color.uint32 = {blue_block});
    gpu_image *image = new_block_target(g, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, &target->imageView);
    vkCmdBeginRendering(g->commands,
                        INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = WHOLE_TARGET, .layerCount = 1,
                             .colorAttachmentCount = 1, .pColorAttachments = target));
    vkCmdEndRendering(g->commands);
    expect_picture(fetch(g, image, 0, "texelFetch(t, 4 * p + 3, 0)"), 0, BLUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(bc1_to_bc3_have_their_ramps),
        GPU_TEST(a_view_may_change_the_sign_of_bc5),
        GPU_TEST(random_blocks_decode_exactly),
        GPU_TEST(eac_has_eleven_bits),
        GPU_TEST(copies_count_in_blocks_and_may_end_inside_one),
        GPU_TEST(a_format_without_alpha_has_none_in_its_border),
        GPU_TEST(blocks_that_a_shader_stores_are_decoded),
        GPU_TEST(blocks_that_a_pass_writes_are_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
