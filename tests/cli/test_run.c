/* tilewave run, as a user runs it. */
#include "base/os/file.h"
#include "tests/cli/run.h"

#define RUN(...) WORDS((TILEWAVE), "run", __VA_ARGS__)
#define PRELUDE \
    "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\nlayout(local_size_x = 2) in;\n"

static int set_up(void **state)
{
    int status = scratch_enter(state);
    write_text("add.comp", PRELUDE "layout(binding = 0) uniform A { uint step; };\n"
                                   "layout(binding = 3) buffer B { uint words[]; };\n"
                                   "void main() {\n"
                                   "    uvec3 id = gl_GlobalInvocationID;\n"
                                   "    words[id.x + 2 * id.y + 4 * id.z] += step + 100 * gl_SubgroupSize;\n"
                                   "}\n");
    write_bytes("step.bin", &(uint32_t){10}, 4);
    write_bytes("words.bin", (uint32_t[]){1, 2, 3, 4, 5, 6, 7}, 28);
    return status;
}

static void both_targets_write_the_buffer(void **state)
{
    (void)state;
    require_tilewave();
    static const char *const targets[] = {"cpu", "interp"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        outcome result =
            run(RUN("add.comp", "--target", targets[i], "--groups", "1,2,2", "--buffer", "0=step.bin",
                    "--buffer", "3=words.bin", "--out", format("3=%s.bin", targets[i]), "--profile", "mali",
                    i ? NULL : "--threads=2"));
        assert_string_equal(result.err, "");
        assert_string_equal(result.out, "");
        assert_int_equal(result.status, 0);
        size_t size;
        tw_error error;
        const char *words = file_read(scratch_memory(), format("%s.bin", targets[i]), &size, &error);
        assert_int_equal(size, 28);
        assert_memory_equal(words, ((uint32_t[]){1611, 1612, 1613, 1614, 1615, 1616, 1617}), size);
    }
}

static void against_reports_agreement_and_differences(void **state)
{
    (void)state;
    require_tilewave();
    outcome result =
        run(RUN("add.comp", "--buffer", "0=step.bin", "--buffer", "3=words.bin", "--against", "interp"));
    assert_string_equal(result.out, "cpu and interp agree in all 8 words\n");
    assert_int_equal(result.status, 0);

    /* A race: it reads what a later invocation writes, which has happened only if the two share a wave. */
    write_text("race.comp",
               "#version 450\nlayout(local_size_x = 8) in; layout(binding = 0) buffer B { uint words[]; };\n"
               "void main() { uint i = gl_LocalInvocationIndex; if (i == 7) words[0] = 9; if (i == 0) "
               "words[1] = words[0]; }\n");
    result = run(WORDS("TILEWAVE_DEBUG=width=4", (TILEWAVE), "run", "race.comp", "--buffer", "0=words.bin",
                       "--against", "interp"));
    assert_contains(result.out, "binding 0, word 1: cpu has 0x00000001 (");
    assert_contains(result.out, "interp has 0x00000009 (");
    assert_contains(result.out, "cpu and interp differ in 1 of 7 words\n");
    assert_int_equal(result.status, 1);
}

static void expect_failure(const char *const *words, const char *message)
{
    write_text("kept.bin", "precious");
    outcome result = run(words);
    assert_contains(result.err, message);
    assert_int_equal(result.status, 2);
    assert_string_equal(read_text("kept.bin"), "precious");
}

