/* Tests how values reach a shader: descriptor sets, push constants and specialization constants. */
#include "tests/driver/draw.h"

static const VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

enum {
    SLOT = 256, /* bytes: an offset that any device allows */
    SLOT_COUNT = 16
};

/* Each float in slot i is i. */
static VkBuffer new_slots(gpu *g)
{
    gpu_buffer buffer = gpu_new_buffer(g, NULL, SLOT * SLOT_COUNT);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        float *floats = (float *)((char *)buffer.data + slot * SLOT);
        for (size_t i = 0; i < SLOT / sizeof *floats; i++)
            floats[i] = slot;
    }
    return buffer.handle;
}

static descriptor slot_of(VkDescriptorType type, VkBuffer slots, int slot)
{
    return (descriptor){type, .buffer = {slots, slot * SLOT, SLOT}};
}

static void bind_sets(gpu *g, uint32_t first, uint32_t count, const VkDescriptorSet *sets,
                      uint32_t offset_count, const uint32_t *offsets)
{
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, first, count, sets,
                            offset_count, offsets);
}

static void dynamic_offsets_follow_set_and_binding_order(void **state)
{
    gpu *g = *state;
    const VkDescriptorType uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                           storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    const VkDescriptorSetLayoutBinding first[] = {{40, uniform, 2, stages, NULL},
                                                  {7, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stages, NULL},
                                                  {2, storage, 1, stages, NULL}};
    const VkDescriptorSetLayoutBinding second = {0, uniform, 1, stages, NULL};
    VkDescriptorSet sets[2];
    draw_new_sets(g,
                  (VkDescriptorSetLayoutCreateInfo[]){{.bindingCount = 3, .pBindings = first},
                                                      {.bindingCount = 1, .pBindings = &second}},
                  2, sets);
    VkBuffer slots = new_slots(g);
    draw_write_descriptor(g, sets[0], 2, 0, slot_of(storage, slots, 1));
    draw_write_descriptor(g, sets[0], 7, 0, slot_of(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, slots, 9));
    draw_write_descriptor(g, sets[0], 40, 0, slot_of(uniform, slots, 0));
    draw_write_descriptor(g, sets[0], 40, 1, slot_of(uniform, slots, 0));
    draw_write_descriptor(g, sets[1], 0, 0, slot_of(uniform, slots, 0));

    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.vertex = VERTEX_PRELUDE "layout(set = 1, binding = 0) uniform D { float d; };"
                                 "void main() { gl_Position = position; shade = color * d; }";
    info.fragment = FRAGMENT_PRELUDE
        "layout(binding = 2) readonly buffer A { float a; }; layout(binding = 7) uniform B { float b; };"
        "layout(binding = 40) uniform C { float v; } c[2]; void main() { result = vec4(a + 10 * b, c[0].v, "
        "c[1].v, shade.a); }";
    draw_use_pipeline(g, info);
    bind_sets(g, 0, 2, sets, 4, (uint32_t[]){1 * SLOT, 3 * SLOT, 4 * SLOT, 5 * SLOT});
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    bind_sets(g, 1, 1, &sets[1], 1, (uint32_t[]){6 * SLOT});
    draw_rectangle(g, (VkRect2D){{0, 0}, {30, HEIGHT}}, 0, RED);
    expect_picture(draw_end(g, target), 1e-5f, (vec4){92, 3, 4, x < 30 ? 6 : 5});
}

static void writes_and_copies_run_on_into_the_next_binding(void **state)
{
    gpu *g = *state;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    const VkDescriptorSetLayoutBinding bindings[] = {{1, type, 2, stages, NULL}, {0, type, 2, stages, NULL}};
    const VkDescriptorSetLayoutCreateInfo layout = {.bindingCount = COUNT_OF(bindings),
                                                    .pBindings = bindings};
    VkDescriptorSet sets[2];
    draw_new_sets(g, (VkDescriptorSetLayoutCreateInfo[]){layout, layout}, 2, sets);
    VkBuffer slots = new_slots(g);
    VkDescriptorBufferInfo buffers[4];
    for (int i = 0; i < 4; i++)
        buffers[i] = slot_of(type, slots, i + 1).buffer;
    draw_write_descriptor(g, sets[0], 0, 0, slot_of(type, slots, 9));
    vkUpdateDescriptorSets(g->device, 1,
                           INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = sets[1],
                                .descriptorCount = 4, .descriptorType = type, .pBufferInfo = buffers),
                           1,
                           INFO(VkCopyDescriptorSet, COPY_DESCRIPTOR_SET, .srcSet = sets[1],
                                .dstSet = sets[0], .dstArrayElement = 1, .descriptorCount = 3));
    bind_sets(g, 0, 1, sets, 0, NULL);
    gpu_image *target = draw_begin(g);
    draw_everywhere(
        g, FRAGMENT_OUTPUT
        "layout(binding = 0) uniform A { float v; } a[2]; layout(binding = 1) uniform B { float v; } b[2];"
        "void main() { result = vec4(a[0].v, a[1].v, b[0].v, b[1].v); }");
    expect_picture(draw_end(g, target), 0, (vec4){9, 1, 2, 3});
}

