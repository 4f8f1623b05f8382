/* Tests MSAA with 2, 4 and 8 samples against Vulkan's standard sample locations. test_multisample.c has the
 * rest of MSAA, with 4 samples. */
#include "tests/driver/draw.h"

/* In sixteenths of a pixel. The locations for n samples start at index n. */
static const int locations[16][2] = {
    [2] = {12, 12}, {4, 4},  {6, 2}, {14, 6}, {2, 10}, {10, 14}, {9, 5},
    {7, 11},        {13, 9}, {5, 3}, {3, 13}, {1, 7},  {11, 15}, {15, 1},
};

enum {
    RECTANGLES = 60
};

/* In sixteenths of a pixel too. Its left and top sides are inside it. */
typedef struct rectangle {
    int left, top, right, bottom;
} rectangle;

static rectangle rectangle_number(int index)
{
    uint64_t seed = (uint64_t)index + 1;
    int size = index % 8 ? 40 : 900, x = (int)(test_random(&seed) % (16 * WIDTH)),
        y = (int)(test_random(&seed) % (16 * HEIGHT));
    return (rectangle){x, y, x + 1 + (int)(test_random(&seed) % size),
                       y + 1 + (int)(test_random(&seed) % size)};
}

/* How many of the rectangles cover a sample. */
static int layers_at(int x, int y, int count, int sample)
{
    int layers = 0;
    x = 16 * x + locations[count + sample][0];
    y = 16 * y + locations[count + sample][1];
    for (int i = 0; i < RECTANGLES; i++) {
        rectangle r = rectangle_number(i);
        layers += x >= r.left && x < r.right && y >= r.top && y < r.bottom;
    }
    return layers;
}

static gpu_image *new_target(gpu *g, VkFormat format, int count, VkImageUsageFlags usage)
{
    return gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                .format = format,
                                                .extent = {WIDTH, HEIGHT, 1},
                                                .samples = count,
                                                .usage = usage});
}

/* Adds up the rectangles' fragments. They all have one depth, so with a depth test only the first passes. */
static gpu_image *draw_rectangles(gpu *g, int count, bool tests_depth, const char *fragment)
{
    gpu_image *target = new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT, count,
                                   VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    gpu_image *depth = new_target(g, VK_FORMAT_D16_UNORM, count, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    draw_begin_pass(g, (pass_info){.colors = {{.image = target}}, .depth = {.image = depth, .clear = {1}}});
    pipeline_info info = draw_adding_pipeline();
    info.fragment = fragment;
    info.multisample.rasterizationSamples = count;
    info.depth.depthTestEnable = info.depth.depthWriteEnable = tests_depth;
    info.depth.depthCompareOp = VK_COMPARE_OP_LESS;
    draw_use_pipeline(g, info);
    vertex vertices[RECTANGLES][6];
    for (int i = 0; i < RECTANGLES; i++) {
        rectangle r = rectangle_number(i);
        const int corners[6][2] = {{r.left, r.top},  {r.right, r.top},    {r.left, r.bottom},
                                   {r.right, r.top}, {r.right, r.bottom}, {r.left, r.bottom}};
        for (int k = 0; k < 6; k++)
            vertices[i][k] = draw_vertex(corners[k][0] / 16.0f, corners[k][1] / 16.0f, 0.5f, RED);
    }
    draw_vertices(g, vertices[0], 6 * RECTANGLES);
    vkCmdEndRenderPass(g->commands);
    return target;
}

static const vec4 *read_sample(gpu *g, gpu_image *image, int sample)
{
    draw_bind_texture(g, image);
    gpu_image *target = draw_begin(g);
    draw_everywhere(
        g, arena_printf(
               &g->memory,
               FRAGMENT_OUTPUT
               "layout(binding = 0) uniform sampler2DMS image; void main() {"
               "result = vec4(texelFetch(image, ivec2(gl_FragCoord), %d).xyz, textureSamples(image)); }",
               sample));
    return draw_end(g, target);
}

static void each_sample_is_tested_and_shaded_at_its_location(void **state)
{
    gpu *g = *state;
    for (int count = 2; count <= 8; count *= 2) {
        gpu_image *image = draw_rectangles(
            g, count, true,
            FRAGMENT_OUTPUT "void main() { result = vec4(gl_SamplePosition * 16, gl_SampleMaskIn[0], 0); }");
        for (int s = 0; s < count; s++) {
            vec4 covered = {locations[count + s][0], locations[count + s][1], 1 << s, count},
                 blank = {0, 0, 0, count};
            expect_picture(read_sample(g, image, s), 0, layers_at(x, y, count, s) ? covered : blank);
        }
    }
}

static void blended_samples_resolve_to_their_mean(void **state)
{
    gpu *g = *state;
    for (int count = 2; count <= 8; count *= 2) {
        gpu_image *image =
            draw_rectangles(g, count, false, FRAGMENT_OUTPUT "void main() { result = vec4(1); }");
        gpu_image *resolved = draw_new_target(g, image->info.format);
        gpu_transition(g, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        gpu_transition(g, resolved, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        const VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
        vkCmdResolveImage(g->commands, image->handle, image->layout, resolved->handle, resolved->layout, 1,
                          &(VkImageResolve){.srcSubresource = layer,
                                            .dstSubresource = layer,
                                            .extent = {WIDTH, HEIGHT, 1}});
        const vec4 *pixels = gpu_read_image(g, resolved, 0);
        foreach_pixel(x, y)
        {
            vec4 sum = BLANK;
            for (int s = 0; s < count; s++)
                sum += (float)layers_at(x, y, count, s);
            expect_pixel(pixels, x, y, 0, sum / (float)count);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(each_sample_is_tested_and_shaded_at_its_location),
        GPU_TEST(blended_samples_resolve_to_their_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
