#include "tests/driver/header.h"

#include <stdio.h>

char *header_read_version_1_0(arena *a)
{
    const size_t most = 1 << 20;
    char *text = arena_alloc(a, most + 1, 1);
    FILE *file = fopen(TEST_VULKAN_HEADER, "r");
    REQUIRE(file);
    assert_true(fread(text, 1, most, file) > 0);
    fclose(file);
    char *end = strstr(text, "#define VK_VERSION_1_1 ");
    assert_non_null(end);
    *end = '\0';
    return text;
}
