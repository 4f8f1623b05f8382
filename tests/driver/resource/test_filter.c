/* Tests sampling beyond a plain average: gathers, depth comparison, min and max reduction, anisotropy, and
 * LOD queries. */
#include <math.h>

#include "tests/driver/texture.h"

static const VkExtent3D small = {5, 3, 1};
/* From a few images before the small one to a few after it, and never near a texel's centre. */
#define SWEEP "(vec2(p - 36) * 0.625 + 0.0625) / textureSize(t, 0)"

static float sweep(int pixel)
{
    return (pixel - 36) * 0.625f + 0.0625f - 0.5f;
}

static int first_texel(int pixel)
{
    return (int)floorf(sweep(pixel));
}

static gpu_image *new_small_ramp(gpu *g)
{
    return texture_new_ramp(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D, .extent = small});
}

/* The x of the small ramp's texels in four columns, under a white border. */
static vec4 columns(VkSamplerAddressMode mode, int first, const int steps[4])
{
    vec4 result;
    for (int i = 0; i < 4; i++)
        result[i] = abs(texture_wrap(mode, first + steps[i], small.width));
    return result;
}

static void a_gather_keeps_its_order_under_every_address_mode(void **state)
{
    gpu *g = *state;
    gpu_image *image = new_small_ramp(g);
    for (int mode = 0; mode <= VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE; mode++) {
        VkSamplerCreateInfo sampler = {.addressModeU = mode,
                                       .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
        expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                                      "textureGatherOffset(t, " SWEEP ", ivec2(p.y % 16 - 8, 0))"),
                       0, columns(mode, first_texel(x) + y % 16 - 8, (int[]){0, 1, 1, 0}));
    }
}

static void a_gather_takes_a_swizzled_channel_and_four_offsets(void **state)
{
    gpu *g = *state;
    VkImageViewCreateInfo view = {.viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .components = {.b = VK_COMPONENT_SWIZZLE_R, .a = VK_COMPONENT_SWIZZLE_ONE}};
    descriptor texture = draw_texture(g, new_small_ramp(g), view, (VkSamplerCreateInfo){0});
    expect_picture(texture_sample(g, texture, "sampler2D",
                                  "textureGatherOffsets(t, " SWEEP
                                  ", ivec2[](ivec2(-8, 0), ivec2(1), ivec2(3, 2), ivec2(4)), 2) + "
                                  "textureGather(t, vec2(0), 3)"),
                   0, 1 + columns(VK_SAMPLER_ADDRESS_MODE_REPEAT, first_texel(x), (int[]){-8, 1, 3, 4}));
    expect_picture(texture_sample(g, texture, "sampler2D", "textureGather(t, vec2(0.4, 0.3), 1)"), 0,
                   (vec4){1, 1, 0, 0});
}

static void a_gather_crosses_the_edge_of_a_cube_face(void **state)
{
    gpu *g = *state;
    gpu_image *cube = texture_new_ramp(g, (VkImageCreateInfo){.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT,
                                                              .imageType = VK_IMAGE_TYPE_2D,
                                                              .extent = {4, 4, 1},
                                                              .arrayLayers = 6});
    descriptor texture = draw_texture(g, cube, (VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_CUBE},
                                      (VkSamplerCreateInfo){0});
    expect_picture(texture_sample(g, texture, "samplerCube", "textureGather(t, vec3(-0.9, 0, 1), 2)"), 0,
                   (vec4){1, 4, 4, 1});
}

/* Vulkan's comparisons are a bit each for less, equal and greater. */
static float passes(VkCompareOp op, float reference, float depth)
{
    return op >> ((reference >= depth) + (reference > depth)) & 1;
}

static void depth_is_compared_by_every_operation(void **state)
{
    gpu *g = *state;
    gpu_image *image = texture_new_flat(g, VK_FORMAT_D32_SFLOAT, (VkExtent3D){2, 2, 1},
                                        (float[]){0.25f, 0.5f, 0.75f, 1}, 4 * sizeof(float));
    for (int op = VK_COMPARE_OP_NEVER; op <= VK_COMPARE_OP_ALWAYS; op++) {
        VkSamplerCreateInfo sampler = {.compareEnable = true, .compareOp = op};
        expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2DShadow",
                                      "textureGather(t, vec2(0.5), p.x / 64.0)"),
                       0,
                       (vec4){passes(op, x / 64.0f, 0.75f), passes(op, x / 64.0f, 1),
                              passes(op, x / 64.0f, 0.5f), passes(op, x / 64.0f, 0.25f)});
    }
}

/* Each comparison is made before filtering, a fixed-point format clamps the reference, and a projection
 * divides it. */
