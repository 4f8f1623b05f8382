/* Tests clip and cull distances, and the options for depth clipping. */
#include "tests/driver/draw.h"

static const float rounding = 1e-4f;

/* `distances` is GLSL that can read `w`, and the position in pixels as `p`. Any distance that it does not set
 * is positive. */
static const vec4 *draw_with_distances(gpu *g, const char *distances, const char *shown,
                                       VkPrimitiveTopology topology, const vertex *vertices, uint32_t count)
{
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_adding_pipeline();
    info.assembly.topology = topology;
    info.vertex = arena_printf(
        &g->memory,
        VERTEX_PRELUDE
        "out float gl_ClipDistance[8], gl_CullDistance[8];"
        "void main() { gl_Position = position * (1 + gl_VertexIndex %% 2); gl_PointSize = 1; shade = color;"
        "  vec2 p = (position.xy + 1) / 2 * vec2(%d, %d); float w = gl_Position.w;"
        "  for (int i = 0; i < 8; i++) gl_ClipDistance[i] = gl_CullDistance[i] = w;"
        "  %s; }",
        WIDTH, HEIGHT, distances);
    info.fragment = arena_printf(&g->memory,
                                 FRAGMENT_PRELUDE "in float gl_ClipDistance[8], gl_CullDistance[8];"
                                                  "void main() { result = %s; }",
                                 shown);
    draw_use_pipeline(g, info);
    draw_vertices(g, vertices, count);
    return draw_end(g, target);
}

static bool is_in_octagon(int x, int y)
{
    return x >= 10 && x < 70 && y >= 6 && y < 66 && x + y >= 30 && x + y < 120 && abs(x - y - 4) <= 44;
}

static void eight_distances_cut_an_octagon(void **state)
{
    const vertex cover[] = {draw_vertex(0, 0, 0, RED), draw_vertex(2 * WIDTH, 0, 0, RED),
                            draw_vertex(0, 2 * HEIGHT, 0, RED)};
    const vec4 *pixels = draw_with_distances(
        *state,
        "float d[] = {p.x - 10, 70 - p.x, p.y - 6, 66 - p.y, p.x + p.y - 30.5, 120.5 - p.x - p.y,"
        "  p.x - p.y + 40.5, 48.5 - p.x + p.y};"
        "for (int i = 0; i < 8; i++) gl_ClipDistance[i] = d[i] * w; gl_CullDistance[5] = (p.y - 50) * w",
        "vec4(vec3(gl_ClipDistance[0], gl_ClipDistance[3], gl_CullDistance[5]) * gl_FragCoord.w, 1)",
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, cover, COUNT_OF(cover));
    expect_picture(pixels, 0.01f, is_in_octagon(x, y) ? (vec4){x - 9.5f, 65.5f - y, y - 49.5f, 1} : BLANK);
}

static void a_primitive_is_culled_only_if_one_distance_is_negative_all_over(void **state)
{
    const VkRect2D culled = {{0, 0}, {20, 20}}, kept = {{20, 30}, {30, 20}};
    vertex vertices[12];
    draw_make_rectangle(vertices, culled, 0, RED);
    draw_make_rectangle(vertices + 6, kept, 0, GREEN);
    const vec4 *pixels =
        draw_with_distances(*state, "gl_CullDistance[7] = p.x - 30; gl_CullDistance[0] = 30 - p.x", "shade",
                            VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, vertices, COUNT_OF(vertices));
    expect_picture(pixels, rounding, draw_contains(kept, x, y) ? GREEN : BLANK);
}

static void distances_cut_lines_and_drop_points(void **state)
{
    const vertex ends[] = {draw_vertex(4.5f, 10.5f, 0, RED), draw_vertex(70.5f, 10.5f, 0, RED)};
    const char *distance = "gl_ClipDistance[6] = (30 - p.x) * w";
    expect_picture(draw_with_distances(*state, distance, "shade", VK_PRIMITIVE_TOPOLOGY_LINE_LIST, ends, 2),
                   rounding, y == 10 && x >= 4 && x < 30 ? RED : BLANK);
    expect_picture(draw_with_distances(*state, distance, "shade", VK_PRIMITIVE_TOPOLOGY_POINT_LIST, ends, 2),
                   rounding, y == 10 && x == 4 ? RED : BLANK);
}

/* z runs from -2 at the left of the target to 2 at its right. The columns from `first` to `end` are drawn. */
static void expect_ramp(gpu *g, pipeline_info info, int first, int end, float scale, float offset)
{
    gpu_image *target = draw_begin(g);
    info.vertex =
        VERTEX_PRELUDE "void main() { gl_Position = vec4(position.xy, 2 * position.x, 1); shade = color; }";
    info.fragment = FRAGMENT_PRELUDE "void main() { result = vec4(clamp(gl_FragCoord.z, 0, 1), shade.gba); }";
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0, GREEN);
    const vec4 *pixels = draw_end(g, target);
    foreach_pixel(x, y)
    {
        float z = ((x + 0.5f) / WIDTH * 4 - 2) * scale + offset;
        expect_pixel(pixels, x, y, rounding, x >= first && x < end ? (vec4){CLAMP(z, 0, 1), 1, 0, 1} : BLANK);
    }
}

static void clamping_turns_depth_clipping_off_unless_it_is_asked_for(void **state)
{
    pipeline_info info = draw_default_pipeline();
    info.rasterization.depthClampEnable = true;
    expect_ramp(*state, info, 0, WIDTH, 1, 0);
    info.rasterization.pNext =
        INFO(VkPipelineRasterizationDepthClipStateCreateInfoEXT,
             PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT, .depthClipEnable = true);
    expect_ramp(*state, info, WIDTH / 2, WIDTH * 3 / 4, 1, 0);
}

static void the_view_volume_can_start_at_minus_w(void **state)
{
    pipeline_info info = draw_default_pipeline();
    info.viewport_chain =
        INFO(VkPipelineViewportDepthClipControlCreateInfoEXT,
             PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT, .negativeOneToOne = true);
    expect_ramp(*state, info, WIDTH / 4, WIDTH * 3 / 4, 0.5f, 0.5f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(eight_distances_cut_an_octagon),
        GPU_TEST(a_primitive_is_culled_only_if_one_distance_is_negative_all_over),
        GPU_TEST(distances_cut_lines_and_drop_points),
        GPU_TEST(clamping_turns_depth_clipping_off_unless_it_is_asked_for),
        GPU_TEST(the_view_volume_can_start_at_minus_w),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
