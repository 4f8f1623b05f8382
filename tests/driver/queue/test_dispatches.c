/* Dispatches with no barrier between them. Independent ones run side by side, and any others in order. */
#include <stdatomic.h>
#include <unistd.h>

#include "tests/driver/draw.h"

#define PRELUDE                                               \
    "#extension GL_EXT_buffer_reference : require\n"          \
    "layout(binding = 0) buffer A { uint a[]; };"             \
    "layout(binding = 1) buffer B { uint b[]; };"             \
    "layout(binding = 2, r32ui) uniform uimage2D image;"      \
    "layout(buffer_reference) buffer Pointer { uint word; };" \
    "layout(binding = 3) buffer P { Pointer to_a; };"

/* A zero that takes long enough for another thread to overtake the dispatch. */
#define SLOW_ZERO                       \
    "uint zero = gl_WorkGroupID.x + 1;" \
    "for (int i = 0; i < 500000; i++) zero = zero * zero + 2 * zero; zero = (zero + 1) & 1;"

typedef struct ordered_pair {
    const char *first, *second;
    uint32_t a, b; /* their first words afterwards; both start as 1 */
} ordered_pair;

static descriptor storage(gpu_buffer buffer)
{
    return (descriptor){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {buffer.handle, 0, VK_WHOLE_SIZE}};
}

static void check_order(gpu *g, const ordered_pair *pair)
{
    const uint32_t one = 1;
    gpu_buffer a = gpu_new_buffer(g, &one, sizeof one), b = gpu_new_buffer(g, &one, sizeof one);
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R32_UINT,
                                                            .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    gpu_write_image(g, image, 0, &one, sizeof one);
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    VkImageView view = gpu_new_view(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D});
    VkDeviceAddress address = vkGetBufferDeviceAddress(
        g->device, INFO(VkBufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO, .buffer = a.handle));
    const descriptor all[] = {storage(a),
                              storage(b),
                              {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .image = {NULL, view, image->layout}},
                              draw_storage(g, &address, sizeof address)};
    draw_bind(g, all, COUNT_OF(all));
    draw_dispatch(g, arena_printf(&g->memory, PRELUDE "void main() {" SLOW_ZERO "%s; }", pair->first));
    draw_dispatch(g, arena_printf(&g->memory, PRELUDE "void main() { %s; }", pair->second));
    gpu_run(g);
    if (*(uint32_t *)a.data != pair->a || *(uint32_t *)b.data != pair->b)
        fail_msg("`%s` overtook `%s`", pair->second, pair->first);
}

static void dependent_dispatches_keep_their_order(void **state)
{
    static const ordered_pair pairs[] = {
        {"a[zero] = 5", "b[0] = a[0]", 5, 5},
        {"b[0] = a[zero] + 1", "a[0] = 5", 5, 2},
        {"a[zero] = 4", "a[0] = 5", 5, 1},
        {"atomicAdd(a[zero], 4)", "b[0] = a[0]", 5, 5},
        {"imageStore(image, ivec2(zero), uvec4(5))", "b[0] = imageLoad(image, ivec2(0)).x", 1, 5},
        {"b[0] = imageLoad(image, ivec2(zero)).x + 1", "imageAtomicAdd(image, ivec2(0), 5)", 1, 2},
        {"to_a.word = zero + 5", "b[0] = a[0]", 5, 5},
        {"a[zero] = 5", "b[0] = to_a.word", 5, 5},
        {"b[0] = a[zero] + 1", "to_a.word = 5", 5, 2},
    };
    gpu *g = gpu_only_tilewave(state);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        check_order(g, &pairs[i]);
}

static void other_commands_wait_for_a_dispatch(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_buffer counts = gpu_new_buffer(g, (uint32_t[]){0, 1, 1}, sizeof(VkDispatchIndirectCommand));
    gpu_buffer sums = gpu_new_buffer(g, (uint32_t[2]){0}, sizeof(uint32_t[2]));
    draw_bind(g, (descriptor[]){storage(counts), storage(sums)}, 2);
    draw_dispatch(g, PRELUDE "void main() { a[0] = 3; }");
    draw_use_compute(g, PRELUDE "void main() { atomicAdd(b[0], 1); }", NULL);
    vkCmdDispatchIndirect(g->commands, counts.handle, 0);
    vkCmdCopyBuffer(g->commands, sums.handle, sums.handle, 1,
                    &(VkBufferCopy){0, sizeof(uint32_t), sizeof(uint32_t)});
    gpu_run(g);
    assert_int_equal(((uint32_t *)sums.data)[1], 3);
}

