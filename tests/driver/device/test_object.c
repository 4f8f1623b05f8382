/* Tests what all objects have in common: memory, private data and null handles. */
#include "tests/driver/gpu.h"

static uint64_t private_data(gpu *g, VkPrivateDataSlot slot, VkObjectType type, const void *object)
{
    uint64_t value = 1;
    vkGetPrivateData(g->device, type, (uintptr_t)object, slot, &value);
    return value;
}

static VkPrivateDataSlot new_slot(gpu *g)
{
    return GPU_CREATE(g, PrivateDataSlot, INFO(VkPrivateDataSlotCreateInfo, PRIVATE_DATA_SLOT_CREATE_INFO));
}

static void private_data_belongs_to_a_slot_and_an_object(void **state)
{
    gpu *g = *state;
    VkPrivateDataSlot slot = new_slot(g), other = new_slot(g);
    CHECK(vkSetPrivateData(g->device, VK_OBJECT_TYPE_COMMAND_POOL, (uintptr_t)g->pool, slot, UINT64_MAX));
    CHECK(vkSetPrivateData(g->device, VK_OBJECT_TYPE_DEVICE, (uintptr_t)g->device, slot, 5));
    CHECK(vkSetPrivateData(g->device, VK_OBJECT_TYPE_DEVICE, (uintptr_t)g->device, slot, 6));
    assert_int_equal(private_data(g, slot, VK_OBJECT_TYPE_COMMAND_POOL, g->pool), UINT64_MAX);
    assert_int_equal(private_data(g, slot, VK_OBJECT_TYPE_DEVICE, g->device), 6);
    assert_int_equal(private_data(g, other, VK_OBJECT_TYPE_DEVICE, g->device), 0);
}

/* Every object lands at the one address, so that a new one could be mistaken for the last. */
static void *allocate_in_place(void *place, size_t size, size_t alignment, VkSystemAllocationScope scope)
{
    (void)size, (void)alignment, (void)scope;
    return place;
}

static void free_in_place(void *place, void *memory)
{
    assert_ptr_equal(memory, place);
}

static void a_new_object_inherits_no_private_data(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkPrivateDataSlot slot = new_slot(g);
    VkAllocationCallbacks callbacks = {arena_alloc(&g->memory, 1, 4096), allocate_in_place,
                                       .pfnFree = free_in_place};
    VkDescriptorSetLayout layout = GPU_CREATE(
        g, DescriptorSetLayout, INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO));
    VkDescriptorPool pool = GPU_CREATE(
        g, DescriptorPool, INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1));
    for (int i = 0; i < 32; i++) {
        VkFence fence;
        CHECK(vkCreateFence(g->device, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO), &callbacks, &fence));
        assert_int_equal(private_data(g, slot, VK_OBJECT_TYPE_FENCE, fence), 0);
        CHECK(vkSetPrivateData(g->device, VK_OBJECT_TYPE_FENCE, (uintptr_t)fence, slot, 7));
        vkDestroyFence(g->device, fence, &callbacks);

        VkDescriptorSet set;
        CHECK(vkAllocateDescriptorSets(g->device,
                                       INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = pool, .descriptorSetCount = 1,
                                            .pSetLayouts = &layout),
                                       &set));
        assert_int_equal(private_data(g, slot, VK_OBJECT_TYPE_DESCRIPTOR_SET, set), 0);
        CHECK(vkSetPrivateData(g->device, VK_OBJECT_TYPE_DESCRIPTOR_SET, (uintptr_t)set, slot, 7));
        CHECK(vkResetDescriptorPool(g->device, pool, 0));
    }
}

static void count_free(void *count, void *memory)
{
    (void)memory;
    ++*(int *)count;
}

static void destroying_a_null_handle_frees_nothing(void **state)
{
    gpu *g = *state;
    int frees = 0;
    VkAllocationCallbacks callbacks = {&frees, allocate_in_place, .pfnFree = count_free};
    vkDestroyBuffer(g->device, VK_NULL_HANDLE, &callbacks);
    vkDestroyCommandPool(g->device, VK_NULL_HANDLE, &callbacks);
    vkDestroyPipeline(g->device, VK_NULL_HANDLE, &callbacks);
    vkDestroyPipelineCache(g->device, VK_NULL_HANDLE, &callbacks);
    vkDestroyPrivateDataSlot(g->device, VK_NULL_HANDLE, &callbacks);
    vkFreeMemory(g->device, VK_NULL_HANDLE, &callbacks);
    assert_int_equal(frees, 0);
}

static void expect_same_needs(VkMemoryRequirements a, VkMemoryRequirements b)
{
    assert_int_equal(a.size, b.size);
    assert_int_equal(a.alignment, b.alignment);
    assert_int_equal(a.memoryTypeBits, b.memoryTypeBits);
}

static void requirements_are_known_before_creation(void **state)
{
    gpu *g = *state;
    VkMemoryRequirements after;
    VkMemoryDedicatedRequirements *dedicated = INFO(
        VkMemoryDedicatedRequirements, MEMORY_DEDICATED_REQUIREMENTS, .requiresDedicatedAllocation = true);
    VkMemoryRequirements2 *before = INFO(VkMemoryRequirements2, MEMORY_REQUIREMENTS_2, .pNext = dedicated);
    VkBufferCreateInfo *buffer =
        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = 1001, .usage = VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    vkGetDeviceBufferMemoryRequirements(
        g->device,
        INFO(VkDeviceBufferMemoryRequirements, DEVICE_BUFFER_MEMORY_REQUIREMENTS, .pCreateInfo = buffer),
        before);
    vkGetBufferMemoryRequirements(g->device, GPU_CREATE(g, Buffer, buffer), &after);
    expect_same_needs(before->memoryRequirements, after);
    assert_false(dedicated->requiresDedicatedAllocation);

    const gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                                  .format = VK_FORMAT_R8G8_UNORM,
                                                                  .extent = {37, 21, 1},
                                                                  .mipLevels = 3,
                                                                  .arrayLayers = 2});
    vkGetDeviceImageMemoryRequirements(
        g->device,
        INFO(VkDeviceImageMemoryRequirements, DEVICE_IMAGE_MEMORY_REQUIREMENTS, .pCreateInfo = &image->info),
        before);
    vkGetImageMemoryRequirements(g->device, image->handle, &after);
    expect_same_needs(before->memoryRequirements, after);
}

static VkDeviceSize heap_usage(gpu *g)
{
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget =
        INFO(VkPhysicalDeviceMemoryBudgetPropertiesEXT, PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    vkGetPhysicalDeviceMemoryProperties2(
        g->physical,
        INFO(VkPhysicalDeviceMemoryProperties2, PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = budget));
    assert_true(budget->heapBudget[0] > budget->heapUsage[0]);
    return budget->heapUsage[0];
}

static void the_budget_counts_what_is_allocated(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(
        g->device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = 12345), NULL, &memory));
    assert_int_equal(heap_usage(g), 12345);
    vkFreeMemory(g->device, memory, NULL);
    assert_int_equal(heap_usage(g), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(private_data_belongs_to_a_slot_and_an_object),
        GPU_TEST_UNVALIDATED(a_new_object_inherits_no_private_data),
        GPU_TEST_UNVALIDATED(destroying_a_null_handle_frees_nothing),
        GPU_TEST(requirements_are_known_before_creation),
        GPU_TEST_WITH(the_budget_counts_what_is_allocated, "VK_EXT_memory_budget"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
