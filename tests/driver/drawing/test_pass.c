/* Tests render passes: load and store ops, render areas, subpasses, layers and clears. */
#include "tests/driver/draw.h"

static const VkFormat floats = VK_FORMAT_R32G32B32A32_SFLOAT;
static const float rounding = 1e-6f;

static void fill(gpu *g, gpu_image *target, vec4 color)
{
    draw_begin_pass(g, (pass_info){.colors = {{target, .clear = color}}});
    vkCmdEndRenderPass(g->commands);
}

static void a_pass_changes_only_its_area(void **state)
{
    gpu *g = *state;
    const VkRect2D areas[] = {{{3, 5}, {70, 62}}, {{65, 65}, {1, 1}}, {{64, 0}, {16, 72}}},
                   drawn = {{60, 20}, {19, 50}};
    for (size_t i = 0; i < 2 * COUNT_OF(areas); i++) {
        VkRect2D area = areas[i / 2];
        bool keep = i % 2;
        gpu_image *target = draw_new_target(g, floats);
        fill(g, target, BLUE);
        draw_begin_pass(g, (pass_info){.colors = {{target, keep, .clear = GREEN}}, .area = area});
        pipeline_info info = draw_default_pipeline();
        info.scissor = area;
        draw_use_pipeline(g, info);
        draw_rectangle(g, drawn, 0, RED);
        expect_picture(draw_end(g, target), rounding,
                       !draw_contains(area, x, y)   ? BLUE
                       : draw_contains(drawn, x, y) ? RED
                       : keep                       ? BLUE
                                                    : GREEN);
    }
}

/* The triangles reach one tile of the four. A kept attachment needs no work in the others, but a cleared one
 * does. */
static void tiles_without_triangles_are_kept_or_cleared(void **state)
{
    gpu *g = *state;
    const VkRect2D drawn = {{66, 3}, {9, 20}};
    for (unsigned keeps = 0; keeps < 2; keeps++) {
        gpu_image *first = draw_new_target(g, floats), *second = draw_new_target(g, floats);
        fill(g, first, BLUE);
        fill(g, second, BLUE);
        draw_begin_pass(
            g, (pass_info){.colors = {{first, true}, {second, keeps, .clear = GREEN}},
                           .depth = {draw_new_target(g, VK_FORMAT_D32_SFLOAT), .drop = true, .clear = {1}}});
        pipeline_info info = draw_default_pipeline();
        info.blend[1].colorWriteMask = 0;
        draw_use_pipeline(g, info);
        draw_rectangle(g, drawn, 0, RED);
        expect_picture(draw_end(g, first), rounding, draw_contains(drawn, x, y) ? RED : BLUE);
        expect_picture(gpu_read_image(g, second, 0), rounding, keeps ? BLUE : GREEN);
    }
}

/* The first pass is slow, so that its tiles are still in the background when the second is planned. */
static void a_vertex_shader_sees_the_pass_before(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *first = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT
                    "void main() { float x = gl_FragCoord.x; for (int i = 0; i < 3000; i++) x = sin(x);"
                    "result = vec4(0, abs(x) < 1, 0, 1); }");
    vkCmdEndRenderPass(g->commands);
    draw_bind_texture(g, first);
    gpu_image *second = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.vertex =
        VERTEX_PRELUDE "layout(binding = 0) uniform sampler2D t;"
                       "void main() { gl_Position = position; shade = texelFetch(t, ivec2(79, 71), 0); }";
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    expect_picture(draw_end(g, second), rounding, GREEN);
}

static void depth_is_stored_by_a_pass_without_colour(void **state)
{
    gpu *g = *state;
    const VkRect2D near = {{7, 9}, {66, 60}};
    gpu_image *depth = draw_new_target(g, VK_FORMAT_D16_UNORM), *target = draw_new_target(g, floats);
    draw_begin_pass(g, (pass_info){.depth = {depth, .clear = {1}}});
    pipeline_info info = draw_default_pipeline();
    info.vertex = "layout(location = 0) in vec4 position; void main() { gl_Position = position; }";
    info.input.vertexAttributeDescriptionCount = 1;
    info.fragment = NULL;
    draw_use_pipeline(g, info);
    draw_rectangle(g, near, 0.2f, RED);
    const uint16_t *depths = draw_end(g, depth);
    foreach_pixel(x, y) assert_int_equal(depths[y * WIDTH + x], draw_contains(near, x, y) ? 13107 : 65535);

    draw_begin_pass(g,
                    (pass_info){.colors = {{.image = target}}, .depth = {depth, .keep = true, .drop = true}});
    draw_use_pipeline(g, draw_default_pipeline());
    draw_rectangle(g, WHOLE_TARGET, 0.5f, GREEN);
    expect_picture(draw_end(g, target), rounding, draw_contains(near, x, y) ? BLANK : GREEN);
}