static void comparisons_are_filtered(void **state)
{
    gpu *g = *state;
    gpu_image *image =
        texture_new_flat(g, VK_FORMAT_D16_UNORM, (VkExtent3D){2, 1, 1}, (uint16_t[]){0x4000, 0xffff}, 4);
    VkSamplerCreateInfo sampler = {.magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .compareEnable = true,
                                   .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    const vec4 *pixels = texture_sample(
        g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2DShadow",
        "\n#define U (p.x / 64.0 + 0.25)\n"
        "vec4(texture(t, vec3(U, 0.5, 0.5)), textureLod(t, vec3(U, 0.5, 7), 0),"
        "textureProj(t, vec4(U, 0.5, 0.125, 1) * 4), textureOffset(t, vec3(U, 0.5, 0.5), ivec2(1, 0)))");
    foreach_pixel(x, y)
    {
        float second = 1 - fabsf(x % 64 / 32.0f - 1);
        expect_pixel(pixels, x, y, 1e-3f, (vec4){second, second, 1, 1 - second});
    }
}

/* Two neighbours of one or two bytes come in one load. */
static void narrow_texels_are_filtered_across_the_wrap(void **state)
{
    gpu *g = *state;
    const int8_t bytes[] = {127, -127, 0, 127, -127, 0};
    VkSamplerCreateInfo sampler = {.magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR};
    for (int channels = 1; channels <= 2; channels++) {
        VkFormat format = channels == 1 ? VK_FORMAT_R8_SNORM : VK_FORMAT_R8G8_SNORM;
        gpu_image *image = texture_new_flat(g, format, (VkExtent3D){3, 1, 1}, bytes, sizeof bytes);
        const vec4 *pixels = texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                                            "texture(t, " SWEEP ")");
        foreach_pixel(x, y)
        {
            vec4 expected = {0, 0, 0, 1};
            for (int i = 0; i < 2 * channels; i++) {
                int texel = first_texel(x) + i / channels;
                int at = texture_wrap(VK_SAMPLER_ADDRESS_MODE_REPEAT, texel, 3) * channels + i % channels;
                expected[i % channels] += bytes[at] / 127.0f * (1 - fabsf(sweep(x) - texel));
            }
            expect_pixel(pixels, x, y, 0.02f, expected);
        }
    }
}

static void a_reduction_skips_the_texels_of_weight_zero(void **state)
{
    gpu *g = *state;
    gpu_image *image = texture_new_pyramid(g);
    for (int is_max = 0; is_max < 2; is_max++) {
        VkSamplerCreateInfo sampler = texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_LINEAR);
        sampler.pNext = INFO(VkSamplerReductionModeCreateInfo, SAMPLER_REDUCTION_MODE_CREATE_INFO,
                             .reductionMode = VK_SAMPLER_REDUCTION_MODE_MIN + is_max);
        float (*extreme)(float) = is_max ? ceilf : floorf;
        expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                                      "vec4(textureLod(t, (vec2(p) / 4 + 0.5) / vec2(64, 32), 0).xyz,"
                                      "textureLod(t, vec2(0), p.x / 16.0).w)"),
                       0, (vec4){extreme(x / 4.0f), extreme(y / 4.0f), 0, extreme(x / 16.0f)});
    }
}

/* The footprint is 2^(x / 16) texels long and one wide, so it takes a coarser level once it is longer than
 * the sampler allows. */
static void anisotropy_keeps_a_finer_level(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *image = texture_new_pyramid(g);
    for (int log_limit = 0; log_limit <= 4; log_limit += 2) {
        VkSamplerCreateInfo sampler = texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_LINEAR);
        sampler.anisotropyEnable = true;
        sampler.maxAnisotropy = 1 << log_limit;
        expect_picture(
            texture_sample(
                g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                "textureGrad(t, vec2(0.5), vec2(exp2(p.x / 16.0) / 64, 0), vec2(0, 1.0 / 32)).wwww"),
            0.01f, BLANK + fmaxf(x / 16.0f - log_limit, 0));
    }
}

/* Upright stripes, one texel wide. */
static void anisotropy_averages_along_the_longer_side_only(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *image =
        texture_new_flat(g, VK_FORMAT_R8_UNORM, (VkExtent3D){2, 2, 1}, (uint8_t[]){0, 255, 0, 255}, 4);
    VkSamplerCreateInfo sampler = {.magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .anisotropyEnable = true,
                                   .maxAnisotropy = 16};
    expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                                  "\n#define AT(x, y) texture(t, (p * vec2(x, y) + 0.5) / 2).r\n"
                                  "vec4(AT(1, 1), AT(1, 8), AT(8, 1), AT(16, 1))"),
                   0.01f, (vec4){x % 2, x % 2, 0.5f, 0.5f});
}

