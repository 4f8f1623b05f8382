/* Geometry shaders, and the built-ins that belong to a primitive: its ID, layer and viewport. */
#include "tests/driver/draw.h"

#define SHADE "layout(location = 0) out vec4 shade;"
/* Emits a strip over the columns from `left` to `right`, in pixels. */
#define BAR                                                                                         \
    "void bar(float left, float right, vec4 color, int target) { for (int i = 0; i < 4; i++) {"     \
    "gl_Position = vec4((i % 2 == 0 ? left : right) / 40 - 1, i / 2 * 2 - 1, 0, 1); shade = color;" \
    "TARGET; EmitVertex(); } EndPrimitive(); }"

static pipeline_info geometry_pipeline(VkPrimitiveTopology topology, const char *geometry)
{
    pipeline_info info = draw_default_pipeline();
    info.input.vertexBindingDescriptionCount = info.input.vertexAttributeDescriptionCount = 0;
    info.assembly.topology = topology;
    info.vertex =
        "layout(location = 1) out int number; void main() { number = gl_VertexIndex; gl_PointSize = 1; }";
    info.geometry = geometry;
    return info;
}

/* Thousands of bars fall on each column, and the last one must win. The third bar is past max_vertices. */
static void invocations_are_drawn_in_order(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(g, geometry_pipeline(VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                                           "#define TARGET\n layout(points, invocations = 3) in; "
                                           "layout(triangle_strip, max_vertices = 8) out;" SHADE BAR
                                           "void main() { float x = gl_PrimitiveIDIn % 80;"
                                           "for (int i = 0; i < 3; i++) bar(x, x + 1, vec4(gl_PrimitiveIDIn, "
                                           "gl_InvocationID, i, 1), 0); }"));
    vkCmdDraw(g->commands, 40 * WIDTH, 1, 0, 0);
    expect_picture(draw_end(g, target), 0, ((vec4){(float)(39 * WIDTH + x), 2, 1, 1}));
}

static void a_strip_gives_its_adjacent_vertices(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info = geometry_pipeline(
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY,
        "#define TARGET\n layout(triangles_adjacency) in; layout(triangle_strip, max_vertices = 24) out;"
        "layout(location = 1) in int number[];" SHADE BAR
        "void main() { for (int i = 0; i < 6; i++) { float x = 6 * gl_PrimitiveIDIn + i; bar(x, x + 1, "
        "vec4(number[i]), 0); } }");
    info.assembly.primitiveRestartEnable = true;
    draw_use_pipeline(g, info);
    static const uint16_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, UINT16_MAX, 20, 21, 22, 23, 24, 25};
    vkCmdBindIndexBuffer(g->commands, gpu_new_buffer(g, indices, sizeof indices).handle, 0,
                         VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(g->commands, COUNT_OF(indices), 1, 0, 0, 0);
    static const float seen[WIDTH] = {0, 1, 2, 6, 4, 3, 2,  5,  6,  8,  4,  0,
                                      4, 2, 6, 9, 8, 7, 20, 21, 22, 25, 24, 23};
    expect_picture(draw_end(g, target), 0, ((vec4){seen[x], seen[x], seen[x], seen[x]}));
}

static void primitives_choose_their_layer(void **state)
{
    gpu *g = *state;
    const int layers = 5;
    gpu_image *target = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                             .format = VK_FORMAT_R32G32B32A32_SFLOAT,
                                                             .extent = {WIDTH, HEIGHT, 1},
                                                             .arrayLayers = layers,
                                                             .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    draw_begin_pass(g, (pass_info){.colors = {{target}}});
    pipeline_info info = geometry_pipeline(VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                                           "#define TARGET gl_Layer = target\n layout(points) in; "
                                           "layout(triangle_strip, max_vertices = 20) out;" SHADE BAR
                                           "void main() { for (int i = 4; i >= 0; i--) bar(gl_PrimitiveIDIn, "
                                           "80, vec4(gl_PrimitiveIDIn, i, 0, 1), i); }");
    info.fragment = FRAGMENT_PRELUDE "void main() { result = vec4(shade.xy, gl_Layer, 1); }";
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, WIDTH, 1, 0, 0);
    const vec4 *pixels = draw_end(g, target);
    for (int layer = 0; layer < layers; layer++)
        expect_picture(pixels + layer * PIXELS, 0, ((vec4){(float)x, (float)layer, (float)layer, 1}));
}

static void a_layer_that_the_pass_lacks_is_the_first(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(g, geometry_pipeline(VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                                           "#define TARGET gl_Layer = target\n layout(points) in; "
                                           "layout(triangle_strip, max_vertices = 4) out;" SHADE BAR
                                           "void main() { bar(0, 80, vec4(1, 0, 0, 1), 7); }"));
    vkCmdDraw(g->commands, 1, 1, 0, 0);
    expect_picture(draw_end(g, target), 0, RED);
}

