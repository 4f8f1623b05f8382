/* Tests pipeline caches, programs that pipelines share, creation feedback and cache control. */
#include <pthread.h>

#include "tests/driver/draw.h"

static const VkPipelineCreateFlags no_compiling = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;

static VkPipelineCache new_cache(gpu *g)
{
    return GPU_CREATE(g, PipelineCache, INFO(VkPipelineCacheCreateInfo, PIPELINE_CACHE_CREATE_INFO));
}

/* Each call makes a new module. Shaders of one `size` are the same. */
static VkComputePipelineCreateInfo compute_info(gpu *g, int size, VkPipelineCreateFlags flags)
{
    size_t bytes;
    const uint32_t *words =
        draw_compile(g, shaderc_compute_shader,
                     arena_printf(&g->memory, "layout(local_size_x = %d) in; void main() {}", size), &bytes);
    return *INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .flags = flags,
                 .stage = *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                .module = draw_new_module(g, words, bytes), .pName = "main"),
                 .layout = GPU_CREATE(g, PipelineLayout,
                                      INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO)));
}

static VkResult create_and_destroy(gpu *g, VkPipelineCache cache, VkComputePipelineCreateInfo info)
{
    VkPipeline pipeline;
    VkResult result = vkCreateComputePipelines(g->device, cache, 1, &info, NULL, &pipeline);
    vkDestroyPipeline(g->device, pipeline, NULL);
    return result;
}

static bool is_cache_hit(gpu *g, VkPipelineCache cache, int size)
{
    VkPipelineCreationFeedback whole = {0}, stage = {.flags = ~0u};
    VkComputePipelineCreateInfo info = compute_info(g, size, 0);
    info.pNext = INFO(VkPipelineCreationFeedbackCreateInfo, PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
                      .pPipelineCreationFeedback = &whole, .pipelineStageCreationFeedbackCount = 1,
                      .pPipelineStageCreationFeedbacks = &stage);
    CHECK(create_and_destroy(g, cache, info));
    assert_true(whole.flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
    assert_int_not_equal(stage.flags, ~0u);
    return whole.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
}

static void a_cache_keeps_programs_and_passes_them_on(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkPipelineCache first, second = new_cache(g);
    CHECK(vkCreatePipelineCache(g->device, INFO(VkPipelineCacheCreateInfo, PIPELINE_CACHE_CREATE_INFO), NULL,
                                &first));
    assert_false(is_cache_hit(g, first, 1));
    assert_true(is_cache_hit(g, first, 1));
    assert_false(is_cache_hit(g, VK_NULL_HANDLE, 1));
    CHECK(vkMergePipelineCaches(g->device, second, 1, &first));
    assert_false(is_cache_hit(g, first, 2));
    vkDestroyPipelineCache(g->device, first, NULL);

    CHECK(create_and_destroy(g, second, compute_info(g, 1, no_compiling)));
    assert_int_equal(create_and_destroy(g, second, compute_info(g, 2, no_compiling)),
                     VK_PIPELINE_COMPILE_REQUIRED);
}

static void a_batch_goes_on_unless_told_to_return_early(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const VkComputePipelineCreateInfo infos[] = {
        compute_info(g, 1, no_compiling), compute_info(g, 1, 0), compute_info(g, 1, no_compiling),
        compute_info(g, 2, no_compiling | VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT),
        compute_info(g, 1, 0)};
    VkPipeline pipelines[COUNT_OF(infos)];
    memset(pipelines, 0xff, sizeof pipelines);
    assert_int_equal(
        vkCreateComputePipelines(g->device, VK_NULL_HANDLE, COUNT_OF(infos), infos, NULL, pipelines),
        VK_PIPELINE_COMPILE_REQUIRED);
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        assert_int_equal(pipelines[i] != VK_NULL_HANDLE, i == 1 || i == 2);
        vkDestroyPipeline(g->device, pipelines[i], NULL);
    }
}

static void shared_shaders_keep_their_own_constants_and_state(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_screen_pipeline(
        FRAGMENT_OUTPUT
        "layout(constant_id = 3) const float level = 0; void main() { result = vec4(level); }");
    const float levels[] = {0.25f, 0.5f, 0.25f, 1};
    for (size_t channel = 0; channel < COUNT_OF(levels); channel++) {
        info.constants = &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){3, 0, sizeof(float)},
                                                 sizeof(float), &levels[channel]};
        info.blend[0].colorWriteMask = 1u << channel;
        draw_use_pipeline(g, info);
        vkCmdDraw(g->commands, 3, 1, 0, 0);
    }
    expect_picture(draw_end(g, target), 0, (vec4){0.25f, 0.5f, 0.25f, 1});
}

