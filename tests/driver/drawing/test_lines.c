/* Tests wide lines in each rasterization mode, and the polygon modes that draw a triangle's edges or
 * vertices. */
#include <math.h>

#include "tests/driver/draw.h"

static const vec4 *draw_line(gpu *g, VkLineRasterizationModeEXT mode, float width)
{
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_adding_pipeline();
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    info.rasterization.lineWidth = width;
    info.rasterization.pNext =
        INFO(VkPipelineRasterizationLineStateCreateInfoEXT, PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
             .lineRasterizationMode = mode);
    draw_use_pipeline(g, info);
    draw_vertices(g, (vertex[]){draw_vertex(20, 20, 0, (vec4){0, 0, 0, 1}), draw_vertex(60, 50, 0, RED)}, 2);
    return draw_end(g, target);
}

static vec4 in_parallelogram(int x, int y, float width)
{
    float along = (x + 0.5f - 20) / 40, across = y + 0.5f - (20 + 30 * along);
    return along > 0 && along < 1 && fabsf(across) < width / 2 ? (vec4){along, 0, 0, 1} : BLANK;
}

static vec4 in_rectangle(int x, int y, float width)
{
    float dx = x + 0.5f - 20, dy = y + 0.5f - 20;
    float along = (0.8f * dx + 0.6f * dy) / 50, across = 0.8f * dy - 0.6f * dx;
    return along > 0 && along < 1 && fabsf(across) < width / 2 ? (vec4){along, 0, 0, 1} : BLANK;
}

static void each_mode_gives_a_wide_line_its_shape(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    expect_picture(draw_line(g, VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT, 6.4f), 0.001f,
                   in_parallelogram(x, y, 6.4f));
    expect_picture(draw_line(g, VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT, 6.4f), 0.001f,
                   in_parallelogram(x, y, 6));
    expect_picture(draw_line(g, VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT, 6.4f), 0.001f,
                   in_rectangle(x, y, 6.4f));
}

static gpu_image *begin_with_depth(gpu *g)
{
    gpu_image *target = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT);
    draw_begin_pass(g,
                    (pass_info){.colors = {{.image = target}},
                                .depth = {.image = draw_new_target(g, VK_FORMAT_D32_SFLOAT), .clear = {1}}});
    return target;
}

/* Shows which vertex provokes, the facing and depth. The left triangle is clockwise and the right one is
 * not; each gains a hundredth of depth with every row. */
static const vec4 *draw_outlines(gpu *g, VkPipelineRasterizationStateCreateInfo rasterization)
{
    gpu_image *target = begin_with_depth(g);
    pipeline_info info = draw_default_pipeline();
    info.rasterization = rasterization;
    info.vertex = "layout(location = 0) in vec4 position; layout(location = 0) flat out int first;"
                  "void main() { gl_Position = position; gl_PointSize = 3; first = gl_VertexIndex + 1; }";
    info.input.vertexAttributeDescriptionCount = 1;
    info.fragment = "layout(location = 0) flat in int first;" FRAGMENT_OUTPUT
                    "void main() { result = vec4(first, gl_FrontFacing, gl_FragCoord.z, 1); }";
    draw_use_pipeline(g, info);
    draw_vertices(g,
                  (vertex[]){draw_vertex(5.5f, 10.5f, 0.1f, RED), draw_vertex(35.5f, 10.5f, 0.1f, RED),
                             draw_vertex(5.5f, 40.5f, 0.4f, RED), draw_vertex(45.5f, 10.5f, 0.1f, RED),
                             draw_vertex(45.5f, 40.5f, 0.4f, RED), draw_vertex(75.5f, 10.5f, 0.1f, RED)},
                  6);
    return draw_end(g, target);
}

/* Pixels at the vertices are not checked, because either of two edges may own such a pixel. */
static void expect_wireframe(const vec4 *pixels, bool has_front, float bias)
{
    foreach_pixel(x, y)
    {
        int u = x % 40 - 5, v = y - 10;
        if ((u == 0 || u == 30) && (v == 0 || v == 30))
            continue;
        bool is_front = x >= 40, is_on_edge = u >= 0 && v >= 0 && u + v <= 30 && (!u || !v || u + v == 30);
        vec4 drawn = {is_front ? 4 : 1, is_front, y / 100.0f + bias, 1};
        expect_pixel(pixels, x, y, 1e-4f, is_on_edge && (has_front || !is_front) ? drawn : BLANK);
    }
}

static void edges_have_their_triangles_facing_and_depth_bias(void **state)
{
    VkPipelineRasterizationStateCreateInfo rasterization = draw_default_pipeline().rasterization;
    rasterization.polygonMode = VK_POLYGON_MODE_LINE;
    expect_wireframe(draw_outlines(*state, rasterization), true, 0);
    rasterization.cullMode = VK_CULL_MODE_FRONT_BIT;
    rasterization.depthBiasEnable = true;
    rasterization.depthBiasSlopeFactor = 20;
    expect_wireframe(draw_outlines(*state, rasterization), false, 0.2f);
}

