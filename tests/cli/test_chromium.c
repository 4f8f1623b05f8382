/* Chromium's WebGL on the driver. Its GPU process has an allocator of its own, which traps where others would
 * fail. */
#include <unistd.h>

#include "tests/cli/run.h"

/* The page writes its renderer's name and its picture into the document. Chromium's list of workarounds
 * denies WebGL 2 to Debian 12's lavapipe, so neither driver gets any. */
static picture draw_knot(const char *manifest, const char *renderer)
{
    outcome result = run(WORDS(
        format("VK_DRIVER_FILES=%s", manifest), "chromium", "--headless", "--use-angle=vulkan",
        "--enable-gpu", "--ignore-gpu-blocklist", "--disable-gpu-driver-bug-workarounds", "--no-first-run",
        "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
        format("--user-data-dir=%s", renderer), "--dump-dom",
        format("file://%s/tests/cli/knot.html", TEST_SOURCE_DIR), geteuid() == 0 ? "--no-sandbox" : NULL));
    if (result.status == 127)
        skip();
    const char *report = strstr(result.out, "200000 triangles on ") ?: "",
               *data = strstr(report, "base64,") ?: "";
    if (!*data)
        fail_msg("status %d: %s", result.status, result.err);
    assert_contains(format("%.*s", (int)(data - report), report), renderer);
    data += strlen("base64,");
    write_bytes("knot.base64", data, strcspn(data, "<"));
    run_expecting(0, WORDS("sh", "-c", "base64 -d knot.base64 > knot.png"));
    return read_picture("knot.png");
}

static void a_large_webgl_draw_matches_lavapipe(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* a sanitized driver loads only into a sanitized program */
#endif
    picture ours = draw_knot(require_tilewave(), "Tilewave"),
            theirs = draw_knot(require_lavapipe(), "llvmpipe");
    assert_true(is_lively(&ours));
    print_message("pixels beyond 8 levels: %.3f%%\n", 100 * share_differing(&ours, &theirs, 8));
    assert_true(share_differing(&ours, &theirs, 8) < 0.005);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_large_webgl_draw_matches_lavapipe)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