typedef struct creator {
    gpu *g;
    VkPipelineCache cache;
    const VkComputePipelineCreateInfo *infos;
    int created;
    pthread_t thread;
} creator;

enum {
    CREATIONS = 32
};

/* The first shader stays in the cache, and the second comes and goes. */
static void *create_pipelines(void *argument)
{
    creator *c = argument;
    for (int i = 0; i < CREATIONS; i++)
        c->created +=
            create_and_destroy(c->g, i % 2 ? VK_NULL_HANDLE : c->cache, c->infos[i % 2]) == VK_SUCCESS;
    return NULL;
}

static void threads_share_a_cache(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const VkComputePipelineCreateInfo infos[] = {compute_info(g, 1, 0), compute_info(g, 2, 0)};
    VkPipelineCache cache = new_cache(g);
    creator creators[4];
    for (size_t i = 0; i < COUNT_OF(creators); i++) {
        creators[i] = (creator){.g = g, .cache = cache, .infos = infos};
        assert_int_equal(pthread_create(&creators[i].thread, NULL, create_pipelines, &creators[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(creators); i++) {
        pthread_join(creators[i].thread, NULL);
        assert_int_equal(creators[i].created, CREATIONS);
    }
    assert_true(is_cache_hit(g, cache, 1));
    assert_int_equal(create_and_destroy(g, cache, compute_info(g, 2, no_compiling)),
                     VK_PIPELINE_COMPILE_REQUIRED);
}

static void saved_data_starts_with_a_header(void **state)
{
    gpu *g = *state;
    VkPipelineCache cache = new_cache(g);
    size_t size = 0;
    CHECK(vkGetPipelineCacheData(g->device, cache, &size, NULL));
    VkPipelineCacheHeaderVersionOne *header = arena_alloc(&g->memory, 1, size);
    CHECK(vkGetPipelineCacheData(g->device, cache, &size, header));
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(g->physical, &properties);
    assert_int_equal(header->headerSize, sizeof *header);
    assert_memory_equal(header->pipelineCacheUUID, properties.pipelineCacheUUID, VK_UUID_SIZE);
    size = sizeof *header - 1;
    assert_int_equal(vkGetPipelineCacheData(g->device, cache, &size, header), VK_INCOMPLETE);
}

static VkPipelineCache restore_cache(gpu *g, const void *data, size_t size)
{
    return GPU_CREATE(g, PipelineCache,
                      INFO(VkPipelineCacheCreateInfo, PIPELINE_CACHE_CREATE_INFO, .initialDataSize = size,
                           .pInitialData = data));
}

static void saved_data_spares_another_device_the_compiling(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    void *first = NULL;
    gpu_set_up(&first);
    VkPipelineCache cache = new_cache(first);
    assert_false(is_cache_hit(first, cache, 1) || is_cache_hit(first, cache, 2));
    uint8_t data[8192];
    size_t size = sizeof data;
    CHECK(vkGetPipelineCacheData(((gpu *)first)->device, cache, &size, data));
    assert_int_equal(gpu_tear_down(&first), 0);

    /* Damage costs only the entry that it is in. */
    assert_int_equal(
        create_and_destroy(g, restore_cache(g, data, size - 1), compute_info(g, 2, no_compiling)),
        VK_PIPELINE_COMPILE_REQUIRED);
    data[size - 1] ^= 1;
    cache = restore_cache(g, data, size);
    assert_int_equal(create_and_destroy(g, cache, compute_info(g, 2, no_compiling)),
                     VK_PIPELINE_COMPILE_REQUIRED);
    assert_true(is_cache_hit(g, cache, 1));
    data[size - 1] ^= 1;
    CHECK(create_and_destroy(g, restore_cache(g, data, size), compute_info(g, 2, no_compiling)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_cache_keeps_programs_and_passes_them_on),
        GPU_TEST(a_batch_goes_on_unless_told_to_return_early),
        GPU_TEST(shared_shaders_keep_their_own_constants_and_state),
        GPU_TEST(threads_share_a_cache),
        GPU_TEST(saved_data_spares_another_device_the_compiling),
        GPU_TEST(saved_data_starts_with_a_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
