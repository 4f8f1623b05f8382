/* `tilewave compile`, run as a user runs it, in an empty folder. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"
#include "tests/spirv/shader.h"

static const char toy[] =
    "float wave(float x) { return sin(x + iTime); }\n"
    "void mainImage(out vec4 c, in vec2 p) { c = wave(p.x) * texture(iChannel0, p); }\n";

typedef struct outcome {
    int status;
    const char *out, *messages;
} outcome;

static char folder[] = TEST_BUILD_DIR "/compile-XXXXXX";

static int enter_folder(void **state)
{
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int remove_folder(void **state)
{
    static const char *const files[] = {"out",         "messages",   "toy.glsl",   "typo.frag",
                                        "sparse.comp", "plain.vert", "plain.comp", "whole.spv",
                                        "cut.spv",     "bad.tir",    "result.tir"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        unlink(files[i]);
    return rmdir(folder);
}

static void put(const char *path, const void *data, size_t size)
{
    tw_error error;
    assert_true(file_write(path, data, size, &error));
}

static void put_text(const char *path, const char *text)
{
    put(path, text, strlen(text));
}

static const char *contents(arena *a, const char *path)
{
    tw_error error;
    const char *text = file_read(a, path, NULL, &error);
    assert_non_null(text);
    return text;
}

/* `words` are separated by spaces. */
static outcome compile(arena *a, const char *words)
{
    char *argv[16] = {0}, *rest = arena_printf(a, "tilewave compile %s", words);
    for (size_t i = 0; rest && i + 1 < COUNT_OF(argv); i++)
        argv[i] = strsep(&rest, " ");
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        if (freopen("out", "w", stdout) && freopen("messages", "w", stderr))
            execv(TEST_BUILD_DIR "/tilewave", argv);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return (outcome){WEXITSTATUS(status), contents(a, "out"), contents(a, "messages")};
}

static const char *output_of(arena *a, const char *words)
{
    outcome result = compile(a, words);
    assert_string_equal(result.messages, "");
    assert_int_equal(result.status, 0);
    return result.out;
}

static void test_ir_is_optimized_and_can_be_read_back(void **state)
{
    put_text("toy.glsl", toy);
    const char *text = output_of(*state, "toy.glsl");
    assert_non_null(strstr(text, "stage fragment"));
    assert_non_null(strstr(text, "fsin"));
    assert_null(strstr(text, "call"));
    assert_null(strstr(text, "load_local"));

    assert_string_equal(output_of(*state, "toy.glsl --target cpu --emit ir -o result.tir"), "");
    assert_string_equal(contents(*state, "result.tir"), text);
    assert_non_null(strstr(output_of(*state, "result.tir"), "fsin"));
}

static void test_listings_of_every_stage(void **state)
{
    static const char *const shaders[] = {"toy.glsl", "plain.vert", "plain.comp"};
    put_text("toy.glsl", toy);
    put_text("plain.vert",
             "#version 450\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = p * p; }");
    put_text("plain.comp", "#version 450\nlayout(local_size_x = 64) in;\n"
                           "layout(binding = 0) buffer B { float v[]; };\n"
                           "void main() { v[gl_GlobalInvocationID.x] *= 3; }");
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        assert_non_null(
            strstr(output_of(*state, arena_printf(*state, "%s --emit llvm", shaders[i])), "fmul <"));
        assert_non_null(strstr(output_of(*state, arena_printf(*state, "%s --emit asm", shaders[i])), "mul"));
    }
}

static void test_instruction_set_follows_the_variable(void **state)
{
    put_text("toy.glsl", toy);
    setenv("TILEWAVE_CPU", "z80", true);
    assert_int_equal(compile(*state, "toy.glsl").status, 2);
#ifdef __x86_64__
    setenv("TILEWAVE_CPU", "avx512", true);
    assert_non_null(strstr(output_of(*state, "toy.glsl --emit asm"), "zmm"));
    setenv("TILEWAVE_CPU", "sse4", true);
    const char *text = output_of(*state, "toy.glsl --emit asm");
    assert_true(strstr(text, "xmm") && !strstr(text, "ymm") && !strstr(text, "zmm"));
#endif
    unsetenv("TILEWAVE_CPU");
}

static void test_bad_input_gets_one_message_and_loses_nothing(void **state)
{
    static const char *const cases[][2] = {
        {"missing.frag", "missing.frag: "},
        {"typo.frag", "typo.frag:2: "},
        {"sparse.comp", "sparse.comp:4: OpImageSparseFetch: "},
        {"cut.spv", "cut.spv: "},
        {"bad.tir", "bad.tir:2: "},
        {"result.tir", "result.tir: this is the shader"},
        {"whole.spv --target gfx900", "gfx900"},
        {"whole.spv --emit obj", "obj"},
    };
    ir_spirv_source source = shader_compile(*state, IR_STAGE_COMPUTE, "void main() {}", true);
    put("whole.spv", source.words, source.word_count * sizeof(uint32_t));
    put("cut.spv", source.words, (source.word_count - 1) * sizeof(uint32_t));
    assert_non_null(strstr(output_of(*state, "whole.spv"), "stage compute"));
    put_text("typo.frag", "void mainImage(out vec4 c, in vec2 p) {\n c = vec4(q); }\n");
    put_text("sparse.comp", "#version 450\n#extension GL_ARB_sparse_texture2 : require\n"
                            "layout(binding = 0) uniform sampler2D t;\n"
                            "void main() { vec4 v; sparseTexelFetchARB(t, ivec2(0), 0, v); }");
    put_text("bad.tir", "function main {\n    frobnicate\n}\n");
    put_text("result.tir", "earlier");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome result = compile(*state, arena_printf(*state, "%s -o result.tir", cases[i][0]));
        const char *end = strchr(result.messages, '\n');
        if (result.status != 2 || *result.out || !strstr(result.messages, cases[i][1]) || !end || end[1])
            fail_msg("%s gave status %d and \"%s\"", cases[i][0], result.status, result.messages);
        assert_string_equal(contents(*state, "result.tir"), "earlier");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(test_ir_is_optimized_and_can_be_read_back),
        shader_test(test_listings_of_every_stage),
        shader_test(test_instruction_set_follows_the_variable),
        shader_test(test_bad_input_gets_one_message_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
