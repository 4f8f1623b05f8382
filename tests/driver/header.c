/* Reads vulkan_core.h as text, and finds the part for a version or an extension by searching for its
 * #define. */
#include "tests/driver/header.h"

#include <stdio.h>

char *header_read(arena *a)
{
    const size_t most = 4 << 20;
    char *text = arena_alloc(a, most + 1, 1);
    FILE *file = fopen(TEST_VULKAN_HEADER, "r");
    REQUIRE(file);
    assert_true(fread(text, 1, most, file) > 0);
    fclose(file);
    return text;
}

static char *find_part(arena *a, const char *header, const char *part)
{
    char *start = strstr(header, arena_printf(a, "#define %s ", part));
    REQUIRE(start);
    return start;
}

char *header_read_before(arena *a, const char *part)
{
    char *text = header_read(a);
    *find_part(a, text, part) = '\0';
    return text;
}

/* Each extension defines its revision before its commands. */
char *header_extension(arena *a, const char *header, const char *name)
{
    const char *start = strstr(find_part(a, header, name), "_EXTENSION_NAME");
    REQUIRE(start);
    const char *end = strstr(start, "_SPEC_VERSION");
    return arena_printf(a, "%.*s", (int)(end ? (size_t)(end - start) : strlen(start)), start);
}
