/* Modules that the reader must refuse: unsupported, malformed, cut off or damaged. */
#include <stdlib.h>

#include "tests/spirv/assembly.h"

static void assert_refused(arena *a, ir_spirv_source source, const char *message)
{
    tw_error error = {"no error"};
    shader_try_read(a, &source, false, &error);
    if (!strstr(error.text, message))
        fail_msg("expected \"%s\", but got \"%s\"", message, error.text);
}

static void test_unsupported_features_are_named_with_their_line(void **state)
{
    static const struct {
        ir_stage stage;
        const char *declarations, *statement, *message;
    } cases[] = {
        {IR_STAGE_COMPUTE, "shared int s[70000];", "s[n] = n",
         "OpAccessChain: the shared variables take more than the limit of 256 KiB"},
        {IR_STAGE_FRAGMENT, "", "n = gl_ShadingRateEXT", "OpLoad: there is no support for built-in 4444"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *start =
            arena_printf(*state, "layout(binding = 0) buffer B { int n; }; %s\n", cases[i].declarations);
        const char *used = arena_printf(*state, "%svoid main() {\n%s;\n}", start, cases[i].statement);
        assert_refused(*state, shader_compile(*state, cases[i].stage, used, false),
                       arena_printf(*state, "test.glsl:3: %s", cases[i].message));
        const char *unused = arena_printf(*state, "%svoid main() { n = 1; }", start);
        shader_read(*state, shader_compile(*state, cases[i].stage, unused, false), false);
    }
}

static void test_malformed_modules_say_what_is_wrong(void **state)
{
    static const struct {
        assembly parts;
        const char *message;
    } cases[] = {
        {{.body = "OpReturnValue %missing"}, "is not defined"},
        {{.body = "OpReturnValue %int"}, "is not a value"},
        {{.body = "OpReturnValue %main_old"}, "is not defined"},
        {{.body = "%y = OpFAdd %int %x %x  OpReturnValue %y"}, "its result has the wrong type"},
        {{.body = "%y = OpCompositeExtract %int %x 0  OpReturnValue %y"}, "the index 0 is out of range"},
        {{.body = "%y = OpLoad %int %x  OpReturnValue %y"}, "is not a pointer"},
        {{.body = "%y = OpFunctionCall %int %f  OpReturnValue %y"}, "too few arguments"},
        {{.body = "%y = OpFunctionCall %int %f %x  OpReturnValue %y"}, "recursive"},
        {{.body = "OpBranch %again  %again = OpLabel  OpBranch %again"}, "is not structured"},
        {{.body = "OpBranch %main_start"}, "is in another function"},
        {{.body = "%y = OpIAdd %int %x %x"}, "has no end"},
        {{.body = "OpBranch %next  %next = OpLabel  %y = OpPhi %int %x %next  OpReturnValue %y"},
         "it has no value for the edge"},
        {{.body = "OpKill"}, "it needs a fragment shader"},
        {{.declarations = "%n = OpConstant %int 2000000000  %huge = OpTypeArray %int %n\n"
                          "%zeros = OpConstantNull %huge",
          .body = "OpReturnValue %x"},
         "more than the limit of 131072 components"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(*state, assembly_build(*state, cases[i].parts, false), cases[i].message);
    assert_refused(*state, (ir_spirv_source){0}, "this is not a SPIR-V module");
    assert_refused(*state,
                   (ir_spirv_source){.words = (uint32_t[]){0x07230203, 0x10700, 0, 9, 0, 0}, .word_count = 6},
                   "SPIR-V 1.7 is not supported");
}

static void test_nesting_is_bounded(void **state)
{
    arena *a = *state;
    const char *types = "%t0 = OpTypeStruct %int\n", *body = "%c = OpIEqual %bool %x %0\n", *merges = "";
    for (int i = 1; i <= IR_MAX_NESTING; i++) {
        types = arena_printf(a, "%s%%t%d = OpTypeStruct %%t%d\n", types, i, i - 1);
        body = arena_printf(
            a, "%sOpSelectionMerge %%m%d None  OpBranchConditional %%c %%b%d %%m%d  %%b%d = OpLabel\n", body,
            i, i, i, i);
        merges = arena_printf(a, "OpBranch %%m%d  %%m%d = OpLabel\n%s", i, i, merges);
    }
    assert_refused(a, assembly_build(a, (assembly){.declarations = types, .body = "OpReturnValue %x"}, false),
                   "types are nested more than");
    assert_refused(
        a,
        assembly_build(a, (assembly){.body = arena_printf(a, "%s%sOpReturnValue %%x", body, merges)}, false),
        "control flow is nested more than");
}

/* Between them these reach every file of the reader. */
static const struct {
    ir_stage stage;
    const char *text;
} samples[] = {
    {IR_STAGE_VERTEX,
     "layout(location = 0) in mat3 m; layout(location = 3) in dvec3 d;\n"
     "layout(location = 0) out Block { vec3 v[2]; flat int i; } o;\n"
     "layout(push_constant) uniform P { layout(row_major) mat4 view; } p;\n"
     "invariant gl_Position;\n"
     "void main() {\n"
     "    o.v[gl_VertexIndex] = inverse(m) * cross(m[0], vec3(d)); o.i = findMSB(gl_InstanceIndex);\n"
     "    gl_Position = transpose(p.view) * vec4(frexp(m[1].x, o.i), refract(m[2], m[1], 0.5));\n"
     "}"},
    {IR_STAGE_FRAGMENT,
     "layout(binding = 0) uniform sampler2D s[2]; layout(location = 0) in vec3 v;\n"
     "layout(location = 0) out vec4 c; const vec2 taps[] = {{0, 1}, {2, 3}, {4, 5}};\n"
     "vec4 tap(sampler2D t, inout int i) { return textureProj(t, vec3(taps[i++], v.z)); }\n"
     "void main() {\n"
     "    for (int i = 0; i < v.x;) { c += tap(s[1], i); if (c.a < 0 && v.y > 1) discard; }\n"
     "    c[int(v.y)] = smoothstep(0, 1, fwidth(v.x)) + texelFetch(s[0], ivec2(v), 0).x;\n"
     "    c += unpackSnorm4x8(packHalf2x16(sin(v.xy)));\n"
     "}"},
    {IR_STAGE_COMPUTE,
     "layout(local_size_x_id = 0) in; layout(constant_id = 1) const int n = 2;\n"
     "struct S { i16vec2 a; float b[3]; }; layout(binding = 0) buffer B { uint64_t w; S s[]; };\n"
     "S pick(const S x, bool first) { if (first) return x; return s[n * 2]; }\n"
     "void main() {\n"
     "    uint i = gl_GlobalInvocationID.x;\n"
     "    do switch (i) {\n"
     "    case 1: w <<= bitfieldExtract(i, 1, n);\n"
     "    case 2: s[i] = pick(s[0], w > 9); continue;\n"
     "    default: if (i > s.length()) return;\n"
     "    } while (++i < 5);\n"
     "}"},
};

/* Reads an exact copy, so that the sanitizer sees any overrun. The reader validates what it returns. */
static bool is_accepted(const uint32_t *words, size_t count)
{
    uint32_t *copy = malloc(count * sizeof *words);
    assert_non_null(copy);
    memcpy(copy, words, count * sizeof *words);
    arena memory = {0};
    tw_error error = {""};
    bool ok = shader_try_read(&memory, &(ir_spirv_source){.words = copy, .word_count = count}, false, &error);
    arena_free(&memory);
    free(copy);
    assert_true(ok || error.text[0]);
    return ok;
}

static uint32_t damage(const ir_spirv_source *source, uint32_t word, uint64_t *seed)
{
    uint32_t random = (uint32_t)test_random(seed);
    switch (test_random(seed) % 6) {
    case 0:
        return word ^ 1u << random % 32;
    case 1:
        return word + random % 7 - 3;
    case 2:
        return random % source->words[3]; /* some id */
    case 3:
        return (word & 0xffff0000) | random % 404; /* some core opcode */
    case 4:
        return source->words[random % source->word_count];
    default:
        return random;
    }
}

static void test_damaged_modules_give_an_error_or_a_valid_module(void **state)
{
    enum {
        ROUNDS = 3000
    };
    for (unsigned i = 0; i < 2 * COUNT_OF(samples); i++) {
        ir_spirv_source source = shader_compile(*state, samples[i / 2].stage, samples[i / 2].text, i % 2);
        size_t size = source.word_count * sizeof(uint32_t);
        shader_read(*state, source, true);
        for (size_t count = 1; count < source.word_count; count++)
            assert_false(is_accepted(source.words, count));

        uint32_t *words = arena_alloc(*state, 1, size);
        uint64_t seed = i;
        unsigned accepted = 0;
        for (unsigned round = 0; round < ROUNDS; round++) {
            memcpy(words, source.words, size);
            for (unsigned k = 0; k <= round % 2; k++) {
                uint32_t *word = &words[test_random(&seed) % source.word_count];
                *word = damage(&source, *word, &seed);
            }
            accepted += is_accepted(words, source.word_count);
        }
        assert_in_range(accepted, 1, ROUNDS - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(test_unsupported_features_are_named_with_their_line),
        shader_test(test_malformed_modules_say_what_is_wrong),
        shader_test(test_nesting_is_bounded),
        shader_test(test_damaged_modules_give_an_error_or_a_valid_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
