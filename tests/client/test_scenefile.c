/* Scene files: what each key draws, and what each mistake is told. */
#include "client/load/scenefile/scenefile.h"
#include "client/render/player.h"
#include "tests/client/support.h"

#define FLAT "'fragment': 'flat.frag', "
/* The left half of clip space, counter-clockwise, in a colour and at a depth. */
#define HALF(color, z)                                                                                    \
    "'vertex': 'clip.vert', " FLAT "'uniforms': {'color': " color ", 'z': " z "}, 'mesh': {'positions': " \
    "[[-1, -1], [0, -1], [0, 1], [-1, 1]], 'indices': [0, 1, 2, 0, 2, 3]}"

static device *shared_device;

static int set_up(void **state)
{
    if (scratch_enter(state))
        return -1;
    write_text("flat.frag", "uniform vec4 color; void main() { gl_FragColor = color; }");
    write_text("clip.vert", "attribute vec2 a_position; uniform float z;\n"
                            "void main() { gl_Position = vec4(a_position, z, 1); }");
    write_text("show.frag",
               "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }");
    return 0;
}

static int tear_down(void **state)
{
    device_close(shared_device);
    return scratch_leave(state);
}

/* The tests write ' for ". */
static void write_scene(const char *json)
{
    char *text = format("%s", json);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    write_text("a.scene.json", text);
}

/* Renders a scene with these keys at 8x8. */
static picture draw(const char *keys)
{
    tw_error error;
    if (!shared_device)
        shared_device = device_open(&(device_choice){.manifest = require_driver()}, &error);
    assert_non_null(shared_device);
    write_scene(format("{'version': 1, 'size': [8, 8], %s}", keys));
    player s;
    picture rendered;
    bool ok = player_load(&s, "a.scene.json",
                          &(player_settings){.samples = 1, .scene.boundary.allows_outside = true}, &error) &&
              player_prepare(&s, shared_device, &error);
    scene_frame frame = scene_frame_at(s.time, SCENE_FRAME_RATE);
    ok = ok && player_catch_up(&s, &frame, &error) &&
         player_render(&s, &frame, scratch_memory(), &rendered, &error);
    player_close(&s);
    if (!ok)
        fail_msg("%s", error.text);
    return rendered;
}

static void assert_drawn(const char *keys, uint32_t x, uint32_t y, uint32_t rgb)
{
    picture p = draw(keys);
    if (!pixel_is(&p, x, y, rgb))
        print_error("%s\n", keys);
    assert_pixel(&p, x, y, rgb);
}

static void uniforms_of_every_kind_reach_the_shader(void **state)
{
    (void)state;
    write_text("kinds.frag",
               "struct Lamp { vec3 tint; float gain; };\n"
               "uniform Lamp lamps[2]; uniform highp int count; uniform bool on; uniform mat2 turn;\n"
               "uniform float samplerate, weights[2]; uniform uvec2 big; uniform float unused;\n"
               "uniform Own { layout(row_major) mat2x3 rows; }; uniform float time;\n"
               "void main() { gl_FragColor = vec4(lamps[1].tint * lamps[1].gain, 1) * float(on &&\n"
               "  count == -3 && turn[1][0] == 3. && samplerate == 7. && weights[1] == 9. &&\n"
               "  big.y == 4000000000u && rows[1][0] == 4. && time == 2.5); }");
    assert_drawn(
        "'time': 2.5, 'fragment': 'kinds.frag', 'uniforms': {'count': -3, 'on': true, 'samplerate': 7,"
        "'lamps': [{'tint': [0, 0, 0], 'gain': 0}, {'tint': [1, 0.5, 0], 'gain': 0.8}], 'weights': [8, 9],"
        "'turn': [[1, 2], [3, 4]], 'big': [1, 4000000000], 'rows': [1, 2, 3, 4, 5, 6]}",
        0, 0, 0xcc6600);
}

