/* Tests sampling: address modes, filters, mip selection, image shapes and swizzles. */
#include <math.h>

#include "tests/driver/texture.h"

static descriptor shaped(gpu *g, gpu_image *image, VkImageViewType type, VkFilter filter)
{
    return draw_texture(g, image, (VkImageViewCreateInfo){.viewType = type},
                        texture_clamping(filter, VK_SAMPLER_MIPMAP_MODE_NEAREST));
}

/* `u` and `v` are in texels. */
static vec4 filter_texels(const vec4 *texels, VkExtent3D size, const VkSamplerCreateInfo *sampler, float u,
                          float v)
{
    const vec4 borders[] = {BLANK, {0, 0, 0, 1}, {1, 1, 1, 1}};
    u = sampler->magFilter == VK_FILTER_LINEAR ? u - 0.5f : floorf(u);
    v = sampler->magFilter == VK_FILTER_LINEAR ? v - 0.5f : floorf(v);
    vec4 sum = BLANK;
    for (int corner = 0; corner < 4; corner++) {
        int i = (int)floorf(u) + corner % 2, j = (int)floorf(v) + corner / 2;
        float weight = (1 - fabsf(u - i)) * (1 - fabsf(v - j));
        i = texture_wrap(sampler->addressModeU, i, size.width);
        j = texture_wrap(sampler->addressModeV, j, size.height);
        sum += weight * (i < 0 || j < 0 ? borders[sampler->borderColor / 2] : texels[j * size.width + i]);
    }
    return sum;
}

static void expect_modes_and_filters(gpu *g, VkFormat format, VkExtent3D size)
{
    uint64_t seed = size.width;
    uint8_t bytes[4 * 32];
    vec4 texels[32];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = test_random(&seed);
        texels[i / 4][i % 4] = bytes[i] / 255.0f;
    }
    bool is_float = format == VK_FORMAT_R32G32B32A32_SFLOAT;
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = format,
                                                            .extent = size,
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_write_image(g, image, 0, is_float ? (void *)texels : bytes, is_float ? sizeof texels : sizeof bytes);
    for (int i = 0; i < 10; i++) {
        VkSamplerCreateInfo sampler = {.magFilter = i / 5,
                                       .minFilter = i / 5,
                                       .addressModeU = i % 5,
                                       .addressModeV = (i + 2) % 5,
                                       .borderColor = 2 * (i % 3)};
        const vec4 *pixels =
            texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                           "texture(t, (vec2(p - 36) * 0.625 + 0.0625) / textureSize(t, 0))");
        expect_picture(
            pixels, sampler.magFilter == VK_FILTER_LINEAR ? 2.5f / 255 : 1e-6f,
            filter_texels(texels, size, &sampler, (x - 36) * 0.625f + 0.0625f, (y - 36) * 0.625f + 0.0625f));
    }
}

static void address_modes_work_with_both_filters(void **state)
{
    expect_modes_and_filters(*state, VK_FORMAT_R8G8B8A8_UNORM, (VkExtent3D){8, 4, 1});
    expect_modes_and_filters(*state, VK_FORMAT_R8G8B8A8_UNORM, (VkExtent3D){5, 3, 1});
    expect_modes_and_filters(*state, VK_FORMAT_R32G32B32A32_SFLOAT, (VkExtent3D){1, 7, 1});
}

static void srgb_is_decoded_before_filtering(void **state)
{
    gpu *g = *state;
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
                                                            .imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R8G8B8A8_UNORM,
                                                            .extent = {2, 1, 1},
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_write_image(g, image, 0, (uint8_t[]){0, 255, 128, 0, 255, 0, 128, 102}, 8);
    VkImageViewCreateInfo view = {.viewType = VK_IMAGE_VIEW_TYPE_2D, .format = VK_FORMAT_R8G8B8A8_SRGB};
    descriptor texture =
        draw_texture(g, image, view, texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_NEAREST));
    expect_picture(texture_sample(g, texture, "sampler2D", "texture(t, vec2(0.375))"), 0.004f,
                   (vec4){0.25f, 0.75f, 0.21586f, 0.1f});
}

