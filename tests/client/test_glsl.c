/* Shaders as people write them compile, and errors and debug lines are the user's own. */
#include <spirv/unified1/spirv.h>

#include "client/glsl/glsl.h"
#include "tests/client/support.h"

#define MAIN_IMAGE(body) "void mainImage(out vec4 c, in vec2 p) { " body " }\n"

static glsl_spirv compile(const char *path, const char *text)
{
    glsl_spirv spirv;
    tw_error error;
    write_text(path, text);
    if (!glsl_compile_file(scratch_memory(), path, &spirv, &error))
        fail_msg("%s\nin\n%s", error.text, text);
    return spirv;
}

/* The first instruction with that opcode and, if `word` is not 0, that value there. */
static const uint32_t *find(glsl_spirv spirv, SpvOp op, uint32_t word, uint32_t value)
{
    for (const uint32_t *at = spirv.words + 5; at < spirv.words + spirv.word_count; at += *at >> 16) {
        if ((*at & SpvOpCodeMask) == op && (!word || at[word] == value))
            return at;
    }
    return NULL;
}

static void accepts_the_habits_of_the_web(void **state)
{
    (void)state;
    static const char *const shaders[] = {
        MAIN_IMAGE("c = vec4(iResolution, iTime + iTimeDelta + iFrameRate + iSampleRate) + iMouse + iDate;"),
        MAIN_IMAGE("c = vec4(iChannelResolution[iFrame & 3], iChannelTime[2] + iGlobalTime);"),
        MAIN_IMAGE("c = texture2D(iChannel0, p) + texture2DLodEXT(iChannel3, p, 1.);"),
        "\xef\xbb\xbf#version 300 es\r\nprecision highp float;\r\n" MAIN_IMAGE("c = vec4(1);"),
        "// old Mac line ends\r" MAIN_IMAGE("c = vec4(1);"),
        "// Latin-1: \xe9\n/* void main() { */\n" MAIN_IMAGE("c = vec4(1);") "// no newline at the end",
        "#extension GL_OES_standard_derivatives : enable\n" MAIN_IMAGE("c = vec4(fwidth(p.x));"),
        "#extension GL_KHR_shader_subgroup_vote : require\n" MAIN_IMAGE("c = vec4(subgroupAny(p.x > 1.));"),
        "#define iGlobalTime iTime\n#define texture2D(s, p) texture(s, p)\n" MAIN_IMAGE(
            "c = texture2D(iChannel1, p) * iGlobalTime;"),
        "uniform vec3 iResolution;\nuniform float iChannelTime[4];\nuniform lowp sampler2D "
        "iChannel0;\n" MAIN_IMAGE("c = texture(iChannel0, p / iResolution.xy);"),
        MAIN_IMAGE("float sample = p.x, buffer = 1., filter = 2., sampler = 3.; c = vec4(sample, buffer, "
                   "filter, sampler);"),
        "float round(float x) { return floor(x + .5); }\nmat2 inverse(mat2 m) { return m; }\n" MAIN_IMAGE(
            "c = vec4(round(p.x), inverse(mat2(1)) * p, 1);"),
        MAIN_IMAGE(
            "vec4 texture = texture(iChannel0, p), input = texture; float half = .5; c = input * half;"),
        "struct S { float sample; };\nuniform S s;\nuniform float[2] a, b;\n" MAIN_IMAGE("c = vec4(1);"),
        "float t = iTime * 2.;\n" MAIN_IMAGE("c = vec4(t);"),
        "#define mainImage(O, U) O = vec4(U, 0, 1)\n",
        "void mainImage(out vec4, vec2);\n" MAIN_IMAGE("c += p.x;"),
        "void mainVR(out vec4 c, vec2 p) { mainImage(c, p); }\n" MAIN_IMAGE("c = vec4(1);"),
        "struct Line { float length; } lines[2];\n" MAIN_IMAGE(
            "c = vec4(lines[0].length, lines.length(), length(p), 1);"),
        "#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform float time;\nuniform vec2 resolution, "
        "mouse;\n"
        "void main(void) { gl_FragColor = vec4(gl_FragCoord.xy / resolution + mouse, time, 1); }\n",
        "uniform vec2 u_resolution;\nvarying vec2 v_texcoord;\nvoid main() { gl_FragColor = vec4(v_texcoord, "
        "u_resolution); }\n",
        "#version 330 core\nout vec4 color;\nvoid main() { color = vec4(iTime); }\n",
        "#version 450\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 color;\n"
        "layout(binding = 1) uniform sampler2D image;\nvoid main() { color = texture(image, uv); }\n",
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        glsl_spirv spirv = compile("web.frag", shaders[i]);
        glsl_textures channels;
        tw_error error;
        assert_true(glsl_check_full_screen(&spirv, "web.frag", &channels, &error));
    }
}

