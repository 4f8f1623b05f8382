/* Tessellation shaders, and the tessellator between them. */
#include "tests/driver/draw.h"

/* One vertex to a patch. The evaluation shader's main must place its point in `at`, from 0 to 1. */
static pipeline_info patch_pipeline(gpu *g, const char *levels, const char *modes, const char *body)
{
    pipeline_info info = draw_adding_pipeline();
    info.input.vertexBindingDescriptionCount = info.input.vertexAttributeDescriptionCount = 0;
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    info.patch_vertices = 1;
    info.vertex = "void main() {}";
    info.tess_control = arena_printf(&g->memory,
                                     "layout(vertices = 1) out; void main() { float l[6] = {%s};"
                                     "for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = l[i];"
                                     "gl_TessLevelInner[0] = l[4]; gl_TessLevelInner[1] = l[5]; }",
                                     levels);
    info.tess_evaluation =
        arena_printf(&g->memory,
                     "layout(%s) in; layout(location = 0) out vec4 shade;"
                     "void main() { vec2 at = gl_TessCoord.xy; shade = vec4(0, 1, 0, 1); %s;"
                     "gl_Position = vec4(2 * at - 1, 0, 1); gl_PointSize = 1; }",
                     modes, body);
    return info;
}

static const char *const spacings[] = {"equal_spacing", "fractional_even_spacing", "fractional_odd_spacing"};

/* Four patches by four, each with levels of its own, share edges that are bent. With culling on and additive
 * blending, a crack, an overlap or a triangle wound the wrong way would all show. */
static void patches_cover_each_pixel_once(void **state)
{
    gpu *g = *state;
    const char *levels = "1.3 + 2.9 * (gl_PrimitiveID % 4), 2.2 + 3.4 * (gl_PrimitiveID / 4),"
                         "1.3 + 2.9 * (gl_PrimitiveID % 4 + 1), 2.2 + 3.4 * (gl_PrimitiveID / 4 + 1),"
                         "0.5 + 0.9 * gl_PrimitiveID, 9.0 - 0.55 * gl_PrimitiveID";
    const char *body = "at = (at + vec2(gl_PrimitiveID % 4, gl_PrimitiveID / 4)) / 4;"
                       "at = 1.2 * at - 0.1 + 0.004 * sin(9 * at.yx)";
    for (size_t i = 0; i < COUNT_OF(spacings); i++) {
        gpu_image *target = draw_begin(g);
        pipeline_info info =
            patch_pipeline(g, levels, arena_printf(&g->memory, "quads, cw, %s", spacings[i]), body);
        info.rasterization.cullMode = VK_CULL_MODE_FRONT_BIT;
        draw_use_pipeline(g, info);
        vkCmdDraw(g->commands, 16, 1, 0, 0);
        expect_picture(draw_end(g, target), 0, GREEN);
    }
}

static void a_triangle_covers_each_pixel_once(void **state)
{
    gpu *g = *state;
    static const char *const levels[] = {"1, 1, 1, 0, 1, 0", "1, 2.5, 1, 0, 1, 0", "7.7, 3, 64, 0, 5.2, 0",
                                         "99, 99, 99, 0, 99, 0"};
    for (size_t i = 0; i < COUNT_OF(spacings) * COUNT_OF(levels); i++) {
        gpu_image *target = draw_begin(g);
        pipeline_info info =
            patch_pipeline(g, levels[i % COUNT_OF(levels)],
                           arena_printf(&g->memory, "triangles, ccw, %s", spacings[i / COUNT_OF(levels)]),
                           "at = 2.2 * at - 0.02");
        info.rasterization.cullMode = VK_CULL_MODE_BACK_BIT;
        draw_use_pipeline(g, info);
        vkCmdDraw(g->commands, 1, 1, 0, 0);
        expect_picture(draw_end(g, target), 0, GREEN);
    }
}

