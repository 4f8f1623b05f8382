/* Tests 4x MSAA: coverage, depth and stencil tests, sample masks, sample shading, and where inputs are
 * interpolated.
 *
 * A target has one channel, and is read back as a picture whose four channels are its samples. */
#include "tests/driver/draw.h"

enum {
    SAMPLES = 4
};

static const vec4 sample_x = {0.375f, 0.875f, 0.125f, 0.625f}, sample_y = {0.125f, 0.375f, 0.625f, 0.875f};
static const float rounding = 1e-3f;

static gpu_image *new_target(gpu *g, VkFormat format, VkImageUsageFlags usage)
{
    return gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                .format = format,
                                                .extent = {WIDTH, HEIGHT, 1},
                                                .samples = VK_SAMPLE_COUNT_4_BIT,
                                                .usage = usage});
}

static gpu_image *begin(gpu *g, bool has_depth)
{
    gpu_image *target =
        new_target(g, VK_FORMAT_R32_SFLOAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    gpu_image *depth =
        has_depth ? new_target(g, VK_FORMAT_D32_SFLOAT_S8_UINT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)
                  : NULL;
    draw_begin_pass(g, (pass_info){.colors = {{.image = target}}, .depth = {.image = depth, .clear = {1}}});
    return target;
}

static const vec4 *end(gpu *g, gpu_image *target)
{
    vkCmdEndRenderPass(g->commands);
    draw_bind_texture(g, target);
    gpu_image *samples = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT "layout(binding = 0) uniform sampler2DMS image;"
                                       "void main() { for (int s = 0; s < 4; s++) result[s] = "
                                       "texelFetch(image, ivec2(gl_FragCoord), s).x; }");
    return draw_end(g, samples);
}

static pipeline_info multisampled(pipeline_info info, const char *fragment)
{
    info.multisample.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT;
    info.fragment = fragment ? fragment : info.fragment;
    return info;
}

static vec4 from_bits(unsigned bits)
{
    return (vec4){bits & 1, bits >> 1 & 1, bits >> 2 & 1, bits >> 3 & 1};
}

/* Its vertices are in sixteenths of a pixel, so that edges often go through samples. */
typedef struct triangle {
    int vertices[3][2];
} triangle;

static bool contains(const triangle *t, int x, int y)
{
    const int(*v)[2] = t->vertices;
    int area = (v[1][0] - v[0][0]) * (v[2][1] - v[0][1]) - (v[2][0] - v[0][0]) * (v[1][1] - v[0][1]);
    for (int i = 0; i < 3; i++) {
        const int *from = v[area > 0 ? i : (i + 1) % 3], *to = v[area > 0 ? (i + 1) % 3 : i];
        int dx = to[0] - from[0], dy = to[1] - from[1], side = dx * (y - from[1]) - dy * (x - from[0]);
        if (side < 0 || (side == 0 && !(dy < 0 || (dy == 0 && dx > 0))))
            return false;
    }
    return area != 0;
}

static unsigned covered_locations(const triangle *t, int x, int y, vec4 across, vec4 down)
{
    unsigned bits = 0;
    for (int s = 0; s < SAMPLES; s++)
        bits |= (unsigned)contains(t, (int)((x + across[s]) * 16), (int)((y + down[s]) * 16)) << s;
    return bits;
}

static unsigned covered_samples(const triangle *t, int x, int y)
{
    return covered_locations(t, x, y, sample_x, sample_y);
}

/* Each vertex's colour is `red`, followed by the vertex's own position. */
static void make_vertices(vertex out[3], const triangle *t, float z, float red)
{
    for (int i = 0; i < 3; i++) {
        float x = t->vertices[i][0] / 16.0f, y = t->vertices[i][1] / 16.0f;
        out[i] = draw_vertex(x, y, z, (vec4){red, x, y, 1});
    }
}

static const triangle slanted = {{{53, 35}, {1229, 301}, {410, 1117}}};

static void draw_slanted(gpu *g, pipeline_info info, float z)
{
    vertex vertices[3];
    make_vertices(vertices, &slanted, z, 1);
    draw_use_pipeline(g, info);
    draw_vertices(g, vertices, 3);
}

static int next_random(uint64_t *seed, int limit)
{
    return (int)(test_random(seed) % limit);
}

