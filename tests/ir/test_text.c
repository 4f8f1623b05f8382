/* The text form: what it reads, that it reads back what it prints, and what it says of bad text. */
#include "ir/text/text.h"
#include "ir/text/words.h"
#include "tests/ir/print.h"
#include "tests/ir/values.h"
#include "tests/test.h"

static const char everything[] =
    "version 1\n"
    "stage fragment\n"
    "workgroup_size 8, 4, 1\n"
    "early_fragment_tests\n"
    "sample_shading\n"
    "file \"a \\22b\\22\\5c.frag\"\n"
    "global 3, 64\n"
    "table {\n"
    "    00ff10ab 7f\n"
    "}\n"
    "\n"
    "function main {\n"
    "    %0 = load_input.f32x2[1, 2, flat] at 0:3\n"
    "    %1 = load_builtin.bool[front_facing]\n"
    "    %2 = table.i64[0]\n"
    "    loop @0 (%3: i8 = i8(-128), %4: f32x2 = %0) -> (%5: f32x2) dont_unroll at 0:4 {\n"
    "        if %1 -> (%6: f16) {\n"
    "            yield f16(0.1)\n"
    "        } else {\n"
    "            break @0 f32x2(-0.0, 0x7fc00001)\n"
    "        }\n"
    "        %7 = load.i8[4] %2, 0 read_only safe\n"
    "        %8 = fadd.f32x2 %4, f32x2(inf, 1e-45) precise\n"
    "        repeat %7, %8\n"
    "    }\n"
    "    scope at 0:9 {\n"
    "        call[1] true, 1.5\n"
    "        yield at 0:10\n"
    "    }\n"
    "    store_output[0, 0] %5\n"
    "}\n"
    "\n"
    "function \"f(b1;f1;\" {\n"
    "    %0 = param.bool[0]\n"
    "    if %0 {\n"
    "        return\n"
    "    }\n"
    "    %1 = resource.i64[0, 1, 1] 0\n"
    "    %2 = sample_lod.f32x4[2d_array, plain] %1, %1, f32x3(0.5, 0.25, 1.0), i32x2(0, -1), 0.0\n"
    "    %3 = interpolate.f32[1, 2, no_perspective] f32x2(0.25, -0.5)\n"
    "}\n";

static const char *reprint(arena *a, const char *text)
{
    tw_error error;
    const ir_module *module = ir_parse(a, a, "test", text, &error);
    if (!module)
        fail_msg("%s", error.text);
    return test_print(a, module);
}

static void printed_text_reads_back_exactly(void **state)
{
    (void)state;
    arena memory = {0};
    assert_string_equal(reprint(&memory, everything), everything);
    arena_free(&memory);
}

static void what_follows_may_be_left_out(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"%a = iadd 1, 2 # a comment", "%0 = iadd.i32 1, 2"},
        {"fadd 1, 2", "%0 = fadd.f32 1.0, 2.0"},
        {"ult 255, (param.i8[0])", "%0 = param.i8[0]; %1 = ult.bool i8(-1), %0"},
        {"imul.i64x2 3, i64x2(4)", "%0 = imul.i64x2 i64x2(3, 3), i64x2(4, 4)"},
        {"select true, 1, 2.5", "%0 = select.f32 true, 1.0, 2.5"},
        {"extract[1] (vec 1, f64(2))", "%0 = vec.f64x2 f64(1.0), f64(2.0); %1 = extract.f64[1] %0"},
        {"load.f32 4096, 8", "%0 = load.f32[0] i64(4096), 8"},
        {"fneg nan", "%0 = fneg.f32 f32(0x7fc00000)"},
        {"load_builtin[frag_coord]", "%0 = load_builtin.f32x4[frag_coord]"},
        {"if true {}", "if true { yield } else { yield }; return"},
        {"loop { if true { return } }", "loop { if true { return }; repeat }"},
        {"loop @l (%i = 0) { break @l }; loop @l { break @l }",
         "loop (%0: i32 = 0) { yield }; loop { yield }"},
        {"call[g] }; function f {}; function g {", "call[2] }; function f {}; function g {"},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_string_equal(reprint(&memory, arena_printf(&memory, "function main { %s\n}", pairs[i][0])),
                            reprint(&memory, arena_printf(&memory, "function main { %s\n}", pairs[i][1])));
    }
    arena_free(&memory);
}