static void attachments_are_cleared_between_draws(void **state)
{
    gpu *g = *state;
    const VkClearRect cleared[] = {{{{1, 2}, {70, 9}}, 0, 1}, {{{63, 63}, {3, 3}}, 0, 1}};
    const VkRect2D last = {{0, 0}, {5, HEIGHT}};
    gpu_image *target = draw_new_target(g, floats);
    draw_begin_pass(g, (pass_info){.colors = {{target, .clear = BLUE}}});
    draw_use_pipeline(g, draw_adding_pipeline());
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    vkCmdClearAttachments(g->commands, 1,
                          &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{0, 1, 0, 1}}}},
                          COUNT_OF(cleared), cleared);
    draw_rectangle(g, last, 0, RED);
    expect_picture(
        draw_end(g, target), rounding,
        (draw_contains(cleared[0].rect, x, y) || draw_contains(cleared[1].rect, x, y) ? GREEN : BLUE + RED) +
            (draw_contains(last, x, y) ? RED : BLANK));
}

/* The subpasses draw to attachments 0, 1 and 0. Each is cleared at its first use only, and the depth buffer,
 * which is not stored, lasts to the end. */
static void subpasses_share_attachments(void **state)
{
    gpu *g = *state;
    gpu_image *images[] = {draw_new_target(g, floats), draw_new_target(g, floats),
                           draw_new_target(g, VK_FORMAT_D32_SFLOAT)};
    VkAttachmentDescription attachments[3];
    VkAttachmentReference references[3];
    VkSubpassDescription subpasses[3];
    VkSubpassDependency dependencies[2];
    VkImageView views[3];
    for (uint32_t i = 0; i < 3; i++) {
        bool is_depth = i == 2;
        images[i]->layout = is_depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                     : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
        attachments[i] = (VkAttachmentDescription){.format = images[i]->info.format,
                                                   .samples = 1,
                                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .storeOp = is_depth ? VK_ATTACHMENT_STORE_OP_DONT_CARE
                                                                       : VK_ATTACHMENT_STORE_OP_STORE,
                                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                   .finalLayout = images[i]->layout};
        references[i] = (VkAttachmentReference){i, images[i]->layout};
        subpasses[i] = (VkSubpassDescription){.colorAttachmentCount = 1,
                                              .pColorAttachments = &references[i % 2],
                                              .pDepthStencilAttachment = &references[2],
                                              .preserveAttachmentCount = i == 1,
                                              .pPreserveAttachments = &references[0].attachment};
        views[i] = gpu_new_view(g, images[i], (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D});
    }
    for (uint32_t i = 0; i < 2; i++)
        dependencies[i] = (VkSubpassDependency){i,
                                                i + 1,
                                                VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                                VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                                VK_ACCESS_MEMORY_WRITE_BIT,
                                                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                                0};
    VkRenderPass pass =
        GPU_CREATE(g, RenderPass,
                   INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = 3,
                        .pAttachments = attachments, .subpassCount = 3, .pSubpasses = subpasses,
                        .dependencyCount = 2, .pDependencies = dependencies));
    draw_begin_pass_with(g, pass, views, (VkClearValue[]){{{{0}}}, {{{0, 0, 1, 1}}}, {{{1}}}}, 3, 1,
                         &(pass_info){0});
    g->color_count = 1;

    const vec4 colors[] = {RED, GREEN, BLUE};
    for (uint32_t i = 0; i < 3; i++) {
        if (i > 0)
            vkCmdNextSubpass(g->commands, VK_SUBPASS_CONTENTS_INLINE);
        pipeline_info info = draw_default_pipeline();
        info.subpass = i;
        draw_use_pipeline(g, info);
        draw_rectangle(g, (VkRect2D){{0, 0}, {25 * (i + 1), HEIGHT}}, 0.25f * (i + 1), colors[i]);
    }
    expect_picture(draw_end(g, images[0]), rounding, x < 25 ? RED : x >= 50 && x < 75 ? BLUE : BLANK);
    expect_picture(gpu_read_image(g, images[1], 0), rounding, x >= 25 && x < 50 ? GREEN : BLUE);
}

