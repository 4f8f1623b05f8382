/* What the sanitizer finds between commands. Each case runs twice, on devices of its own: with a fault, and
 * mended. */
#include <stdio.h>
#include <unistd.h>

#include "base/os/file.h"
#include "tests/driver/draw.h"

#define BUFFER "layout(binding = 0) buffer B { uint words[]; };"

typedef void scenario(gpu *g, bool is_faulty);

static const VkImageUsageFlags drawn_and_sampled =
    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;

/* Dynamic rendering has no dependencies of its own. */
static void begin_rendering(gpu *g, gpu_image *target, VkAttachmentLoadOp load, VkAttachmentStoreOp store)
{
    const VkRenderingAttachmentInfo *color =
        INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO,
             .imageView = gpu_new_view(g, target, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D}),
             .imageLayout = target->layout, .loadOp = load, .storeOp = store);
    vkCmdBeginRendering(g->commands,
                        INFO(VkRenderingInfo, RENDERING_INFO, .renderArea = WHOLE_TARGET, .layerCount = 1,
                             .colorAttachmentCount = 1, .pColorAttachments = color));
    g->color_count = 1;
}

static pipeline_info for_rendering(pipeline_info info)
{
    static const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    static const VkPipelineRenderingCreateInfo rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                            .colorAttachmentCount = 1,
                                                            .pColorAttachmentFormats = &format};
    info.next = &rendering;
    return info;
}

static void shade_all(gpu *g, const char *fragment)
{
    draw_use_pipeline(g, for_rendering(draw_screen_pipeline(fragment)));
    vkCmdDraw(g->commands, 3, 1, 0, 0);
}

/* Its twin has no barrier either, but reads another word. */
static void read_after_write(gpu *g, bool is_faulty)
{
    draw_bind(g, (descriptor[]){draw_storage(g, (uint32_t[4]){0}, 16)}, 1);
    draw_dispatch(g, BUFFER "void main() { words[1] = 7; }");
    draw_dispatch(g, is_faulty ? BUFFER "void main() { words[0] = words[1]; }"
                               : BUFFER "void main() { words[0] = words[2]; }");
}

static void barrier_for_the_wrong_stage(gpu *g, bool is_faulty)
{
    descriptor storage = draw_storage(g, NULL, 16);
    draw_bind(g, &storage, 1);
    vkCmdFillBuffer(g->commands, storage.buffer.buffer, 0, 16, 1);
    vkCmdPipelineBarrier(
        g->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
        is_faulty ? VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1,
        INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT),
        0, NULL, 0, NULL);
    draw_dispatch(g, BUFFER "void main() { words[0] = words[1]; }");
}

static void write_after_read(gpu *g, bool is_faulty)
{
    descriptor storage = draw_storage(g, (uint32_t[4]){0}, 16);
    draw_bind(g, &storage, 1);
    draw_dispatch(g, BUFFER "void main() { words[0] = words[1]; }");
    if (!is_faulty)
        vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
    vkCmdFillBuffer(g->commands, storage.buffer.buffer, 4, 4, 1);
}

