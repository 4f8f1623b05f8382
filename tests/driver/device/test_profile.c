/* What a profile does to the fixed function and to memory, against values worked out by hand from each rule.
 */
#include <math.h>

#include "tests/driver/texture.h"

#define UNDER(profile, test) \
    cmocka_unit_test_prestate_setup_teardown(test, set_up_under, gpu_tear_down, (char[]){profile})

static const float GARBAGE = 3.7f;

static int set_up_under(void **state)
{
    setenv("TILEWAVE_PROFILE", *state, true);
    *state = NULL;
    return gpu_set_up(state);
}

static void expect_written(gpu *g, VkFormat format, const char *color, const void *texel, size_t size)
{
    gpu_image *target = draw_new_target(g, format);
    draw_begin_pass(g, (pass_info){.colors = {{.image = target}}});
    draw_everywhere(g, arena_printf(&g->memory, FRAGMENT_OUTPUT "void main() { result = vec4(%s); }", color));
    assert_memory_equal(draw_end(g, target), texel, size);
}

/* To nearest, these are 0x3c01, 0xbc01, infinity and the least denormal. */
#define HALF_INPUTS "1.0009, -1.0009, 1e6, 5e-8"
static const uint16_t truncated_halves[] = {0x3c00, 0xbc00, 0x7bff, 0};

static void nvidia_keeps_four_more_bits(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    expect_written(g, VK_FORMAT_R8G8B8A8_UNORM, "0.5, 1.52 / 255, 200.56 / 255, 7",
                   (uint8_t[]){127, 1, 201, 255}, 4);
    expect_written(g, VK_FORMAT_R16G16_UNORM, "0.5, -1, 0, 0", (uint16_t[]){32767, 0}, 4);
    expect_written(g, VK_FORMAT_R16G16B16A16_SFLOAT, HALF_INPUTS, truncated_halves, sizeof truncated_halves);
}

static void amd_exports_fp16(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    expect_written(g, VK_FORMAT_R8G8B8A8_UNORM, "0.5, 1.52 / 255, 200.56 / 255, 7",
                   (uint8_t[]){128, 2, 200, 255}, 4);
    expect_written(g, VK_FORMAT_R16G16_UNORM, "60001.0 / 65535, 1, 0, 0", (uint16_t[]){60001, 65535}, 4);
    /* The sRGB curve takes 0.5366 to level 193.54, but its fp16 to 193.46. */
    expect_written(g, VK_FORMAT_R8G8B8A8_SRGB, "0.5366, 1, 0, 1", (uint8_t[]){193, 255, 0, 255}, 4);
}

static void an_image_store_is_truncated_too(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R16G16B16A16_SFLOAT,
                                                            .extent = {1, 1, 1},
                                                            .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    draw_bind(g,
              &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                            .image = {NULL, gpu_new_view(g, image, FLAT_VIEW), VK_IMAGE_LAYOUT_GENERAL}},
              1);
    draw_use_compute(g,
                     "layout(binding = 0, rgba16f) uniform image2D image;"
                     "void main() { imageStore(image, ivec2(0), vec4(" HALF_INPUTS ")); }",
                     NULL);
    vkCmdDispatch(g->commands, 1, 1, 1);
    assert_memory_equal(gpu_read_image(g, image, 0), truncated_halves, sizeof truncated_halves);
}

/* Filters a 2x2 texture at these fractions, in 256ths, from its first texel towards the others. */
static float filtered(gpu *g, VkFormat format, const void *texels, size_t size, const char *fractions)
{
    descriptor texture =
        draw_texture(g, texture_new_flat(g, format, (VkExtent3D){2, 2, 1}, texels, size), FLAT_VIEW,
                     texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_NEAREST));
    return texture_sample(g, texture, "sampler2D",
                          arena_printf(&g->memory, "texture(t, 0.25 + vec2(%s) / 512)", fractions))[0][0];
}

static void nvidia_rounds_the_weights_and_the_sum(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const float floats[] = {0, 256, 0, 65536};
    assert_true(filtered(g, VK_FORMAT_R32_SFLOAT, floats, sizeof floats, "128, 1") == 127 + 256);
    assert_true(filtered(g, VK_FORMAT_R32_SFLOAT, floats, sizeof floats, "2.5, 0") == 3);
    const uint16_t halves[] = {0x3c00, 0x3c01, 0, 0};
    assert_true(filtered(g, VK_FORMAT_R16_SFLOAT, halves, sizeof halves, "128, 0") == 0x1.004p0f);
    const uint8_t bytes[] = {0, 1, 255, 255};
    assert_float_equal(filtered(g, VK_FORMAT_R8_UNORM, bytes, sizeof bytes, "128, 0") * 65535, 129, 1e-3);
    assert_true(filtered(g, VK_FORMAT_R8_UNORM, bytes, sizeof bytes, "77, 256") == 1);
}