static void numbers_read_back_exactly(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned t = 0; t < TEST_SCALAR_TYPE_COUNT; t++) {
        ir_type type = test_scalar_types[t];
        for (unsigned i = 0; i < 2000; i++) {
            uint64_t bits =
                i < test_edge_count(type) ? test_edge_value(type, i) : test_random_value(&seed, type);
            uint64_t read;
            assert_true(ir_number_from_word(ir_number_word(type, bits).text, type, &read));
            assert_int_equal(read, bits);
        }
    }
}

static void errors_name_the_line_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "test:1: there is no entry function"},
        {"version 2", "test:1: the text is version 2, and this program reads version 1"},
        {"\nstage mesh", "test:2: expected kernel, or the name of a shader stage, not `mesh`"},
        {"file \"a\n\"", "test:1: the string has no end"},
        {"file \"\\0\"", "test:1: a backslash needs two hex digits, not both 0"},
        {"table { 123 }", "test:1: expected pairs of hex digits, not `123`"},
        {"function f {\n", "test:2: expected `}` before the end of the file"},
        {"function f {\n iadd 1, \n}", "test:2: expected a value before the end of the line"},
        {"function f {\n iadd 1 2\n}", "test:2: expected the end of the line, not `2`"},
        {"function f {\n\n add 1, 2\n}", "test:3: unknown op `add`"},
        {"function f { iadd.i24 1, 2 }", "test:1: unknown type `i24`"},
        {"function f { iadd.i8 1, 256 }", "test:1: `256` is not a value of type i8"},
        {"function f { iadd.i8 1, -129 }", "test:1: `-129` is not a value of type i8"},
        {"function f { fneg f32x3(1, 2) }", "test:1: expected `,`, not `)`"},
        {"function f { ineg %x }", "test:1: %x is not defined"},
        {"function f { %x = lane_id; %x = lane_id }", "test:1: %x is already defined"},
        {"function f { %x = discard }", "test:1: `discard` has no result"},
        {"function f { i2f 1 }", "test:1: the result needs a type, as in `i2f.f32`"},
        {"function f { scope @a {}; break @a }", "test:1: no enclosing construct has the label @a"},
        {"function f { loop { scope { repeat } } }", "test:1: `repeat` must end a loop's own block"},
        {"function f { scope { yield 1 } }", "test:1: the jump has 1 values for 0 phis"},
        {"function f {\n if true -> (%x: i32) {\n yield 1\n }\n}",
         "test:2: a block of this `if` ends without values for its phis"},
        {"function f {\n call[g]\n}", "test:2: there is no function `g`"},
        {"function f {\n lane_id\n fneg (lane_id)\n}", "test:3: fneg: the result has the wrong type"},
        {"function f { $ }", "test:1: unexpected character 0x24"},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tw_error error;
        assert_null(ir_parse(&memory, &memory, "test", cases[i][0], &error));
        assert_string_equal(error.text, cases[i][1]);
    }
    arena_free(&memory);
}

static void deep_nesting_is_refused(void **state)
{
    (void)state;
    static const char *const levels[] = {"scope { ", "ineg ("};
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        const char *text = levels[i];
        for (unsigned doublings = 0; doublings < 16; doublings++)
            text = arena_printf(&memory, "%s%s", text, text);
        tw_error error;
        assert_null(
            ir_parse(&memory, &memory, "test", arena_printf(&memory, "function f { %s", text), &error));
        assert_string_equal(error.text, "test:1: the text is nested too deeply");
    }
    arena_free(&memory);
}

/* Each either fails with a source location, or gives a module whose text is stable. */
static void damaged_text_is_survived(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (unsigned i = 0; i < 5000; i++) {
        arena memory = {0};
        size_t size = sizeof everything - 1, position = test_random(&seed) % size;
        char *text = arena_strdup(&memory, everything);
        if (i % 2) {
            text[position] = everything[test_random(&seed) % size];
        } else {
            size_t gap = 1 + test_random(&seed) % MIN(40, size - position);
            memmove(text + position, text + position + gap, size - position - gap + 1);
        }
        tw_error error;
        const ir_module *module = ir_parse(&memory, &memory, "test", text, &error);
        if (module)
            assert_string_equal(reprint(&memory, test_print(&memory, module)), test_print(&memory, module));
        else
            assert_memory_equal(error.text, "test:", strlen("test:"));
        arena_free(&memory);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_text_reads_back_exactly),
        cmocka_unit_test(what_follows_may_be_left_out),
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(errors_name_the_line_and_the_cause),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(damaged_text_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
