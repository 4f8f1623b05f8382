/* What the tests of golden/ share: an arena, an empty folder, and ways to make pictures. */
#pragma once

#include "golden/judge.h"
#include "tests/test.h"

typedef struct fixture {
    arena memory;
    char folder[64];
} fixture;

int fixture_start(void **state);
int fixture_end(void **state);
#define fixture_test(test) cmocka_unit_test_setup_teardown(test, fixture_start, fixture_end)

const char *fixture_path(fixture *f, const char *name);

/* Colours are 0xRRGGBB, and opaque. */
picture fixture_picture(fixture *f, uint32_t width, uint32_t height, uint32_t colour);
void fixture_fill(picture *p, golden_region region, uint32_t colour);

void assert_contains(const char *text, const char *part);