static void vertices_are_points_of_the_shaders_size(void **state)
{
    VkPipelineRasterizationStateCreateInfo rasterization = draw_default_pipeline().rasterization;
    rasterization.polygonMode = VK_POLYGON_MODE_POINT;
    rasterization.cullMode = VK_CULL_MODE_BACK_BIT;
    const vec4 *pixels = draw_outlines(gpu_only_tilewave(state), rasterization);
    foreach_pixel(x, y)
    {
        bool left = abs(x - 45) <= 1, right = abs(x - 75) <= 1, top = abs(y - 10) <= 1,
             bottom = abs(y - 40) <= 1;
        bool is_drawn = (left && (top || bottom)) || (right && top);
        expect_pixel(pixels, x, y, 1e-4f, is_drawn ? (vec4){4, 1, top ? 0.1f : 0.4f, 1} : BLANK);
    }
}

/* Draws random primitives of a few pixels, some of them clipped. A shader with a subgroup operation keeps
 * them from the scanner for small triangles. */
static const vec4 *draw_scatter(gpu *g, pipeline_info info, uint64_t random, bool uses_subgroup)
{
    vertex vertices[600];
    for (size_t i = 0; i < COUNT_OF(vertices); i++) {
        float offsets[3];
        for (unsigned k = 0; k < COUNT_OF(offsets); k++)
            offsets[k] = test_random_float(&random, 0, 1);
        size_t cluster = i / 6;
        vertices[i] = draw_vertex((float)(cluster * 29 % WIDTH) + 12 * offsets[0] - 6,
                                  (float)(cluster * 17 % HEIGHT) + 12 * offsets[1] - 6, 1.1f * offsets[2],
                                  (vec4){offsets[0], offsets[1], offsets[2], 1});
        vertices[i].position *= 1 + offsets[0];
    }
    gpu_image *target = begin_with_depth(g);
    info.vertex = VERTEX_PRELUDE
        "void main() { gl_Position = position; gl_PointSize = 1 + 5 * color.g; shade = color; }";
    info.fragment =
        arena_printf(&g->memory,
                     "#extension GL_KHR_shader_subgroup_vote : require\n" FRAGMENT_PRELUDE
                     "void main() { result = shade + vec4(gl_FragCoord.zw, gl_FrontFacing, 0); %s }",
                     uses_subgroup ? "if (subgroupAny(shade.a < -99)) result = vec4(9);" : "");
    draw_use_pipeline(g, info);
    draw_vertices(g, vertices, COUNT_OF(vertices));
    return draw_end(g, target);
}

static void small_rectangles_have_the_same_bits_in_both_scanners(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    static const struct {
        VkPrimitiveTopology topology;
        VkPolygonMode polygon_mode;
        VkLineRasterizationModeEXT line_mode;
    } cases[] = {
        {VK_PRIMITIVE_TOPOLOGY_POINT_LIST, VK_POLYGON_MODE_FILL, VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT},
        {VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_POLYGON_MODE_FILL, VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT},
        {VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, VK_POLYGON_MODE_FILL,
         VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT},
        {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_POLYGON_MODE_LINE,
         VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT},
        {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_POLYGON_MODE_POINT, VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pipeline_info info = draw_adding_pipeline();
        info.scissor = (VkRect2D){{3, 1}, {WIDTH - 4, HEIGHT - 6}};
        info.assembly.topology = cases[i].topology;
        info.rasterization.polygonMode = cases[i].polygon_mode;
        info.rasterization.lineWidth = 1 + (float)i / 2;
        info.rasterization.depthBiasEnable = true;
        info.rasterization.depthBiasSlopeFactor = 2;
        info.rasterization.pNext = INFO(VkPipelineRasterizationLineStateCreateInfoEXT,
                                        PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
                                        .lineRasterizationMode = cases[i].line_mode);
        const vec4 *grouped = draw_scatter(g, info, i + 1, false),
                   *single = draw_scatter(g, info, i + 1, true);
        assert_memory_equal(grouped, single, PIXELS * sizeof *grouped);
        size_t drawn = 0;
        for (size_t k = 0; k < PIXELS; k++)
            drawn += grouped[k][3] != 0;
        assert_true(drawn > PIXELS / 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(each_mode_gives_a_wide_line_its_shape),
        GPU_TEST(edges_have_their_triangles_facing_and_depth_bias),
        GPU_TEST(vertices_are_points_of_the_shaders_size),
        GPU_TEST(small_rectangles_have_the_same_bits_in_both_scanners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
