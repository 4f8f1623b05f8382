/* Tests compute pipelines and dispatches, and the calls of Vulkan 1.1 that a compute client uses. */
#include "tests/driver/draw.h"

#define WORDS_AT_0 "layout(binding = 0) buffer Words { uint words[]; };"

enum {
    WORD_COUNT = 1024
};

typedef struct bench {
    VkDescriptorSetLayout set_layout;
    VkDescriptorSet set;
    gpu_buffer buffer;
    uint32_t *words;
} bench;

/* Binds a zeroed buffer, through an update template. */
static bench bind_words(gpu *g)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo *layout =
        INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
             .pBindings = &binding);
    VkDescriptorSetLayoutSupport *support = INFO(VkDescriptorSetLayoutSupport, DESCRIPTOR_SET_LAYOUT_SUPPORT);
    vkGetDescriptorSetLayoutSupport(g->device, layout, support);
    assert_true(support->supported);

    bench b = {.set_layout = GPU_CREATE(g, DescriptorSetLayout, layout),
               .buffer = gpu_new_buffer(g, (uint32_t[WORD_COUNT]){0}, WORD_COUNT * sizeof(uint32_t))};
    b.words = b.buffer.data;
    draw_new_sets(g, layout, 1, &b.set);
    g->layout =
        GPU_CREATE(g, PipelineLayout,
                   INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                        .pSetLayouts = &b.set_layout, .pushConstantRangeCount = 1,
                        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 4}));
    VkDescriptorBufferInfo data[2] = {[1] = {b.buffer.handle, 0, VK_WHOLE_SIZE}};
    VkDescriptorUpdateTemplateEntry entry = {
        .descriptorCount = 1, .descriptorType = type, .offset = sizeof data[0]};
    VkDescriptorUpdateTemplate update =
        GPU_CREATE(g, DescriptorUpdateTemplate,
                   INFO(VkDescriptorUpdateTemplateCreateInfo, DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
                        .descriptorUpdateEntryCount = 1, .pDescriptorUpdateEntries = &entry,
                        .descriptorSetLayout = b.set_layout));
    vkUpdateDescriptorSetWithTemplate(g->device, b.set, update, data);
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, g->layout, 0, 1, &b.set, 0, NULL);
    return b;
}

static void finish(gpu *g)
{
    gpu_barrier(g);
    gpu_run(g);
}

static void each_workgroup_runs_once(void **state)
{
    gpu *g = *state;
    bench b = bind_words(g);
    draw_use_compute(
        g,
        WORDS_AT_0
        "layout(local_size_x_id = 0) in; layout(push_constant) uniform P { uint step; };"
        "void main() { uvec3 id = gl_WorkGroupID; atomicAdd(words[id.x + 10 * id.y + 100 * id.z], step); }",
        &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 0, 4}, 4, &(uint32_t){3}});
    vkCmdPushConstants(g->commands, g->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, &(uint32_t){5});
    vkCmdDispatch(g->commands, 7, 0, 1);
    vkCmdDispatchBase(g->commands, 2, 1, 3, 7, 9, 6);
    finish(g);
    for (unsigned i = 0; i < WORD_COUNT; i++) {
        bool ran = i % 10 - 2 < 7 && i / 10 % 10 >= 1 && i / 100 - 3 < 6;
        assert_int_equal(b.words[i], ran ? 15 : 0);
    }
}

static void indirect_counts_are_read_when_the_dispatch_runs(void **state)
{
    gpu *g = *state;
    bench b = bind_words(g);
    draw_use_compute(g, WORDS_AT_0 "void main() { words[1] = 2; words[2] = 3; words[3] = 4; }", NULL);
    vkCmdDispatch(g->commands, 1, 1, 1);
    gpu_barrier(g);
    draw_use_compute(g, WORDS_AT_0 "void main() { atomicAdd(words[8], gl_NumWorkGroups.z); }", NULL);
    vkCmdDispatchIndirect(g->commands, b.buffer.handle, 4);
    finish(g);
    assert_int_equal(b.words[8], 2 * 3 * 4 * 4);
}

/* The values that subgroups keep across a barrier are stored just after the shared variables, where a stray
 * write would corrupt them. */
static void wild_indices_stay_in_shared_memory(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    bench b = bind_words(g);
    draw_use_compute(
        g,
        "layout(local_size_x = 32) in;" WORDS_AT_0 "shared uint own[16];"
        "void main() { uint lane = gl_LocalInvocationIndex, kept = words[lane] + lane;"
        "uint i = 16 + (1 << lane); barrier(); own[i] = 1; own[-i] = 1; atomicOr(own[lane + 16], "
        "1); barrier();"
        "words[lane] = own[i] <= 1 ? kept : 99; }",
        NULL);
    vkCmdDispatch(g->commands, 1, 1, 1);
    finish(g);
    for (uint32_t lane = 0; lane < 32; lane++)
        assert_int_equal(b.words[lane], lane);
}