/* Most of the triangles are smaller than a pixel or two, and miss every pixel centre. */
static void expect_triangles_to_cover(gpu *g, const void *multisample_chain, vec4 across, vec4 down)
{
    enum {
        COUNT = 400
    };
    const VkRect2D scissor = {{1, 3}, {WIDTH - 4, HEIGHT - 6}};
    vertex vertices[COUNT][3];
    vec4 *expected = arena_array(&g->memory, vec4, PIXELS);
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        int size = i % 20 == 0 ? 3000 : i % 4 == 0 ? 200 : 24;
        int middle[2] = {next_random(&seed, 16 * WIDTH), next_random(&seed, 16 * HEIGHT)};
        triangle t;
        for (int k = 0; k < 6; k++)
            t.vertices[k / 2][k % 2] = (middle[k % 2] + next_random(&seed, size) - size / 2) & ~1;
        make_vertices(vertices[i], &t, 0, 1);
        foreach_pixel(x, y) expected[y * WIDTH + x] += from_bits(covered_locations(&t, x, y, across, down));
    }
    gpu_image *target = begin(g, false);
    pipeline_info info =
        multisampled(draw_adding_pipeline(), FRAGMENT_OUTPUT "void main() { result = vec4(1); }");
    info.scissor = scissor;
    info.multisample.pNext = multisample_chain;
    draw_use_pipeline(g, info);
    draw_vertices(g, vertices[0], 3 * COUNT);
    expect_picture(end(g, target), 0, draw_contains(scissor, x, y) ? expected[y * WIDTH + x] : BLANK);
}

static void triangles_of_every_size_cover_their_samples(void **state)
{
    expect_triangles_to_cover(*state, NULL, sample_x, sample_y);
}

/* They include two of the pixel's corners. */
static const vec4 custom_x = {0, 0.9375f, 0.5f, 0.125f}, custom_y = {0, 0.9375f, 0.5f, 0.75f};

static VkPipelineSampleLocationsStateCreateInfoEXT custom_locations(gpu *g)
{
    VkSampleLocationEXT *locations = arena_array(&g->memory, VkSampleLocationEXT, SAMPLES);
    for (int s = 0; s < SAMPLES; s++)
        locations[s] = (VkSampleLocationEXT){custom_x[s], custom_y[s]};
    return (VkPipelineSampleLocationsStateCreateInfoEXT){
        VK_STRUCTURE_TYPE_PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT, .sampleLocationsEnable = true,
        .sampleLocationsInfo = {VK_STRUCTURE_TYPE_SAMPLE_LOCATIONS_INFO_EXT,
                                NULL,
                                VK_SAMPLE_COUNT_4_BIT,
                                {1, 1},
                                SAMPLES,
                                locations}};
}

static void triangles_cover_custom_sample_locations(void **state)
{
    const VkPipelineSampleLocationsStateCreateInfoEXT custom = custom_locations(*state);
    expect_triangles_to_cover(*state, &custom, custom_x, custom_y);
}

static void inputs_are_interpolated_at_locations_that_a_command_sets(void **state)
{
    gpu *g = *state;
    VkPipelineSampleLocationsStateCreateInfoEXT custom = custom_locations(g);
    gpu_image *target = begin(g, false);
    GPU_FUNCTION(g, vkCmdSetSampleLocationsEXT)(g->commands, &custom.sampleLocationsInfo);
    custom.sampleLocationsInfo.sampleLocationsCount = 0;
    pipeline_info info =
        multisampled(draw_default_pipeline(), "layout(location = 0) sample in vec4 shade;" FRAGMENT_OUTPUT
                                              "void main() { result = vec4(shade.y); }");
    info.multisample.pNext = &custom;
    info.dynamic.dynamicStateCount = 1;
    info.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT};
    draw_slanted(g, info, 0);
    expect_picture(end(g, target), rounding,
                   from_bits(covered_locations(&slanted, x, y, custom_x, custom_y)) * (custom_x + (float)x));
}

/* A ramp goes through a flat rectangle half way across a column of pixels. */
static void each_sample_has_its_own_depth(void **state)
{
    static const char *const shaders[] = {NULL, FRAGMENT_PRELUDE
                                          "void main() { if (shade.x > 9) discard; result = shade; }"};
    gpu *g = *state;
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        gpu_image *target = begin(g, true);
        draw_use_pipeline(g, multisampled(draw_default_pipeline(), shaders[i]));
        draw_rectangle(g, WHOLE_TARGET, 20.5f / WIDTH, BLANK);
        vertex ramp[6];
        draw_make_rectangle(ramp, WHOLE_TARGET, 0, RED);
        for (size_t k = 0; k < COUNT_OF(ramp); k++)
            ramp[k].position[2] = (ramp[k].position[0] + 1) / 2;
        draw_vertices(g, ramp, COUNT_OF(ramp));
        expect_picture(end(g, target), rounding, from_bits(x < 20 ? 15 : x == 20 ? 5 : 0));
    }
}

