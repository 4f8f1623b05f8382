/* Hashes that are long enough to stand for their data. They guard against accidents, not against forgery. */
#pragma once

#include "base/util.h"

/* A zeroed digest stands for no data. */
typedef struct digest {
    uint64_t words[2];
} digest;

typedef struct digest_text {
    char text[2 * sizeof(digest) + 1];
} digest_text;

/* Adds one piece of data. Where the pieces begin and end counts too. */
void digest_add(digest *d, const void *data, size_t size);
/* NULL counts as "". */
void digest_add_text(digest *d, const char *text);
/* Adds the linker's id of the program or library that holds `address`. False if that has none. */
bool digest_add_build(digest *d, uintptr_t address);

/* In lower-case hexadecimal. */
digest_text digest_spell(digest d);

static inline bool digest_equal(digest a, digest b)
{
    return a.words[0] == b.words[0] && a.words[1] == b.words[1];
}
