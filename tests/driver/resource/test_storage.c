/* Tests storage images, texel buffers and input attachments. */
#include "tests/driver/draw.h"

#define PIXEL "ivec2 pixel = ivec2(gl_FragCoord);"

static gpu_image *new_storage(gpu *g, VkImageCreateInfo info, const void *texels, size_t size)
{
    info.usage = VK_IMAGE_USAGE_STORAGE_BIT;
    gpu_image *image = gpu_new_image(g, info);
    if (texels)
        gpu_write_image(g, image, 0, texels, size);
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    return image;
}

static descriptor storage_image(gpu *g, const gpu_image *image, VkImageViewCreateInfo view)
{
    return (descriptor){VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                        .image = {.imageView = gpu_new_view(g, image, view), .imageLayout = image->layout}};
}

static descriptor texel_buffer(gpu *g, VkDescriptorType type, gpu_buffer buffer, VkFormat format,
                               VkDeviceSize offset, VkDeviceSize range)
{
    VkBufferViewCreateInfo *info =
        INFO(VkBufferViewCreateInfo, BUFFER_VIEW_CREATE_INFO, .buffer = buffer.handle, .format = format,
             .offset = offset, .range = range);
    return (descriptor){type, .texels = GPU_CREATE(g, BufferView, info)};
}

static const vec4 *shade(gpu *g, const char *text)
{
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, arena_printf(&g->memory, "%s" FRAGMENT_OUTPUT "%s",
                                    "#extension GL_EXT_shader_image_load_formatted : require\n", text));
    return draw_end(g, target);
}

typedef struct shape {
    const char *type, *place;
    VkImageViewType view;
    VkImageType image;
    uint32_t height, depth, layers;
    int last_size; /* as imageSize has it */
} shape;

/* The shader goes one texel past each edge. It finds each texel's index there, and leaves twice that. */
static void check_shape(gpu *g, const shape *s)
{
    enum {
        SIDE = 5,
        MOST = SIDE * SIDE * 12
    };
    uint16_t indices[MOST];
    for (size_t i = 0; i < MOST; i++)
        indices[i] = i + 1;
    bool is_cube = s->view == VK_IMAGE_VIEW_TYPE_CUBE || s->view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    gpu_image *image =
        new_storage(g,
                    (VkImageCreateInfo){.flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                                        .imageType = s->image,
                                        .format = VK_FORMAT_R16_UINT,
                                        .extent = {SIDE, s->height, s->depth},
                                        .arrayLayers = s->layers},
                    indices, sizeof indices);
    descriptor bound = storage_image(g, image, (VkImageViewCreateInfo){.viewType = s->view});
    draw_bind(g, &bound, 1);
    int rows = (int)s->height, slices = (int)(s->depth * s->layers);
    const vec4 *seen =
        shade(g, arena_printf(&g->memory,
                              "layout(binding = 0, r16ui) uniform u%s image;"
                              "int last(int v) { return v; } int last(ivec2 v) { return v.y; } int "
                              "last(ivec3 v) { return v.z; }"
                              "void main() {" PIXEL
                              "ivec3 p = ivec3(pixel.x %% 8, pixel.x / 8, pixel.y) - 1; result = vec4(0);"
                              "  ivec3 used = ivec3(0); used.%s = p.%s; if (used != p) return;"
                              "  uvec4 texel = imageLoad(image, p.%s); imageStore(image, p.%s, 2 * texel);"
                              "  result = vec4(texel.xw, last(imageSize(image)), 0); }",
                              s->type, s->place, s->place, s->place, s->place));
    foreach_pixel(x, y)
    {
        int column = x % 8 - 1, row = x / 8 - 1, slice = y - 1;
        if ((row && !strchr(s->place, 'y')) || (slice && !strchr(s->place, 'z')))
            continue;
        bool is_inside =
            column >= 0 && column < SIDE && row >= 0 && row < rows && slice >= 0 && slice < slices;
        int index = is_inside ? (slice * rows + row) * SIDE + column + 1 : 0;
        expect_pixel(seen, x, y, 0, (vec4){(float)index, 1, (float)s->last_size, 0});
    }
    const uint16_t *left = gpu_read_image(g, image, 0);
    for (int i = 0; i < SIDE * rows * slices; i++)
        assert_int_equal(left[i], 2 * indices[i]);
}