static void each_sample_has_its_own_stencil(void **state)
{
    gpu *g = *state;
    gpu_image *target = begin(g, true);
    pipeline_info info = multisampled(draw_default_pipeline(), NULL);
    info.depth.depthTestEnable = false;
    info.depth.stencilTestEnable = true;
    info.depth.front = info.depth.back = (VkStencilOpState){.passOp = VK_STENCIL_OP_INVERT,
                                                            .compareOp = VK_COMPARE_OP_EQUAL,
                                                            .compareMask = 255,
                                                            .writeMask = 255};
    draw_slanted(g, info, 0);
    draw_rectangle(g, WHOLE_TARGET, 0, 2 * RED);
    expect_picture(end(g, target), rounding, 2 - from_bits(covered_samples(&slanted, x, y)));
}

/* The later triangle hides some samples of pixels, which the first one's shader must not notice. */
static void the_input_mask_is_the_rasterized_coverage(void **state)
{
    gpu *g = *state;
    gpu_image *target = begin(g, true);
    pipeline_info info = multisampled(draw_default_pipeline(),
                                      FRAGMENT_OUTPUT "void main() { result = vec4(gl_SampleMaskIn[0]); }");
    info.multisample.pSampleMask = &(VkSampleMask){0xd};
    draw_slanted(g, info, 0.5f);
    info.multisample.pSampleMask = &(VkSampleMask){0x1};
    info.fragment = FRAGMENT_OUTPUT "void main() { result = vec4(0); }";
    draw_slanted(g, info, 0.25f);
    expect_picture(end(g, target), 0,
                   from_bits(covered_samples(&slanted, x, y) & 0xc) *
                       (float)(covered_samples(&slanted, x, y) & 0xd));
}

static void a_shaders_mask_and_alpha_take_samples_away(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = begin(g, true);
    pipeline_info info = multisampled(draw_default_pipeline(), FRAGMENT_OUTPUT
                                      "void main() { gl_SampleMask[0] = int(gl_FragCoord.x); result = "
                                      "vec4(1, 0, 0, int(gl_FragCoord.y) % 5 / 4.0); }");
    info.multisample.alphaToCoverageEnable = info.multisample.alphaToOneEnable = true;
    info.blend[0].blendEnable = true;
    info.blend[0].srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA;
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0.25f, RED);
    draw_use_pipeline(g, multisampled(draw_default_pipeline(), NULL));
    draw_rectangle(g, WHOLE_TARGET, 0.5f, 2 * RED);
    expect_picture(end(g, target), rounding, 2 - from_bits(x & bit_mask(y % 5)));
}

/* What `value` is in a shader whose input has `qualifiers`. */
static const vec4 *shade_slanted(gpu *g, const char *qualifiers, const char *value, bool asks_for_samples)
{
    gpu_image *target = begin(g, false);
    pipeline_info info = multisampled(draw_default_pipeline(),
                                      arena_printf(&g->memory,
                                                   "layout(location = 0) %s in vec4 shade;" FRAGMENT_OUTPUT
                                                   "void main() { result = vec4(%s); }",
                                                   qualifiers, value));
    info.multisample.sampleShadingEnable = asks_for_samples;
    info.multisample.minSampleShading = 1;
    draw_slanted(g, info, 0);
    return end(g, target);
}

#define expect_slanted(pixels, ...) \
    expect_picture(pixels, rounding, from_bits(covered_samples(&slanted, x, y)) * (__VA_ARGS__))

static void a_pixel_is_shaded_once_unless_something_asks_for_samples(void **state)
{
    gpu *g = *state;
    expect_slanted(shade_slanted(g, "", "shade.y + gl_FragCoord.y", false), x + y + 1.0f);
    expect_slanted(shade_slanted(g, "", "gl_FragCoord.y", true), (float)y + sample_y);
    expect_slanted(shade_slanted(g, "sample", "shade.y", false), (float)x + sample_x);
    expect_slanted(shade_slanted(g, "", "gl_SamplePosition.y", false), sample_y);
    expect_slanted(shade_slanted(g, "", "gl_SampleID + 16 * gl_SampleMaskIn[0]", false),
                   (vec4){16, 33, 66, 131});
}

static float centroid_x(int x, int y)
{
    unsigned bits = covered_samples(&slanted, x, y);
    vec4 terms = from_bits(bits) * sample_x;
    return x + (terms[0] + terms[1] + terms[2] + terms[3]) / (float)MAX(__builtin_popcount(bits), 1);
}

