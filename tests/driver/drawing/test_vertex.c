/* Tests the path from vertex buffers to primitives: topologies, indices, instances and indirect draws. */
#include <math.h>

#include "tests/driver/draw.h"

static const float rounding = 1e-4f;

#define FLAT_VERTEX                                                              \
    "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color;" \
    "layout(location = 0) flat out vec4 shade;"
#define FLAT_FRAGMENT \
    "layout(location = 0) flat in vec4 shade;" FRAGMENT_OUTPUT "void main() { result = shade; }"

/* Shows the colour of the provoking vertex, with the facing in alpha. */
static void use_topology(gpu *g, VkPrimitiveTopology topology, bool restart, bool last_provokes)
{
    pipeline_info info = draw_adding_pipeline();
    info.rasterization.pNext = INFO(VkPipelineRasterizationProvokingVertexStateCreateInfoEXT,
                                    PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
                                    .provokingVertexMode = last_provokes);
    info.vertex = FLAT_VERTEX "void main() { gl_Position = position; gl_PointSize = 1; shade = color; }";
    info.fragment = "layout(location = 0) flat in vec4 shade;" FRAGMENT_OUTPUT
                    "void main() { result = vec4(shade.rgb, gl_FrontFacing ? 1 : 1000); }";
    info.assembly.topology = topology;
    info.assembly.primitiveRestartEnable = restart;
    draw_use_pipeline(g, info);
}

static void bind_indices(gpu *g, const uint32_t *indices, uint32_t count, VkIndexType type)
{
    const size_t offset = 8;
    size_t size = type == VK_INDEX_TYPE_UINT8_EXT ? 1 : 2u << type;
    gpu_buffer buffer = gpu_new_buffer(g, NULL, offset + count * size);
    for (uint32_t i = 0; i < count; i++)
        memcpy((char *)buffer.data + offset + i * size, &indices[i], size);
    vkCmdBindIndexBuffer(g->commands, buffer.handle, offset, type);
}

/* Finds the vertices of primitive i by the specification's equations, with the provoking vertex first.
 * Returns the position of the vertex that provokes in last-vertex mode. */
