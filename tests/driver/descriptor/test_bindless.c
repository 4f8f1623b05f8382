/* Tests descriptor indexing (bindless resources): images, samplers and buffers that a shader chooses as it
 * runs. */
#include "tests/driver/draw.h"

#define NONUNIFORM "#extension GL_EXT_nonuniform_qualifier : require\n"

static const VkDescriptorType combined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                              storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

static void bind_set(gpu *g, VkDescriptorSet set)
{
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, 0, 1, &set, 0, NULL);
}

/* Binds a set with an array of `length` for each type, and writes these to it in order. */
static void bind_arrays(gpu *g, const VkDescriptorType *types, uint32_t type_count,
                        const descriptor *elements, uint32_t length)
{
    VkDescriptorSetLayoutBinding bindings[2];
    for (uint32_t i = 0; i < type_count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, types[i], length, VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSet set;
    draw_new_sets(g, &(VkDescriptorSetLayoutCreateInfo){.bindingCount = type_count, .pBindings = bindings}, 1,
                  &set);
    for (uint32_t i = 0; i < type_count * length; i++) {
        descriptor element = elements[i % length];
        element.type = types[i / length];
        draw_write_descriptor(g, set, i / length, i % length, element);
    }
    bind_set(g, set);
}

static gpu_image *new_image(gpu *g, VkFormat format, uint32_t size, uint32_t levels)
{
    return gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                .format = format,
                                                .extent = {size, size, 1},
                                                .mipLevels = levels,
                                                .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
}

static descriptor flat_texture(gpu *g, vec4 color, VkSamplerCreateInfo sampler)
{
    gpu_image *image = new_image(g, VK_FORMAT_R32G32B32A32_SFLOAT, 1, 1);
    gpu_write_image(g, image, 0, &color, sizeof color);
    return draw_texture(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D}, sampler);
}

/* Each kind of texture has its own format, size and sampler, and noise in every mip level. */
static descriptor noise_texture(gpu *g, unsigned kind)
{
    static const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB,
                                       VK_FORMAT_A2B10G10R10_UNORM_PACK32};
    uint32_t size = 8 << kind, words[32 * 32];
    gpu_image *image = new_image(g, formats[kind], size, 4);
    for (uint32_t level = 0; level < 4; level++) {
        for (uint32_t i = 0; i < COUNT_OF(words); i++)
            words[i] = (i * i + level * 77 + kind) * 2654435761u;
        gpu_write_image(g, image, level, words, sizeof words[0] * (size >> level) * (size >> level));
    }
    return draw_texture(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D},
                        (VkSamplerCreateInfo){.magFilter = VK_FILTER_LINEAR,
                                              .minFilter = kind != 1 ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                                              .mipmapMode = kind % 2 == 0,
                                              .addressModeU = kind,
                                              .maxLod = VK_LOD_CLAMP_NONE});
}

static vec4 *picture_of(gpu *g, const char *fragment)
{
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, fragment);
    return draw_end(g, target);
}

/* The descriptor index varies inside every quad, and the LOD varies across the picture. */
#define LOOK_UP_PRELUDE                                                                                     \
    NONUNIFORM FRAGMENT_OUTPUT                                                                              \
        "layout(binding = 0) uniform texture2D images[3]; layout(binding = 1) uniform sampler samplers[3];" \
        "vec4 look(texture2D t, sampler s) { vec2 p = gl_FragCoord.xy * gl_FragCoord.x / 900;"              \
        "  return texture(sampler2D(t, s), p) + textureSize(sampler2D(t, s), 1).x; }"                       \
        "void main() { int i = int(gl_FragCoord.x + 2 * gl_FragCoord.y) % 3;"

static void chosen_textures_give_the_bits_of_known_ones(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const descriptor textures[] = {noise_texture(g, 0), noise_texture(g, 1), noise_texture(g, 2)};
    bind_arrays(g, (VkDescriptorType[]){VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_SAMPLER}, 2,
                textures, 3);
    const vec4 *chosen = picture_of(
        g, LOOK_UP_PRELUDE "result = look(images[nonuniformEXT(i)], samplers[nonuniformEXT(2 - i)]); }");
    bind_arrays(g, (VkDescriptorType[]){VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_SAMPLER}, 2,
                textures, 3);
    const vec4 *known = picture_of(
        g, LOOK_UP_PRELUDE "vec4 a = look(images[0], samplers[2]), b = look(images[1], samplers[1]),"
                           "c = look(images[2], samplers[0]); result = i == 0 ? a : i == 1 ? b : c; }");
    assert_true(known[0][0] >= 4);
    assert_memory_equal(chosen, known, PIXELS * sizeof *known);
}