static void an_explicit_level_is_biased_clamped_and_mixed(void **state)
{
    gpu *g = *state;
    gpu_image *image = texture_new_pyramid(g);
    const char *expression = "textureLod(t, vec2(0), p.x / 8.0 - 2.0625).wwww";
    const vec4 ones = {1, 1, 1, 1};
    VkSamplerCreateInfo sampler = texture_clamping(VK_FILTER_NEAREST, VK_SAMPLER_MIPMAP_MODE_NEAREST);
    expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D", expression), 0,
                   ones * CLAMP(roundf(x / 8.0f - 2.0625f), 0, 6));
    sampler.mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR;
    sampler.mipLodBias = 0.5f;
    sampler.minLod = 1.25f;
    sampler.maxLod = 4.5f;
    expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D", expression),
                   0.01f, ones * CLAMP(x / 8.0f - 1.5625f, 1.25f, 4.5f));
}

/* Each band of two rows has its own scale, of 2^(band / 4 - 1) texels a pixel. Vulkan allows some error in
 * the LOD. */
static void the_level_follows_the_derivatives(void **state)
{
    gpu *g = *state;
    descriptor texture = draw_texture(g, texture_new_pyramid(g), FLAT_VIEW,
                                      texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_LINEAR));
    const vec4 *pixels = texture_sample(
        g, texture, "sampler2D",
        "\n#define S exp2(p.y / 2 / 4.0 - 1)\n"
        "vec4(texture(t, vec2(p.x * S / 64, 0)).w, texture(t, vec2(p.x * S / 256, p.y * S / 32)).w,"
        "     texture(t, vec2(p.x * S / 64, 0), -1.5).w, textureGrad(t, vec2(0), vec2(0), vec2(0, S / "
        "32)).w)");
    foreach_pixel(x, y)
    {
        int band = y / 2;
        float lod = band / 4.0f - 1, level = CLAMP(lod, 0, 6);
        expect_pixel(pixels, x, y, 0.1f, (vec4){level, level, CLAMP(lod - 1.5f, 0, 6), level});
    }
}

static void minification_and_magnification_have_their_own_filters(void **state)
{
    gpu *g = *state;
    gpu_image *image =
        texture_new_ramp(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D, .extent = {4, 4, 1}});
    for (int linear_min = 0; linear_min < 2; linear_min++) {
        VkSamplerCreateInfo sampler = {.minFilter = linear_min, .magFilter = !linear_min, .maxLod = 1};
        expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                                      "textureLod(t, vec2(1.75 / 4), p.x % 3 - 1)"),
                       0.01f, (vec4){1, 1, 0, 0} * ((x % 3 == 2) == linear_min ? 1.25f : 1));
    }
}

static void texels_are_fetched_and_offset(void **state)
{
    gpu *g = *state;
    descriptor texture = shaped(g, texture_new_pyramid(g), VK_IMAGE_VIEW_TYPE_2D, VK_FILTER_NEAREST);
    expect_picture(
        texture_sample(g, texture, "sampler2D", "texelFetchOffset(t, p % 4, p.x % 3, ivec2(3, 1))"), 0,
        (vec4){x % 4 + 3, y % 4 + 1, 0, x % 3});
    expect_picture(texture_sample(g, texture, "sampler2D",
                                  "textureLodOffset(t, gl_FragCoord.xy / vec2(32, 16), 1, ivec2(-8, 7))"),
                   0, (vec4){CLAMP(x - 8, 0, 31), MIN(y + 7, 15), 0, 1});
    expect_picture(texture_sample(g, texture, "sampler2D", "textureProjLod(t, vec3(gl_FragCoord.xy, 64), 0)"),
                   0, (vec4){MIN(x, 63), MIN(y >> 1, 31), 0, 0});
}

static void coordinates_can_be_in_texels(void **state)
{
    gpu *g = *state;
    VkSamplerCreateInfo sampler = texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_NEAREST);
    sampler.unnormalizedCoordinates = true;
    sampler.maxLod = 0;
    gpu_image *image =
        texture_new_ramp(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D, .extent = {9, 30, 1}});
    expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                                  "textureLod(t, p / 4.0, 0)"),
                   0.01f, (vec4){CLAMP(x / 4.0f - 0.5f, 0, 8), MAX(y / 4.0f - 0.5f, 0), 0, 0});
}

