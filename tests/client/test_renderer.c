/* The renderer on descriptions that no reader makes yet: several passes, feedback and additive blending. */
#include "client/render/player.h"
#include "tests/client/support.h"

static const glsl_spirv *shader(const char *body)
{
    glsl_spirv *spirv = arena_new(scratch_memory(), glsl_spirv);
    tw_error error;
    write_text("pass.frag", format("void mainImage(out vec4 c, vec2 p) { %s }", body));
    if (!glsl_compile_file(scratch_memory(), "pass.frag", spirv, &error))
        fail_msg("%s", error.text);
    return spirv;
}

static device *open_device(void)
{
    tw_error error;
    device *d = device_open(&(device_choice){.manifest = require_driver()}, &error);
    if (!d)
        fail_msg("%s", error.text);
    return d;
}

static scene_pass *start_output(scene *s)
{
    s->path = "test";
    s->output = scene_add_image(s, (scene_image){.format = SCENE_RGBA8});
    return scene_add_pass(s, (scene_pass){.target = s->output});
}

static void prepare(player *s, device *d)
{
    tw_error error;
    s->size = (frame_size){8, 8};
    s->samples = 1;
    if (!player_prepare(s, d, &error))
        fail_msg("%s", error.text);
}

static picture render_frame(player *s)
{
    picture rendered;
    tw_error error;
    scene_frame frame = scene_frame_at(0, SCENE_FRAME_RATE);
    if (!player_render(s, &frame, scratch_memory(), &rendered, &error))
        fail_msg("%s", error.text);
    return rendered;
}

static void a_pass_reads_what_it_drew_a_frame_ago(void **state)
{
    (void)state;
    device *d = open_device();
    player s = {0};
    const scene_image *counter =
        scene_add_image(&s.scene, (scene_image){.format = SCENE_RGBA16F, .width = 4, .height = 2});
    scene_texture before = {.image = counter, .previous_frame = true}, now = {.image = counter};
    scene_add_full_screen(
        &s.scene, scene_add_pass(&s.scene, (scene_pass){.target = counter}),
        (scene_material){.program.fragment = shader(
                             "c = vec4(texture(iChannel0, p / iResolution.xy).r + 16., iResolution.xy, 1);"),
                         .textures = {before}});
    scene_add_full_screen(
        &s.scene, start_output(&s.scene),
        (scene_material){.program.fragment =
                             shader("vec4 t = texture(iChannel0, p); c = vec4(t.r, texture(iChannel1, p).r, "
                                    "8. * (t.g + iResolution.x), 0) / 255.;"),
                         .textures = {now, before}});
    prepare(&s, d);
    for (uint32_t frame = 0; frame < 3; frame++) {
        picture rendered = render_frame(&s);
        assert_pixel(&rendered, 5, 5, (frame + 1) * 16 << 16 | frame * 16 << 8 | 8 * (4 + 8));
    }

    tw_error error;
    assert_true(player_resize(&s, (frame_size){20, 3}, &error));
    picture rendered = render_frame(&s);
    assert_pixel(&rendered, 19, 2, 16 << 16 | 8 * (4 + 20));
    player_close(&s);
    device_close(d);
}

static void one_device_draws_scene_after_scene(void **state)
{
    (void)state;
    device *d = open_device();
    scene_material layer = {
        .program = {.fragment = shader("c = vec4(32, 16, 0, 0) / 255.;"), .blend = SCENE_BLEND_ADD}};
    for (uint32_t layers = 1; layers <= 4; layers++) {
        player s = {0};
        scene_pass *pass = start_output(&s.scene);
        pass->clear_color[2] = 1;
        for (uint32_t i = 0; i < layers; i++)
            scene_add_full_screen(&s.scene, pass, layer);
        prepare(&s, d);
        picture rendered = render_frame(&s);
        assert_pixel(&rendered, 0, 7, layers * 0x201000 + 0xff);
        player_close(&s);
    }
    device_close(d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_pass_reads_what_it_drew_a_frame_ago),
                                       cmocka_unit_test(one_device_draws_scene_after_scene)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
