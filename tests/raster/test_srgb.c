/* A filter decodes texels that have no dark channel by a shortcut. A wave's other lanes decide whether it
 * does, so the shortcut must give the very same bits. */
#include "raster/kernel/texel.h"
#include "tests/ir/kernel.h"
#include "tests/test.h"

enum {
    LAST_DARK_LEVEL = 10, /* 0.04045 of 255, rounded down */
};

typedef struct decoded {
    uint32_t is_dark, usual[RASTER_ALPHA], bright[RASTER_ALPHA];
} decoded;

static const ir_module *build_decoder(arena *a, const raster_format *format)
{
    ir_builder builder = kernel_begin(a), *b = &builder;
    ir_instr *texel = kernel_param(b, IR_I32, KERNEL_FIRST_UNIFORM);
    ir_instr *out = kernel_param(b, IR_I64, KERNEL_OUTPUT);
    ir_instr *white_and_texel[] = {ir_i32(b, UINT32_MAX), texel};
    ir_instr *is_dark = raster_has_dark_channel(b, format, white_and_texel, COUNT_OF(white_and_texel));
    ir_store(b, out, NULL, offsetof(decoded, is_dark), ir_select(b, is_dark, ir_i32(b, 1), ir_i32(b, 0)));
    for (unsigned c = 0; c < RASTER_ALPHA; c++) {
        ir_store(b, out, NULL, offsetof(decoded, usual) + c * sizeof(float),
                 raster_decode_unscaled(b, format, texel, c));
        ir_store(b, out, NULL, offsetof(decoded, bright) + c * sizeof(float),
                 raster_decode_bright(b, format, texel, c));
    }
    ir_end(b, b->fn->root);
    return b->fn->module;
}

static void check_texel(const ir_module *decoder, const uint8_t levels[4])
{
    decoded result = {0};
    kernel_io io = {.output = &result, .output_size = sizeof result};
    memcpy(io.uniforms, levels, 4);
    tw_error error;
    assert_true(kernel_interpret(decoder, KERNEL_MIN_WIDTH, &io, &error));
    assert_int_equal(result.is_dark, MIN(MIN(levels[0], levels[1]), levels[2]) <= LAST_DARK_LEVEL);
    if (!result.is_dark)
        assert_memory_equal(result.bright, result.usual, sizeof result.usual);
}

static void the_shortcut_is_exact_and_serves_all_bright_texels(void **state)
{
    (void)state;
    static const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_B8G8R8A8_SRGB};
    static const uint8_t others[] = {LAST_DARK_LEVEL + 1, 128, 255};
    arena a = {0};
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        const ir_module *decoder = build_decoder(&a, raster_format_get(formats[f]));
        for (unsigned i = 0; i < 4 * 256 * COUNT_OF(others); i++) {
            uint8_t levels[4];
            memset(levels, others[i / 1024], sizeof levels);
            levels[i / 256 % 4] = (uint8_t)i;
            check_texel(decoder, levels);
        }
    }
    arena_free(&a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortcut_is_exact_and_serves_all_bright_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