static void bad_input_is_named(void **state)
{
    (void)state;
    require_tilewave();
    expect_failure(RUN("add.comp", "--buffer", "0=step.bin", "--out", "0=kept.bin"),
                   "add.comp:8: binding 3 has no file");
    expect_failure(RUN("add.comp", "--out", "3=kept.bin"), "kept.bin: binding 3 has no bytes to start from");
    expect_failure(RUN("add.comp", "--buffer", "0=gone.bin"), "gone.bin: cannot open");
    expect_failure(RUN("add.comp", "--buffer", "0=step.bin", "--out", "0=add.comp"), "this is the shader");
    expect_failure(RUN("add.comp", "--buffer", "0=a", "--buffer", "0=b"), "binding 0 has a file already");
    expect_failure(RUN("add.comp", "--buffer", "step.bin"), "expected N=FILE");
    expect_failure(RUN("add.comp", "--groups", "1,2,3,4"), "expected X, X,Y or X,Y,Z");
    expect_failure(RUN("add.comp", "--groups", "0"), "expected X, X,Y or X,Y,Z");
    expect_failure(RUN("add.comp", "--target", "abacus"), "expected cpu");

    write_text("flat.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }\n");
    expect_failure(RUN("flat.frag"), "flat.frag: this is not a compute shader");
    write_text("image.comp",
               PRELUDE "layout(binding = 0) buffer B { vec4 v; }; layout(binding = 1) uniform sampler2D s;\n"
                       "void main() { v = texelFetch(s, ivec2(0), 0); }\n");
    expect_failure(RUN("image.comp", "--buffer", "0=step.bin"), "image.comp:5: binding 1 is an image");
}

static void a_buffer_is_printed_in_its_type(void **state)
{
    (void)state;
    require_tilewave();
    write_text("idle.comp", PRELUDE "void main() {}\n");
    write_bytes("floats.bin", (float[]){1, -0.5f, 0.1f, 9, 2, 3, 4}, 28);
    assert_string_equal(
        run_expecting(0, RUN("idle.comp", "--buffer", "0=floats.bin", "--print", "0=vec3")).out,
        "1 -0.5 0.100000001\n2 3 4\n");
    assert_string_equal(run_expecting(0, RUN("idle.comp", "--buffer", "2=step.bin", "--buffer", "1=step.bin",
                                             "--print", "1=hex", "--print", "2=int"))
                            .out,
                        "0x0000000a\n10\n");
    expect_failure(RUN("idle.comp", "--print", "0=vec5"), "expected N=TYPE");
    expect_failure(RUN("idle.comp", "--print", "0=int"), "binding 0 has no --buffer");
}

static void a_vulkan_device_takes_buffers_push_constants_and_images(void **state)
{
    (void)state;
    write_text("all.comp",
               PRELUDE "layout(binding = 0) uniform A { uint step; };\n"
                       "layout(binding = 1) buffer B { uint words[]; };\n"
                       "layout(binding = 2) uniform sampler2D picture;\n"
                       "layout(binding = 4, rgba8) uniform writeonly image2D swapped;\n"
                       "layout(push_constant) uniform P { uint factor; };\n"
                       "void main() {\n"
                       "    uint i = gl_GlobalInvocationID.x;\n"
                       "    words[i] = words[i] * factor + step;\n"
                       "    imageStore(swapped, ivec2(i, 0), texelFetch(picture, ivec2(0), 0).bgra);\n"
                       "}\n");
    tw_error error;
    assert_true(picture_write("red.png", &(picture){1, 1, .pixels = (uint8_t[]){255, 0, 0, 255}}, &error));
    require_tilewave();
    for (int i = 0; i < 2; i++) {
        outcome result =
            run_expecting(0, RUN("all.comp", "--device", i ? require_lavapipe() : "tilewave", "--buffer",
                                 "0=step.bin", "--buffer", "1=words.bin", "--push", "step.bin", "--image",
                                 "2=red.png", "--out", format("4=blue%d.png", i), "--print", "1=uvec4"));
        assert_string_equal(result.out, "20 30 3 4\n");
        picture blue = read_picture(format("blue%d.png", i));
        assert_pixel(&blue, 1, 0, 0x0000ff);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_targets_write_the_buffer),
        cmocka_unit_test(against_reports_agreement_and_differences),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(a_buffer_is_printed_in_its_type),
        cmocka_unit_test(a_vulkan_device_takes_buffers_push_constants_and_images),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