static void a_view_picks_levels_layers_and_channels(void **state)
{
    gpu *g = *state;
    gpu_image *image = texture_new_ramp(
        g, (VkImageCreateInfo){
               .imageType = VK_IMAGE_TYPE_2D, .extent = {20, 12, 1}, .mipLevels = 4, .arrayLayers = 6});
    VkImageViewCreateInfo view = {.viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                  .subresourceRange = {0, 1, 2, 2, 3},
                                  .components = {VK_COMPONENT_SWIZZLE_A, VK_COMPONENT_SWIZZLE_ONE,
                                                 VK_COMPONENT_SWIZZLE_IDENTITY, VK_COMPONENT_SWIZZLE_ZERO}};
    descriptor texture =
        draw_texture(g, image, view, texture_clamping(VK_FILTER_NEAREST, VK_SAMPLER_MIPMAP_MODE_NEAREST));
    expect_picture(
        texture_sample(g, texture, "sampler2DArray", "textureLod(t, vec3(0, 0, p.x / 4.0 - 2.125), p.y % 4)"),
        0, (vec4){1 + MIN(y % 4, 1), 1, 2 + CLAMP(roundf(x / 4.0f - 2.125f), 0, 2), 0});
    expect_picture(
        texture_sample(g, texture, "sampler2DArray", "vec4(textureSize(t, 1), textureQueryLevels(t))"), 0,
        (vec4){5, 3, 3, 2});
}

static void lines_and_volumes_are_filtered(void **state)
{
    gpu *g = *state;
    gpu_image *lines = texture_new_ramp(
        g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_1D, .extent = {16, 1, 1}, .arrayLayers = 3});
    expect_picture(texture_sample(g, shaped(g, lines, VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_FILTER_LINEAR),
                                  "sampler1DArray", "texture(t, vec2(p.x / 64.0, p.y))"),
                   0.01f, (vec4){CLAMP(x / 4.0f - 0.5f, 0, 15), 0, MIN(y, 2), 0});
    gpu_image *line = texture_new_ramp(
        g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_1D, .extent = {16, 1, 1}, .mipLevels = 2});
    expect_picture(texture_sample(g, shaped(g, line, VK_IMAGE_VIEW_TYPE_1D, VK_FILTER_NEAREST), "sampler1D",
                                  "texture(t, gl_FragCoord.x / 8)"),
                   0, (vec4){MIN(x, 7), 0, 0, 1});
    gpu_image *volume = texture_new_ramp(
        g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_3D, .extent = {8, 4, 16}, .mipLevels = 2});
    descriptor texture = shaped(g, volume, VK_IMAGE_VIEW_TYPE_3D, VK_FILTER_LINEAR);
    expect_picture(
        texture_sample(g, texture, "sampler3D", "textureLod(t, vec3(p.x / 64.0, 0.5, p.y / 64.0), 1)"), 0.01f,
        (vec4){CLAMP(x / 16.0f - 0.5f, 0, 3), 0.5f, CLAMP(y / 8.0f - 0.5f, 0, 7), 1});
    expect_picture(texture_sample(g, texture, "sampler3D",
                                  "vec4(textureSize(t, 1), texture(t, vec3(0, 0, p.x / 8.0)).w)"),
                   0, (vec4){4, 2, 8, 1});
}

static gpu_image *new_cubes(gpu *g, uint32_t count)
{
    return texture_new_ramp(g, (VkImageCreateInfo){.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT,
                                                   .imageType = VK_IMAGE_TYPE_2D,
                                                   .extent = {8, 8, 1},
                                                   .mipLevels = 4,
                                                   .arrayLayers = 6 * count});
}

/* The direction of the centre of texel p % 8 of face p.x / 8 % 6. */
#define CUBE_DIRECTION                                                                       \
    "\n#define S ((p.x % 8 - 3.5) / 4)\n#define T ((p.y % 8 - 3.5) / 4)\n"                   \
    "#define D 3 * vec3[](vec3(1, -T, -S), vec3(-1, -T, S), vec3(S, 1, T), vec3(S, -1, -T)," \
    " vec3(S, -T, 1), vec3(-S, -T, -1))[p.x / 8 % 6]\n"

static void a_direction_picks_a_cube_face(void **state)
{
    gpu *g = *state;
    descriptor cube = shaped(g, new_cubes(g, 1), VK_IMAGE_VIEW_TYPE_CUBE, VK_FILTER_LINEAR);
    expect_picture(texture_sample(g, cube, "samplerCube", CUBE_DIRECTION "texture(t, D)"), 0.05f,
                   (vec4){x % 8, y % 8, (x >> 3) % 6, 0});
    expect_picture(
        texture_sample(g, cube, "samplerCube", "texture(t, vec3(p % 2, 1.001) - vec3(0.5, 0.5, 0)).zzww"),
        0.01f, (vec4){4, 4, 2, 2});
    descriptor cubes = shaped(g, new_cubes(g, 3), VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, VK_FILTER_NEAREST);
    expect_picture(texture_sample(g, cubes, "samplerCubeArray",
                                  CUBE_DIRECTION
                                  "textureLod(t, vec4(D, p.y / 8), 0) + vec4(0, 0, 0, textureSize(t, 0).z)"),
                   0, (vec4){x % 8, y % 8, (x >> 3) % 6 + 6 * MIN(y >> 3, 2), 3});
}

