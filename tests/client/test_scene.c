/* The arithmetic that reaches pixels: angles, cameras, mip levels and the built-in textures. */
#include <math.h>

#include "base/hash.h"
#include "client/load/common/channel.h"
#include "client/scene/mipmap.h"
#include "tests/client/support.h"

static void angles_agree_with_libm(void **state)
{
    (void)state;
    for (int step = -3000; step <= 3000; step++) {
        double angle = step * 0.0137;
        assert_true(fabs(angle_sin(angle) - sin(angle)) < 1e-13);
        assert_true(fabs(angle_cos(angle) - cos(angle)) < 1e-13);
    }
}

static void normals_stay_on_their_side_of_a_stretched_or_mirrored_surface(void **state)
{
    (void)state;
    mat4 transform = mat4_compose((vec3){1, 2, 3}, (double[]){0.1, 0.5, -0.3, 0.8}, (vec3){-2, 0.5, 7});
    mat4 for_normals = mat4_for_normals(&transform);
    vec3 normal = {1, 1, 0}, along = {1, -1, 4}, turned = mat4_direction(&for_normals, normal);
    assert_true(mat4_mirrors(&transform));
    assert_true(fabs(vec3_dot(turned, mat4_direction(&transform, along))) < 1e-12);
    assert_true(vec3_dot(turned, mat4_direction(&transform, normal)) > 0);
}

static void the_camera_fits_its_subject_at_any_scale_and_shape(void **state)
{
    (void)state;
    static const double aspects[] = {0.3, 1, 16.0 / 9, 5}, scales[] = {1e-4, 1, 1e6};
    for (size_t i = 0; i < COUNT_OF(aspects) * COUNT_OF(scales); i++) {
        double scale = scales[i % COUNT_OF(scales)], reach = 0;
        camera c = camera_default();
        c.subject = (box3){vec3_scale((vec3){10, -1, 2}, scale), vec3_scale((vec3){14, 2, 3}, scale)};
        camera_view seen = camera_look(&c, &(camera_orbit){0}, aspects[i / COUNT_OF(scales)]);
        for (int corner = 0; corner < 8; corner++) {
            const vec3 *ends[] = {&c.subject.low, &c.subject.high};
            vec3 point = {ends[corner & 1]->x, ends[corner >> 1 & 1]->y, ends[corner >> 2]->z};
            vec3 in_view = mat4_point(&seen.view, mat4_point(&c.pose, point));
            vec3 projected = vec3_scale(mat4_point(&seen.projection, in_view), -1 / in_view.z);
            assert_true(projected.z > 0 && projected.z < 1);
            reach = MAX(reach, MAX(fabs(projected.x), fabs(projected.y)));
        }
        assert_true(reach > 0.9 && reach < 1);
    }
}

static void mip_levels_average_light(void **state)
{
    (void)state;
    for (int srgb = 0; srgb < 2; srgb++) {
        picture p = {.width = 2, .height = 1, .pixels = (uint8_t[]){0, 0, 90, 0, 255, 0, 90, 255}};
        mipmap_shrink(&p, srgb);
        assert_memory_equal(p.pixels, ((uint8_t[]){srgb ? 188 : 128, 0, 90, 128}), 4);
    }
}

static void a_flat_picture_keeps_its_colour_down_to_one_texel(void **state)
{
    (void)state;
    uint8_t pixels[4 * 13 * 6];
    for (int level = 0; level < 256; level++) {
        picture p = {.width = 13, .height = 6, .pixels = memset(pixels, level, sizeof pixels)};
        for (uint32_t levels = mipmap_level_count(13, 6); levels > 1; levels--) {
            assert_true(picture_pixel_count(&p) > 1);
            mipmap_shrink(&p, true);
        }
        assert_int_equal(picture_pixel_count(&p), 1);
        assert_int_equal(pixels[0], level);
    }
}

/* Users' goldens depend on these texels, on every machine. */
static void built_in_textures_keep_their_bits(void **state)
{
    (void)state;
    static const struct {
        const char *source;
        uint64_t hash;
    } textures[] = {
        {"builtin:clouds", 0x30b73f2c9cf40d0a}, {"builtin:bricks", 0x50c44cd842a497d2},
        {"builtin:noise", 0x086ec4ee813d18a2},  {"builtin:checker", 0xabca7ab0324a1096},
        {"builtin:audio", 0x373d486cf849dd3a},
    };
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        scene s = {0};
        scene_texture texture;
        tw_error error;
        assert_true(channel_load(&s, textures[i].source, GLSL_SAMPLER_2D, &texture, &error));
        const scene_image *image = texture.image;
        uint64_t hash = hash_bytes(image->pixels, (size_t)4 * image->width * image->height);
        scene_free(&s);
        assert_int_equal(hash, textures[i].hash);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(angles_agree_with_libm),
        cmocka_unit_test(normals_stay_on_their_side_of_a_stretched_or_mirrored_surface),
        cmocka_unit_test(the_camera_fits_its_subject_at_any_scale_and_shape),
        cmocka_unit_test(mip_levels_average_light),
        cmocka_unit_test(a_flat_picture_keeps_its_colour_down_to_one_texel),
        cmocka_unit_test(built_in_textures_keep_their_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