static void the_lod_is_queried_and_given_a_floor(void **state)
{
    gpu *g = *state;
    VkSamplerCreateInfo sampler = texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_LINEAR);
    sampler.mipLodBias = 0.5f;
    sampler.maxLod = 4;
    const vec4 *pixels =
        texture_sample(g, draw_texture(g, texture_new_pyramid(g), FLAT_VIEW, sampler), "sampler2D",
                       "\n#define UV vec2(p.x * exp2(p.y / 8 - 2) / 64, 0)\n"
                       "vec4(textureQueryLod(t, UV), textureClampARB(t, UV, 1.25).w, textureQueryLevels(t))");
    foreach_pixel(x, y)
    {
        float lod = floorf(y / 8.0f) - 1.5f;
        expect_pixel(pixels, x, y, 0.01f, (vec4){CLAMP(lod, 0, 4), lod, CLAMP(lod, 1.25f, 4), 7});
    }
}

static void a_custom_border_fills_the_channels_of_the_format(void **state)
{
    gpu *g = *state;
    gpu_image *image =
        texture_new_flat(g, VK_FORMAT_R8G8_UNORM, (VkExtent3D){1, 1, 1}, (uint8_t[]){255, 0}, 2);
    VkSamplerCreateInfo sampler = {.pNext = INFO(VkSamplerCustomBorderColorCreateInfoEXT,
                                                 SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT,
                                                 .customBorderColor = {{0.2f, 0.4f, 0.6f, 0.8f}}),
                                   .magFilter = VK_FILTER_LINEAR,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                   .borderColor = VK_BORDER_COLOR_FLOAT_CUSTOM_EXT};
    const vec4 texel = {1, 0, 0, 1}, border = {0.2f, 0.4f, 0, 1};
    expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                                  "textureLod(t, vec2(0.5 + p.x / 32.0, 0.5), 0)"),
                   0.004f, texel + (border - texel) * fminf(x / 32.0f, 1));
}

/* 41 is a size at which x / size * size falls short of x. */
static void a_whole_unnormalized_coordinate_picks_its_own_texel(void **state)
{
    gpu *g = *state;
    gpu_image *image =
        texture_new_ramp(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D, .extent = {41, 47, 1}});
    VkSamplerCreateInfo sampler = texture_clamping(VK_FILTER_NEAREST, VK_SAMPLER_MIPMAP_MODE_NEAREST);
    sampler.unnormalizedCoordinates = true;
    sampler.maxLod = 0;
    expect_picture(texture_sample(g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
                                  "textureLod(t, vec2(p), 0)"),
                   0, (vec4){MIN(x, 40), MIN(y, 46), 0, 0});
}

static void wild_coordinates_and_slopes_stay_inside_the_image(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    uint8_t white[15];
    memset(white, UINT8_MAX, sizeof white);
    gpu_image *image = texture_new_flat(g, VK_FORMAT_R8_UNORM, small, white, sizeof white);
    VkSamplerCreateInfo sampler = {.magFilter = VK_FILTER_LINEAR,
                                   .addressModeV = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                   .anisotropyEnable = true,
                                   .maxAnisotropy = 16};
    expect_picture(
        texture_sample(
            g, draw_texture(g, image, FLAT_VIEW, sampler), "sampler2D",
            "\n#define WILD uintBitsToFloat(uvec2(p) << 26 | 0x3800000u + uvec2(p.yx & 1))\n"
            "vec4(textureGatherOffset(t, WILD, p << 24).xyz, textureGrad(t, WILD, WILD, WILD.yx).r)"),
        1e-6f, BLANK + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_gather_keeps_its_order_under_every_address_mode),
        GPU_TEST(a_gather_takes_a_swizzled_channel_and_four_offsets),
        GPU_TEST(a_gather_crosses_the_edge_of_a_cube_face),
        GPU_TEST(depth_is_compared_by_every_operation),
        GPU_TEST(comparisons_are_filtered),
        GPU_TEST(narrow_texels_are_filtered_across_the_wrap),
        GPU_TEST(a_reduction_skips_the_texels_of_weight_zero),
        GPU_TEST(anisotropy_keeps_a_finer_level),
        GPU_TEST(anisotropy_averages_along_the_longer_side_only),
        GPU_TEST(the_lod_is_queried_and_given_a_floor),
        GPU_TEST(a_custom_border_fills_the_channels_of_the_format),
        GPU_TEST(a_whole_unnormalized_coordinate_picks_its_own_texel),
        GPU_TEST(wild_coordinates_and_slopes_stay_inside_the_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
