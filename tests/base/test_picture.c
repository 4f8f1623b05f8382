/* Decoding and encoding PNG and JPEG, and refusing damaged files. */
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>
#include <png.h>

#include "base/picture/picture.h"
#include "tests/test.h"

enum {
    WIDTH = 11,
    HEIGHT = 9
};

typedef struct bytes {
    char *data;
    size_t size;
} bytes;

/* The test picture has four greys, so that two bits are enough for it. */
static unsigned grey_at(unsigned x, unsigned y)
{
    return (x + y * y) % 4;
}

static void fill_row(uint8_t *row, unsigned y, int type, int depth, unsigned channels)
{
    unsigned scale = type == PNG_COLOR_TYPE_PALETTE || depth == 1 ? 1 : bit_mask(MIN(depth, 8)) / 3;
    size_t width = depth == 16 ? 2 : 1;
    for (unsigned i = 0; i < WIDTH * channels; i++) {
        bool alpha = (type & PNG_COLOR_MASK_ALPHA) && i % channels == channels - 1;
        memset(row + i * width, alpha ? 0xff : grey_at(i / channels, y) * scale, width);
    }
}

static bytes make_png(int type, int depth, int interlace, bool hides_black)
{
    bytes file;
    FILE *stream = open_memstream(&file.data, &file.size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, type, interlace, 0, 0);
    png_set_gAMA(png, info, 1.0);
    if (type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_color[]){{0, 0, 0}, {85, 85, 85}, {170, 170, 170}, {255, 255, 255}},
                     depth == 1 ? 2 : 4);
    if (hides_black)
        png_set_tRNS(png, info, (png_byte[]){0}, 1, &(png_color_16){0});
    png_write_info(png, info);
    png_set_packing(png);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--) {
        for (unsigned y = 0; y < HEIGHT; y++) {
            uint8_t row[WIDTH * 8];
            fill_row(row, y, type, depth, png_get_channels(png, info));
            png_write_row(png, row);
        }
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return file;
}

/* A picture of one colour. */
static bytes make_jpeg(J_COLOR_SPACE space, int channels, const uint8_t *colour, bool progressive)
{
    bytes file;
    FILE *stream = open_memstream(&file.data, &file.size);
    struct jpeg_error_mgr manager;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&manager)};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, stream);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = channels;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    uint8_t row[WIDTH * 4];
    for (int i = 0; i < WIDTH * channels; i++)
        row[i] = colour[i % channels];
    for (int y = 0; y < HEIGHT; y++)
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(stream);
    return file;
}

static picture decode(arena *a, const void *data, size_t size, picture_depth depth)
{
    picture p;
    tw_error error;
    if (!picture_decode(a, data, size, depth, &p, &error))
        fail_msg("%s", error.text);
    return p;
}

static void assert_refused(const void *data, size_t size, const char *cause)
{
    arena a = {0};
    picture p;
    tw_error error;
    assert_false(picture_decode(&a, data, size, PICTURE_8_BITS, &p, &error));
    if (!strstr(error.text, cause))
        fail_msg("\"%s\" lacks \"%s\"", error.text, cause);
    arena_free(&a);
}