static uint32_t find_primitive_vertices(VkPrimitiveTopology topology, uint32_t i, uint32_t vertices[4])
{
    /* Each row has the primitive's vertices, and then the last vertex that it needs. A line's third vertex is
     * unused. */
    const uint32_t odd = i % 2,
                   all[][4] = {
                       [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {2 * i, 2 * i + 1, 0, 2 * i + 1},
                       [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {i, i + 1, 0, i + 1},
                       [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {3 * i, 3 * i + 1, 3 * i + 2, 3 * i + 2},
                       [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {i, i + 1 + odd, i + 2 - odd, i + 2},
                       [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {i + 1, i + 2, 0, i + 2},
                       [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = {4 * i + 1, 4 * i + 2, 0,
                                                                           4 * i + 3},
                       [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = {i + 1, i + 2, 0, i + 3},
                       [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = {6 * i, 6 * i + 2, 6 * i + 4,
                                                                               6 * i + 5},
                       [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] = {2 * i, 2 * (i + 1 + odd),
                                                                                2 * (i + 2 - odd), 2 * i + 5},
                   };
    memcpy(vertices, all[topology], sizeof all[0]);
    return vertices[2] > vertices[1] ? 2 : 1;
}

typedef struct sequence {
    VkPrimitiveTopology topology;
    VkIndexType type; /* NONE for a draw with no indices, and so with no restarts */
    bool last_provokes;
} sequence;

static bool draws_lines(VkPrimitiveTopology topology)
{
    return topology < VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST ||
           topology == VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY ||
           topology == VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY;
}

/* Appends the list primitives equivalent to `count` indices without a restart, each with its provoking vertex
 * first. */
static uint32_t unroll(sequence s, const uint32_t *run, uint32_t count, uint32_t *list)
{
    uint32_t length = 0, vertices[4], vertices_per_primitive = draws_lines(s.topology) ? 2 : 3;
    for (uint32_t i = 0;; i++) {
        uint32_t last = find_primitive_vertices(s.topology, i, vertices);
        if (vertices[3] >= count)
            return length;
        for (uint32_t c = 0; c < vertices_per_primitive; c++)
            list[length++] = run[vertices[(c + (s.last_provokes ? last : 0)) % vertices_per_primitive]];
    }
}

/* The sequences between restarts are long enough to cross any batch of vertices. */
static void expect_same_as_list(gpu *g, sequence s)
{
    const uint32_t count = 2500 + 12000 * (s.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY);
    bool restart = s.type != VK_INDEX_TYPE_NONE_KHR;
    uint64_t seed = s.topology + 10 * (uint64_t)s.type;
    vertex *vertices = arena_array(&g->memory, vertex, count);
    uint32_t *indices = arena_array(&g->memory, uint32_t, count),
             *list = arena_array(&g->memory, uint32_t, 3 * (size_t)count);
    uint32_t length = 0, start = 0, most = s.type == VK_INDEX_TYPE_UINT8_EXT ? UINT8_MAX : count;
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = draw_vertex(test_random(&seed) % (4 * WIDTH) / 4.0f,
                                  test_random(&seed) % (4 * HEIGHT) / 4.0f, 0, (vec4){i, 1, 0, 0});
        indices[i] = restart ? test_random(&seed) % most : i;
        if (restart && (i < 400 || i > 2000) && test_random(&seed) % 5 == 0) {
            indices[i] = UINT32_MAX;
            length += unroll(s, indices + start, i - start, list + length);
            start = i + 1;
        }
    }
    length += unroll(s, indices + start, count - start, list + length);
    draw_bind_vertices(g, 0, vertices, count * sizeof *vertices);

    gpu_image *listed = draw_begin(g);
    use_topology(
        g, draws_lines(s.topology) ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        false, false);
    bind_indices(g, list, length, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(g->commands, length, 1, 0, 0, 0);
    vkCmdEndRenderPass(g->commands);

    gpu_image *target = draw_begin(g);
    use_topology(g, s.topology, restart, s.last_provokes);
    if (restart) {
        bind_indices(g, indices, count, s.type);
        vkCmdDrawIndexed(g->commands, count, 1, 0, 0, 0);
    } else {
        vkCmdDraw(g->commands, count, 1, 0, 0);
    }
    const vec4 *pixels = draw_end(g, target), *expected = gpu_read_image(g, listed, 0);
    assert_true(expected[HEIGHT / 2 * WIDTH + WIDTH / 2][1] > 5);
    expect_picture(pixels, 0, expected[y * WIDTH + x]);
}

static void topologies_equal_their_lists(void **state)
{
    static const VkIndexType types[] = {VK_INDEX_TYPE_UINT16, VK_INDEX_TYPE_UINT32, VK_INDEX_TYPE_UINT8_EXT};
    for (unsigned i = VK_PRIMITIVE_TOPOLOGY_LINE_LIST; i <= VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN; i++) {
        expect_same_as_list(*state, (sequence){i, VK_INDEX_TYPE_NONE_KHR, true});
        expect_same_as_list(*state, (sequence){i, types[i % COUNT_OF(types)], false});
    }
}

/* Validation would ask for the geometry shader feature. */
static void adjacent_vertices_are_passed_over(void **state)
{
    for (unsigned i = VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY; i < VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
         i++)
        expect_same_as_list(*state, (sequence){i, VK_INDEX_TYPE_UINT16, i % 2});
}

static void a_list_is_shaded_by_first_vertices_and_drops_its_remainder(void **state)
{
    gpu *g = *state;
    const VkRect2D rectangle = {{8, 8}, {60, 60}};
    vertex vertices[8];
    draw_make_rectangle(vertices, rectangle, 0, GREEN);
    vertices[0].color = vertices[3].color = RED;
    vertices[6] = draw_vertex(0, 0, 0, BLUE);
    vertices[7] = draw_vertex(WIDTH, 0, 0, BLUE);
    gpu_image *target = draw_begin(g);
    use_topology(g, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, false, false);
    draw_vertices(g, vertices, COUNT_OF(vertices));
    expect_picture(draw_end(g, target), 0, draw_contains(rectangle, x, y) ? (vec4){1, 0, 0, 1000} : BLANK);
}

static void lines_are_one_pixel_wide_and_interpolated(void **state)
{
    gpu *g = *state;
    const vertex vertices[] = {
        draw_vertex(4, 10.5f, 0, (vec4){4, 0, 0, 1}), draw_vertex(70, 10.5f, 0, (vec4){70, 0, 0, 1}),
        draw_vertex(75.5f, 200, 0, (vec4){0, 200, 0, 1}), draw_vertex(75.5f, 20, 0, (vec4){0, 20, 0, 1})};
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_adding_pipeline();
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    draw_use_pipeline(g, info);
    draw_vertices(g, vertices, COUNT_OF(vertices));
    expect_picture(draw_end(g, target), 0.01f,
                   y == 10 && x >= 4 && x < 70 ? (vec4){x + 0.5f, 0, 0, 1}
                   : x == 75 && y >= 20        ? (vec4){0, y + 0.5f, 0, 1}
                                               : BLANK);
}

static void points_are_squares_with_their_own_coordinates(void **state)
{
    gpu *g = *state;
    const VkRect2D squares[] = {
        {{3, 4}, {1, 1}}, {{10, 20}, {4, 4}}, {{55, 50}, {17, 17}}, {{-2, 40}, {8, 8}}};
    vertex vertices[COUNT_OF(squares)];
    vec4 *expected = arena_array(&g->memory, vec4, PIXELS);
    for (size_t i = 0; i < COUNT_OF(squares); i++) {
        float size = squares[i].extent.width, left = squares[i].offset.x, top = squares[i].offset.y;
        vertices[i] = draw_vertex(left + size / 2, top + size / 2, 0, (vec4){size});
        foreach_pixel(x, y)
        {
            if (draw_contains(squares[i], x, y))
                expected[y * WIDTH + x] = (vec4){(x + 0.5f - left) / size, (y + 0.5f - top) / size, size, 1};
        }
    }
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_adding_pipeline();
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    info.vertex =
        VERTEX_PRELUDE "void main() { gl_Position = position; gl_PointSize = color.x; shade = color; }";
    info.fragment = FRAGMENT_PRELUDE "void main() { result = vec4(gl_PointCoord, shade.x, gl_FrontFacing); }";
    info.rasterization.cullMode = VK_CULL_MODE_FRONT_AND_BACK; /* which is for triangles only */
    draw_use_pipeline(g, info);
    draw_vertices(g, vertices, COUNT_OF(vertices));
    expect_picture(draw_end(g, target), rounding, expected[y * WIDTH + x]);
}

/* Vertex x of instance y is a point at pixel (x, y) that shows its two attributes. The buffers hold 100 + x
 * and 200 + y, except that the first has only `vertex_count` items. */
static gpu_image *begin_divided_grid(gpu *g, uint32_t vertex_count, uint32_t divisor)
{
    static const VkVertexInputBindingDescription bindings[] = {{1, 12, VK_VERTEX_INPUT_RATE_VERTEX},
                                                               {5, 4, VK_VERTEX_INPUT_RATE_INSTANCE}};
    static const VkVertexInputAttributeDescription attributes[] = {{3, 1, VK_FORMAT_R32_SFLOAT, 8},
                                                                   {0, 5, VK_FORMAT_R32_SFLOAT, 0}};
    float per_vertex[1 + 3 * WIDTH] = {0}, per_instance[HEIGHT];
    for (int x = 0; x < WIDTH; x++)
        per_vertex[1 + 3 * x + 2] = 100 + x;
    for (int y = 0; y < HEIGHT; y++)
        per_instance[y] = 200 + y;
    VkBuffer buffer = gpu_new_buffer(g, per_vertex, MAX(4 + 12 * vertex_count, 8)).handle;
    vkCmdBindVertexBuffers(g->commands, 1, 1, &buffer, &(VkDeviceSize){4});
    draw_bind_vertices(g, 5, per_instance, sizeof per_instance);

    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_adding_pipeline();
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    info.input.vertexBindingDescriptionCount = COUNT_OF(bindings);
    info.input.pVertexBindingDescriptions = bindings;
    info.input.pNext =
        INFO(VkPipelineVertexInputDivisorStateCreateInfoEXT,
             PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT, .vertexBindingDivisorCount = 1,
             .pVertexBindingDivisors = &(VkVertexInputBindingDivisorDescriptionEXT){5, divisor});
    info.input.pVertexAttributeDescriptions = attributes;
    info.vertex =
        arena_printf(&g->memory,
                     "layout(location = 3) in float a; layout(location = 0) in float b; layout(location = 0) "
                     "flat out vec4 shade;"
                     "void main() { vec2 at = vec2(gl_VertexIndex & 0xffff, gl_InstanceIndex) + 0.5;"
                     "  gl_Position = vec4(at * 2 / vec2(%d, %d) - 1, 0, 1); gl_PointSize = 1; shade = "
                     "vec4(a, b, 0, 1); }",
                     WIDTH, HEIGHT);
    info.fragment = FLAT_FRAGMENT;
    draw_use_pipeline(g, info);
    return target;
}

static gpu_image *begin_grid(gpu *g, uint32_t vertex_count)
{
    return begin_divided_grid(g, vertex_count, 1);
}

static void expect_grid(gpu *g, gpu_image *target, VkRect2D a, VkRect2D b)
{
    expect_picture(draw_end(g, target), 0,
                   draw_contains(a, x, y) || draw_contains(b, x, y) ? (vec4){100 + x, 200 + y, 0, 1} : BLANK);
}

static void draws_start_at_their_first_vertex_and_instance(void **state)
{
    gpu *g = *state;
    gpu_image *target = begin_grid(g, WIDTH);
    vkCmdDraw(g->commands, 37, 50, 3, 2);
    vkCmdDraw(g->commands, 0, 5, 0, 0);
    vkCmdDraw(g->commands, 5, 0, 0, 0);
    bind_indices(g, (uint32_t[]){0, 70002, 70000, 70001, 0}, 5, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(g->commands, 3, 4, 1, 60 - 70000, 66);
    expect_grid(g, target, (VkRect2D){{3, 2}, {37, 50}}, (VkRect2D){{60, 66}, {3, 4}});
}

static void indirect_draws_read_their_buffer_when_they_run(void **state)
{
    gpu *g = *state;
    const uint32_t words[] = {9,      /**/ 10, 5, 1,  2,  9,      /**/ 20, 5, 11, 2, 9,
                              /**/ 2, 3,       1, 50, 40, /**/ 1, 3,       0, 50, 40};
    gpu_buffer parameters = gpu_new_buffer(g, NULL, sizeof words);
    vkCmdUpdateBuffer(g->commands, parameters.handle, 0, sizeof words, words);
    gpu_barrier(g);
    gpu_image *target = begin_grid(g, WIDTH);
    bind_indices(g, (uint32_t[]){2, 0, 1}, 3, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndirect(g->commands, parameters.handle, 4, 2, 20);
    vkCmdDrawIndexedIndirect(g->commands, parameters.handle, 44, 2, 20);
    expect_grid(g, target, (VkRect2D){{1, 2}, {30, 5}}, (VkRect2D){{50, 40}, {3, 3}});
}

static void a_count_in_a_buffer_limits_indirect_draws(void **state)
{
    gpu *g = *state;
    const uint32_t words[] = {1,      7, /**/ 10, 5,  1,  2,      /**/ 20, 5, 11, 2,
                              /**/ 2, 3, 1,       50, 40, /**/ 1, 3,       0, 50, 40};
    VkBuffer buffer = gpu_new_buffer(g, words, sizeof words).handle;
    gpu_image *target = begin_grid(g, WIDTH);
    bind_indices(g, (uint32_t[]){2, 0, 1}, 3, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndirectCount(g->commands, buffer, 8, buffer, 0, 2, 16);
    vkCmdDrawIndexedIndirectCount(g->commands, buffer, 40, buffer, 4, 1, 20);
    expect_grid(g, target, (VkRect2D){{1, 2}, {10, 5}}, (VkRect2D){{50, 40}, {2, 3}});
}

static void a_divisor_counts_from_the_first_instance(void **state)
{
    for (int divisor = 0; divisor < 4; divisor += 3) {
        gpu *g = *state;
        gpu_image *target = begin_divided_grid(g, WIDTH, divisor);
        vkCmdDraw(g->commands, WIDTH, HEIGHT - 5, 0, 5);
        const vec4 *pixels = draw_end(g, target);
        foreach_pixel(x, y)
        {
            int element = 5 + (divisor ? (y - 5) / divisor : 0);
            expect_pixel(pixels, x, y, 0, y < 5 ? BLANK : (vec4){100 + x, 200 + element, 0, 1});
        }
    }
}

static void shaders_see_the_parameters_of_their_draw(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_screen_pipeline(FLAT_FRAGMENT);
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    info.viewport = (VkViewport){0, 0, 2, 2, 0, 1};
    info.vertex = "#extension GL_ARB_shader_draw_parameters : require\n"
                  "layout(location = 0) flat out vec4 shade; void main() { gl_PointSize = 1;"
                  "  gl_Position = vec4(gl_VertexIndex - 0.5, gl_InstanceIndex - 0.5, 0, 1);"
                  "  shade = vec4(gl_BaseVertexARB, gl_BaseInstanceARB, gl_DrawIDARB, 1); }";
    draw_use_pipeline(g, info);
    const VkMultiDrawInfoEXT direct[] = {{0, 0}, {1, 1}};
    GPU_FUNCTION(g, vkCmdDrawMultiEXT)(g->commands, 2, direct, 1, 0, sizeof direct[0]);
    bind_indices(g, (uint32_t[]){7, 4}, 2, VK_INDEX_TYPE_UINT16);
    const VkMultiDrawIndexedInfoEXT indexed[] = {{0, 1, -7}, {0, 0, 0}, {1, 1, -3}};
    GPU_FUNCTION(g, vkCmdDrawMultiIndexedEXT)(g->commands, 3, indexed, 1, 1, sizeof indexed[0], NULL);
    const vec4 expected[2][2] = {{BLANK, {1, 0, 1, 1}}, {{-7, 1, 0, 1}, {-3, 1, 2, 1}}};
    expect_picture(draw_end(g, target), 0, x < 2 && y < 2 ? expected[y][x] : BLANK);
}

static void vertices_past_their_buffer_are_zeros(void **state)
{
    gpu *g = *state;
    gpu_image *target = begin_grid(g, 10);
    vkCmdDraw(g->commands, WIDTH, 1, 0, 0);
    /* 12 times the second index wraps around to 12 in 32 bits. */
    bind_indices(g, (uint32_t[]){0x7fff0000, 0x40000001, 0xffff0002}, 3, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(g->commands, 3, 1, 0, 0, 1);
    vkCmdBindVertexBuffers(g->commands, 1, 1, &(VkBuffer){VK_NULL_HANDLE}, &(VkDeviceSize){0});
    vkCmdDraw(g->commands, 3, 1, 0, 2);
    expect_picture(draw_end(g, target), 0,
                   y == 0           ? (vec4){x < 10 ? 100 + x : 0, 200, 0, 1}
                   : y < 3 && x < 3 ? (vec4){0, 200 + y, 0, 1}
                                    : BLANK);

    target = begin_grid(g, 0);
    vkCmdDraw(g->commands, WIDTH, 1, 0, 0);
    expect_picture(draw_end(g, target), 0, y == 0 ? (vec4){0, 200, 0, 1} : BLANK);
}

static void indices_past_their_buffer_are_zeros(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = begin_grid(g, WIDTH);
    bind_indices(g, (uint32_t[]){4, 2, 3}, 3, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(g->commands, 3, 1, 1, 0, 0);
    vkCmdDrawIndexed(g->commands, 1, 1, UINT32_MAX, 1, 0);
    expect_grid(g, target, (VkRect2D){{0, 0}, {4, 1}}, (VkRect2D){0});
}

static void positions_that_are_not_finite_draw_nothing(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const vec4 bad[] = {{NAN, 0, 0, 1}, {0, NAN, 0, 1}, {0, 0, NAN, 1}, {0, 0, 0, NAN}, {0, 0, 0, 0}};
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(g, draw_default_pipeline());
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        draw_vertices(g, (vertex[]){draw_vertex(0, 0, 0, RED), draw_vertex(WIDTH, 0, 0, RED), {bad[i], RED}},
                      3);
    expect_picture(draw_end(g, target), 0, BLANK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(topologies_equal_their_lists),
        GPU_TEST_UNVALIDATED(adjacent_vertices_are_passed_over),
        GPU_TEST(a_list_is_shaded_by_first_vertices_and_drops_its_remainder),
        GPU_TEST(lines_are_one_pixel_wide_and_interpolated),
        GPU_TEST(points_are_squares_with_their_own_coordinates),
        GPU_TEST(draws_start_at_their_first_vertex_and_instance),
        GPU_TEST(indirect_draws_read_their_buffer_when_they_run),
        GPU_TEST(a_count_in_a_buffer_limits_indirect_draws),
        GPU_TEST(a_divisor_counts_from_the_first_instance),
        GPU_TEST(shaders_see_the_parameters_of_their_draw),
        GPU_TEST(vertices_past_their_buffer_are_zeros),
        GPU_TEST_UNVALIDATED(indices_past_their_buffer_are_zeros),
        GPU_TEST(positions_that_are_not_finite_draw_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
