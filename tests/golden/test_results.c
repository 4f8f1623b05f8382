/* The HTML report and the JUnit file. */
#include <stdlib.h>

#include "base/os/file.h"
#include "golden/results.h"
#include "tests/golden/fixture.h"

static const char odd_name[] = "<i>\"a\" & 'b'</i> caf\xc3\xa9 \x01\xff\xed\xa0\x80";

static void add(fixture *f, golden_results *results, const char *name, uint32_t colour, uint8_t alpha)
{
    golden_verdict v = {.expected = fixture_picture(f, 16, 9, 0x0a141e),
                        .actual = fixture_picture(f, 16, 9, 0x0a141e)};
    fixture_fill(&v.actual, (golden_region){4, 4, 2, 2}, colour);
    v.actual.pixels[(4 * 16 + 4) * 4 + 3] = alpha;
    golden_judge_pixels(&f->memory, &v, &(golden_tolerance){0}, "a", "b");
    assert_true(golden_add_result(results, name, &v, 0.5, &v.message));
}

static void write_files(fixture *f)
{
    golden_results results = {.title = "a < b",
                              .labels = {"expected", "actual", "difference"},
                              .legend = "",
                              .keep_pictures = true};
    add(f, &results, "equal.frag", 0x0a141e, 255);
    add(f, &results, "slight.frag", 0x0b141e, 3);
    add(f, &results, "glaring.frag", 0xfac896, 255);
    golden_verdict broken = {.status = GOLDEN_BROKEN, .message = {"x.frag:3: expected ']]>' before '</p>'"}};
    tw_error error;
    assert_true(golden_add_result(&results, odd_name, &broken, 0, &error));
    assert_true(golden_write_junit(&results, fixture_path(f, "junit.xml"), &error));
    assert_true(golden_write_report(&results, f->folder, &error));
    arena_free(&results.memory);
}

static const char *read_text(fixture *f, const char *name)
{
    tw_error error;
    const char *text = file_read(&f->memory, fixture_path(f, name), NULL, &error);
    assert_non_null(text);
    return text;
}

/* What a program prints when run in the folder. Skips the test if it is not installed. */
static const char *output_of(fixture *f, const char *program, const char *arguments)
{
    if (system(arena_printf(&f->memory, "command -v %s >/dev/null", program)) != 0)
        skip();
    assert_int_equal(
        system(arena_printf(&f->memory, "cd %s && %s %s >out 2>err", f->folder, program, arguments)), 0);
    return read_text(f, "out");
}

static void junit_is_well_formed_and_keeps_names_as_text(void **state)
{
    write_files(*state);
    assert_contains(read_text(*state, "junit.xml"), "tests=\"4\" failures=\"2\" errors=\"1\"");
    const char *text =
        output_of(*state, "xmllint", "--xpath 'concat(//error/../@name, //error/@message)' junit.xml");
    assert_contains(text, "<i>\"a\" & 'b'</i> caf\xc3\xa9 \xef\xbf\xbd");
    assert_contains(text, "expected ']]>' before '</p>'");
}

static void the_report_is_worst_first_and_needs_no_other_file(void **state)
{
    write_files(*state);
    const char *page = read_text(*state, "index.html"), *rest = page;
    static const char *const order[] = {"&#60;i&#62;", "glaring.frag", "slight.frag", "equal.frag"};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_contains(rest, order[i]);
        rest = strstr(rest, order[i]);
    }
    assert_null(strstr(page, "<i>"));
    assert_null(strstr(page, "href="));
    for (const char *source = strstr(page, "src="); source; source = strstr(source + 1, "src="))
        assert_memory_equal(source, "src=\"data:", 10);
}

static void a_browser_shows_the_slider_and_the_pixel_values(void **state)
{
    write_files(*state);
    const char *page = output_of(*state, "chromium",
                                 "--headless --no-sandbox --disable-gpu --disable-background-networking "
                                 "--user-data-dir=profile --dump-dom index.html");
    assert_contains(page, "<input type=\"range\"");
    assert_contains(page, ">(4, 4) in actual<");
    assert_contains(page, ">250\n200\n150<");
    assert_contains(page, ">11\n20\n30\n3<");
    assert_contains(page, "<h2>&lt;i&gt;\"a\" &amp; 'b'&lt;/i&gt; caf\xc3\xa9");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(junit_is_well_formed_and_keeps_names_as_text),
        fixture_test(the_report_is_worst_first_and_needs_no_other_file),
        fixture_test(a_browser_shows_the_slider_and_the_pixel_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
