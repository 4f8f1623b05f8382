/* Tests every colour format that the device advertises, as a vertex attribute, a texture and a render target.
 * The meaning of a format's bits is worked out from its name, independently of the driver's table. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/driver/draw.h"
#include "tests/driver/header.h"

enum {
    SAMPLES = 4 * WIDTH /* texels tried in each format: the first rows of a picture */
};

typedef struct format {
    VkFormat number;
    char name[64];
    const char *encoding;
    const char *prefix; /* of its GLSL types */
    unsigned size, shift[4], bits[4];
    uint8_t *texels;
    VkClearColorValue *values;
} format;

static bool is(const format *f, const char *encoding)
{
    return strncmp(f->encoding, encoding, strlen(encoding)) == 0;
}

/* Returns false for anything but a plain colour format. A packed format's name lists its channels from the
 * top bit down. */
static bool parse_name(format *f)
{
    static const char letters[] = "RGBA";
    char *at = f->name;
    unsigned total = 0;
    while (*at && strchr(letters, *at) && isdigit(at[1])) {
        size_t channel = strchr(letters, *at) - letters;
        f->shift[channel] = total;
        f->bits[channel] = strtoul(at + 1, &at, 10);
        total += f->bits[channel];
    }
    for (int i = 0; i < 4 && strstr(at, "PACK"); i++)
        f->shift[i] = total - f->shift[i] - f->bits[i];
    f->size = total / 8;
    f->encoding = at + 1;
    f->prefix = is(f, "UINT") ? "u" : is(f, "SINT") ? "i" : "";
    return *at == '_' && f->bits[0] && f->bits[0] <= 32;
}

static double decode_small_float(uint32_t code, unsigned mantissa_bits)
{
    REQUIRE(mantissa_bits <= 10);
    unsigned exponent = code >> mantissa_bits & 31;
    double mantissa = ldexp(code & bit_mask(mantissa_bits), -(int)mantissa_bits);
    return (code >> (mantissa_bits + 5) ? -1 : 1) *
           (exponent ? ldexp(1 + mantissa, (int)exponent - 15) : ldexp(mantissa, -14));
}

/* The 32 bits that a shader sees. */
static uint32_t decode(const format *f, int channel, uint32_t code)
{
    unsigned bits = f->bits[channel];
    double value = f->encoding[0] == 'S' && !is(f, "SRGB") ? (double)sign_extend(code, bits) : code;
    if (*f->prefix || bits == 32)
        return (uint32_t)(int64_t)value;
    if (is(f, "SFLOAT") || is(f, "UFLOAT"))
        value = decode_small_float(code, bits - 5 - is(f, "SFLOAT"));
    if (is(f, "UNORM") || is(f, "SRGB") || is(f, "SNORM"))
        value /= (double)bit_mask(bits - is(f, "SNORM"));
    if (is(f, "SRGB") && channel < 3)
        value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    return float_to_bits((float)value);
}

/* The low bits count up, so that all 8-bit values are tried, and the high bits are random. No code is a NaN,
 * an infinity, a denormal or the second SNORM encoding of -1. */
static uint32_t choose_code(const format *f, int channel, unsigned index, uint64_t *seed)
{
    unsigned bits = f->bits[channel];
    uint32_t code = (test_random(seed) << 8 | ((index + 85 * channel) & 255)) & bit_mask(bits);
    if (is(f, "SFLOAT") || is(f, "UFLOAT")) {
        uint32_t top_of_exponent = (bit_mask(bits) + 1) >> (1 + is(f, "SFLOAT"));
        return code & top_of_exponent ? code & ~(top_of_exponent >> 1) : code | top_of_exponent >> 3;
    }
    if (index == SAMPLES - 1)
        return bit_mask(bits);
    return is(f, "SNORM") && code == bit_mask(bits - 1) + 1 ? code + 1 : code;
}

static void choose_texels(gpu *g, format *f)
{
    uint64_t seed = f->number;
    f->texels = arena_alloc(&g->memory, SAMPLES, f->size);
    f->values = arena_array(&g->memory, VkClearColorValue, SAMPLES);
    for (unsigned i = 0; i < SAMPLES; i++) {
        f->values[i].uint32[3] = *f->prefix ? 1 : float_to_bits(1);
        for (int channel = 0; channel < 4; channel++) {
            if (!f->bits[channel])
                continue;
            uint32_t code = choose_code(f, channel, i, &seed);
            f->values[i].uint32[channel] = decode(f, channel, code);
            for (unsigned bit = 0, to = f->shift[channel]; bit < f->bits[channel]; bit++, to++)
                f->texels[i * f->size + to / 8] |= (code >> bit & 1) << to % 8;
        }
    }
}

