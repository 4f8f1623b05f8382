/* Keyframes give the values that glTF defines, and a model's parts follow them. */
#include <math.h>

#include "client/load/load.h"
#include "client/scene/rig.h"
#include "tests/client/square.h"
#include "tests/client/support.h"

/* A square whose corner 3 follows an elbow at (0, 1), and corner 2 half so. A morph target moves corner 1. */
#define ARM TEST_MODELS "arm.gltf"

static scene loaded;

static int unload(void **state)
{
    scene_free(&loaded);
    return scratch_leave(state);
}

static void assert_near(double value, double expected)
{
    if (!(fabs(value - expected) < 1e-6))
        fail_msg("%.9g is not %.9g", value, expected);
}

static void numbers_step_slide_or_curve_and_then_repeat(void **state)
{
    (void)state;
    static const float times[] = {0.1f, 0.7f, 2.7f}, plain[] = {1, 4, 8};
    static const float sloped[] = {9, 1, 0, 0, 4, 3, -1, 8, 9};
    static const struct {
        track_interpolation interpolation;
        double time, expected;
    } cases[] = {{TRACK_STEP, -1, 1},    {TRACK_STEP, 0.69, 1},      {TRACK_STEP, 0.7, 4},
                 {TRACK_STEP, 2.7, 8},   {TRACK_LINEAR, 0, 1},       {TRACK_LINEAR, 0.3, 2},
                 {TRACK_LINEAR, 1.2, 5}, {TRACK_LINEAR, 3.5, 8},     {TRACK_LINEAR, 4, 8},
                 {TRACK_LINEAR, 9.2, 5}, {TRACK_CUBIC, 0, 1},        {TRACK_CUBIC, 0.7, 4},
                 {TRACK_CUBIC, 1.7, 7},  {TRACK_CUBIC, 1.2, 5.5625}, {TRACK_CUBIC, 3, 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value;
        track t = {.times = times,
                   .keys = cases[i].interpolation == TRACK_CUBIC ? sloped : plain,
                   .key_count = 3,
                   .width = 1,
                   .interpolation = cases[i].interpolation,
                   .period = 4,
                   .target = &value};
        track_apply(&t, cases[i].time);
        assert_near(value, cases[i].expected);
    }
}

static void rotations_turn_steadily_the_short_way(void **state)
{
    (void)state;
    static const double half_angles[] = {0, 1e-5, 0.3, 1.5};
    for (size_t i = 0; i < 2 * COUNT_OF(half_angles); i++) {
        double half = half_angles[i / 2], sign = i % 2 ? -1 : 1, value[4];
        float keys[] = {0, 0, 0, 1, 0, 0, (float)(sign * sin(half)), (float)(sign * cos(half))};
        track t = {.times = (float[]){0, 1},
                   .keys = keys,
                   .key_count = 2,
                   .width = 4,
                   .is_rotation = true,
                   .target = value};
        track_apply(&t, 0.25);
        assert_near(value[2], sin(half / 4));
        assert_near(value[3], cos(half / 4));
    }
}

/* Poses are taken after the bulk has gone, as they are in a renderer. */
static void pose(scene_options options, double time)
{
    tw_error error;
    scene_free(&loaded);
    if (!scene_load(&loaded, ARM, &options, &error))
        fail_msg("%s", error.text);
    scene_drop_bulk(&loaded);
    rig_pose(&loaded, time);
}

static const float *corner(size_t index)
{
    return &loaded.meshes.data[0]->attributes[SCENE_POSITION][3 * index];
}

static void assert_corner(size_t index, double x, double y)
{
    assert_near(corner(index)[0], x);
    assert_near(corner(index)[1], y);
}

static void skins_morphs_and_cameras_follow_their_tracks(void **state)
{
    (void)state;
    pose((scene_options){.animation = "Bend"}, 1);
    assert_corner(1, 1, -1);
    assert_corner(2, -0.5, 0.5);
    assert_corner(3, 0, 2);
    pose((scene_options){.animation = "1"}, 0.5);
    assert_corner(1, 1.5, -1);
    assert_corner(3, 1, 1);
    pose((scene_options){.animation = "Jerk"}, 1.9);
    assert_corner(3, -1, 1);
    pose((scene_options){.animation = "Pan"}, 1);
    assert_near(mat4_column(&loaded.camera.pose, 3).x, 2);
}

static void animations_that_do_not_clash_play_together(void **state)
{
    (void)state;
    pose((scene_options){0}, 1);
    assert_corner(1, 2, -1);
    assert_corner(3, 0, 2);
    assert_int_equal(loaded.rig->tracks.count, 3);
}

static void a_framing_camera_stands_still_and_sees_the_whole_motion(void **state)
{
    (void)state;
    pose((scene_options){.camera = SCENE_CHOOSE_NONE}, 0);
    camera_view first = scene_look(&loaded, &(scene_frame){0}, 1);
    for (int step = 1; step <= 7; step++) {
        rig_pose(&loaded, step / 3.5);
        camera_view now = scene_look(&loaded, &(scene_frame){0}, 1);
        for (int k = 0; k < 16; k++)
            assert_true(now.view.m[k / 4][k % 4] == first.view.m[k / 4][k % 4]);
        for (size_t i = 0; i < 4; i++) {
            vec3 seen = mat4_point(&now.view, vec3_load(corner(i))), clip = mat4_point(&now.projection, seen);
            assert_true(MAX(fabs(clip.x), fabs(clip.y)) < -seen.z && clip.z > 0 && clip.z < -seen.z);
        }
    }
}

static void cameras_are_chosen_by_index_or_name(void **state)
{
    (void)state;
    static const struct {
        const char *choice;
        double z;
    } cases[] = {{NULL, 5}, {"0", 5}, {"Plan", 5}, {"1", 30}, {"Far", 30}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pose((scene_options){.camera = cases[i].choice}, 0);
        assert_near(mat4_column(&loaded.camera.pose, 3).z, cases[i].z);
    }
}

static void assert_refused(const char *path, scene_options options, const char *message)
{
    tw_error error;
    scene_free(&loaded);
    assert_false(scene_load(&loaded, path, &options, &error));
    assert_contains(error.text, message);
}

static void a_wrong_choice_lists_the_right_ones(void **state)
{
    (void)state;
    assert_refused(ARM, (scene_options){.camera = "2"},
                   "--camera 2: the choices are 0 'Plan', 1 'Far', or none");
    assert_refused(ARM, (scene_options){.animation = "Run"},
                   "0 'Bend', 1 'Swell', 2 'Jerk', 3 'Pan', or none");
    square_write("m.gltf", "{}");
    assert_refused("m.gltf", (scene_options){.animation = "0"}, "the model has no animations");
    write_text("a.frag", "void main() { gl_FragColor = vec4(1); }");
    assert_refused("a.frag", (scene_options){.camera = "0"}, "only a model has cameras");
}

static void broken_samplers_are_refused(void **state)
{
    (void)state;
    static const struct {
        const char *sampler, *message;
    } cases[] = {
        {"", "refers to samplers[0], but there are 0"},
        {"{'input': 1, 'output': 0}", "time runs backwards, from 2 to 1"},
        {"{'input': 3, 'output': 2}", "is a VEC2, where a VEC3 is needed"},
        {"{'input': 3, 'output': 0, 'interpolation': 'CUBICSPLINE'}", "4 elements, where 9 are needed"},
        {"{'input': 3, 'output': 0, 'interpolation': 'EASE'}", "'EASE' is not LINEAR"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        square_write(
            "m.gltf",
            format("{'accessors': [{'bufferView': 3, 'componentType': 5126, 'count': 3, 'type': 'SCALAR'}],"
                   " 'animations': [{'samplers': [%s], 'channels': [{'sampler': 0,"
                   " 'target': {'node': 0, 'path': 'scale'}}]}]}",
                   cases[i].sampler));
        assert_refused("m.gltf", (scene_options){0}, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_step_slide_or_curve_and_then_repeat),
        cmocka_unit_test(rotations_turn_steadily_the_short_way),
        cmocka_unit_test(skins_morphs_and_cameras_follow_their_tracks),
        cmocka_unit_test(animations_that_do_not_clash_play_together),
        cmocka_unit_test(a_framing_camera_stands_still_and_sees_the_whole_motion),
        cmocka_unit_test(cameras_are_chosen_by_index_or_name),
        cmocka_unit_test(a_wrong_choice_lists_the_right_ones),
        cmocka_unit_test(broken_samplers_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, unload);
}