static void every_shape_is_loaded_and_stored_within_its_edges(void **state)
{
    static const shape shapes[] = {
        {"image1D", "x", VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_TYPE_1D, 1, 1, 1, 5},
        {"image1DArray", "xz", VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_TYPE_1D, 1, 1, 3, 3},
        {"image2D", "xy", VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_TYPE_2D, 4, 1, 1, 4},
        {"image2DArray", "xyz", VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_TYPE_2D, 4, 1, 3, 3},
        {"image3D", "xyz", VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_TYPE_3D, 4, 7, 1, 7},
        {"imageCube", "xyz", VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_TYPE_2D, 5, 1, 6, 5},
        {"imageCubeArray", "xyz", VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, VK_IMAGE_TYPE_2D, 5, 1, 12, 2},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_shape(gpu_only_tilewave(state), &shapes[i]);
}

static void a_shader_need_not_name_the_formats(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkImageCreateInfo info = {.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R32_UINT,
                              .extent = {1, 1, 1}};
    gpu_image *from = new_storage(g, info, &(uint32_t){0x00ff00ff}, sizeof(uint32_t));
    info.format = VK_FORMAT_R16G16B16A16_SFLOAT;
    gpu_image *to = new_storage(g, info, NULL, 0);
    draw_bind(
        g,
        (descriptor[]){storage_image(g, from,
                                     (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D,
                                                             .format = VK_FORMAT_R8G8B8A8_UNORM}),
                       storage_image(g, to, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D})},
        2);
    shade(g, "layout(binding = 0) uniform image2D from; layout(binding = 1) uniform image2D to;"
             "void main() {" PIXEL "imageStore(to, pixel, imageLoad(from, pixel) - vec4(0, 2, 0.5, 0)); }");
    assert_memory_equal(gpu_read_image(g, to, 0), ((uint16_t[]){0x3c00, 0xc000, 0x3800, 0}),
                        4 * sizeof(uint16_t));
}

static void atomics_count_each_fragment_that_is_not_discarded(void **state)
{
    gpu *g = *state;
    VkImageCreateInfo info = {
        .imageType = VK_IMAGE_TYPE_1D, .format = VK_FORMAT_R32_SINT, .extent = {3, 1, 1}};
    gpu_image *image = new_storage(g, info, (int32_t[3]){0}, 3 * sizeof(int32_t));
    descriptor bound = storage_image(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_1D});
    draw_bind(g, &bound, 1);
    const vec4 *seen =
        shade(g, "layout(binding = 0, r32i) uniform iimage1D image;"
                 "void main() {" PIXEL "if (pixel.x % 2 == 1) discard;"
                 "  result = vec4(imageAtomicAdd(image, 0, 1), imageAtomicCompSwap(image, 2, 0, 1), 0, 0);"
                 "  imageAtomicMin(image, 1, -pixel.x); }");
    double tickets = 0, losers = 0, count = PIXELS / 2.0;
    for (int i = 0; i < PIXELS; i++) {
        tickets += seen[i][0];
        losers += seen[i][1];
    }
    assert_true(tickets == count * (count - 1) / 2 && losers == count - 1);
    assert_memory_equal(gpu_read_image(g, image, 0), ((int32_t[]){PIXELS / 2, 2 - WIDTH, 1}),
                        3 * sizeof(int32_t));
}

static void each_sample_is_stored_apart(void **state)
{
    gpu *g = *state;
    gpu_image *image = new_storage(g,
                                   (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                       .format = VK_FORMAT_R32_SFLOAT,
                                                       .extent = {WIDTH, HEIGHT, 1},
                                                       .samples = VK_SAMPLE_COUNT_4_BIT},
                                   NULL, 0);
    descriptor bound = storage_image(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D});
    draw_bind(g, &bound, 1);
    const vec4 *seen = shade(g, "layout(binding = 0, r32f) uniform image2DMS image; void main() {" PIXEL
                                "  for (int s = 0; s < imageSamples(image); s++) imageStore(image, pixel, s, "
                                "vec4(pixel.x * s + pixel.y));"
                                "  for (int s = 0; s < 4; s++) result[s] = imageLoad(image, pixel, s).x; }");
    expect_picture(seen, 0, (vec4){0, 1, 2, 3} * (float)x + (float)y);
}

static void texel_buffers_keep_to_their_range(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_buffer from = gpu_new_buffer(g, (float[]){9, 9, 9, 9, 1, 2, 3, 4, 9}, 9 * sizeof(float));
    gpu_buffer to = gpu_new_buffer(g, NULL, 12 * sizeof(uint16_t));
    draw_bind(g,
              (descriptor[]){
                  texel_buffer(g, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, from, VK_FORMAT_R32G32_SFLOAT, 16,
                               VK_WHOLE_SIZE),
                  texel_buffer(g, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, to, VK_FORMAT_R8G8_UINT, 16, 6)},
              2);
    const vec4 *seen = shade(
        g,
        "layout(binding = 0) uniform samplerBuffer from; layout(binding = 1, rg8ui) uniform uimageBuffer to;"
        "void main() {" PIXEL "result = texelFetch(from, pixel.x - 1);"
        "  if (pixel.y == 0) imageStore(to, pixel.x - 1, uvec4(pixel.x, 16 * textureSize(from) + "
        "imageSize(to), 0, 0)); }");
    expect_picture(seen, 0, x == 1 ? (vec4){1, 2, 0, 1} : x == 2 ? (vec4){3, 4, 0, 1} : (vec4){0, 0, 0, 1});
    assert_memory_equal(to.data, ((uint16_t[]){[8] = 0x2301, 0x2302, 0x2303, 0}), 12 * sizeof(uint16_t));
}