static void for_each_format(gpu *g, VkFormatFeatureFlags feature, unsigned at_least,
                            bool (*test)(gpu *, const format *))
{
    unsigned tested = 0, failed = 0;
    for (const char *at = header_read_before(&g->memory, "VK_VERSION_1_1");
         (at = strstr(at + 1, " VK_FORMAT_"));) {
        format f = {0};
        int length = 0;
        if (sscanf(at, " VK_FORMAT_%63s = %n", f.name, &length) != 1 || !length || !isdigit(at[length]) ||
            !parse_name(&f))
            continue;
        f.number = strtol(at + length, NULL, 10);
        VkFormatProperties properties = {0};
        if (f.number <= VK_FORMAT_B10G11R11_UFLOAT_PACK32 || f.bits[0] == 4)
            vkGetPhysicalDeviceFormatProperties(g->physical, f.number, &properties);
        if (!((properties.optimalTilingFeatures | properties.bufferFeatures) & feature))
            continue;
        choose_texels(g, &f);
        failed += !test(g, &f);
        tested++;
    }
    assert_int_equal(failed, 0);
    assert_true(tested >= at_least);
}

/* Begins a pass on a target that keeps all 32 bits of each of the format's values. */
static gpu_image *begin_wide(gpu *g, const format *f)
{
    gpu_image *target = draw_new_target(g, *f->prefix == 'u'   ? VK_FORMAT_R32G32B32A32_UINT
                                           : *f->prefix == 'i' ? VK_FORMAT_R32G32B32A32_SINT
                                                               : VK_FORMAT_R32G32B32A32_SFLOAT);
    draw_begin_pass(g, (pass_info){.colors = {{.image = target}}});
    return target;
}

static bool check_values(gpu *g, const format *f, const VkClearColorValue *got)
{
    float tolerance = is(f, "SRGB")                      ? (g->is_tilewave ? 0.03f / 255 : 4e-3f)
                      : is(f, "UNORM") || is(f, "SNORM") ? 2e-7f
                                                         : 0;
    if (!g->is_tilewave && is(f, "UNORM") && f->bits[0] < 8)
        tolerance = 4e-3f;
    for (unsigned i = 0; i < 4 * SAMPLES; i++) {
        const VkClearColorValue *a = &got[i / 4], *b = &f->values[i / 4];
        bool close = !*f->prefix && fabsf(a->float32[i % 4] - b->float32[i % 4]) <= tolerance;
        if (close || a->uint32[i % 4] == b->uint32[i % 4])
            continue;
        print_error("%s: channel %u of texel %u is 0x%x (%g), not 0x%x (%g)\n", f->name, i % 4, i / 4,
                    a->uint32[i % 4], a->float32[i % 4], b->uint32[i % 4], b->float32[i % 4]);
        return false;
    }
    return true;
}

static bool fetch_as_attribute(gpu *g, const format *f)
{
    gpu_image *target = begin_wide(g, f);
    pipeline_info info = draw_default_pipeline();
    info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    info.input.pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = f->size};
    info.input.vertexAttributeDescriptionCount = 1;
    info.input.pVertexAttributeDescriptions = &(VkVertexInputAttributeDescription){.format = f->number};
    info.vertex =
        arena_printf(&g->memory,
                     "#define T %svec4\nconst ivec2 size = ivec2(%d, %d); layout(location = 0) in T a; "
                     "layout(location = 0) flat out T b;"
                     "void main() { vec2 at = vec2(gl_VertexIndex %% size.x, gl_VertexIndex / size.x) + 0.5;"
                     "  gl_Position = vec4(at * 2 / size - 1, 0, 1); gl_PointSize = 1; b = a; }",
                     f->prefix, WIDTH, HEIGHT);
    info.fragment = arena_printf(&g->memory,
                                 "#define T %svec4\nlayout(location = 0) flat in T b; layout(location = 0) "
                                 "out T c; void main() { c = b; }",
                                 f->prefix);
    draw_use_pipeline(g, info);
    draw_bind_vertices(g, 0, f->texels, SAMPLES * f->size);
    vkCmdDraw(g->commands, SAMPLES, 1, 0, 0);
    return check_values(g, f, draw_end(g, target));
}

