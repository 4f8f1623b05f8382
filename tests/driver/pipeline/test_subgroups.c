/* Tests subgroups and buffer writes in vertex and fragment shaders: which lanes are active, which are
 * helpers, and which may store. */
#include <stdlib.h>

#include "tests/driver/draw.h"

#define SUBGROUPS                                              \
    "#extension GL_KHR_shader_subgroup_arithmetic : require\n" \
    "#extension GL_KHR_shader_subgroup_ballot : require\n"     \
    "#extension GL_KHR_shader_subgroup_quad : require\n"
#define COUNTS "layout(binding = 0) buffer Counts { uint counts[]; };"
#define COUNT_PIXEL "atomicAdd(counts[int(gl_FragCoord.y) * 80 + int(gl_FragCoord.x)], 1);"

/* Its edges cut through quads. */
static const VkRect2D scissor = {{3, 5}, {70, 10}};

static unsigned subgroup_size(gpu *g)
{
    VkPhysicalDeviceSubgroupProperties *subgroups =
        INFO(VkPhysicalDeviceSubgroupProperties, PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    vkGetPhysicalDeviceProperties2(
        g->physical, INFO(VkPhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = subgroups));
    return subgroups->subgroupSize;
}

/* A zeroed word for each pixel. */
static const uint32_t *bind_counts(gpu *g)
{
    size_t size = PIXELS * sizeof(uint32_t);
    gpu_buffer buffer = gpu_new_buffer(g, arena_alloc(&g->memory, 1, size), size);
    draw_bind(g, &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {buffer.handle, 0, size}}, 1);
    return buffer.data;
}

/* Shades the scissor rectangle with one triangle, so that each quad is shaded once. */
static const vec4 *draw_in_rectangle(gpu *g, const char *fragment)
{
    gpu_image *target = draw_begin(g);
    pipeline_info pipeline = draw_screen_pipeline(fragment);
    pipeline.scissor = scissor;
    if (!strstr(fragment, FRAGMENT_OUTPUT))
        pipeline.blend[0].colorWriteMask = 0;
    draw_use_pipeline(g, pipeline);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    return draw_end(g, target);
}

static void helpers_take_part_in_quad_operations(void **state)
{
    const vec4 *pixels =
        draw_in_rectangle(*state, SUBGROUPS FRAGMENT_OUTPUT
                          "void main() {"
                          "result = vec4(subgroupQuadSwapDiagonal(gl_FragCoord.xy), "
                          "subgroupQuadSwapHorizontal(gl_HelperInvocation), gl_SubgroupInvocationID % 4); }");
    expect_picture(pixels, 0,
                   draw_contains(scissor, x, y) ? (vec4){(x ^ 1) + 0.5f, (y ^ 1) + 0.5f,
                                                         !draw_contains(scissor, x ^ 1, y), x % 2 + y % 2 * 2}
                                                : BLANK);
}

/* In each subgroup, the first lane that is not a helper adds up the subgroup's counts. */
static void a_subgroup_has_only_real_quads(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const uint32_t *counts = bind_counts(g);
    draw_in_rectangle(
        g, SUBGROUPS COUNTS
        "void main() { uint lanes = subgroupAdd(1), helpers = subgroupAdd(uint(gl_HelperInvocation));"
        "if (!gl_HelperInvocation && subgroupElect()) { atomicAdd(counts[0], lanes); "
        "atomicAdd(counts[1], helpers); atomicMax(counts[2], lanes); } }");
    assert_int_equal(counts[0], 72 * 12);
    assert_int_equal(counts[1], 72 * 12 - 70 * 10);
    assert_int_equal(counts[2], subgroup_size(g));
}

static void helpers_and_discarded_lanes_do_not_store(void **state)
{
    gpu *g = *state;
    const uint32_t *counts = bind_counts(g);
    draw_in_rectangle(g, COUNTS "void main() {" COUNT_PIXEL "if (int(gl_FragCoord.x) % 3 == 0) discard;"
                                "counts[int(gl_FragCoord.y) * 80 + int(gl_FragCoord.x)] += 10; }");
    foreach_pixel(x, y) assert_int_equal(counts[y * WIDTH + x], !draw_contains(scissor, x, y) ? 0
                                                                : x % 3                       ? 11
                                                                                              : 1);
}

static void discarded_lanes_leave_the_subgroup(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const vec4 *pixels = draw_in_rectangle(
        g, SUBGROUPS FRAGMENT_OUTPUT
        "void main() { bool is_odd = int(gl_FragCoord.x) % 2 == 1;"
        "if (is_odd) discard; result = vec4(subgroupAdd(uint(is_odd)), "
        "subgroupBallotBitCount(subgroupBallot(is_odd)), subgroupMin(uint(!is_odd)), 1); }");
    expect_picture(pixels, 0, draw_contains(scissor, x, y) && x % 2 == 0 ? BLUE : BLANK);
}