static void errors_name_the_users_line(void **state)
{
    (void)state;
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"\n\n" MAIN_IMAGE("c = colour;"), "bad: x.frag:3: 'colour' : undeclared identifier"},
        {"#version 300 es\r\nuniform\r\nfloat iTime;\r\n/*\r\n*/\r\n" MAIN_IMAGE("c = 1 +;"),
         "bad: x.frag:6: syntax error"},
        {"void mainImage(out vec4 c, vec2 p)\n{\n    c = vec4(1)\n}\n", "bad: x.frag:4: syntax error"},
        {"void mainImage(out vec4 c, vec2 p)\n{\n    c = vec4(1);\n",
         "bad: x.frag:3: syntax error, unexpected end of file"},
        {"\nvoid mainImage(out vec3 c) {}\n", "bad: x.frag:2: expected 'void mainImage(out vec4"},
        {"#version 450\nvoid main()\n{\n    nothing();\n}\n", "bad: x.frag:4: 'nothing'"},
        {"\n#extension GL_no_such : require\n" MAIN_IMAGE(""), "bad: x.frag:2: '#extension'"},
        {"\n" MAIN_IMAGE("c = c \u2212 1.;"), "bad: x.frag:2: a character that GLSL allows only in comments"},
        {"#define A \\\n 1\n#if A\n#error old\n#endif", "bad: x.frag:4: '#error' : old"},
        {"float f(float x) { return f(x); }\n" MAIN_IMAGE("c.x = f(1.);"),
         "bad: x.frag: a function calls itself"},
        {"float round(float x, int n) { return round(x); }\n" MAIN_IMAGE("c = d;"), "bad: x.frag:2: 'd'"},
        {"float round(float x) { return x; }\n" MAIN_IMAGE("c.x = f();"), "bad: x.frag:2: 'f'"},
        {"float f;\n", "bad: x.frag: defines neither mainImage nor main"},
        {"", "bad: x.frag: defines neither mainImage nor main"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        glsl_spirv spirv;
        tw_error error;
        write_text("bad: x.frag", cases[i].text);
        assert_false(glsl_compile_file(scratch_memory(), "bad: x.frag", &spirv, &error));
        assert_contains(error.text, cases[i].message);
    }
}

static void debug_lines_are_the_users(void **state)
{
    (void)state;
    glsl_spirv spirv =
        compile("lines.glsl",
                "// one\n#version 300 es\nvoid mainImage(out vec4 c, vec2 p)\n{\n\n    c = p.xyxy;\n}\n");
    const uint32_t *line = find(spirv, SpvOpLine, 2, 6);
    assert_non_null(line);
    assert_string_equal((const char *)&find(spirv, SpvOpString, 1, line[1])[2], "lines.glsl");
    for (uint32_t past_the_end = 8; past_the_end < 40; past_the_end++)
        assert_null(find(spirv, SpvOpLine, 2, past_the_end));
}

static void precision_qualifiers_reach_the_driver(void **state)
{
    (void)state;
    glsl_spirv relaxed = compile("p.frag", "precision mediump float;\n" MAIN_IMAGE("c = p.xyxy * p.x;"));
    glsl_spirv exact = compile("p.frag", MAIN_IMAGE("c = p.xyxy * p.x;"));
    assert_non_null(find(relaxed, SpvOpDecorate, 2, SpvDecorationRelaxedPrecision));
    assert_null(find(exact, SpvOpDecorate, 2, SpvDecorationRelaxedPrecision));
}

static void the_extension_gives_the_stage(void **state)
{
    (void)state;
    static const char text[] = "#version 450\nvoid main() {}\n";
    assert_non_null(find(compile("a.vert", text), SpvOpEntryPoint, 1, SpvExecutionModelVertex));
    assert_non_null(find(compile("a.COMP", text), SpvOpEntryPoint, 1, SpvExecutionModelGLCompute));
    assert_non_null(find(compile("a.vert.glsl", text), SpvOpEntryPoint, 1, SpvExecutionModelVertex));
    assert_non_null(find(compile("a.glsl", text), SpvOpEntryPoint, 1, SpvExecutionModelFragment));
}

static void finds_the_channels_that_are_read(void **state)
{
    (void)state;
    glsl_spirv spirv = compile("c.frag", "vec4 f(sampler2D s) { return texture(s, vec2(0)); }\n" MAIN_IMAGE(
                                             "c = f(iChannel1) + texture(iChannel3, p);"));
    glsl_textures channels;
    tw_error error;
    assert_true(glsl_check_full_screen(&spirv, "c.frag", &channels, &error));
    assert_int_equal(channels.used, 1 << 1 | 1 << 3);
}

static void refuses_resources_that_nothing_supplies(void **state)
{
    (void)state;
    static const struct {
        const char *declaration, *use, *message;
    } cases[] = {
        {"layout(binding = 0) uniform Block { vec4 v; };", "v", "nothing fills the block 'Block'"},
        {"layout(push_constant) uniform P { vec4 v; } push;", "push.v", "nothing fills the block 'push'"},
        {"layout(binding = 5) uniform sampler2D far;", "texture(far, vec2(0))", "nothing is bound to 'far'"},
        {"layout(binding = 0) uniform sampler2DArray sky;", "texture(sky, vec3(1))",
         "nothing is bound to 'sky'"},
        {"layout(location = 1) in vec4 tint;", "tint", "nothing feeds the input 'tint'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        glsl_spirv spirv = compile(
            "r.frag", format("#version 450\n%s\nlayout(location = 0) out vec4 c;\nvoid main() { c = %s; }\n",
                             cases[i].declaration, cases[i].use));
        glsl_textures channels;
        tw_error error;
        assert_false(glsl_check_full_screen(&spirv, "r.frag", &channels, &error));
        assert_contains(error.text, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accepts_the_habits_of_the_web),
        cmocka_unit_test(errors_name_the_users_line),
        cmocka_unit_test(debug_lines_are_the_users),
        cmocka_unit_test(precision_qualifiers_reach_the_driver),
        cmocka_unit_test(the_extension_gives_the_stage),
        cmocka_unit_test(finds_the_channels_that_are_read),
        cmocka_unit_test(refuses_resources_that_nothing_supplies),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