static void writes_past_the_buffer_are_dropped(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    bench b = bind_words(g);
    draw_use_compute(g,
                     WORDS_AT_0
                     "layout(local_size_x = 8) in; void main() { uint i = gl_LocalInvocationIndex;"
                     "words[1020 + i] = 7; words[i] = 1 + atomicAdd(words[1020 + i * i * i * 1000], 1); }",
                     NULL);
    vkCmdDispatch(g->commands, 1, 1, 1);
    finish(g);
    assert_memory_equal(b.words, ((uint32_t[]){8, 1, 1, 1, 1, 1, 1, 1, 0}), 9 * sizeof(uint32_t));
    assert_memory_equal(&b.words[1020], ((uint32_t[]){8, 7, 7, 7}), 4 * sizeof(uint32_t));
}

static void a_dispatch_can_sample(void **state)
{
    gpu *g = *state;
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R32_UINT,
                                                            .extent = {2, 1, 1},
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_write_image(g, image, 0, (uint32_t[]){11, 22}, 8);
    gpu_buffer out = gpu_new_buffer(g, NULL, 4);
    const descriptor descriptors[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {out.handle, 0, VK_WHOLE_SIZE}},
        draw_texture(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D},
                     (VkSamplerCreateInfo){0})};
    draw_bind(g, descriptors, 2);
    draw_use_compute(
        g,
        WORDS_AT_0
        "layout(binding = 1) uniform usampler2D s; layout(local_size_x = 2) in; void main() {"
        "uint x = textureLod(s, vec2(0.75), 0).x; barrier(); words[0] = x + texelFetch(s, ivec2(0), 0).x; }",
        NULL);
    vkCmdDispatch(g->commands, 1, 1, 1);
    finish(g);
    assert_int_equal(*(uint32_t *)out.data, 33);
}

static void subgroups_have_the_size_that_the_device_reports(void **state)
{
    gpu *g = *state;
    VkPhysicalDeviceSubgroupProperties *subgroups =
        INFO(VkPhysicalDeviceSubgroupProperties, PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    vkGetPhysicalDeviceProperties2(
        g->physical, INFO(VkPhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = subgroups));
    bench b = bind_words(g);
    draw_use_compute(g,
                     "#extension GL_KHR_shader_subgroup_arithmetic : require\n" WORDS_AT_0
                     "layout(local_size_x = 128) in; void main() { words[0] = gl_SubgroupSize; words[1] = "
                     "subgroupAdd(1); }",
                     NULL);
    vkCmdDispatch(g->commands, 1, 1, 1);
    finish(g);
    assert_int_equal(b.words[0], subgroups->subgroupSize);
    assert_int_equal(b.words[1], subgroups->subgroupSize);
}

static void too_large_a_workgroup_is_refused(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    bind_words(g);
    VkPipeline pipeline = (VkPipeline)g;
    assert_int_equal(draw_try_compute(g, "layout(local_size_x = 64, local_size_y = 32) in; void main() {}",
                                      NULL, &pipeline),
                     VK_ERROR_UNKNOWN);
    assert_null(pipeline);
    gpu_expect_message(g, "the workgroup size is 64x32x1");
}

static void the_device_is_a_group_of_one(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkPhysicalDeviceGroupProperties *group =
        INFO(VkPhysicalDeviceGroupProperties, PHYSICAL_DEVICE_GROUP_PROPERTIES);
    CHECK(vkEnumeratePhysicalDeviceGroups(g->instance, &(uint32_t){1}, group));
    assert_int_equal(group->physicalDeviceCount, 1);
    assert_ptr_equal(group->physicalDevices[0], g->physical);
    VkQueue queue;
    vkGetDeviceQueue2(g->device, INFO(VkDeviceQueueInfo2, DEVICE_QUEUE_INFO_2), &queue);
    assert_ptr_equal(queue, g->queue);
}

static void memory_binds_through_the_extensible_calls(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkBuffer buffer = GPU_CREATE(
        g, Buffer,
        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = 100, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT));
    VkMemoryDedicatedRequirements *dedicated = INFO(
        VkMemoryDedicatedRequirements, MEMORY_DEDICATED_REQUIREMENTS, .requiresDedicatedAllocation = true);
    VkMemoryRequirements2 *needs = INFO(VkMemoryRequirements2, MEMORY_REQUIREMENTS_2, .pNext = dedicated);
    vkGetBufferMemoryRequirements2(
        g->device, INFO(VkBufferMemoryRequirementsInfo2, BUFFER_MEMORY_REQUIREMENTS_INFO_2, .buffer = buffer),
        needs);
    assert_false(dedicated->requiresDedicatedAllocation);
    VkDeviceSize offset = needs->memoryRequirements.alignment;
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(g->device,
                           INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                                .allocationSize = offset + needs->memoryRequirements.size),
                           NULL, &memory));
    gpu_own(g, memory, (PFN_vkVoidFunction)vkFreeMemory);
    CHECK(vkBindBufferMemory2(g->device, 1,
                              INFO(VkBindBufferMemoryInfo, BIND_BUFFER_MEMORY_INFO, .buffer = buffer,
                                   .memory = memory, .memoryOffset = offset)));
    vkCmdFillBuffer(g->commands, buffer, 0, 4, 42);
    finish(g);
    uint32_t *words;
    CHECK(vkMapMemory(g->device, memory, offset, 4, 0, (void **)&words));
    assert_int_equal(*words, 42);
}