/* A rectangle at depth 0.5 is drawn behind one that is there already, and then under a later one. */
static void check_hidden_stores(gpu *g, const char *layout, uint32_t behind_earlier)
{
    const uint32_t *counts = bind_counts(g);
    gpu_image *target = draw_new_target(g, VK_FORMAT_R32G32B32A32_SFLOAT);
    draw_begin_pass(g, (pass_info){.colors = {{target}},
                                   .depth = {draw_new_target(g, VK_FORMAT_D32_SFLOAT), .clear = {1}}});
    pipeline_info plain = draw_default_pipeline();
    plain.depth.depthTestEnable = plain.depth.depthWriteEnable = true;
    plain.depth.depthCompareOp = VK_COMPARE_OP_LESS;
    pipeline_info counting = plain;
    counting.fragment = arena_printf(&g->memory, "%s%s", layout,
                                     COUNTS FRAGMENT_PRELUDE "void main() { result = shade;" COUNT_PIXEL "}");
    const VkRect2D later = {{0, 31}, {WIDTH, 9}};
    draw_use_pipeline(g, plain);
    draw_rectangle(g, scissor, 0.25f, RED);
    draw_use_pipeline(g, counting);
    draw_rectangle(g, WHOLE_TARGET, 0.5f, GREEN);
    draw_use_pipeline(g, plain);
    draw_rectangle(g, later, 0.25f, RED);
    expect_picture(draw_end(g, target), 0,
                   draw_contains(scissor, x, y) || draw_contains(later, x, y) ? RED : GREEN);
    foreach_pixel(x, y)
        assert_int_equal(counts[y * WIDTH + x], draw_contains(scissor, x, y) ? behind_earlier : 1);
}

static void hidden_pixels_store_unless_tests_are_early(void **state)
{
    check_hidden_stores(*state, "", 1);
    check_hidden_stores(*state, "layout(early_fragment_tests) in;", 0);
}

static void each_vertex_stores_once_though_nothing_is_drawn(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const uint32_t *counts = bind_counts(g), vertices = 141, size = subgroup_size(g);
    gpu_image *target = draw_begin(g);
    pipeline_info pipeline = draw_screen_pipeline(NULL);
    pipeline.rasterization.rasterizerDiscardEnable = true;
    pipeline.vertex = SUBGROUPS COUNTS "void main() { atomicAdd(counts[gl_VertexIndex], subgroupAdd(1)); }";
    draw_use_pipeline(g, pipeline);
    vkCmdDraw(g->commands, vertices, 1, 0, 0);
    pipeline.vertex = COUNTS "void main() { atomicAdd(counts[gl_VertexIndex], 1000); }";
    draw_use_pipeline(g, pipeline);
    vkCmdDraw(g->commands, vertices, 1, 0, 0);
    expect_picture(draw_end(g, target), 0, BLANK);
    for (uint32_t i = 0; i < PIXELS; i++)
        assert_int_equal(counts[i], i < vertices ? 1000 + MIN(size, vertices - i / size * size) : 0);
}

/* Small triangles whose colours depend on which vertices, and which quads, share a subgroup. */
static void draw_groupings(const char *threads, const char *instruction_set, vec4 *pixels)
{
    setenv("TILEWAVE_THREADS", threads, true);
    setenv("TILEWAVE_CPU", instruction_set, true);
    void *state;
    gpu_set_up_unvalidated(&state);
    gpu *g = state;
    gpu_image *target = draw_begin(g);
    pipeline_info pipeline = draw_default_pipeline();
    pipeline.vertex = SUBGROUPS VERTEX_PRELUDE
        "void main() { gl_Position = position; shade = vec4(subgroupAdd(position.x)); }";
    pipeline.fragment = SUBGROUPS FRAGMENT_PRELUDE
        "void main() { result = vec4(shade.x, subgroupAdd(gl_FragCoord.x), gl_SubgroupInvocationID, 1); }";
    draw_use_pipeline(g, pipeline);
    const uint32_t count = 3 * 5000;
    vertex *vertices = arena_array(&g->memory, vertex, count);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = draw_vertex((float)(i / 3 * 7 % WIDTH) + test_random_float(&seed, -4, 4),
                                  (float)(i / 3 * 5 % HEIGHT) + test_random_float(&seed, -4, 4), 0, RED);
    draw_vertices(g, vertices, count);
    memcpy(pixels, draw_end(g, target), PIXELS * sizeof *pixels);
    gpu_tear_down(&state);
    unsetenv("TILEWAVE_THREADS");
    unsetenv("TILEWAVE_CPU");
}

static void subgroups_are_the_same_on_any_machine(void **state)
{
    gpu_only_tilewave(state);
    static vec4 first[PIXELS], second[PIXELS];
    draw_groupings("1", "", first);
#ifdef __x86_64__
    draw_groupings("5", "sse4", second);
#else
    draw_groupings("5", "", second);
#endif
    assert_true(first[PIXELS / 2][1] > 0);
    assert_memory_equal(first, second, sizeof first);
}

int main(void)
{
    const struct CMUnitTest at_each_size[] = {
        GPU_TEST(helpers_take_part_in_quad_operations),
        GPU_TEST(a_subgroup_has_only_real_quads),
        GPU_TEST(discarded_lanes_leave_the_subgroup),
        GPU_TEST(each_vertex_stores_once_though_nothing_is_drawn),
    };
    const struct CMUnitTest once[] = {
        GPU_TEST(helpers_and_discarded_lanes_do_not_store),
        GPU_TEST(hidden_pixels_store_unless_tests_are_early),
        GPU_TEST(subgroups_are_the_same_on_any_machine),
    };
    int failures = cmocka_run_group_tests(once, NULL, NULL);
    static const char *const profiles[] = {"portable,subgroup_size=4", "portable",
                                           "portable,subgroup_size=128"};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        setenv("TILEWAVE_PROFILE", profiles[i], true);
        failures += cmocka_run_group_tests_name(profiles[i], at_each_size, NULL, NULL);
    }
    return failures;
}