static void a_pass_and_a_dispatch_keep_their_order(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_buffer words = gpu_new_buffer(g, (uint32_t[3]){0}, sizeof(uint32_t[3]));
    draw_bind(g, (descriptor[]){storage(words)}, 1);
    draw_dispatch(g, PRELUDE "void main() { a[0] = 7; }");
    draw_begin(g);
    draw_everywhere(g, PRELUDE "void main() { a[1] = a[0]; }");
    vkCmdEndRenderPass(g->commands);
    draw_dispatch(g, PRELUDE "void main() { a[2] = a[1]; }");
    gpu_run(g);
    assert_int_equal(((uint32_t *)words.data)[2], 7);
}

/* Returns a set with a dynamic window into the buffer, and makes a layout for it and a word of push
 * constants. */
static VkDescriptorSet new_window(gpu *g, gpu_buffer buffer, size_t size)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    const VkDescriptorSetLayoutCreateInfo *info =
        INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
             .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL});
    VkDescriptorSet set;
    draw_new_sets(g, info, 1, &set);
    draw_write_descriptor(g, set, 0, 0, (descriptor){type, .buffer = {buffer.handle, 0, size}});
    VkDescriptorSetLayout layout = GPU_CREATE(g, DescriptorSetLayout, info);
    const VkPushConstantRange word = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(uint32_t)};
    g->layout =
        GPU_CREATE(g, PipelineLayout,
                   INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                        .pSetLayouts = &layout, .pushConstantRangeCount = 1, .pPushConstantRanges = &word));
    return set;
}

/* There are more than fit in a batch. They differ in their shaders, workgroups and shared memory. */
static void independent_dispatches_each_get_their_own_state(void **state)
{
    enum {
        COUNT = 150,
        WORDS = 64
    };
    gpu *g = *state;
    gpu_buffer results = gpu_new_buffer(g, (uint32_t[COUNT * WORDS]){0}, sizeof(uint32_t[COUNT][WORDS]));
    VkDescriptorSet set = new_window(g, results, sizeof(uint32_t[WORDS]));
    for (uint32_t i = 0; i < COUNT; i++) {
        vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, g->layout, 0, 1, &set, 1,
                                &(uint32_t){i * sizeof(uint32_t[WORDS])});
        if (i % 40 == 0)
            draw_use_compute(g,
                             arena_printf(&g->memory,
                                          "layout(local_size_x = %u) in; shared uint all[gl_WorkGroupSize.x];"
                                          "layout(binding = 0) buffer A { uint a[]; };"
                                          "layout(push_constant) uniform P { uint value; };"
                                          "void main() { all[gl_LocalInvocationIndex] = value; barrier();"
                                          "if (gl_LocalInvocationIndex == 0) a[gl_WorkGroupID.x] ="
                                          "all[gl_WorkGroupSize.x - 1] + gl_NumWorkGroups.x; }",
                                          i + 1),
                             NULL);
        vkCmdPushConstants(g->commands, g->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof i, &i);
        vkCmdDispatch(g->commands, i * 7 % WORDS, 1, 1);
    }
    gpu_run(g);
    const uint32_t *words = results.data;
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t workgroups = i * 7 % WORDS;
        for (uint32_t k = 0; k < WORDS; k++)
            assert_int_equal(words[i * WORDS + k], k < workgroups ? i + workgroups : 0);
    }
}

/* The first cannot end until the host has seen the second's result. */
static void independent_dispatches_run_side_by_side(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_buffer a = gpu_new_buffer(g, &(uint32_t){0}, sizeof(uint32_t));
    gpu_buffer b = gpu_new_buffer(g, &(uint32_t){0}, sizeof(uint32_t));
    draw_bind(g, (descriptor[]){storage(a), storage(b)}, 2);
    draw_dispatch(g, PRELUDE "void main() { while (atomicAdd(a[0], 0) == 0); }");
    draw_dispatch(g, PRELUDE "void main() { atomicAdd(b[0], 1); }");
    CHECK(vkEndCommandBuffer(g->commands));
    gpu_submit(g, g->commands, VK_NULL_HANDLE);
    const unsigned most_milliseconds = 20000;
    atomic_uint *release = a.data, *result = b.data;
    for (unsigned waited = 0; !*result && waited < most_milliseconds; waited++)
        usleep(1000);
    bool has_overtaken = *result;
    *release = 1;
    CHECK(vkQueueWaitIdle(g->queue));
    assert_true(has_overtaken);
}

int main(void)
{
    setenv("TILEWAVE_THREADS", "4", true);
    const struct CMUnitTest tests[] = {
        GPU_TEST_UNVALIDATED(dependent_dispatches_keep_their_order),
        GPU_TEST_UNVALIDATED(other_commands_wait_for_a_dispatch),
        GPU_TEST_UNVALIDATED(a_pass_and_a_dispatch_keep_their_order),
        GPU_TEST(independent_dispatches_each_get_their_own_state),
        GPU_TEST_UNVALIDATED(independent_dispatches_run_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