/* A chained scan: each workgroup spins until the one before it has published its total. */
static void a_workgroup_can_wait_for_an_earlier_one(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    bench b = bind_words(g);
    draw_use_compute(g,
                     "layout(binding = 0) coherent buffer Words { uint words[]; };"
                     "void main() { uint group = gl_WorkGroupID.x, before = 0;"
                     "    if (group > 0) { while (words[group - 1] == 0) {} before = words[group - 1]; }"
                     "    for (uint i = 0; i < 20000; i++) before = before * words[1023] + before;"
                     "    words[group] = before + 1; }",
                     NULL);
    vkCmdDispatch(g->commands, 1000, 1, 1);
    gpu_run(g);
    for (uint32_t i = 0; i < 1000; i++)
        assert_int_equal(b.words[i], i + 1);
}

static void expect_refusal(gpu *g, const char *shader, const char *message)
{
    VkPipeline pipeline;
    assert_int_equal(draw_try_compute(g, shader, NULL, &pipeline), VK_ERROR_UNKNOWN);
    gpu_expect_message(g, message);
}

/* Kernels are compiled at the dispatch, where a failure could only lose the device. So limits must be checked
 * when the pipeline is created. */
static void a_shader_past_a_limit_is_refused_with_its_pipeline(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    bind_words(g);
    const char *arrays = "", *sum = "0";
    for (unsigned i = 0; i < 17; i++) {
        arrays = arena_printf(&g->memory, "%s uint a%u[131072]; a%u[i] = %u;", arrays, i, i, i + 1);
        sum = arena_printf(&g->memory, "%s + a%u[i ^ 1]", sum, i);
    }
    const char *start =
        "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
        "layout(local_size_x = 64) in;" WORDS_AT_0 "void main() { uint i = words[gl_LocalInvocationIndex];";
    expect_refusal(g, arena_printf(&g->memory, "%s %s words[0] = subgroupAdd(%s); }", start, arrays, sum),
                   "the local arrays take more than");
    expect_refusal(g, arena_printf(&g->memory, "%s %s barrier(); words[0] = %s; }", start, arrays, sum),
                   "keeps across barriers");
    expect_refusal(g,
                   WORDS_AT_0 "\n#define TEN(x) x x x x x x x x x x\n"
                              "float hundred(float x) { TEN(TEN(x = atan(x, 1 - x);)) return x; }"
                              "void main() { float x = words[0]; TEN(TEN(x = hundred(hundred(x));))"
                              "    words[0] = uint(x); }",
                   "more than 400000 instructions");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(each_workgroup_runs_once),
        GPU_TEST(indirect_counts_are_read_when_the_dispatch_runs),
        GPU_TEST(wild_indices_stay_in_shared_memory),
        GPU_TEST(writes_past_the_buffer_are_dropped),
        GPU_TEST(a_dispatch_can_sample),
        GPU_TEST(subgroups_have_the_size_that_the_device_reports),
        GPU_TEST_UNVALIDATED(too_large_a_workgroup_is_refused),
        GPU_TEST(the_device_is_a_group_of_one),
        GPU_TEST(memory_binds_through_the_extensible_calls),
        GPU_TEST(a_workgroup_can_wait_for_an_earlier_one),
        GPU_TEST_UNVALIDATED(a_shader_past_a_limit_is_refused_with_its_pipeline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