static void arrays_of_buffers_are_indexed_at_run_time(void **state)
{
    gpu *g = *state;
    const VkDescriptorSetLayoutBinding bindings[] = {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 4, stages, NULL},
                                                     {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 4, stages, NULL}};
    VkDescriptorSet set;
    draw_new_sets(g, &(VkDescriptorSetLayoutCreateInfo){.bindingCount = 2, .pBindings = bindings}, 1, &set);
    VkBuffer slots = new_slots(g);
    for (int i = 0; i < 8; i++)
        draw_write_descriptor(g, set, i / 4, i % 4, slot_of(bindings[i / 4].descriptorType, slots, i));
    bind_sets(g, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(g->commands, g->layout, stages, 0, 4, &(int32_t){2});
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT "layout(push_constant) uniform P { int n; };"
                                       "layout(binding = 0) uniform A { float v; } a[4]; layout(binding = 1) "
                                       "readonly buffer B { float v; } b[4];"
                                       "void main() { result = vec4(a[n].v, b[n + 1].v, 0, 0); for (int i = "
                                       "0; i <= n; i++) result.z += b[i].v; }");
    expect_picture(draw_end(g, target), 0, (vec4){2, 7, 15, 0});
}

/* The texture is one red texel, which shows at (2, 2) unless the sampler has a border. */
static void samplers_are_separate_combined_or_immutable(void **state)
{
    gpu *g = *state;
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R8_UNORM,
                                                            .extent = {1, 1, 1},
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_write_image(g, image, 0, "\xff", 1);
    const VkImageViewCreateInfo view = {.viewType = VK_IMAGE_VIEW_TYPE_2D};
    descriptor repeating = draw_texture(g, image, view, (VkSamplerCreateInfo){0});
    descriptor bordered = draw_texture(
        g, image, view, (VkSamplerCreateInfo){.addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER});
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, stages, NULL},
        {1, VK_DESCRIPTOR_TYPE_SAMPLER, 2, stages, NULL},
        {2, VK_DESCRIPTOR_TYPE_SAMPLER, 1, stages, &repeating.image.sampler},
        {3, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, stages, &bordered.image.sampler}};
    VkDescriptorSet set;
    draw_new_sets(
        g, &(VkDescriptorSetLayoutCreateInfo){.bindingCount = COUNT_OF(bindings), .pBindings = bindings}, 1,
        &set);
    draw_write_descriptor(g, set, 0, 0,
                          (descriptor){VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, .image = repeating.image});
    draw_write_descriptor(g, set, 1, 0, (descriptor){VK_DESCRIPTOR_TYPE_SAMPLER, .image = repeating.image});
    draw_write_descriptor(g, set, 1, 1, (descriptor){VK_DESCRIPTOR_TYPE_SAMPLER, .image = bordered.image});
    draw_write_descriptor(g, set, 3, 0, repeating);
    bind_sets(g, 0, 1, &set, 0, NULL);
    gpu_image *target = draw_begin(g);
    draw_everywhere(
        g, FRAGMENT_OUTPUT
        "layout(binding = 0) uniform texture2D image; layout(binding = 1) uniform sampler written[2];"
        "layout(binding = 2) uniform sampler immutable; layout(binding = 3) uniform sampler2D combined;"
        "float red(sampler s) { return texture(sampler2D(image, s), vec2(2)).r; }"
        "void main() { result = vec4(red(written[0]), red(written[1]), red(immutable), texture(combined, "
        "vec2(2)).r); }");
    expect_picture(draw_end(g, target), 0, (vec4){1, 0, 1, 0});
}

static void each_draw_sees_the_push_constants_of_its_time(void **state)
{
    gpu *g = *state;
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
#define PUSHED "layout(push_constant) uniform P { float first; layout(offset = 112) float last[4]; };"
    info.vertex = VERTEX_PRELUDE PUSHED "void main() { gl_Position = position; shade = color * first; }";
    info.fragment = FRAGMENT_PRELUDE PUSHED
        "void main() { result = vec4(shade.x, last[int(gl_FragCoord.x) % 4], 0, 0); }";
    draw_use_pipeline(g, info);
    vkCmdPushConstants(g->commands, g->layout, stages, 0, 128, (float[32]){[28] = 5, 6, 7, 8});
    for (int y = 0; y < HEIGHT; y++) {
        vkCmdPushConstants(g->commands, g->layout, stages, 0, 4, &(float){y});
        draw_rectangle(g, (VkRect2D){{0, y}, {WIDTH, 1}}, 0, RED);
    }
    expect_picture(draw_end(g, target), 1e-4f, (vec4){y, 5 + x % 4});
}