static void every_layer_is_cleared_and_the_first_is_drawn(void **state)
{
    gpu *g = *state;
    const VkRect2D cleared = {{5, 5}, {10, 10}};
    gpu_image *target = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                             .format = floats,
                                                             .extent = {WIDTH, HEIGHT, 1},
                                                             .arrayLayers = 3,
                                                             .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    draw_begin_pass(g, (pass_info){.colors = {{target, .clear = BLUE}}});
    draw_use_pipeline(g, draw_default_pipeline());
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    vkCmdClearAttachments(g->commands, 1,
                          &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{0, 1, 0, 1}}}}, 1,
                          &(VkClearRect){cleared, 2, 1});
    const vec4 *layers = draw_end(g, target);
    expect_picture(layers, rounding, RED);
    expect_picture(layers + PIXELS, 0, BLUE);
    expect_picture(layers + 2 * PIXELS, 0, draw_contains(cleared, x, y) ? GREEN : BLUE);
}

static void a_slice_of_a_mip_level_is_a_target(void **state)
{
    gpu *g = *state;
    fill(g, draw_new_target(g, floats), BLANK); /* for its render pass */
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT,
                                                            .imageType = VK_IMAGE_TYPE_3D,
                                                            .format = floats,
                                                            .extent = {2 * WIDTH, 2 * HEIGHT, 4},
                                                            .mipLevels = 2,
                                                            .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    gpu_transition(g, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(g->commands, image->handle, image->layout, &(VkClearColorValue){{0, 0, 1, 1}}, 1,
                         &image->whole);
    gpu_transition(g, image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    VkImageView view = gpu_new_view(
        g, image,
        (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D, .subresourceRange = {0, 1, 1, 1, 1}});
    draw_begin_pass_with(g, g->pass, &view, &(VkClearValue){0}, 1, 1, &(pass_info){0});
    draw_everywhere(g, FRAGMENT_OUTPUT "void main() { result = vec4(gl_FragCoord.xy, 0, 0); }");
    vkCmdEndRenderPass(g->commands);
    const vec4 *slices = gpu_read_image(g, image, 1);
    expect_picture(slices, 0, BLUE);
    expect_picture(slices + PIXELS, 0, (vec4){x + 0.5f, y + 0.5f, 0, 0});
}

static void a_pass_samples_what_the_one_before_drew(void **state)
{
    gpu *g = *state;
    gpu_image *first = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT "void main() { result = floor(gl_FragCoord.xyxy); }");
    vkCmdEndRenderPass(g->commands);
    draw_bind_texture(g, first);
    gpu_image *second = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT
                    "layout(binding = 0) uniform sampler2D image;"
                    "void main() { result = texture(image, 1 - gl_FragCoord.xy / textureSize(image, 0)); }");
    expect_picture(draw_end(g, second), 0,
                   (vec4){WIDTH - 1 - x, HEIGHT - 1 - y, WIDTH - 1 - x, HEIGHT - 1 - y});
}

/* The draw has more instances than the rasterizer bins at once. It must therefore flush in mid-pass, and keep
 * a depth buffer that it was told not to store. */
static void a_long_pass_keeps_its_unstored_depth(void **state)
{
    gpu *g = *state;
    enum {
        INSTANCES = 70000
    };
    const VkRect2D near = {{0, 0}, {64, HEIGHT}}, dot = {{63, 5}, {2, 1}};
    gpu_image *target = draw_new_target(g, floats);
    draw_begin_pass(
        g, (pass_info){.colors = {{.image = target}},
                       .depth = {draw_new_target(g, VK_FORMAT_D32_SFLOAT), .drop = true, .clear = {1}}});
    pipeline_info info = draw_adding_pipeline();
    info.fragment = FRAGMENT_PRELUDE "void main() { result = round(shade); }";
    draw_use_pipeline(g, info);
    draw_rectangle(g, near, 0.25f, RED);
    info.depth.depthWriteEnable = false;
    draw_use_pipeline(g, info);
    draw_rectangle(g, dot, 0.5f, GREEN);
    vkCmdDraw(g->commands, 6, INSTANCES - 1, 0, 0);
    expect_picture(draw_end(g, target), 0,
                   draw_contains(near, x, y)  ? RED
                   : draw_contains(dot, x, y) ? GREEN * (float)INSTANCES
                                              : BLANK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_pass_changes_only_its_area),
        GPU_TEST(tiles_without_triangles_are_kept_or_cleared),
        GPU_TEST(a_vertex_shader_sees_the_pass_before),
        GPU_TEST(depth_is_stored_by_a_pass_without_colour),
        GPU_TEST(attachments_are_cleared_between_draws),
        GPU_TEST(subpasses_share_attachments),
        GPU_TEST(every_layer_is_cleared_and_the_first_is_drawn),
        GPU_TEST(a_slice_of_a_mip_level_is_a_target),
        GPU_TEST(a_long_pass_keeps_its_unstored_depth),
        GPU_TEST(a_pass_samples_what_the_one_before_drew),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
