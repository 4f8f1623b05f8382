/* An arena, or bump allocator: memory that is handed out piece by piece and freed all at once. */
#pragma once

#include <setjmp.h>

#include "base/util.h"

/* The value that setjmp returns when an allocation has failed and jumped. */
typedef enum arena_failure {
    ARENA_OUT_OF_MEMORY = 1,
    ARENA_PAST_LIMIT,
} arena_failure;

/* A zeroed arena is empty and ready. It is not thread-safe.
 *
 * When memory or `limit` runs out, an allocation jumps to `on_failure` if that is set, so that code which
 * allocates at every step (the compiler, the file readers) checks once, at its entry. Otherwise it returns
 * NULL.
 */
typedef struct arena {
    struct arena_chunk *chunks; /* the one in use first */
    struct arena_chunk *spare;  /* kept by arena_reset */
    size_t used;                /* bytes handed out */
    size_t limit;               /* on `used`; 0 for none */
    bool wants_huge_pages;      /* once the arena is large; saves TLB misses on random access */
    jmp_buf *on_failure;
} arena;

/* Zeroed memory, aligned to 16 bytes. */
void *arena_alloc(arena *a, size_t count, size_t size);
/* Like arena_alloc, but the memory is not zeroed. */
void *arena_alloc_raw(arena *a, size_t count, size_t size);
#define arena_new(a, type) ((type *)arena_alloc(a, 1, sizeof(type)))
#define arena_array(a, type, count) ((type *)arena_alloc(a, count, sizeof(type)))

void *arena_copy(arena *a, const void *data, size_t size);
char *arena_strdup(arena *a, const char *text);
char *arena_printf(arena *a, const char *format, ...) PRINTF_LIKE(2);

/* Undoes the latest allocation. */
void arena_take_back(arena *a, void *latest);
/* Forgets every allocation, and keeps the memory for the next ones. */
void arena_reset(arena *a);
/* Returns all memory. The arena is empty and can be used again. */
void arena_free(arena *a);
