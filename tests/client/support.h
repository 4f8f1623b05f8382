/* Scratch files and drivers, for the tests of the client and of the command. */
#pragma once

#include "base/picture/picture.h"
#include "tests/test.h"

#define DEMO_SCENES TEST_SOURCE_DIR "/demo/scenes/"
#define TEST_MODELS TEST_SOURCE_DIR "/tests/client/models/"
#define DEMO_EXAMPLES TEST_SOURCE_DIR "/demo/examples/"

/* A group's set-up and tear-down: the tests run in a new, empty folder. */
int scratch_enter(void **state);
int scratch_leave(void **state);

/* Memory that lasts until scratch_leave. */
arena *scratch_memory(void);
#define format(...) arena_printf(scratch_memory(), __VA_ARGS__)

void write_bytes(const char *path, const void *data, size_t size);
void write_text(const char *path, const char *text);
char *read_text(const char *path);

/* Each gives a driver's manifest, or skips the test. */
const char *require_tilewave(void);
const char *require_lavapipe(void);
const char *require_swiftshader(void);
/* Tilewave where it has been built, or else lavapipe. */
const char *require_driver(void);
/* Skips the test unless the file or folder exists. */
const char *require_path(const char *path);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* `rgb` is 0xRRGGBB. A channel may be off by 2, for rounding. */
bool pixel_is(const picture *p, uint32_t x, uint32_t y, uint32_t rgb);
#define assert_pixel(p, x, y, rgb) check_pixel(p, x, y, rgb, __FILE__, __LINE__)
void check_pixel(const picture *p, uint32_t x, uint32_t y, uint32_t rgb, const char *file, int line);
