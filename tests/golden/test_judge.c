/* Verdicts on pictures: tolerances, ignored regions, and updating goldens. */
#include <sys/stat.h>

#include "base/os/file.h"
#include "golden/origin.h"
#include "tests/golden/fixture.h"

static const golden_tolerance exact;

static golden_verdict judge(fixture *f, picture actual, const golden_tolerance *allowance, bool update)
{
    golden_verdict v = {.actual = actual};
    golden_judge_file(&f->memory, &v, allowance, fixture_path(f, "a.golden.png"));
    if (update)
        golden_update_file(&v, fixture_path(f, "a.golden.png"));
    return v;
}

/* A replaced file has another inode. */
static ino_t golden_inode(fixture *f)
{
    struct stat info;
    assert_int_equal(stat(fixture_path(f, "a.golden.png"), &info), 0);
    return info.st_ino;
}

static void update_writes_only_a_golden_that_does_not_pass(void **state)
{
    picture p = fixture_picture(*state, 8, 8, 0x123456);
    golden_verdict v = judge(*state, p, &exact, false);
    assert_int_equal(v.status, GOLDEN_FAILED);
    assert_contains(v.message.text, "a.golden.png: the golden is missing");
    assert_int_equal(judge(*state, p, &exact, true).status, GOLDEN_UPDATED);

    ino_t written = golden_inode(*state);
    assert_int_equal(judge(*state, p, &exact, true).status, GOLDEN_PASSED);
    p.pixels[0]++;
    assert_int_equal(judge(*state, p, &exact, false).status, GOLDEN_FAILED);
    assert_int_equal(golden_inode(*state), written);
    assert_int_equal(judge(*state, p, &exact, true).status, GOLDEN_UPDATED);
    assert_int_equal(judge(*state, p, &exact, false).status, GOLDEN_PASSED);
}

static void an_allowance_covers_what_it_states_and_no_more(void **state)
{
    picture p = fixture_picture(*state, 8, 8, 0x101010);
    judge(*state, p, &exact, true);
    fixture_fill(&p, (golden_region){0, 0, 8, 1}, 0x121010);
    fixture_fill(&p, (golden_region){6, 6, 2, 2}, 0xffffff);

    static const golden_region all[] = {{6, 6, 100, 100}, {50, 0, 5, 5}}, part[] = {{7, 6, 1, 2}};
    static const struct {
        golden_tolerance allowance;
        golden_status status;
    } cases[] = {
        {{.levels = 2, .pixels = 4}, GOLDEN_PASSED}, {{.levels = 2, .pixels = 3}, GOLDEN_FAILED},
        {{.levels = 1, .pixels = 4}, GOLDEN_FAILED}, {{2, .ignored = all, 2}, GOLDEN_PASSED},
        {{2, .ignored = part, 1}, GOLDEN_FAILED},    {{.ignored = all, 2}, GOLDEN_FAILED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(judge(*state, p, &cases[i].allowance, false).status, cases[i].status);
}

static void a_failure_says_how_the_golden_was_made(void **state)
{
    fixture *f = *state;
    picture old = fixture_picture(f, 8, 8, 1), fresh = fixture_picture(f, 8, 8, 2);
    assert_true(golden_record_origin(&f->memory, &old,
                                     &(golden_origin){"Tilewave", "mali", .samples = 1, .arithmetic = 1}));
    assert_true(golden_record_origin(
        &f->memory, &fresh, &(golden_origin){"Tilewave", "portable", .samples = 1, .arithmetic = 2}));
    judge(f, old, &exact, true);
    golden_verdict v = judge(f, fresh, &exact, false);
    assert_contains(v.message.text, "this golden came from another profile: mali, not portable");
    assert_contains(v.message.text, "another version of the arithmetic: 1, not 2");
    assert_null(strstr(v.message.text, "another device"));
}

static void a_bad_golden_is_named_with_the_cause(void **state)
{
    judge(*state, fixture_picture(*state, 8, 8, 0), &exact, true);
    picture p = fixture_picture(*state, 8, 9, 0);
    golden_verdict v = judge(*state, p, &exact, false);
    assert_int_equal(v.status, GOLDEN_BROKEN);
    assert_contains(v.message.text, "a.golden.png is 8x8, but the rendered picture is 8x9");

    assert_true(file_write(fixture_path(*state, "a.golden.png"), "\x89PNG\r\n", 6, &v.message));
    v = judge(*state, p, &exact, false);
    assert_int_equal(v.status, GOLDEN_BROKEN);
    assert_contains(v.message.text, "a.golden.png: corrupt PNG: the file is cut off");
    assert_int_equal(judge(*state, p, &exact, true).status, GOLDEN_UPDATED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(update_writes_only_a_golden_that_does_not_pass),
        fixture_test(an_allowance_covers_what_it_states_and_no_more),
        fixture_test(a_failure_says_how_the_golden_was_made),
        fixture_test(a_bad_golden_is_named_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
