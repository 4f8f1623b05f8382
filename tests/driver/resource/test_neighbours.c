/* Tests the sampler's fast paths for neighbouring texels: loading a pair at once, and a shared footprint for
 * a quad. They must give the same result as a plain bilinear filter. */
#include <math.h>

#include "tests/driver/texture.h"

/* The picture reaches past each edge of the image. */
enum {
    COLUMNS = 32, /* too few for padding, so that the rows touch */
    ROWS = 32,
    MARGIN = 6,
};

static const VkFormat formats[] = {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT};

/* Small whole numbers, so that every sum is exact. */
static vec4 texel_at(int x, int y)
{
    return (vec4){x, y, x * y % 13, -((x + 3 * y) % 7)};
}

static gpu_image *new_image(gpu *g, VkFormat format, vec4 (*texel)(int x, int y))
{
    size_t size = format == VK_FORMAT_R16G16B16A16_SFLOAT ? 2 : 4, count = (size_t)4 * COLUMNS * ROWS;
    uint8_t *data = arena_array(&g->memory, uint8_t, count *size);
    for (size_t i = 0; i < count; i++) {
        float value = texel(i / 4 % COLUMNS, i / 4 / COLUMNS)[i % 4];
        __extension__ _Float16 half = (_Float16)value;
        memcpy(data + i * size, size == 2 ? (void *)&half : &value, size);
    }
    return texture_new_flat(g, format, (VkExtent3D){COLUMNS, ROWS, 1}, data, count * size);
}

static descriptor new_texture(gpu *g, gpu_image *image, VkSamplerAddressMode mode)
{
    VkSamplerCreateInfo sampler = texture_clamping(VK_FILTER_LINEAR, VK_SAMPLER_MIPMAP_MODE_NEAREST);
    sampler.addressModeU = sampler.addressModeV = mode;
    return draw_texture(g, image, FLAT_VIEW, sampler);
}

/* The shader's coordinates for a place in texels, counted from the centre of the first. */
static const char *sample_at(gpu *g, const char *place)
{
    return arena_printf(&g->memory, "textureLod(t, (%s + 0.5 - %d) / textureSize(t, 0), 0)", place, MARGIN);
}

static vec4 filtered(VkSamplerAddressMode mode, float u, float v)
{
    vec4 sum = BLANK;
    for (int corner = 0; corner < 4; corner++) {
        float x = floorf(u) + (corner & 1), y = floorf(v) + (corner >> 1);
        int column = texture_wrap(mode, (int)x - MARGIN, COLUMNS),
            row = texture_wrap(mode, (int)y - MARGIN, ROWS);
        if (column >= 0 && row >= 0)
            sum += (1 - fabsf(u - x)) * (1 - fabsf(v - y)) * texel_at(column, row);
    }
    return sum;
}

static void a_texel_a_pixel_is_filtered_under_every_address_mode(void **state)
{
    gpu *g = *state;
    for (int mode = 0; mode <= VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE; mode++) {
        descriptor texture = new_texture(g, new_image(g, formats[mode % 2], texel_at), mode);
        expect_picture(texture_sample(g, texture, "sampler2D", sample_at(g, "p + vec2(0.25, 0.625)")), 0,
                       filtered(mode, x + 0.25f, y + 0.625f));
    }
}

static void a_quad_with_an_odd_or_idle_lane_is_filtered(void **state)
{
    gpu *g = *state;
    const VkSamplerAddressMode mode = VK_SAMPLER_ADDRESS_MODE_REPEAT;
    descriptor texture = new_texture(g, new_image(g, formats[0], texel_at), mode);
    const char *sample = sample_at(g, "p + vec2(p.x % 23 == 0 ? 0.75 : 0.5, p.y % 11 == 0 ? 1.5 : 0.5)");
    expect_picture(
        texture_sample(
            g, texture, "sampler2D",
            arena_printf(&g->memory, "vec4(0); if ((p.x + 5 * p.y) %% 61 != 0) result = %s", sample)),
        0,
        (x + 5 * y) % 61 ? filtered(mode, x + (x % 23 ? 0.5f : 0.75f), y + (y % 11 ? 0.5f : 1.5f)) : BLANK);
}

static void a_compute_shader_filters_its_rows(void **state)
{
    gpu *g = *state;
    const VkSamplerAddressMode mode = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        gpu_buffer results = gpu_new_buffer(g, arena_array(&g->memory, vec4, PIXELS), PIXELS * sizeof(vec4));
        descriptor bound[] = {
            new_texture(g, new_image(g, formats[i], texel_at), mode),
            {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = {results.handle, 0, VK_WHOLE_SIZE}}};
        draw_bind(g, bound, COUNT_OF(bound));
        draw_use_compute(g,
                         arena_printf(&g->memory,
                                      "layout(local_size_x = 8, local_size_y = 8) in;"
                                      "layout(binding = 0) uniform sampler2D t;"
                                      "layout(binding = 1) buffer Results { vec4 results[]; };"
                                      "void main() { uvec2 p = gl_GlobalInvocationID.xy;"
                                      "results[p.y * %d + p.x] = %s; }",
                                      WIDTH, sample_at(g, "p + vec2(0.125, 0.75)")),
                         NULL);
        vkCmdDispatch(g->commands, WIDTH / 8, HEIGHT / 8, 1);
        gpu_barrier(g);
        gpu_run(g);
        expect_picture(results.data, 0, filtered(mode, x + 0.125f, y + 0.75f));
    }
}

static vec4 infinite_on_the_left(int x, int y)
{
    return BLANK + (x ? (float)y : INFINITY);
}

static void the_end_of_a_row_does_not_see_the_next_row(void **state)
{
    gpu *g = *state;
    descriptor texture =
        new_texture(g, new_image(g, formats[0], infinite_on_the_left), VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    expect_picture(texture_sample(g, texture, "sampler2D", sample_at(g, "p + vec2(16, 0)")), 0,
                   BLANK + (float)CLAMP(y - MARGIN, 0, ROWS - 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_texel_a_pixel_is_filtered_under_every_address_mode),
        GPU_TEST(a_quad_with_an_odd_or_idle_lane_is_filtered),
        GPU_TEST(a_compute_shader_filters_its_rows),
        GPU_TEST(the_end_of_a_row_does_not_see_the_next_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
