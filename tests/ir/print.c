/* Captures the output of ir_print in a string. */
#include "tests/ir/print.h"

#include <stdlib.h>

#include "ir/text/text.h"

char *test_print(arena *a, const ir_module *module)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        abort();
    ir_print(out, module);
    fclose(out);
    char *copy = arena_strdup(a, text);
    free(text);
    return copy;
}