static void vulkan_shaders_keep_their_sets_and_push_constants(void **state)
{
    (void)state;
    write_text("vk.vert", "#version 450\nlayout(push_constant) uniform P { mat4 mvp; } p;\n"
                          "layout(set = 2, binding = 0) uniform A { float red; };\n"
                          "layout(location = 7) in vec3 place; layout(location = 3) out float a;\n"
                          "void main() { a = red; gl_Position = p.mvp * vec4(place, 1); }");
    write_text("vk.frag",
               "#version 450\nlayout(push_constant) uniform P { layout(offset = 64) float green; };\n"
               "layout(set = 1, binding = 0) uniform B { float blue; };\n"
               "layout(location = 3) in float b; layout(location = 0) out vec4 c;\n"
               "void main() { c = vec4(b, green, blue, 1); }");
    assert_drawn(
        "'vertex': 'vk.vert', 'fragment': 'vk.frag', 'mesh': 'builtin:cube', 'attributes': {'place': "
        "'position'}, 'uniforms': {'mvp': 'modelViewProjectionMatrix', 'red': 0.2, 'green': 0.4, 'blue': 1}",
        4, 4, 0x3366ff);
}

static void varyings_link_by_name_and_up_is_up(void **state)
{
    (void)state;
    write_text("two.vert",
               "varying vec3 first; varying vec3 second; void main() { first = vec3(1, 0, 0);\n"
               "second = vec3(0, 1, 0); gl_Position = vec4(gl_VertexID * 4 - 4, gl_VertexID % 2, 0, 1); }");
    write_text("two.frag", "varying vec3 second; void main() { gl_FragColor = vec4(second, 1); }");
    assert_drawn("'vertex': 'two.vert', 'fragment': 'two.frag'", 4, 2, 0x00ff00);
    assert_drawn("'vertex': 'two.vert', 'fragment': 'two.frag', 'mesh': {'count': 3}", 4, 5, 0x000000);
    assert_drawn("'vertex': 'two.vert', 'fragment': 'two.frag', 'origin': 'top-left'", 4, 5, 0x00ff00);
}

#define QUAD_AT(z) "layout(location = 0) in vec3 aPos; void main() { gl_Position = vec4(aPos.xy, " z ", 1); }"

/* The quad's depth, as grey. Red where it is clipped. */
static void assert_depth(const char *vertex_shader, const char *keys, uint32_t rgb)
{
    write_text("z.vert", vertex_shader);
    write_text("z.frag", "void main() { gl_FragColor = vec4(gl_FragCoord.z); }");
    assert_drawn(
        format("'vertex': 'z.vert', 'fragment': 'z.frag', 'mesh': 'builtin:quad', 'clear': [1, 0, 0]%s",
               keys),
        4, 4, rgb);
}

static void clip_space_z_follows_the_shaders_dialect(void **state)
{
    (void)state;
    assert_depth("#version 330 core\n" QUAD_AT("-.5"), "", 0x404040);
    assert_depth("#version 330 core\n" QUAD_AT("-.5"), ", 'origin': 'top-left'", 0x404040);
    assert_depth("#version 300 es\n" QUAD_AT("-1.01"), "", 0xff0000);
    assert_depth("#version 460 core\n" QUAD_AT("1"), "", 0xffffff);
    assert_depth("#version 450\nuniform float z = .5;" QUAD_AT("z"), "", 0xbfbfbf);
    assert_depth(QUAD_AT("0, 1); if (aPos.x < 9.) return; gl_Position = vec4(9, 9, 9"), "", 0x808080);
    assert_depth(QUAD_AT("gl_DepthRange.near"), "", 0x808080);
    assert_depth("#version 450\n" QUAD_AT(".5"), "", 0x808080);
    assert_depth("#version 450\n" QUAD_AT("-.5"), "", 0xff0000);
}

#define PROJECTING(body)                                                  \
    "in vec3 position; uniform mat4 projectionMatrix, modelViewMatrix;\n" \
    "void main() { vec4 p; p = projectionMatrix * (modelViewMatrix * vec4(position, 1)); " body " }"
#define CAMERA ", 'camera': {'position': [0, 0, 2], 'height': 2, 'near': 1, 'far': 5}"