/* On the edge between faces +X and +Z, half comes from column 0 of face 0 and half from column 7 of face 4.
 */
static void cube_faces_are_filtered_across_their_edges(void **state)
{
    gpu *g = *state;
    descriptor cube = shaped(g, new_cubes(g, 1), VK_IMAGE_VIEW_TYPE_CUBE, VK_FILTER_LINEAR);
    expect_picture(texture_sample(g, cube, "samplerCube", "textureLod(t, vec3(1, 0, 1), 0)"), 0.05f,
                   (vec4){3.5f, 3.5f, 2, 0});
}

static void a_vertex_shader_samples_a_depth_image(void **state)
{
    gpu *g = *state;
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_D16_UNORM,
                                                            .extent = {2, 1, 1},
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_write_image(g, image, 0, (uint16_t[]){0, 13107}, 4);
    descriptor texture = shaped(g, image, VK_IMAGE_VIEW_TYPE_2D, VK_FILTER_NEAREST);
    draw_bind(g, &texture, 1);
    gpu_image *target = draw_begin(g);
    pipeline_info info = draw_default_pipeline();
    info.vertex = VERTEX_PRELUDE "layout(binding = 0) uniform sampler2D t; void main() { gl_Position = "
                                 "position; shade = texture(t, color.xy); }";
    draw_use_pipeline(g, info);
    draw_rectangle(g, WHOLE_TARGET, 0, RED);
    expect_picture(draw_end(g, target), 1e-5f, (vec4){0.2f, 0, 0, 1});
}

/* Every texel is the same, so any read inside the image gives it; a fetch outside may also give zero. */
static void wild_coordinates_stay_inside_the_image(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = VK_FORMAT_R8G8B8A8_UNORM,
                                                            .extent = {5, 3, 1},
                                                            .mipLevels = 3,
                                                            .arrayLayers = 2,
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_transition(g, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(g->commands, image->handle, image->layout, &(VkClearColorValue){{1, 0, 0, 1}}, 1,
                         &image->whole);
    for (VkSamplerAddressMode mode = 0; mode <= VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE; mode++) {
        VkSamplerCreateInfo sampler = texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_LINEAR);
        sampler.addressModeU = sampler.addressModeV = mode;
        const vec4 *pixels = texture_sample(
            g,
            draw_texture(g, image, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY}, sampler),
            "sampler2DArray",
            "\n#define W(i) uint[](0x7fc00000, 0x7f800000, 0xff800000, 0x7f7fffff, 0xcf000000, 0x80000001, "
            "0, 3)[(i) % 8]\n"
            "#define U uvec3(W(p.x), W(p.y), W(p.x / 8))\n"
            "vec4(texture(t, uintBitsToFloat(U)).rg, textureLod(t, vec3(0), uintBitsToFloat(W(p.x))).r, "
            "texelFetch(t, ivec3(U), int(W(p.y / 8))).g)");
        expect_picture(pixels, 0.01f, (vec4){1, 0, 1, 0});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(address_modes_work_with_both_filters),
        GPU_TEST(srgb_is_decoded_before_filtering),
        GPU_TEST(an_explicit_level_is_biased_clamped_and_mixed),
        GPU_TEST(the_level_follows_the_derivatives),
        GPU_TEST(minification_and_magnification_have_their_own_filters),
        GPU_TEST(texels_are_fetched_and_offset),
        GPU_TEST(coordinates_can_be_in_texels),
        GPU_TEST(a_view_picks_levels_layers_and_channels),
        GPU_TEST(lines_and_volumes_are_filtered),
        GPU_TEST(a_direction_picks_a_cube_face),
        GPU_TEST(cube_faces_are_filtered_across_their_edges),
        GPU_TEST(a_vertex_shader_samples_a_depth_image),
        GPU_TEST(wild_coordinates_stay_inside_the_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