/* There are more texture states here than the driver compiles specialized kernels for. */
static void each_of_many_texture_states_draws_with_its_own(void **state)
{
    gpu *g = *state;
    descriptor textures[12];
    for (unsigned i = 0; i < COUNT_OF(textures); i++)
        textures[i] = flat_texture(g, (vec4){i, 0, 0, 1},
                                   (VkSamplerCreateInfo){.addressModeU = i % 4, .addressModeV = i / 4});
    gpu_image *target = draw_begin(g);
    for (int i = 0; i < (int)COUNT_OF(textures); i++) {
        draw_bind(g, &textures[i], 1);
        pipeline_info info = draw_default_pipeline();
        info.fragment = FRAGMENT_PRELUDE "layout(binding = 0) uniform sampler2D t;"
                                         "void main() { result = texture(t, vec2(1.5)); }";
        if (i == 0)
            draw_use_pipeline(g, info);
        draw_rectangle(g, (VkRect2D){{7 * i, 0}, {7, HEIGHT}}, 0, RED);
    }
    expect_picture(draw_end(g, target), 0,
                   x / 7 % 4 == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER ? BLANK
                                                                        : (vec4){(int)(x / 7), 0, 0, 1});
}

enum {
    LONG_ARRAY = 500000,
    LARGE_SIZE = 64 << 20, /* of memory, which goes back to the system when it is freed */
};

/* Eight buffers, then textures with a variable count. */
static VkDescriptorSet new_bindless_set(gpu *g)
{
    const VkDescriptorBindingFlags loose =
        VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT | VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT;
    const VkDescriptorBindingFlags flags[] = {loose,
                                              loose | VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT};
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, storage, 8, VK_SHADER_STAGE_ALL, NULL}, {1, combined, 2 * LONG_ARRAY, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayout layout =
        GPU_CREATE(g, DescriptorSetLayout,
                   INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                        .pNext = INFO(VkDescriptorSetLayoutBindingFlagsCreateInfo,
                                      DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, .bindingCount = 2,
                                      .pBindingFlags = flags),
                        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                        .bindingCount = 2, .pBindings = bindings));
    g->layout = GPU_CREATE(g, PipelineLayout,
                           INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                .pSetLayouts = &layout));
    const VkDescriptorPoolSize sizes[] = {{storage, 8}, {combined, LONG_ARRAY}};
    VkDescriptorPool pool = GPU_CREATE(g, DescriptorPool,
                                       INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                            .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                            .maxSets = 1, .poolSizeCount = 2, .pPoolSizes = sizes));
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(
        g->device,
        INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
             .pNext = INFO(VkDescriptorSetVariableDescriptorCountAllocateInfo,
                           DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, .descriptorSetCount = 1,
                           .pDescriptorCounts = &(uint32_t){LONG_ARRAY}),
             .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &layout),
        &set));
    return set;
}

#define BINDLESS_PRELUDE                                                                      \
    NONUNIFORM FRAGMENT_OUTPUT "layout(binding = 0) readonly buffer B { vec4 v; } buffers[];" \
                               "layout(binding = 1) uniform sampler2D textures[];"

static void a_long_array_is_written_after_it_is_bound(void **state)
{
    gpu *g = *state;
    VkDescriptorSet set = new_bindless_set(g);
    descriptor red = flat_texture(g, RED, (VkSamplerCreateInfo){0}),
               green = flat_texture(g, GREEN, (VkSamplerCreateInfo){0});
    bind_set(g, set);
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, BINDLESS_PRELUDE "void main() { ivec2 odd = ivec2(gl_FragCoord.xy) & 1;"
                                        "  result = texture(textures[nonuniformEXT(odd.x * 499999)], vec2(0))"
                                        "    * buffers[nonuniformEXT(odd.y * 7)].v; }");
    draw_write_descriptor(g, set, 1, 0, red);
    draw_write_descriptor(g, set, 1, LONG_ARRAY - 1, green);
    draw_write_descriptor(g, set, 0, 0, draw_storage(g, &(vec4){2, 2, 2, 2}, sizeof(vec4)));
    draw_write_descriptor(g, set, 0, 7, draw_storage(g, &(vec4){3, 3, 3, 3}, sizeof(vec4)));
    expect_picture(draw_end(g, target), 0, (x % 2 ? GREEN : RED) * (y % 2 ? 3.0f : 2.0f));
}

/* Leaves element 1 of both arrays referring to objects and memory that have been destroyed. */
static void write_stale_descriptors(gpu *g, VkDescriptorSet set, VkSampler sampler)
{
    VkDeviceMemory memory;
    VkBuffer buffer;
    CHECK(vkAllocateMemory(g->device,
                           INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = LARGE_SIZE),
                           NULL, &memory));
    CHECK(vkCreateBuffer(g->device,
                         INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = sizeof(vec4),
                              .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
                         NULL, &buffer));
    CHECK(vkBindBufferMemory(g->device, buffer, memory, LARGE_SIZE / 2));
    VkImage image = GPU_CREATE(g, Image, &new_image(g, VK_FORMAT_R8G8B8A8_UNORM, 1, 1)->info);
    CHECK(vkBindImageMemory(g->device, image, memory, LARGE_SIZE / 4));
    VkImageView view;
    CHECK(vkCreateImageView(g->device,
                            INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = image,
                                 .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = VK_FORMAT_R8G8B8A8_UNORM,
                                 .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}),
                            NULL, &view));
    draw_write_descriptor(g, set, 0, 1, (descriptor){storage, .buffer = {buffer, 0, VK_WHOLE_SIZE}});
    draw_write_descriptor(g, set, 1, 1,
                          (descriptor){combined, .image = {sampler, view, VK_IMAGE_LAYOUT_GENERAL}});
    vkDestroyImageView(g->device, view, NULL);
    vkDestroyBuffer(g->device, buffer, NULL);
    vkFreeMemory(g->device, memory, NULL);
}