static void an_opengl_shader_gets_opengls_projection(void **state)
{
    (void)state;
    assert_depth(PROJECTING("gl_Position = p;"), CAMERA, 0x404040);
    assert_depth(PROJECTING("gl_Position = p * 2.;"), CAMERA, 0x404040);
    assert_depth(PROJECTING("p.z = -p.z; gl_Position = p;"), CAMERA, 0xbfbfbf);
    assert_depth(PROJECTING("gl_Position = p; gl_Position.z += 1.;"), CAMERA, 0xbfbfbf);
    assert_depth(PROJECTING("gl_Position = p;"),
                 CAMERA
                 ", 'uniforms': {'projectionMatrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.25, 0, 0, 0, 0, 1]}",
                 0x404040);
    write_text("z.frag", "uniform mat4 projectionMatrix; in vec3 position;\n"
                         "void main() { gl_FragColor = vec4(-(projectionMatrix * vec4(position, 1)).z); }");
    assert_drawn("'fragment': 'z.frag', 'mesh': 'builtin:quad'" CAMERA, 4, 4, 0x808080);
}

static void a_plain_projection_has_the_depths_of_the_built_in_shader(void **state)
{
    (void)state;
    write_text("z.vert", PROJECTING("gl_Position = p;"));
    picture p =
        draw("'camera': {'position': [1, 1, 2], 'near': 0.9}, 'draws': [{'mesh': 'builtin:sphere', " FLAT
             "'uniforms': {'color': [1, 0, 0, 1]}}, {'mesh': 'builtin:sphere', 'vertex': 'z.vert', " FLAT
             "'uniforms': {'color': [0, 1, 0, 1]}, 'depth': {'compare': 'equal'}}]");
    assert_pixel(&p, 4, 4, 0x00ff00);
    for (uint32_t i = 0; i < 64; i++)
        assert_false(pixel_is(&p, i % 8, i / 8, 0xff0000));
}

static void a_points_coordinates_start_at_its_top(void **state)
{
    (void)state;
    write_text("dot.vert", "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 8.; }");
    write_text("dot.frag", "void main() { gl_FragColor = vec4(gl_PointCoord.x, gl_PointCoord.y, 0, 1); }");
#define DOT "'vertex': 'dot.vert', 'fragment': 'dot.frag', 'mesh': {'count': 1, 'topology': 'points'}"
    assert_drawn(DOT, 7, 0, 0xef1000);
    assert_drawn(DOT ", 'origin': 'top-left'", 7, 0, 0xef1000);
}

static void opengls_flat_varyings_come_from_the_last_vertex(void **state)
{
    (void)state;
    static const char shader[] = "#version %s\nlayout(location = 0) flat out vec3 tint;\n"
                                 "void main() { int i = %s; tint = vec3(i == 0, i == 1, i == 2);\n"
                                 "gl_Position = vec4(i %% 2 * 4 - 1, i / 2 * 4. - .9, 0, 1); }";
    write_text("tint.frag", "flat in vec3 tint; void main() { gl_FragColor = vec4(tint, 1); }");
#define TINTED "'vertex': 'tint.vert', 'fragment': 'tint.frag', 'cull': 'back'"
    write_text("tint.vert", format(shader, "410", "gl_VertexID"));
    assert_drawn(TINTED, 4, 4, 0x0000ff);
    assert_drawn(TINTED ", 'mesh': {'positions': [0, 0, 0, 0, 0, 0, 0, 0, 0], 'indices': [2, 0, 1]}", 4, 4,
                 0x00ff00);
    assert_drawn(TINTED ", 'mesh': {'count': 2, 'topology': 'lines'}", 4, 7, 0x00ff00);
    write_text("tint.vert", format(shader, "450", "gl_VertexIndex"));
    assert_drawn(TINTED, 4, 4, 0xff0000);
}

static void facing_and_derivatives_are_opengls(void **state)
{
    (void)state;
    write_text("face.frag", "in vec2 uv; void main() { gl_FragColor = vec4(gl_FrontFacing, dFdy(uv.y) > 0., "
                            "gl_FragCoord.y / 8., 1); }");
    assert_drawn("'fragment': 'face.frag', 'mesh': 'builtin:quad'" CAMERA, 4, 0, 0xffffef);
}

