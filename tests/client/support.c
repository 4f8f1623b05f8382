/* Gives each test program a scratch folder, and helpers for the files in it. */
#include "tests/client/support.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/file.h"

static arena memory;
static char *folder;

arena *scratch_memory(void)
{
    return &memory;
}

int scratch_enter(void **state)
{
    (void)state;
    folder = format("%s/tilewave-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    return remove(path);
}

int scratch_leave(void **state)
{
    (void)state;
    int result = nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(&memory);
    return result;
}

void write_bytes(const char *path, const void *data, size_t size)
{
    tw_error error;
    assert_true(file_make_parent(path, &error));
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(data, 1, size, file) == size;
    assert_true(file && fclose(file) == 0 && written);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

char *read_text(const char *path)
{
    tw_error error;
    char *text = file_read(&memory, path, NULL, &error);
    if (!text)
        fail_msg("%s", error.text);
    return text;
}

const char *require_path(const char *path)
{
    if (access(path, F_OK) != 0)
        skip();
    return path;
}

static const char tilewave_manifest[] = TEST_BUILD_DIR "/tilewave_icd.json";

const char *require_tilewave(void)
{
    return require_path(tilewave_manifest);
}

const char *require_lavapipe(void)
{
    glob_t found;
    bool exists = glob("/usr/share/vulkan/icd.d/lvp_icd*.json", 0, NULL, &found) == 0;
    /* Sorted, so the 64-bit manifest follows i686's. */
    const char *path = exists ? format("%s", found.gl_pathv[found.gl_pathc - 1]) : "";
    globfree(&found);
    return require_path(path);
}

const char *require_swiftshader(void)
{
    return require_path("/usr/lib/chromium/vk_swiftshader_icd.json");
}

const char *require_driver(void)
{
    return access(tilewave_manifest, F_OK) == 0 ? tilewave_manifest : require_lavapipe();
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("expected \"%s\" in \"%s\"\n", part, text);
    _fail(file, line);
}

static const uint8_t *pixel_at(const picture *p, uint32_t x, uint32_t y)
{
    assert_true(x < p->width && y < p->height);
    return p->pixels + 4 * ((size_t)y * p->width + x);
}

bool pixel_is(const picture *p, uint32_t x, uint32_t y, uint32_t rgb)
{
    const uint8_t *pixel = pixel_at(p, x, y);
    bool same = pixel[3] == 255;
    for (int c = 0; c < 3; c++)
        same &= abs(pixel[c] - (int)(rgb >> (16 - 8 * c) & 255)) <= 2;
    return same;
}

void check_pixel(const picture *p, uint32_t x, uint32_t y, uint32_t rgb, const char *file, int line)
{
    if (pixel_is(p, x, y, rgb))
        return;
    const uint8_t *pixel = pixel_at(p, x, y);
    print_error("pixel (%u, %u) is %02x%02x%02x%02x, not %06xff\n", x, y, pixel[0], pixel[1], pixel[2],
                pixel[3], rgb);
    _fail(file, line);
}