static void specialization_constants_replace_their_defaults(void **state)
{
    gpu *g = *state;
    const struct {
        int32_t count;
        VkBool32 flag;
        float scale;
    } data = {-3, true, 2.5f};
    const VkSpecializationMapEntry entries[] = {{9, 8, 4}, {0, 0, 4}, {4, 4, 4}, {77, 0, 4}};
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_screen_pipeline(
        FRAGMENT_OUTPUT
        "layout(constant_id = 0) const int count = 1; layout(constant_id = 4) const bool flag = false;"
        "layout(constant_id = 9) const float scale = 1; layout(constant_id = 5) const float untouched = 7;"
        "const int twice = 2 * count; void main() { result = vec4(twice, flag, scale, untouched); }");
    info.constants = &(VkSpecializationInfo){COUNT_OF(entries), entries, sizeof data, &data};
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    expect_picture(draw_end(g, target), 0, (vec4){-6, 1, 2.5f, 7});
}

/* Vulkan also allows any value from inside the buffer's memory. Tilewave promises zero. */
static void reads_past_a_descriptors_range_give_zero(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkBuffer slots = new_slots(g);
    draw_bind(g,
              (descriptor[]){slot_of(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, slots, 3),
                             slot_of(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, slots, 4)},
              2);
    gpu_image *target = draw_begin(g);
    draw_everywhere(
        g, FRAGMENT_OUTPUT
        "layout(binding = 0) readonly buffer A { float a[]; }; layout(binding = 1) uniform B { vec4 b[100]; "
        "};"
        "void main() { int x = int(gl_FragCoord.x);"
        "  result = vec4(a[x - 5], b[x].w, b[16].x + a[a.length()] + a[100000000 + x], a.length()); }");
    expect_picture(draw_end(g, target), 0, (vec4){x >= 5 && x < 69 ? 3 : 0, x < 16 ? 4 : 0, 0, 64});
}

static void a_full_pool_says_so_until_sets_return(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkDescriptorSetLayout layout = GPU_CREATE(
        g, DescriptorSetLayout, INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO));
    VkDescriptorPool pool = GPU_CREATE(
        g, DescriptorPool,
        INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
             .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT, .maxSets = 3, .poolSizeCount = 1,
             .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_SAMPLER, 1}));
    VkDescriptorSetAllocateInfo *two =
        INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
             .descriptorSetCount = 2, .pSetLayouts = (VkDescriptorSetLayout[]){layout, layout});
    VkDescriptorSet sets[2], more[2];
    CHECK(vkAllocateDescriptorSets(g->device, two, sets));
    assert_int_equal(vkAllocateDescriptorSets(g->device, two, more), VK_ERROR_OUT_OF_POOL_MEMORY);
    CHECK(vkFreeDescriptorSets(g->device, pool, 1, sets));
    CHECK(vkAllocateDescriptorSets(g->device, two, more));
    CHECK(vkResetDescriptorPool(g->device, pool, 0));
    CHECK(vkAllocateDescriptorSets(g->device, two, sets));
}

/* One binding is an array whose elements are a storage buffer and a uniform buffer. */
static void a_mutable_descriptor_takes_the_type_that_is_written(void **state)
{
    gpu *g = *state;
    const VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER};
    VkDescriptorSet set;
    draw_new_sets(
        g,
        &(VkDescriptorSetLayoutCreateInfo){
            .bindingCount = 1,
            .pBindings = &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_MUTABLE_EXT, 2,
                                                         VK_SHADER_STAGE_ALL, NULL},
            .pNext = INFO(VkMutableDescriptorTypeCreateInfoEXT, MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT,
                          .mutableDescriptorTypeListCount = 1,
                          .pMutableDescriptorTypeLists =
                              &(VkMutableDescriptorTypeListEXT){COUNT_OF(types), types})},
        1, &set);
    for (uint32_t i = 0; i < COUNT_OF(types); i++) {
        gpu_buffer buffer = gpu_new_buffer(g, i ? &GREEN : &RED, sizeof(vec4));
        draw_write_descriptor(g, set, 0, i,
                              (descriptor){types[i], .buffer = {buffer.handle, 0, VK_WHOLE_SIZE}});
    }
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, 0, 1, &set, 0, NULL);
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT "layout(binding = 0) readonly buffer S { vec4 v; } s[2]; "
                                       "layout(binding = 0) uniform U { vec4 v; } u[2];"
                                       "void main() { result = s[0].v + 2 * u[1].v; }");
    expect_picture(draw_end(g, target), 0, RED + 2 * GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST_RECENT(a_mutable_descriptor_takes_the_type_that_is_written),
        GPU_TEST(dynamic_offsets_follow_set_and_binding_order),
        GPU_TEST(writes_and_copies_run_on_into_the_next_binding),
        GPU_TEST(arrays_of_buffers_are_indexed_at_run_time),
        GPU_TEST(samplers_are_separate_combined_or_immutable),
        GPU_TEST(each_draw_sees_the_push_constants_of_its_time),
        GPU_TEST(specialization_constants_replace_their_defaults),
        GPU_TEST(reads_past_a_descriptors_range_give_zero),
        GPU_TEST(a_full_pool_says_so_until_sets_return),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