static void an_input_attachment_is_read_at_the_fragment(void **state)
{
    gpu *g = *state;
    float *depths = arena_array(&g->memory, float, PIXELS);
    for (int i = 0; i < PIXELS; i++)
        depths[i] = (float)i / PIXELS;
    gpu_image *images[] = {
        draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT),
        gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                             .format = VK_FORMAT_D32_SFLOAT,
                                             .extent = {WIDTH, HEIGHT, 1},
                                             .usage = VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT})};
    gpu_write_image(g, images[1], 0, depths, PIXELS * sizeof *depths);
    const VkAttachmentReference uses[] = {{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
                                          {1, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}};
    VkAttachmentDescription attachments[2];
    VkImageView views[2];
    for (int i = 0; i < 2; i++) {
        gpu_transition(g, images[i], uses[i].layout);
        views[i] = gpu_new_view(g, images[i], (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D});
        attachments[i] = (VkAttachmentDescription){.format = images[i]->info.format,
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .initialLayout = uses[i].layout,
                                                   .finalLayout = uses[i].layout};
    }
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &uses[0],
                                    .inputAttachmentCount = 1,
                                    .pInputAttachments = &uses[1]};
    VkRenderPassCreateInfo *pass =
        INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = 2,
             .pAttachments = attachments, .subpassCount = 1, .pSubpasses = &subpass);
    draw_bind(
        g, &(descriptor){VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, .image = {NULL, views[1], uses[1].layout}}, 1);
    g->color_count = 1;
    draw_begin_pass_with(g, GPU_CREATE(g, RenderPass, pass), views, (VkClearValue[2]){0}, 2, 1,
                         &(pass_info){0});
    draw_everywhere(g, FRAGMENT_OUTPUT
                    "layout(binding = 0, input_attachment_index = 0) uniform subpassInput depth;"
                    "void main() { result = subpassLoad(depth); }");
    expect_picture(draw_end(g, images[0]), 0, (vec4){depths[y * WIDTH + x], 0, 0, 1});
}

static void a_stored_integer_saturates(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    static const struct {
        VkFormat format;
        const char *prefix, *value;
        uint32_t expected;
    } cases[] = {
        {VK_FORMAT_A2R10G10B10_SINT_PACK32, "i", "600, -600, 5, 2", 1u << 30 | 511 << 20 | 512 << 10 | 5},
        {VK_FORMAT_R8G8B8A8_UINT, "u", "256, 255, 0xffffffffu, 7", 0x07ffffff},
        {VK_FORMAT_R16G16_SINT, "i", "32768, -32769, 0, 0", 0x80007fff},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpu_image *image = new_storage(
            g,
            (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D, .format = cases[i].format, .extent.width = 1},
            NULL, 0);
        descriptor d = storage_image(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D});
        draw_bind(g, &d, 1);
        shade(g, arena_printf(
                     &g->memory,
                     "layout(binding = 0) writeonly uniform %simage2D image;"
                     "void main() { imageStore(image, ivec2(gl_FragCoord), %svec4(%s)); result = vec4(0); }",
                     cases[i].prefix, cases[i].prefix, cases[i].value));
        assert_int_equal(*(const uint32_t *)gpu_read_image(g, image, 0), cases[i].expected);
    }
}

/* Only the pages around its last texel are ever touched. */
static void an_image_can_be_as_large_as_its_limit(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkImageCreateInfo info = {.imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R32G32_SFLOAT,
                              .extent = {16384, 16384, 1},
                              .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
    VkImageFormatProperties limits;
    CHECK(vkGetPhysicalDeviceImageFormatProperties(g->physical, info.format, info.imageType, info.tiling,
                                                   info.usage, 0, &limits));
    assert_int_equal(limits.maxResourceSize, (VkDeviceSize)16384 * 16384 * 8);
    gpu_image *image = gpu_new_image(g, info);
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    const VkImageViewCreateInfo flat = {.viewType = VK_IMAGE_VIEW_TYPE_2D};
    descriptor d = storage_image(g, image, flat);
    draw_bind(g, &d, 1);
    shade(g,
          "layout(binding = 0, rg32f) uniform image2D image;"
          "void main() { " PIXEL "imageStore(image, 16383 - pixel, vec4(pixel, 0, 0)); result = vec4(0); }");
    gpu_barrier(g);
    d = draw_texture(g, image, flat,
                     (VkSamplerCreateInfo){.magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR});
    draw_bind(g, &d, 1);
    expect_picture(shade(g, "layout(binding = 0) uniform sampler2D image;"
                            "void main() { result = texture(image, 1 - gl_FragCoord.xy / 16384); }"),
                   0, (vec4){x, y, 0, 1});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(every_shape_is_loaded_and_stored_within_its_edges),
        GPU_TEST(a_shader_need_not_name_the_formats),
        GPU_TEST(atomics_count_each_fragment_that_is_not_discarded),
        GPU_TEST(each_sample_is_stored_apart),
        GPU_TEST(texel_buffers_keep_to_their_range),
        GPU_TEST(an_input_attachment_is_read_at_the_fragment),
        GPU_TEST(a_stored_integer_saturates),
        GPU_TEST(an_image_can_be_as_large_as_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