static void every_png_encoding_gives_the_same_pixels(void **state)
{
    (void)state;
    static const int kinds[][2] = {
        {PNG_COLOR_TYPE_GRAY, 2},    {PNG_COLOR_TYPE_GRAY, 4},    {PNG_COLOR_TYPE_GRAY, 8},
        {PNG_COLOR_TYPE_GRAY, 16},   {PNG_COLOR_TYPE_GA, 8},      {PNG_COLOR_TYPE_GA, 16},
        {PNG_COLOR_TYPE_PALETTE, 2}, {PNG_COLOR_TYPE_PALETTE, 4}, {PNG_COLOR_TYPE_PALETTE, 8},
        {PNG_COLOR_TYPE_RGB, 8},     {PNG_COLOR_TYPE_RGB, 16},    {PNG_COLOR_TYPE_RGBA, 8},
        {PNG_COLOR_TYPE_RGBA, 16}};
    arena a = {0};
    for (size_t k = 0; k < COUNT_OF(kinds) * 2; k++) {
        bytes file = make_png(kinds[k / 2][0], kinds[k / 2][1], k % 2, false);
        picture p = decode(&a, file.data, file.size, PICTURE_8_BITS);
        assert_int_equal(picture_byte_count(&p), WIDTH * HEIGHT * 4);
        for (unsigned i = 0; i < WIDTH * HEIGHT * 4; i++)
            assert_int_equal(p.pixels[i], i % 4 == 3 ? 255 : 85 * grey_at(i / 4 % WIDTH, i / 4 / WIDTH));
        assert_int_equal(decode(&a, file.data, file.size, PICTURE_FILE_DEPTH).depth, kinds[k / 2][1] == 16);
        free(file.data);
    }
    arena_free(&a);
}

/* With one bit, the picture keeps only whether a pixel is black. */
static void a_transparent_colour_becomes_alpha(void **state)
{
    (void)state;
    static const int kinds[][2] = {{PNG_COLOR_TYPE_GRAY, 1},  {PNG_COLOR_TYPE_PALETTE, 1},
                                   {PNG_COLOR_TYPE_GRAY, 16}, {PNG_COLOR_TYPE_PALETTE, 8},
                                   {PNG_COLOR_TYPE_RGB, 8},   {PNG_COLOR_TYPE_RGB, 16}};
    arena a = {0};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        bytes file = make_png(kinds[k][0], kinds[k][1], 0, true);
        picture p = decode(&a, file.data, file.size, PICTURE_8_BITS);
        for (size_t i = 0; i < picture_pixel_count(&p); i++) {
            bool is_black = grey_at(i % WIDTH, i / WIDTH) == 0;
            assert_int_equal(p.pixels[4 * i] == 0, is_black);
            assert_int_equal(p.pixels[4 * i + 3], is_black ? 0 : 255);
        }
        free(file.data);
    }
    arena_free(&a);
}

static void pixels_and_texts_survive_a_round_trip(void **state)
{
    (void)state;
    static const picture_text texts[] = {{"Device", "plain"}, {"Title", "caf\xc3\xa9"}};
    arena a = {0};
    uint64_t seed = 1;
    for (int kind = 0; kind < 4; kind++) {
        picture p = {.width = WIDTH,
                     .height = HEIGHT,
                     .depth = kind & 1 ? PICTURE_16_BITS : PICTURE_8_BITS,
                     .texts = texts,
                     .text_count = 2};
        p.pixels = arena_alloc(&a, 1, picture_byte_count(&p));
        for (size_t i = 0; i < picture_byte_count(&p); i++)
            p.pixels[i] = (kind & 2) && (i >> p.depth) % 4 == 3 ? 0xff : test_random(&seed);
        size_t size;
        tw_error error;
        const uint8_t *file = picture_encode_png(&a, &p, &size, &error);
        picture back = decode(&a, file, size, PICTURE_FILE_DEPTH);
        assert_int_equal(picture_byte_count(&back), picture_byte_count(&p));
        assert_memory_equal(back.pixels, p.pixels, picture_byte_count(&p));
        assert_string_equal(picture_find_text(&back, "Device"), texts[0].value);
        assert_string_equal(picture_find_text(&back, "Title"), texts[1].value);
        assert_null(picture_find_text(&back, "Other"));
    }
    arena_free(&a);
}

