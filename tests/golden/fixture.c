/* Sets up and removes each test's arena and folder, and paints test pictures. */
#include "tests/golden/fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

int fixture_start(void **state)
{
    static fixture f;
    f = (fixture){.folder = "/tmp/tilewave-golden-XXXXXX"};
    *state = &f;
    return mkdtemp(f.folder) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info;
    (void)type;
    (void)walk;
    return remove(path);
}

int fixture_end(void **state)
{
    fixture *f = *state;
    arena_free(&f->memory);
    return nftw(f->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *fixture_path(fixture *f, const char *name)
{
    return arena_printf(&f->memory, "%s/%s", f->folder, name);
}

picture fixture_picture(fixture *f, uint32_t width, uint32_t height, uint32_t colour)
{
    picture p = {.width = width, .height = height, .pixels = arena_alloc(&f->memory, width * height, 4)};
    fixture_fill(&p, (golden_region){0, 0, width, height}, colour);
    return p;
}

void fixture_fill(picture *p, golden_region region, uint32_t colour)
{
    const uint8_t bytes[4] = {colour >> 16, colour >> 8, colour, 0xff};
    for (size_t y = region.y; y < region.y + region.height; y++) {
        for (size_t x = region.x; x < region.x + region.width; x++)
            memcpy(p->pixels + (y * p->width + x) * 4, bytes, 4);
    }
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%.600s\" lacks \"%s\"", text, part);
}
