/* Floats get enough digits to tell any two apart. */
#include "cli/compiler/run/print.h"

#include <stdio.h>

#include "ir/float.h"

typedef struct scalar {
    const char *name, *vector;
    unsigned size;
    int digits; /* of a float; 0 for an integer */
} scalar;

static const scalar scalars[] = {{"float", "vec", 4, 9}, {"half", "f16vec", 2, 5}, {"double", "dvec", 8, 17},
                                 {"int", "ivec", 4, 0},  {"uint", "uvec", 4, 0},   {"hex", "hex", 4, 0}};

/* NULL if there is no such type. */
static const scalar *find_type(const char *type, unsigned *components)
{
    for (const scalar *s = scalars; s < scalars + COUNT_OF(scalars); s++) {
        size_t length = strlen(s->vector);
        bool is_vector = strncmp(type, s->vector, length) == 0 && type[length] >= '2' &&
                         type[length] <= '4' && !type[length + 1];
        *components = is_vector ? (unsigned)(type[length] - '0') : 1;
        if (is_vector || strcmp(type, s->name) == 0)
            return s;
    }
    return NULL;
}

bool run_print_knows(const char *type)
{
    return find_type(type, &(unsigned){0});
}

static void print_scalar(const scalar *s, const uint8_t *bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, s->size);
    if (s->digits)
        printf("%.*g", s->digits, ir_float_decode(bits, 8 * s->size));
    else if (strcmp(s->name, "int") == 0)
        printf("%d", (int32_t)bits);
    else
        printf(strcmp(s->name, "hex") == 0 ? "0x%08x" : "%u", (uint32_t)bits);
}

void run_print(const char *type, const uint8_t *bytes, size_t size)
{
    unsigned components;
    const scalar *s = find_type(type, &components);
    for (size_t at = 0; s && at + components * s->size <= size;
         at += (components + (components == 3)) * s->size) {
        for (unsigned i = 0; i < components; i++) {
            print_scalar(s, bytes + at + i * s->size);
            putchar(i + 1 < components ? ' ' : '\n');
        }
    }
}
