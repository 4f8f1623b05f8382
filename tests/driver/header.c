#include "tests/driver/header.h"

#include <stdio.h>

char *header_read_before(arena *a, const char *part)
{
    const size_t most = 1 << 20;
    char *text = arena_alloc(a, most + 1, 1);
    FILE *file = fopen(TEST_VULKAN_HEADER, "r");
    REQUIRE(file);
    assert_true(fread(text, 1, most, file) > 0);
    fclose(file);
    char *end = strstr(text, arena_printf(a, "#define %s ", part));
    assert_non_null(end);
    *end = '\0';
    return text;
}