static void vertices_from_a_transfer(gpu *g, bool is_faulty)
{
    vertex corners[6];
    draw_make_rectangle(corners, WHOLE_TARGET, 0, RED);
    gpu_image *target = draw_new_target(g, VK_FORMAT_R8G8B8A8_UNORM);
    gpu_transition(g, target, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    gpu_buffer buffer = gpu_new_buffer(g, NULL, sizeof corners);
    vkCmdUpdateBuffer(g->commands, buffer.handle, 0, sizeof corners, corners);
    if (!is_faulty)
        gpu_barrier(g);
    begin_rendering(g, target, VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE);
    draw_use_pipeline(g, for_rendering(draw_default_pipeline()));
    vkCmdBindVertexBuffers(g->commands, 0, 1, &buffer.handle, &(VkDeviceSize){0});
    vkCmdDraw(g->commands, 6, 1, 0, 0);
    vkCmdEndRendering(g->commands);
}

static void fresh_memory(gpu *g, bool is_faulty)
{
    VkBuffer buffer = GPU_CREATE(g, Buffer,
                                 INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = 16,
                                      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
    VkDeviceMemory memory;
    void *mapped;
    CHECK(vkAllocateMemory(g->device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = 256),
                           NULL, &memory));
    gpu_own(g, memory, (PFN_vkVoidFunction)vkFreeMemory);
    CHECK(vkBindBufferMemory(g->device, buffer, memory, 0));
    CHECK(vkMapMemory(g->device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    if (!is_faulty)
        memset(mapped, 0, 16);
    draw_bind(g, &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {buffer, 0, VK_WHOLE_SIZE}}, 1);
    draw_dispatch(g, BUFFER "void main() { atomicAdd(words[0], 1); }");
}

static void dont_care_shows_through(gpu *g, bool is_faulty)
{
    gpu_image *target = draw_new_target(g, VK_FORMAT_R8G8B8A8_UNORM);
    gpu_transition(g, target, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    begin_rendering(g, target, VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_STORE);
    shade_all(g, is_faulty ? FRAGMENT_OUTPUT
                     "void main() { if (ivec2(gl_FragCoord) == ivec2(70, 3)) discard; result = vec4(1); }"
                           : FRAGMENT_OUTPUT "void main() { result = vec4(1); }");
    vkCmdEndRendering(g->commands);
    gpu_read_image(g, target, 0);
}

static gpu_image *new_picture(gpu *g, VkAttachmentStoreOp store)
{
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R8G8B8A8_UNORM,
                                                            .extent = {WIDTH, HEIGHT},
                                                            .usage = drawn_and_sampled});
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    begin_rendering(g, image, VK_ATTACHMENT_LOAD_OP_CLEAR, store);
    vkCmdEndRendering(g->commands);
    gpu_barrier(g);
    return image;
}

static void sample_into(gpu *g, gpu_image *target, gpu_image *source)
{
    draw_bind_texture(g, source);
    begin_rendering(g, target, VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_STORE_OP_STORE);
    shade_all(g, FRAGMENT_OUTPUT
              "layout(binding = 0) uniform sampler2D t; void main() { result = texture(t, vec2(0.3)); }");
    vkCmdEndRendering(g->commands);
}

static void unstored_picture_is_sampled(gpu *g, bool is_faulty)
{
    gpu_image *source =
        new_picture(g, is_faulty ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE);
    sample_into(g, new_picture(g, VK_ATTACHMENT_STORE_OP_STORE), source);
}

static void feedback_loop(gpu *g, bool is_faulty)
{
    gpu_image *target = new_picture(g, VK_ATTACHMENT_STORE_OP_STORE);
    sample_into(g, target, is_faulty ? target : new_picture(g, VK_ATTACHMENT_STORE_OP_STORE));
}

static void nonuniform_index(gpu *g, bool is_faulty)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2, VK_SHADER_STAGE_ALL,
                                            NULL};
    VkDescriptorSet set;
    draw_new_sets(g,
                  INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
                       .pBindings = &binding),
                  1, &set);
    for (uint32_t i = 0; i < 2; i++)
        draw_write_descriptor(g, set, 0, i, draw_storage(g, NULL, 4));
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, g->layout, 0, 1, &set, 0, NULL);
    draw_dispatch(
        g, arena_printf(&g->memory,
                        "#extension GL_EXT_nonuniform_qualifier : require\nlayout(local_size_x = 2) in;"
                        "layout(binding = 0) buffer B { uint word; } all[2]; void main() { "
                        "all[%s(gl_LocalInvocationIndex)].word = 1; }",
                        is_faulty ? "" : "nonuniformEXT"));
}

static char report_path[] = "/tmp/tilewave-hazards-XXXXXX";

static const char *report_of(arena *a, scenario *run, bool is_faulty)
{
    void *state = NULL;
    assert_int_equal(truncate(report_path, 0), 0);
    gpu_set_up_unvalidated(&state);
    gpu *g = gpu_only_tilewave(&state);
    run(g, is_faulty);
    gpu_run(g);
    gpu_tear_down(&state);
    return file_read(a, report_path, NULL, &(tw_error){0});
}

static void each_fault_is_found_and_its_twin_is_quiet(void **state)
{
    (void)state;
    static const struct {
        scenario *run;
        const char *finding;
    } cases[] = {{read_after_write, "visible [missing_barrier]: 1 compute invocation"},
                 {barrier_for_the_wrong_stage, "visible [missing_barrier]"},
                 {write_after_read, "vkCmdFillBuffer: write over what an earlier command has read"},
                 {vertices_from_a_transfer, "a draw's vertices: read of what"},
                 {fresh_memory, "[undefined_contents]: 1 compute invocation"},
                 {dont_care_shows_through, "vkCmdCopyImageToBuffer: use of memory"},
                 {unstored_picture_is_sampled, "[undefined_contents]: 5760 pixels"},
                 {feedback_loop, "[feedback_loop]"},
                 {nonuniform_index, "[nonuniform_index]"}};
    arena memory = {0};
    close(mkstemp(report_path));
    setenv("TILEWAVE_CHECK", report_path, true);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *report = report_of(&memory, cases[i].run, true);
        if (!strstr(report, cases[i].finding))
            fail_msg("case %zu has no '%s' in: %s", i, cases[i].finding, report);
        assert_string_equal(report_of(&memory, cases[i].run, false), "");
    }
    unlink(report_path);
    arena_free(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_fault_is_found_and_its_twin_is_quiet)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