/* The first branch is never taken, and would be hoisted if it could be. Inactive lanes of the second have the
 * stale index. */
static void stale_descriptors_that_are_not_used_are_not_read(void **state)
{
    gpu *g = *state;
    VkDescriptorSet set = new_bindless_set(g);
    descriptor green = flat_texture(g, GREEN, (VkSamplerCreateInfo){0});
    draw_write_descriptor(g, set, 1, 0, green);
    draw_write_descriptor(g, set, 0, 0, draw_storage(g, &RED, sizeof RED));
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(
        g, draw_screen_pipeline(
               BINDLESS_PRELUDE
               "void main() { int i = int(gl_FragCoord.x) & 1; result = vec4(0);"
               "  if (gl_FragCoord.x < 0) result = buffers[1].v + texelFetch(textures[1], ivec2(0), 0);"
               "  if (i == 0) result += buffers[nonuniformEXT(i)].v"
               "    + textureLod(textures[nonuniformEXT(i)], vec2(0), 0); }"));
    write_stale_descriptors(g, set, green.image.sampler);
    bind_set(g, set);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    expect_picture(draw_end(g, target), 0, x % 2 ? BLANK : RED + GREEN);
}

static void null_descriptors_read_as_zeros_and_have_no_size(void **state)
{
    gpu *g = *state;
    descriptor elements[] = {flat_texture(g, RED, (VkSamplerCreateInfo){0}), {0}};
    elements[0].buffer = draw_storage(g, &(float){5}, sizeof(float)).buffer;
    elements[1] = (descriptor){.buffer.range = VK_WHOLE_SIZE, .image.sampler = elements[0].image.sampler};
    bind_arrays(g, (VkDescriptorType[]){combined, storage}, 2, elements, 2);
    const vec4 *pixels = picture_of(
        g, NONUNIFORM FRAGMENT_OUTPUT
        "layout(binding = 0) uniform sampler2D t[2]; layout(binding = 1) buffer B { float v[]; } b[2];"
        "float all_of(sampler2D s) { return texture(s, vec2(0)).a + textureSize(s, 0).x + "
        "textureQueryLevels(s); }"
        "void main() { int i = int(gl_FragCoord.x) & 1; b[1].v[0] = 9;"
        "  result = vec4(all_of(t[nonuniformEXT(i)]), all_of(t[1]), b[nonuniformEXT(i)].v[0], "
        "b[1].v.length()); }");
    expect_picture(pixels, 0, x % 2 ? BLANK : (vec4){3, 0, 5, 0});
}

/* The rectangle's edges cut through quads, whose helper lanes must add nothing. */
static void each_lane_writes_to_the_image_that_it_chose(void **state)
{
    gpu *g = *state;
    gpu_image *images[3];
    descriptor elements[3];
    for (unsigned i = 0; i < 3; i++) {
        images[i] = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                         .format = VK_FORMAT_R32_UINT,
                                                         .extent = {1, 1, 1},
                                                         .usage = VK_IMAGE_USAGE_STORAGE_BIT});
        gpu_write_image(g, images[i], 0, &(uint32_t){0}, sizeof(uint32_t));
        gpu_transition(g, images[i], VK_IMAGE_LAYOUT_GENERAL);
        VkImageView view =
            gpu_new_view(g, images[i], (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D});
        elements[i] = (descriptor){.image = {.imageView = view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL}};
    }
    bind_arrays(g, &(VkDescriptorType){VK_DESCRIPTOR_TYPE_STORAGE_IMAGE}, 1, elements, 3);
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.fragment =
        NONUNIFORM FRAGMENT_PRELUDE "layout(binding = 0, r32ui) uniform uimage2D counts[3];"
                                    "void main() { int i = int(gl_FragCoord.x) % 3; result = shade;"
                                    "  imageAtomicAdd(counts[nonuniformEXT(i)], ivec2(0), i + 1); }";
    draw_use_pipeline(g, info);
    draw_rectangle(g, (VkRect2D){{1, 1}, {30, 11}}, 0, RED);
    draw_end(g, target);
    for (unsigned i = 0; i < 3; i++)
        assert_int_equal(*(uint32_t *)gpu_read_image(g, images[i], 0), 10 * 11 * (i + 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(chosen_textures_give_the_bits_of_known_ones),
        GPU_TEST(each_of_many_texture_states_draws_with_its_own),
        GPU_TEST(a_long_array_is_written_after_it_is_bound),
        GPU_TEST(stale_descriptors_that_are_not_used_are_not_read),
        GPU_TEST(each_lane_writes_to_the_image_that_it_chose),
        GPU_TEST(null_descriptors_read_as_zeros_and_have_no_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