static void specialization_constants_keep_their_defaults(void **state)
{
    (void)state;
    write_text("k.frag", "layout(constant_id = 0) const float green = 1.; void main() { gl_FragColor = "
                         "vec4(0, green, 0, 1); }");
    assert_drawn("'fragment': 'k.frag'", 4, 4, 0x00ff00);
}

static void depth_blend_and_cull_apply(void **state)
{
    (void)state;
    static const struct {
        const char *state;
        uint32_t rgb;
    } cases[] = {{"'cull': 'none'", 0xcc0000},
                 {"'depth': false", 0x80ff00},
                 {"'depth': {'compare': 'greater'}", 0x80ff00},
                 {"'depth': false, 'cull': 'back'", 0x80ff00},
                 {"'depth': false, 'cull': 'front'", 0xcc0000},
                 {"'depth': false, 'blend': 'alpha'", 0xb94000},
                 {"'depth': false, 'blend': 'add'", 0xffff00},
                 {"'depth': false, 'blend': 'premultiplied'", 0xffff00},
                 {"'depth': false, 'blend': 'multiply'", 0x660000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_drawn(format("'draws': [{" HALF("[0.8, 0, 0, 1]", "0.25") "}, {" HALF("[0.5, 1, 0, 0.25]",
                                                                                     "0.5") ", %s}]",
                            cases[i].state),
                     1, 4, cases[i].rgb);
    assert_drawn("'clear': [0, 0, 1], 'clear_depth': 0.1, " HALF("[1, 1, 1, 1]", "0.5"), 1, 4, 0x0000ff);
}

static void the_camera_and_the_transform_place_a_mesh(void **state)
{
    (void)state;
    static const char *const lenses[] = {"'height': 4", "'fov': 90"};
    for (size_t i = 0; i < COUNT_OF(lenses); i++) {
        picture p =
            draw(format("'camera': {'position': [2, 0, 0], %s}, 'mesh': 'builtin:quad', 'cull': 'back', " FLAT
                        "'transform': {'scale': 0.5, 'rotate': [0, 90, 0], 'translate': [0, 1.5, -0.5]},"
                        "'uniforms': {'color': [1, 1, 1, 1]}",
                        lenses[i]));
        for (uint32_t at = 0; at < 64; at++)
            assert_pixel(&p, at % 8, at / 8, at / 8 < 2 && at % 8 / 2 == 2 ? 0xffffff : 0);
    }
}

static void a_model_gives_a_mesh_or_a_whole_scene(void **state)
{
    (void)state;
    assert_drawn("'mesh': '" DEMO_SCENES "still_life.glb', " FLAT "'uniforms': {'color': [0, 1, 1, 1]}", 4, 4,
                 0x00ffff);
    picture p = draw("'model': '" DEMO_SCENES "still_life.glb'"),
            away = draw("'model': '" DEMO_SCENES
                        "still_life.glb', 'camera': {'position': [0, 0, 90], 'target': [0, 0, 99]}");
    assert_memory_not_equal(p.pixels, away.pixels, picture_byte_count(&p));
}

static void textures_are_upright_and_take_options(void **state)
{
    (void)state;
    tw_error error;
    uint8_t pixels[] = {255, 0, 0, 255, 0, 128, 0, 255};
    assert_true(picture_write("two.png", &(picture){.width = 1, .height = 2, .pixels = pixels}, &error));
    static const struct {
        const char *options;
        uint32_t top;
    } cases[] = {{"'filter': 'nearest'", 0xff0000},
                 {"'wrap': 'clamp'", 0xff0000},
                 {"'wrap': 'repeat'", 0x9f3000},
                 {"'filter': 'nearest', 'flip': false", 0x008000},
                 {"'filter': 'nearest', 'flip': false, 'srgb': true", 0x003700}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_drawn(format("'fragment': 'show.frag', 'textures': {'iChannel0': {'source': 'two.png', %s}}",
                            cases[i].options),
                     0, 0, cases[i].top);
}

/* As on Shadertoy, a pass sees this frame of an earlier pass, and the last frame of itself or a later one. */
static void passes_feed_each_other_across_frames(void **state)
{
    (void)state;
    write_text("common.glsl",
               "#define AT(channel) texelFetch(channel, ivec2(0), 0).r\nconst float STEP = 10.;");
    write_text("count.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(AT(iChannel0) + STEP); }");
    write_text("copy.frag",
               "void mainImage(out vec4 c, vec2 p) { c = vec4(AT(iChannel0) * iResolution.x); }");
    write_text(
        "sum.frag",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(AT(iChannel0), AT(iChannel1), iFrame, 1) / 255.; }");
    assert_drawn("'time': 0.05, 'common': 'common.glsl', 'passes': ["
                 "{'name': 'A', 'size': [2, 2], 'fragment': 'copy.frag', 'textures': {'iChannel0': 'B'}},"
                 "{'name': 'B', 'fragment': 'count.frag', 'textures': {'iChannel0': 'B'}},"
                 "{'fragment': 'sum.frag', 'textures': {'iChannel0': 'A', 'iChannel1': 'B'}}]",
                 0, 0, 60 << 16 | 40 << 8 | 3);
}

static void assert_refused(const char *json, const char *message)
{
    write_scene(json);
    scene s;
    tw_error error;
    bool ok = scene_load(&s, "a.scene.json", &(scene_options){0}, &error);
    scene_free(&s);
    if (ok)
        fail_msg("%s was accepted", json);
    assert_contains(error.text, message);
}

static void a_mistake_is_told_with_its_line_and_the_nearest_key(void **state)
{
    (void)state;
    write_text("bad.glsl", "\n\nfloat f() { return nothing; }");
    write_text("fine.glsl", "\n\n\n\n");
    write_text("typo.frag", "\nvoid main() { nothing; }");
    write_text("needs.frag", "in vec3 uv; void main() { gl_FragColor.rgb = uv; }");
    write_text("lacks.frag", "in vec2 other; void main() { gl_FragColor.rg = other; }");
    write_text("odd.vert", "in vec4 thing; void main() { gl_Position = thing; }");
    write_text("cube.frag",
               "uniform sampler2DArray sky; void main() { gl_FragColor = texture(sky, vec3(1)); }");
    static const char *const cases[][2] = {
        {"'fragmnet': 1", "a.scene.json:2: fragmnet: unknown key 'fragmnet'; did you mean 'fragment'?"},
        {"'passes': [{'name': '[:,\\\\'}, \n{'clear': [0,\n0, 0],\n'blned': 1}]",
         "a.scene.json:5: passes[1].blned: unknown key 'blned'; did you mean 'blend'?"},
        {"'tolerance': {'level': 1}", "did you mean 'levels'?"},
        {"'tolerance': 2", "tolerance: expected an object"},
        {"'ignore': [0, 0, 4, 4]", "ignore[0]: expected [X, Y, WIDTH, HEIGHT]"},
        {"'size': '64x64'", "size: expected [WIDTH, HEIGHT]"},
        {"'size': [0, 4]", "each side must be from 1"},
        {"'size': [4, 4], 'size': [4, 4]", "a.scene.json:2: not valid JSON: duplicate"},
        {"'time': 1", "'fragment' is missing"},
        {"'fragment': 'none.frag'", "none.frag: cannot open"},
        {"'model': 'none.glb'", "a.scene.json:2: model: none.glb: cannot open"},
        {FLAT "'passes': []", "'fragment' cannot stand beside 'passes'"},
        {"'passes': [{'name': 'A'}, {'name': 'A'}]", "also called 'A'"},
        {"'format': 'rgba32f'", "the last pass draws the picture"},
        {"'common': 'bad.glsl', 'fragment': 'show.frag'", "bad.glsl:3: 'nothing'"},
        {"'common': 'fine.glsl', 'fragment': 'typo.frag'", "typo.frag:2: 'nothing'"},
        {"'fragment': 'flat.frag'", "the uniform 'color' (vec4) needs a value"},
        {FLAT "'uniforms': {'colour': 1}", "did you mean 'color'?"},
        {FLAT "'uniforms': {'color': [1, 2, 3]}", "uniforms.color: expected 4 numbers, but there are 3"},
        {FLAT "'uniforms': {'color': 'iTime'}", "'color' is declared as vec4"},
        {FLAT "'blend': 'additive'", "unknown value 'additive'; did you mean 'add'?"},
        {"'fragment': 'show.frag'", "the shaders read 'iChannel0'"},
        {"'fragment': 'show.frag', 'textures': {'iChannel0': 'Buffer A'}",
         "'Buffer A' is not the name of a pass"},
        {"'fragment': 'cube.frag'", "'sky' is not a sampler2D"},
        {"'fragment': 'needs.frag'", "needs.frag reads 'uv' as vec3"},
        {"'fragment': 'lacks.frag'", "lacks.frag reads 'other', which"},
        {FLAT "'vertex': 'clip.vert'", "the draw has no 'mesh'"},
        {FLAT "'vertex': 'odd.vert', 'mesh': 'builtin:quad'", "odd.vert reads 'thing'; say what that is"},
        {HALF("[1, 1, 1, 1]", "0") ", 'camera': {'position': [0, 1, 0]}", "runs along 'up'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(format("{'version': 1,\n%s}", cases[i][0]), cases[i][1]);

    static const char *const meshes[][2] = {
        {"{'positions': [0, 0, 0]}", "1 vertices do not make whole shapes of 3"},
        {"{'positions': [0, 0, 0], 'indices': [0, 0, 1]}", "1 is not one of the 1 vertices"},
        {"{'positions': [[0, 0], [0, 0, 0]]}", "positions[1]: expected 2 numbers"},
        {"{'positions': [0, 0, 0], 'uvs': [0]}", "uvs: expected 2 numbers"},
        {"'builtin:cueb'", "did you mean 'builtin:cube'?"},
        {"'teapot.3ds'", "not a model"}};
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        assert_refused(
            format("{'version': 1, " FLAT "'uniforms': {'color': [1, 1, 1, 1]}, 'mesh': %s}", meshes[i][0]),
            meshes[i][1]);
}

static void the_version_is_checked_before_the_keys(void **state)
{
    (void)state;
    assert_refused("{'version': 2, 'novelty': 1}", "reads version 1 of scene files, not 2");
    assert_refused("{'fragment': 'flat.frag'}", "'version' is missing");
    assert_refused("\xef\xbb\xbf{\r\n'verison': 1}",
                   "a.scene.json:2: verison: unknown key 'verison'; did you mean 'version'?");
    assert_refused("[]", "expected an object");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniforms_of_every_kind_reach_the_shader),
        cmocka_unit_test(vulkan_shaders_keep_their_sets_and_push_constants),
        cmocka_unit_test(varyings_link_by_name_and_up_is_up),
        cmocka_unit_test(clip_space_z_follows_the_shaders_dialect),
        cmocka_unit_test(an_opengl_shader_gets_opengls_projection),
        cmocka_unit_test(a_plain_projection_has_the_depths_of_the_built_in_shader),
        cmocka_unit_test(a_points_coordinates_start_at_its_top),
        cmocka_unit_test(opengls_flat_varyings_come_from_the_last_vertex),
        cmocka_unit_test(facing_and_derivatives_are_opengls),
        cmocka_unit_test(specialization_constants_keep_their_defaults),
        cmocka_unit_test(depth_blend_and_cull_apply),
        cmocka_unit_test(the_camera_and_the_transform_place_a_mesh),
        cmocka_unit_test(a_model_gives_a_mesh_or_a_whole_scene),
        cmocka_unit_test(textures_are_upright_and_take_options),
        cmocka_unit_test(passes_feed_each_other_across_frames),
        cmocka_unit_test(a_mistake_is_told_with_its_line_and_the_nearest_key),
        cmocka_unit_test(the_version_is_checked_before_the_keys),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