static void a_centroid_is_the_mean_of_the_covered_samples(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    expect_slanted(shade_slanted(g, "centroid", "shade.y", false), centroid_x(x, y));
    expect_slanted(shade_slanted(g, "noperspective", "interpolateAtCentroid(shade.y)", false),
                   centroid_x(x, y));
}

static void inputs_are_interpolated_at_samples_and_offsets(void **state)
{
    gpu *g = *state;
    expect_slanted(
        shade_slanted(g, "centroid", "interpolateAtSample(shade, int(gl_FragCoord.x) % 4).z", false),
        y + sample_y[x % 4]);
    expect_slanted(shade_slanted(g, "",
                                 "interpolateAtOffset(shade[1 + int(gl_FragCoord.x) % 2], vec2(0.25, -0.5))",
                                 false),
                   x % 2 ? (float)y : x + 0.75f);
}

static void an_element_to_interpolate_is_chosen_at_run_time(void **state)
{
    gpu *g = *state;
    gpu_image *target = begin(g, false);
    pipeline_info info =
        multisampled(draw_default_pipeline(),
                     "layout(location = 0) in float axes[2];" FRAGMENT_OUTPUT
                     "void main() { result = vec4(interpolateAtSample(axes[int(gl_FragCoord.y) % 2], 1)); }");
    info.vertex = "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color;"
                  "layout(location = 0) out float axes[2];"
                  "void main() { gl_Position = position; axes = float[](color.y, color.z); }";
    draw_slanted(g, info, 0);
    expect_slanted(end(g, target), y % 2 ? y + sample_y[1] : x + sample_x[1]);
}

/* The line's upper edge runs between the first two samples of row 10, and above its centres. */
static void lines_cover_samples_unless_they_are_bresenhams(void **state)
{
    gpu *g = *state;
    for (int is_bresenham = 0; is_bresenham < 2; is_bresenham++) {
        gpu_image *target = begin(g, false);
        pipeline_info info = multisampled(draw_default_pipeline(), NULL);
        info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
        info.rasterization.pNext = INFO(
            VkPipelineRasterizationLineStateCreateInfoEXT, PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
            .lineRasterizationMode = is_bresenham ? VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT
                                                  : VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT);
        draw_use_pipeline(g, info);
        draw_vertices(g, (vertex[]){draw_vertex(-5, 10.75f, 0, RED), draw_vertex(WIDTH + 5, 10.75f, 0, RED)},
                      2);
        unsigned upper = is_bresenham ? 15 : 14;
        expect_picture(end(g, target), rounding, from_bits(y == 10 ? upper : y == 11 ? ~upper : 0));
    }
}

static void a_viewport_cuts_between_samples(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = begin(g, true);
    pipeline_info info =
        multisampled(draw_screen_pipeline(FRAGMENT_OUTPUT "void main() { result = vec4(1); }"), NULL);
    info.viewport = (VkViewport){2.5f, 3.25f, 68.25f, 62.5f, 0, 1};
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    const vec4 *pixels = end(g, target);
    foreach_pixel(x, y)
    {
        unsigned inside = 0;
        for (unsigned s = 0; s < SAMPLES; s++) {
            float at_x = (float)x + sample_x[s], at_y = (float)y + sample_y[s];
            inside |= (at_x >= 2.5f && at_x < 70.75f && at_y >= 3.25f && at_y < 65.75f) << s;
        }
        expect_pixel(pixels, x, y, 0, from_bits(inside));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(triangles_of_every_size_cover_their_samples),
        GPU_TEST(triangles_cover_custom_sample_locations),
        GPU_TEST(inputs_are_interpolated_at_locations_that_a_command_sets),
        GPU_TEST(lines_cover_samples_unless_they_are_bresenhams),
        GPU_TEST(each_sample_has_its_own_depth),
        GPU_TEST(each_sample_has_its_own_stencil),
        GPU_TEST(the_input_mask_is_the_rasterized_coverage),
        GPU_TEST(a_shaders_mask_and_alpha_take_samples_away),
        GPU_TEST(a_pixel_is_shaded_once_unless_something_asks_for_samples),
        GPU_TEST(a_centroid_is_the_mean_of_the_covered_samples),
        GPU_TEST(inputs_are_interpolated_at_samples_and_offsets),
        GPU_TEST(an_element_to_interpolate_is_chosen_at_run_time),
        GPU_TEST(a_viewport_cuts_between_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