static uint32_t count_primitives(gpu *g, const char *levels, const char *modes)
{
    VkQueryPool pool = GPU_CREATE(g, QueryPool,
                                  INFO(VkQueryPoolCreateInfo, QUERY_POOL_CREATE_INFO,
                                       .queryType = VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT, .queryCount = 1));
    vkResetQueryPool(g->device, pool, 0, 1);
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(g, patch_pipeline(g, levels, modes, ""));
    vkCmdBeginQuery(g->commands, pool, 0, 0);
    vkCmdDraw(g->commands, 1, 1, 0, 0);
    vkCmdEndQuery(g->commands, pool, 0);
    draw_end(g, target);
    uint32_t count;
    CHECK(vkGetQueryPoolResults(g->device, pool, 0, 1, sizeof count, &count, sizeof count,
                                VK_QUERY_RESULT_WAIT_BIT));
    return count;
}

static void levels_are_rounded_by_their_spacing(void **state)
{
    gpu *g = *state;
    assert_int_equal(count_primitives(g, "2.1, 2.1, 2.1, 2.1, 2.1, 2.1", "quads, equal_spacing"), 2 * 3 * 3);
    assert_int_equal(count_primitives(g, "2.1, 2.1, 2.1, 2.1, 2.1, 2.1", "quads, fractional_even_spacing"),
                     2 * 4 * 4);
    assert_int_equal(count_primitives(g, "3.1, 3.1, 3.1, 3.1, 3.1, 3.1", "quads, fractional_odd_spacing"),
                     2 * 5 * 5);
    assert_int_equal(count_primitives(g, "99, 99, 99, 99, 99, 99", "quads, point_mode"), 65 * 65);
    assert_int_equal(count_primitives(g, "2, 2, 2, 0, 2, 0", "triangles"), 6);
    assert_int_equal(count_primitives(g, "3, 4.5, 0, 0, 0, 0", "isolines"), 3 * 5);
    assert_int_equal(count_primitives(g, "3, 0, 3, 3, 3, 3", "quads"), 0);
    assert_int_equal(count_primitives(g, "3, 3, uintBitsToFloat(0x7fc00000u), 3, 3, 3", "triangles"), 0);
}

/* Each invocation reads an input by a computed index, and after the barrier, what the others have written. */
static void a_patchs_invocations_meet_at_a_barrier(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info = patch_pipeline(g, "0, 0, 0, 0, 0, 0", "quads", "");
    info.patch_vertices = 3;
    info.vertex = "layout(location = 2) out float number; void main() { number = gl_VertexIndex; }";
    info.tess_control =
        "layout(vertices = 5) out; layout(location = 2) in float number[];"
        "layout(location = 0) out dvec3 wide[]; layout(location = 4) patch out float sums[5];"
        "void main() { int id = gl_InvocationID; wide[gl_InvocationID] = dvec3(0, 0, number[id % "
        "gl_PatchVerticesIn] * (id + 1));"
        "barrier(); sums[id] = float(wide[(id + 1) % 5].z + wide[(id + 4) % 5].z);"
        "gl_TessLevelOuter[id % 4] = gl_TessLevelInner[id % 2] = 2; }";
    info.tess_evaluation =
        "layout(quads) in; layout(location = 0) in dvec3 wide[];"
        "layout(location = 4) patch in float sums[5]; layout(location = 0) out vec4 shade;"
        "void main() { shade = vec4(sums[0], sums[gl_PrimitiveID % 2 + 1], wide[4].z, gl_PatchVerticesIn);"
        "gl_Position = vec4((gl_TessCoord.x + gl_PrimitiveID) / 20 - 1, 2 * gl_TessCoord.y - 1, 0, 1); }";
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3 * WIDTH / 2, 1, 0, 0);
    const vec4 *pixels = draw_end(g, target);
    foreach_pixel(x, y)
    {
        int patch = x / 2;
        float wide[5];
        for (int id = 0; id < 5; id++)
            wide[id] = (float)((3 * patch + id % 3) * (id + 1));
        expect_pixel(pixels, x, y, 0,
                     ((vec4){wide[1] + wide[4], wide[patch % 2] + wide[patch % 2 + 2], wide[4], 5}));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(patches_cover_each_pixel_once),
        GPU_TEST(a_triangle_covers_each_pixel_once),
        GPU_TEST(levels_are_rounded_by_their_spacing),
        GPU_TEST(a_patchs_invocations_meet_at_a_barrier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