static bool sample_as_texture(gpu *g, const format *f)
{
    gpu_image *image = gpu_new_image(g, (VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                            .format = f->number,
                                                            .extent = {WIDTH, SAMPLES / WIDTH, 1},
                                                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    gpu_write_image(g, image, 0, f->texels, SAMPLES * f->size);
    draw_bind_texture(g, image);
    gpu_image *target = begin_wide(g, f);
    draw_everywhere(
        g, arena_printf(&g->memory,
                        "layout(binding = 0) uniform %ssampler2D image; layout(location = 0) out %svec4 c;"
                        "void main() { c = texture(image, gl_FragCoord.xy / textureSize(image, 0)); }",
                        f->prefix, f->prefix));
    return check_values(g, f, draw_end(g, target));
}

/* Past the rows that are drawn, the clear shows the value of the first texel. */
static bool render_as_target(gpu *g, const format *f)
{
    descriptor values = draw_storage(g, f->values, SAMPLES * sizeof *f->values);
    draw_bind(g, &values, 1);
    attachment color = {.image = draw_new_target(g, f->number)};
    memcpy(&color.clear, &f->values[0], sizeof color.clear);
    draw_begin_pass(g, (pass_info){.colors = {color}});
    pipeline_info info = draw_screen_pipeline(
        arena_printf(&g->memory,
                     "#define T %svec4\nlayout(binding = 0) readonly buffer B { T values[]; }; "
                     "layout(location = 0) out T c;"
                     "void main() { c = values[int(gl_FragCoord.y) * %d + int(gl_FragCoord.x)]; }",
                     f->prefix, WIDTH));
    info.scissor.extent.height = SAMPLES / WIDTH;
    draw_use_pipeline(g, info);
    vkCmdDraw(g->commands, 3, 1, 0, 0);
    const uint8_t *got = draw_end(g, color.image);
    int tolerance = is(f, "SRGB") && !g->is_tilewave;
    for (unsigned i = 0; i < PIXELS * f->size; i++) {
        int expected = f->texels[i < SAMPLES * f->size ? i : i % f->size];
        if (abs(got[i] - expected) > tolerance) {
            print_error("%s: byte %u of texel %u is 0x%x, not 0x%x\n", f->name, i % f->size, i / f->size,
                        got[i], expected);
            return false;
        }
    }
    return true;
}

static void vertex_formats_are_decoded(void **state)
{
    for_each_format(*state, VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT, 80, fetch_as_attribute);
}

/* Each channel differs from its vertex's index only in bits that a float would lose. */
static void vertex_formats_of_64_bits_keep_every_bit(void **state)
{
    gpu *g = *state;
    double values[WIDTH][4];
    for (int x = 0; x < WIDTH; x++) {
        for (int channel = 0; channel < 4; channel++)
            values[x][channel] = x + ldexp(channel + 1, -40);
    }
    const struct {
        VkFormat format;
        const char *type;
        const char *padding; /* makes a vec4 of it */
        vec4 expected;
    } cases[] = {
        {VK_FORMAT_R64_SFLOAT, "double", ", -1, -1, -1", {1, -1, -1, -1}},
        {VK_FORMAT_R64G64_SFLOAT, "dvec2", ", -1, -1", {1, 2, -1, -1}},
        {VK_FORMAT_R64G64B64_SFLOAT, "dvec3", ", -1", {1, 2, 3, -1}},
        {VK_FORMAT_R64G64B64A64_SFLOAT, "dvec4", "", {1, 2, 3, 4}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpu_image *target = draw_begin(g);
        pipeline_info info = draw_default_pipeline();
        info.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
        info.input.pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof *values};
        info.input.vertexAttributeDescriptionCount = 1;
        info.input.pVertexAttributeDescriptions =
            &(VkVertexInputAttributeDescription){.location = 1, .format = cases[i].format};
        info.vertex = arena_printf(
            &g->memory,
            "layout(location = 1) in %s a; layout(location = 0) out vec4 shade;"
            "void main() { gl_Position = vec4(vec2(2 * gl_VertexIndex + 1, 1) / vec2(%d, %d) - 1, 0, 1);"
            "  gl_PointSize = 1; shade = vec4((a - gl_VertexIndex) * %.1flf%s); }",
            cases[i].type, WIDTH, HEIGHT, ldexp(1, 40), cases[i].padding);
        draw_use_pipeline(g, info);
        draw_bind_vertices(g, 0, values, sizeof values);
        vkCmdDraw(g->commands, WIDTH, 1, 0, 0);
        expect_picture(draw_end(g, target), 0, y == 0 ? cases[i].expected : BLANK);
    }
}

static void texture_formats_are_decoded(void **state)
{
    for_each_format(*state, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, 60, sample_as_texture);
}

static void target_formats_are_encoded(void **state)
{
    for_each_format(*state, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, 60, render_as_target);
}

static void srgb_comes_back_from_a_texture_unchanged(void **state)
{
    gpu *g = *state;
    uint8_t *bytes = arena_alloc(&g->memory, PIXELS, 4);
    for (int i = 0; i < 4 * PIXELS; i++)
        bytes[i] = i / 4 + i % 4;
    gpu_image *image = draw_new_target(g, VK_FORMAT_R8G8B8A8_SRGB),
              *target = draw_new_target(g, VK_FORMAT_R8G8B8A8_SRGB);
    gpu_write_image(g, image, 0, bytes, 4 * PIXELS);
    draw_bind_texture(g, image);
    draw_begin_pass(g, (pass_info){.colors = {{.image = target}}});
    draw_everywhere(g, FRAGMENT_OUTPUT "layout(binding = 0) uniform sampler2D image;"
                                       "void main() { result = texelFetch(image, ivec2(gl_FragCoord), 0); }");
    const uint8_t *got = draw_end(g, target);
    for (int i = 0; i < 4 * PIXELS; i++)
        assert_int_equal(got[i], bytes[i]);
}

static void values_out_of_range_are_clamped(void **state)
{
    gpu *g = *state;
    static const struct {
        VkFormat format;
        uint32_t texel;
    } cases[] = {{VK_FORMAT_R8G8B8A8_UNORM, 0xffff0000},
                 {VK_FORMAT_R8G8B8A8_SRGB, 0xffff0000},
                 {VK_FORMAT_R8G8B8A8_SNORM, 0x7f7f8181},
                 {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 0xfff00000},
                 {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 0x80000000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpu_image *target = draw_new_target(g, cases[i].format);
        draw_begin_pass(g, (pass_info){.colors = {{.image = target}}});
        draw_use_pipeline(g, draw_default_pipeline());
        draw_rectangle(g, WHOLE_TARGET, 0, (vec4){-1.5f, -1e20f, 2, 1e20f});
        assert_int_equal(*(const uint32_t *)draw_end(g, target), cases[i].texel);
    }
}

static void the_wide_features_extend_the_old_ones(void **state)
{
    gpu *g = *state;
    VkFormatProperties3 *wide = INFO(VkFormatProperties3, FORMAT_PROPERTIES_3);
    VkFormatProperties2 *old = INFO(VkFormatProperties2, FORMAT_PROPERTIES_2, .pNext = wide);
    vkGetPhysicalDeviceFormatProperties2(g->physical, VK_FORMAT_D16_UNORM, old);
    assert_int_equal(wide->optimalTilingFeatures, old->formatProperties.optimalTilingFeatures |
                                                      VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT |
                                                      VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT);
    vkGetPhysicalDeviceFormatProperties2(g->physical, VK_FORMAT_R32_UINT, old);
    assert_int_equal(wide->bufferFeatures, old->formatProperties.bufferFeatures |
                                               VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT |
                                               VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT);
}

static void image_limits_follow_usage_and_flags(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    const VkImageCreateFlags extended =
        VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    const struct {
        VkFormat format;
        VkImageUsageFlags usage;
        VkImageCreateFlags flags;
        VkSampleCountFlags samples; /* 0 for no support */
    } cases[] = {
        {VK_FORMAT_D24_UNORM_S8_UINT, VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, 0, 1 | 2 | 4 | 8},
        {VK_FORMAT_R8_UNORM, VK_IMAGE_USAGE_STORAGE_BIT, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT, 1},
        {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, VK_IMAGE_USAGE_STORAGE_BIT, 0, 0},
        {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, VK_IMAGE_USAGE_STORAGE_BIT, extended, 1},
        {VK_FORMAT_R8G8B8_UNORM, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, extended, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        VkImageFormatProperties limits;
        assert_int_equal(vkGetPhysicalDeviceImageFormatProperties(g->physical, cases[i].format,
                                                                  VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
                                                                  cases[i].usage, cases[i].flags, &limits),
                         cases[i].samples ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED);
        assert_int_equal(limits.sampleCounts, cases[i].samples);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(vertex_formats_are_decoded),
        GPU_TEST(vertex_formats_of_64_bits_keep_every_bit),
        GPU_TEST(texture_formats_are_decoded),
        GPU_TEST(target_formats_are_encoded),
        GPU_TEST(srgb_comes_back_from_a_texture_unchanged),
        GPU_TEST(values_out_of_range_are_clamped),
        GPU_TEST(the_wide_features_extend_the_old_ones),
        GPU_TEST(image_limits_follow_usage_and_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
