/* 128-bit content hashes, such as the keys of the disk cache. Equal digests are taken to mean equal data.
 * The hash is not cryptographic: it makes an accidental collision negligible, but does not resist a forged
 * one. */
#pragma once

#include "base/util.h"

/* A zeroed digest is the digest of no data. */
typedef struct digest {
    uint64_t words[2];
} digest;

typedef struct digest_text {
    char text[2 * sizeof(digest) + 1];
} digest_text;

/* Adds one piece of data. The boundaries count too: "ab" then "c" differs from "a" then "bc". */
void digest_add(digest *d, const void *data, size_t size);
/* NULL counts as "". */
void digest_add_text(digest *d, const char *text);
/* Adds the GNU build ID of the executable or library that contains `address`. False if it has no build ID. */
bool digest_add_build(digest *d, uintptr_t address);

/* In lower-case hexadecimal. */
digest_text digest_spell(digest d);

static inline bool digest_equal(digest a, digest b)
{
    return a.words[0] == b.words[0] && a.words[1] == b.words[1];
}