static void jpegs_of_each_colour_space_decode(void **state)
{
    (void)state;
    static const struct {
        J_COLOR_SPACE space;
        int channels;
        uint8_t stored[4], wanted[4];
    } cases[] = {{JCS_GRAYSCALE, 1, {90}, {90, 90, 90, 255}},
                 {JCS_RGB, 3, {200, 100, 50}, {200, 100, 50, 255}},
                 {JCS_CMYK, 4, {255, 100, 0, 128}, {128, 50, 0, 255}}};
    arena a = {0};
    for (size_t k = 0; k < COUNT_OF(cases) * 2; k++) {
        bytes file = make_jpeg(cases[k / 2].space, cases[k / 2].channels, cases[k / 2].stored, k % 2);
        picture p = decode(&a, file.data, file.size, PICTURE_8_BITS);
        for (unsigned i = 0; i < WIDTH * HEIGHT * 4; i++)
            assert_true(abs(p.pixels[i] - cases[k / 2].wanted[i % 4]) <= 1);
        free(file.data);
    }
    arena_free(&a);
}

static void every_cut_off_file_is_refused(void **state)
{
    (void)state;
    bytes files[] = {make_png(PNG_COLOR_TYPE_RGB, 8, 0, false),
                     make_jpeg(JCS_RGB, 3, (uint8_t[]){1, 2, 3}, false)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t size = 4; size < files[i].size; size++)
            assert_refused(files[i].data, size, "cut off");
        free(files[i].data);
    }
}

static void other_bad_data_is_refused_with_its_cause(void **state)
{
    (void)state;
    assert_refused("", 0, "empty");
    assert_refused("GIF89a", 6, "not a PNG, JPEG");

    bytes file = make_png(PNG_COLOR_TYPE_RGB, 8, 0, false);
    arena a = {0};
    picture clean = decode(&a, file.data, file.size, PICTURE_8_BITS), damaged;
    for (size_t i = 4; i < file.size; i++) {
        file.data[i] ^= 4;
        /* Damage to a chunk that has no part in the pixels is forgiven. */
        if (picture_decode(&a, file.data, file.size, PICTURE_8_BITS, &damaged, &(tw_error){0}))
            assert_memory_equal(damaged.pixels, clean.pixels, picture_byte_count(&clean));
        else
            assert_refused(file.data, file.size, "corrupt PNG");
        file.data[i] ^= 4;
    }
    free(file.data);

    picture strip = {.width = PICTURE_MAX_SIDE + 1, .height = 1};
    strip.pixels = arena_alloc(&a, 1, picture_byte_count(&strip));
    size_t size;
    tw_error error;
    const uint8_t *data = picture_encode_png(&a, &strip, &size, &error);
    assert_refused(data, size, "too large: 32769x1");

    assert_false(picture_read(&a, TEST_SOURCE_DIR "/LICENSE", PICTURE_8_BITS, &strip, &error));
    assert_string_equal(error.text,
                        TEST_SOURCE_DIR "/LICENSE: not a PNG, JPEG, WebP, EXR or Radiance HDR picture");
    arena_free(&a);
}

/* The first scan comes again and again. */
static void a_jpeg_of_endless_scans_is_refused(void **state)
{
    (void)state;
    bytes file = make_jpeg(JCS_GRAYSCALE, 1, (uint8_t[]){9}, true), endless;
    const char *scan = memmem(file.data, file.size, "\xff\xda", 2);
    const char *end = memmem(scan, file.size - (size_t)(scan - file.data), "\xff\xc4", 2);
    file.data[scan - file.data + 9] = 0; /* with all its bits, so that it needs no refinement */
    FILE *stream = open_memstream(&endless.data, &endless.size);
    fwrite(file.data, 1, (size_t)(scan - file.data), stream);
    for (int i = 0; i < 300; i++)
        fwrite(scan, 1, (size_t)(end - scan), stream);
    fclose(stream);
    assert_refused(endless.data, endless.size, "limit of 256 scans");
    free(endless.data);
    free(file.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_png_encoding_gives_the_same_pixels),
        cmocka_unit_test(a_transparent_colour_becomes_alpha),
        cmocka_unit_test(pixels_and_texts_survive_a_round_trip),
        cmocka_unit_test(jpegs_of_each_colour_space_decode),
        cmocka_unit_test(every_cut_off_file_is_refused),
        cmocka_unit_test(a_jpeg_of_endless_scans_is_refused),
        cmocka_unit_test(other_bad_data_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