static void expect_every_layer_shaded(gpu *g, uint32_t declared_layers)
{
    const uint32_t layers = 5;
    gpu_buffer counts = gpu_new_buffer(g, NULL, layers * sizeof(uint32_t));
    draw_bind(
        g, &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {counts.handle, 0, VK_WHOLE_SIZE}}, 1);
    draw_begin_pass(g, (pass_info){.layers = declared_layers});
    pipeline_info info =
        geometry_pipeline(VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                          "#define TARGET gl_Layer = target\n layout(points) in; "
                          "layout(triangle_strip, max_vertices = 4) out;" SHADE BAR
                          "void main() { bar(0, gl_PrimitiveIDIn + 1, vec4(0), gl_PrimitiveIDIn); }");
    info.fragment = "layout(location = 0) in vec4 shade; layout(binding = 0) buffer b { uint counts[]; };"
                    "void main() { atomicAdd(counts[gl_Layer], 1); }";
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, layers, 1, 0, 0);
    vkCmdEndRenderPass(g->commands);
    gpu_run(g);
    for (uint32_t layer = 0; layer < layers; layer++)
        assert_int_equal(((const uint32_t *)counts.data)[layer], (layer + 1) * HEIGHT);
}

static void a_pass_without_attachments_shades_every_layer(void **state)
{
    expect_every_layer_shaded(*state, 5);
    expect_every_layer_shaded(gpu_only_tilewave(state), 1);
}

static void a_vertex_shader_chooses_among_16_viewports(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info =
        draw_screen_pipeline(FRAGMENT_OUTPUT "void main() { result = vec4(gl_ViewportIndex, 0, 0, 1); }");
    info.vertex = "#extension GL_ARB_shader_viewport_layer_array : require\n void main() {"
                  "gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); "
                  "gl_ViewportIndex = gl_InstanceIndex; }";
    info.viewport.width = WIDTH / 16.0f;
    info.more_viewports = 15;
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3, 16, 0, 0);
    expect_picture(draw_end(g, target), 0, ((vec4){(float)(int)(x / (WIDTH / 16)), 0, 0, 1}));
}

/* A strip of more triangles than one chunk has, whose last two cover the target. Restarts take no number. */
static void primitive_ids_count_across_restarts(void **state)
{
    gpu *g = *state;
    enum {
        STRIPS = 1000,
        LENGTH = 5
    };
    uint32_t *indices = arena_array(&g->memory, uint32_t, STRIPS *LENGTH);
    for (uint32_t i = 0; i < STRIPS * LENGTH; i++)
        indices[i] = i % LENGTH == LENGTH - 1 ? UINT32_MAX : i < (STRIPS - 1) * LENGTH ? 0 : i % LENGTH;
    gpu_image *target = draw_begin(g);
    pipeline_info info =
        draw_screen_pipeline(FRAGMENT_OUTPUT "void main() { result = vec4(gl_PrimitiveID / 2); }");
    info.vertex =
        "void main() { gl_Position = vec4(gl_VertexIndex % 2 * 2 - 1, gl_VertexIndex / 2 * 2 - 1, 0, 1); }";
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    info.assembly.primitiveRestartEnable = true;
    draw_use_pipeline(g, info);
    vkCmdBindIndexBuffer(g->commands, gpu_new_buffer(g, indices, STRIPS * LENGTH * sizeof *indices).handle, 0,
                         VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(g->commands, STRIPS * LENGTH, 1, 0, 0, 0);
    expect_picture(draw_end(g, target), 0, ((vec4){STRIPS - 1, STRIPS - 1, STRIPS - 1, STRIPS - 1}));
}

/* A NaN that arithmetic makes has other bits on other CPUs, and a flat varying would show them. */
static void a_computed_nan_has_the_same_bits_in_every_stage(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_screen_pipeline(
        "layout(location = 0) flat in float value;" FRAGMENT_OUTPUT
        "void main() { result = vec4(0, floatBitsToUint(value) == 0x7fc00000u, 0, 1); }");
    info.vertex =
        "layout(location = 0) out float value; void main() { value = sqrt(float(-1 - gl_VertexIndex));"
        "gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }";
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    expect_picture(draw_end(g, target), 0, GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(invocations_are_drawn_in_order),
        GPU_TEST(a_strip_gives_its_adjacent_vertices),
        GPU_TEST(primitives_choose_their_layer),
        GPU_TEST(a_layer_that_the_pass_lacks_is_the_first),
        GPU_TEST(a_pass_without_attachments_shades_every_layer),
        GPU_TEST(a_vertex_shader_chooses_among_16_viewports),
        GPU_TEST(primitive_ids_count_across_restarts),
        GPU_TEST(a_computed_nan_has_the_same_bits_in_every_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