/* The gradients are in texels. */
static void expect_level(gpu *g, const char *dx, const char *dy, float length)
{
    descriptor texture = draw_texture(g, texture_new_pyramid(g), FLAT_VIEW,
                                      texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_LINEAR));
    const char *sample = arena_printf(
        &g->memory, "textureGrad(t, vec2(0.5), vec2(%s) / vec2(64, 32), vec2(%s) / vec2(64, 32))", dx, dy);
    assert_float_equal(texture_sample(g, texture, "sampler2D", sample)[0][3], log2f(length), 0.01);
}

static void nvidia_measures_an_octagon(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    expect_level(g, "4, 0", "0, 4", 4);
    expect_level(g, "4, 0", "-4, 0", 8 * 11 / 16.0f);
    expect_level(g, "-3, 4", "0, 0", 4 + 3 * 11 / 32.0f);
}

static void amd_measures_an_ellipse(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    expect_level(g, "4, 0", "0, 4", 4);
    expect_level(g, "4, 0", "-4, 0", 4 * sqrtf(2));
    expect_level(g, "-3, 4", "0, 0", 5);
    expect_level(g, "1e30, 0", "0, 1e30", 64);
}

/* Along a diagonal, a rectangle covers sqrt(2) times as many pixels as a parallelogram does. */
static void strict_lines_are_rectangles(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(g->physical, &properties);
    assert_true(properties.limits.strictLines);
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    info.rasterization.lineWidth = 5;
    draw_use_pipeline(g, info);
    draw_vertices(g, (vertex[]){draw_vertex(10, 10, 0, RED), draw_vertex(60, 60, 0, RED)}, 2);
    const vec4 *pixels = draw_end(g, target);
    float covered = 0;
    for (int i = 0; i < PIXELS; i++)
        covered += pixels[i][0];
    assert_float_equal(covered, 50 * 5 * sqrtf(2), 10);
}

static float shared_word(gpu *g, const char *initializer)
{
    gpu_buffer buffer = gpu_new_buffer(g, NULL, sizeof(float));
    draw_bind(
        g, &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {buffer.handle, 0, VK_WHOLE_SIZE}}, 1);
    draw_use_compute(g,
                     arena_printf(&g->memory,
                                  "#extension GL_EXT_null_initializer : require\n"
                                  "layout(local_size_x = 70) in; shared float words[301] %s;"
                                  "layout(binding = 0) buffer Data { float last; };"
                                  "void main() { if (gl_LocalInvocationIndex == 0) last = words[300]; }",
                                  initializer),
                     NULL);
    vkCmdDispatch(g->commands, 1, 1, 1);
    gpu_run(g);
    return *(float *)buffer.data;
}

static float new_memory_word(gpu *g)
{
    VkDeviceMemory memory;
    float *words;
    CHECK(vkAllocateMemory(g->device,
                           INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = 1 << 20), NULL,
                           &memory));
    CHECK(vkMapMemory(g->device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&words));
    float last = words[(1 << 18) - 1];
    vkFreeMemory(g->device, memory, NULL);
    return last;
}

/* The blue of a black target, after a pass that does not care for its contents and draws nothing. */
static float blue_after_dont_care(gpu *g)
{
    gpu_image *target = draw_begin(g);
    draw_end(g, target);
    gpu_transition(g, target, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBeginRendering(g->commands,
                        INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = WHOLE_TARGET, .layerCount = 1,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO,
                                                       .imageView = gpu_new_view(g, target, FLAT_VIEW),
                                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                       .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE)));
    vkCmdEndRendering(g->commands);
    return ((const vec4 *)gpu_read_image(g, target, 0))[PIXELS - 1][2];
}

static void unwritten_memory_is_garbage(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    assert_true(new_memory_word(g) == GARBAGE && blue_after_dont_care(g) > 0.5f);
    assert_true(shared_word(g, "") == GARBAGE);
    assert_true(shared_word(g, "= {}") == 0);
}

static void garbage_in_variables_leaves_memory_alone(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    assert_true(new_memory_word(g) == 0 && blue_after_dont_care(g) == 0);
    assert_true(shared_word(g, "") == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER("nvidia", nvidia_keeps_four_more_bits),
        UNDER("amd-rdna", amd_exports_fp16),
        UNDER("nvidia", an_image_store_is_truncated_too),
        UNDER("nvidia", nvidia_rounds_the_weights_and_the_sum),
        UNDER("nvidia", nvidia_measures_an_octagon),
        UNDER("amd-rdna", amd_measures_an_ellipse),
        UNDER("nvidia", strict_lines_are_rectangles),
        UNDER("portable,uninitialised=garbage", unwritten_memory_is_garbage),
        UNDER("portable,uninitialised=variables", garbage_in_variables_leaves_memory_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
