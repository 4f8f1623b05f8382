/* Tests TILEWAVE_CHECK under a plain Vulkan program, whose shaders have no debug information. */
#include <stdlib.h>
#include <unistd.h>

#include "base/os/file.h"
#include "tests/driver/draw.h"

/* Returns the report's text after a pass, while the device is still alive. */
static const char *report_after(gpu *g, gpu_image *target)
{
    draw_end(g, target);
    tw_error error;
    const char *report = file_read(&g->memory, getenv("TILEWAVE_CHECK"), NULL, &error);
    REQUIRE(report);
    return report;
}

static void a_finding_is_written_when_its_pass_ends(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT "void main() { result = vec4(log(70.0 - gl_FragCoord.x)); }");
    const char *report = report_after(g, target);
    assert_non_null(strstr(report, "\"file\":\"shader "));
    assert_non_null(strstr(report, "\"line\":0,\"stage\":\"fragment\",\"count\":720,\"pixel\":[70,0]"));
}

static void a_load_outside_a_storage_image_is_found(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R32_SFLOAT,
                                                            .extent = {WIDTH, HEIGHT - 1, 1},
                                                            .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    gpu_transition(g, image, VK_IMAGE_LAYOUT_GENERAL);
    VkImageView view = gpu_new_view(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D});
    draw_bind(g, &(descriptor){VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .image = {NULL, view, image->layout}}, 1);
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT "layout(binding = 0, r32f) uniform image2D image;"
                                       "void main() { result = imageLoad(image, ivec2(gl_FragCoord)); }");
    const char *report = report_after(g, target);
    assert_non_null(strstr(report, "imageLoad or an atomic outside the image"));
    assert_non_null(strstr(report, "\"count\":80,\"pixel\":[0,71]"));
}

/* Its image is null, and reads as zeros. */
static void a_sampler_chosen_at_run_time_is_checked_too(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2,
                                            VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSet set;
    draw_new_sets(g,
                  INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
                       .pBindings = &binding),
                  1, &set);
    VkSampler sampler = GPU_CREATE(g, Sampler, INFO(VkSamplerCreateInfo, SAMPLER_CREATE_INFO, .flags = 0));
    for (uint32_t i = 0; i < 2; i++)
        draw_write_descriptor(g, set, 0, i,
                              (descriptor){binding.descriptorType, .image = {.sampler = sampler}});
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, g->layout, 0, 1, &set, 0, NULL);
    gpu_image *target = draw_begin(g);
    draw_everywhere(g,
                    FRAGMENT_OUTPUT "layout(binding = 0) uniform sampler2D layers[2];"
                                    "void main() { result = vec4(sqrt(texture(layers[int(gl_FragCoord.z)], "
                                    "vec2(0)).x + gl_FragCoord.x - 2)); }");
    assert_non_null(strstr(report_after(g, target), "\"count\":144,\"pixel\":[0,0]"));
}

int main(void)
{
    char path[] = TEST_BUILD_DIR "/check-XXXXXX.json";
    int file = mkstemps(path, (int)strlen(".json"));
    if (file < 0 || close(file) != 0 || setenv("TILEWAVE_CHECK", path, true) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_finding_is_written_when_its_pass_ends),
        GPU_TEST(a_load_outside_a_storage_image_is_found),
        GPU_TEST(a_sampler_chosen_at_run_time_is_checked_too),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
