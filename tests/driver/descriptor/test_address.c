/* Tests buffer device addresses in shaders, and the 64-bit atomics and memory model that go with them. */
#include "tests/driver/draw.h"

#define NODES                                                                          \
    "#extension GL_EXT_buffer_reference2 : require\n"                                  \
    "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"                   \
    "#extension GL_EXT_shader_atomic_int64 : require\n"                                \
    "#extension GL_KHR_memory_scope_semantics : require\n"                             \
    "layout(buffer_reference) buffer Node;"                                            \
    "layout(buffer_reference, buffer_reference_align = 8) buffer Node {"               \
    "    Node next; uint64_t total; int16_t small; float16_t fraction; uint count; };" \
    "layout(push_constant) uniform Roots { Node first; };"

typedef struct node {
    VkDeviceAddress next;
    uint64_t total;
    int16_t small;
    uint16_t fraction;
    uint32_t count;
} node;

enum {
    NODE_COUNT = 8,
    ONE_HALF = 0x3800,
};

static const VkRect2D scissor = {{3, 5}, {9, 7}}; /* its edges cut through quads */

/* Links each node to the one before it, and pushes the last one's address. */
static node *push_list(gpu *g)
{
    gpu_buffer buffer = gpu_new_buffer(g, NULL, NODE_COUNT * sizeof(node));
    VkDeviceAddress start = vkGetBufferDeviceAddress(
        g->device, INFO(VkBufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer.handle));
    node *nodes = buffer.data;
    VkDeviceAddress last = 0;
    for (int i = 0; i < NODE_COUNT; i++) {
        nodes[i] = (node){.next = last, .small = (int16_t)-i, .fraction = ONE_HALF};
        last = start + i * sizeof(node);
    }
    vkCmdPushConstants(g->commands, g->layout, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, 0,
                       sizeof last, &last);
    return nodes;
}

/* Draws one triangle that covers the scissor rectangle. */
static const vec4 *draw_with_list(gpu *g, pipeline_info pipeline, const node **nodes)
{
    gpu_image *target = draw_begin(g);
    pipeline.scissor = scissor;
    draw_use_pipeline(g, pipeline);
    *nodes = push_list(g);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    return draw_end(g, target);
}

static void a_discarded_lane_does_not_follow_its_null_address(void **state)
{
    const node *nodes;
    const vec4 *pixels = draw_with_list(
        *state,
        draw_screen_pipeline(NODES FRAGMENT_OUTPUT
                             "void main() { Node n = first;"
                             "for (int i = 0; i < int(gl_FragCoord.x) && uint64_t(n) != 0; i++) n = n.next;"
                             "if (uint64_t(n) == 0) discard;"
                             "result = vec4(n.small, n.fraction, (first - 2).small, 1); }"),
        &nodes);
    expect_picture(pixels, 0,
                   draw_contains(scissor, x, y) && x < NODE_COUNT
                       ? (vec4){x + 1 - NODE_COUNT, 0.5f, 3 - NODE_COUNT, 1}
                       : BLANK);
}

static void helper_lanes_write_nothing_through_an_address(void **state)
{
    const node *nodes;
    draw_with_list(*state,
                   draw_screen_pipeline("#pragma use_vulkan_memory_model\n" NODES FRAGMENT_OUTPUT
                                        "void main() { if (gl_HelperInvocation) first.next.count = 1;"
                                        "atomicAdd(first.total, 0x100000001ul, gl_ScopeDevice,"
                                        "          gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);"
                                        "first.count = 5; result = vec4(1); }"),
                   &nodes);
    assert_int_equal(nodes[NODE_COUNT - 1].total, 0x100000001 * scissor.extent.width * scissor.extent.height);
    assert_int_equal(nodes[NODE_COUNT - 1].count, 5);
    assert_int_equal(nodes[NODE_COUNT - 2].count, 0);
}

static void each_vertex_writes_through_an_address_once(void **state)
{
    pipeline_info pipeline = draw_screen_pipeline(FRAGMENT_OUTPUT "void main() { result = vec4(1); }");
    pipeline.vertex =
        NODES "void main() { atomicAdd((first - gl_VertexIndex).count, 1); gl_Position = vec4(0); }";
    const node *nodes;
    draw_with_list(gpu_only_tilewave(state), pipeline, &nodes);
    for (int i = 0; i < NODE_COUNT; i++)
        assert_int_equal(nodes[i].count, i >= NODE_COUNT - 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_discarded_lane_does_not_follow_its_null_address),
        GPU_TEST(helper_lanes_write_nothing_through_an_address),
        GPU_TEST(each_vertex_writes_through_an_address_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
