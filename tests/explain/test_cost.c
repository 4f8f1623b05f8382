/* tilewave cost, and the page that shows it. */
#include <jansson.h>
#include <unistd.h>

#include "tests/cli/run.h"

#define COST "cost", "slow.frag", "--size", "64x64"

static int set_up(void **state)
{
    int status = scratch_enter(state);
    write_text("slow.frag", "void mainImage(out vec4 color, vec2 at) {\n"
                            "    float x = pow(at.y - 9.0, 0.3); // </script><b>bold</b>\n"
                            "    for (int i = 0; i < 2 * int(at.x) && i < 500; i++)\n"
                            "        x = sin(x + at.y);\n"
                            "    color = vec4(x);\n"
                            "}\n");
    return status;
}

static void the_dearest_line_comes_first_on_any_machine(void **state)
{
    (void)state;
    const char *json = tilewave(0, COST, "--json", "--threads", "1").out;
    assert_string_equal(json, tilewave(0, COST, "--json", "--threads", "3").out);
    assert_string_equal(json,
                        run_expecting(0, WORDS("TILEWAVE_DEBUG=tier=jit", TILEWAVE, COST, "--json")).out);
    json_t *lines = json_loads(json, 0, NULL), *line;
    assert_int_equal(json_integer_value(json_object_get(json_array_get(lines, 0), "line")), 4);
    assert_true(json_number_value(json_object_get(json_array_get(lines, 0), "idle")) > 0);
    double sum = 0;
    size_t index;
    json_array_foreach (lines, index, line)
        sum += json_number_value(json_object_get(line, "share"));
    assert_float_equal(sum, 1, 1e-6);
    json_decref(lines);
}

static void loops_and_pixels_are_counted(void **state)
{
    (void)state;
    const char *text = tilewave(0, COST, "-o", "heat.png").out;
    assert_contains(
        text, "the loop at slow.frag:3: 63.0 trips on average, and at most 126; the analysis says 0 to 500");
    assert_contains(text, "overdraw: 1.00");
    assert_contains(text, "the dearest pixel is (63, ");
    picture heat = read_picture("heat.png");
    const uint8_t *left = heat.pixels, *right = &heat.pixels[(size_t)4 * 63];
    assert_true(left[2] > left[0] && right[0] > right[2]);
}

static void a_browser_shows_the_source_as_text_with_its_margin_and_a_trace(void **state)
{
    (void)state;
    tilewave(0, COST, "--report", "report");
    assert_null(strstr(read_text("report/index.html"), "<b>"));
    outcome page = run(WORDS("chromium", "--headless", "--disable-gpu", "--disable-background-networking",
                             "--user-data-dir=profile", "--dump-dom", "report/index.html",
                             geteuid() == 0 ? "--no-sandbox" : NULL));
    if (page.status == 127)
        skip();
    assert_contains(page.out, "// &lt;/script&gt;&lt;b&gt;bold&lt;/b&gt;</span>");
    assert_contains(page.out, "<span class=\"note finding\">pow of a negative base");
    assert_contains(page.out, "<span class=\"note loop\">63.0 trips");
    assert_contains(page.out, "<span class=\"note value\">at = (");
    assert_contains(page.out, ">Step</button>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_dearest_line_comes_first_on_any_machine),
        cmocka_unit_test(loops_and_pixels_are_counted),
        cmocka_unit_test(a_browser_shows_the_source_as_text_with_its_margin_and_a_trace),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
