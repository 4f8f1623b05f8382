/* A bump allocator over a linked list of chunks. An allocation advances a pointer in the newest chunk, and
 * takes another chunk when that one is full. A new chunk is as large as all that the arena has handed out,
 * between 4 KiB and 1 MiB, so a small arena stays small and a large one calls malloc seldom. */
#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/pages.h"

/* AddressSanitizer is told which bytes of a chunk are allocated, and each allocation has a gap after it. */
#ifdef TILEWAVE_SANITIZE
#include <sanitizer/asan_interface.h>
#define GAP 16
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#define GAP 0
#endif

enum {
    ALIGNMENT = 16,
    FIRST_CHUNK = 4 << 10,
    LARGEST_CHUNK = 1 << 20,
};

typedef struct arena_chunk {
    struct arena_chunk *next;
    size_t size, used;
    bool is_mapped; /* by pages_map, not malloc */
    alignas(ALIGNMENT) unsigned char data[];
} arena_chunk;

static void *fail(const arena *a, arena_failure cause)
{
    if (a->on_failure)
        longjmp(*a->on_failure, (int)cause);
    return NULL;
}

static arena_chunk *take_huge_chunk(size_t size)
{
    size_t whole = align_up(sizeof(arena_chunk) + size, PAGES_HUGE_SIZE);
    arena_chunk *chunk = pages_map(whole);
    if (chunk) {
        pages_prefer_huge(chunk, whole);
        *chunk = (arena_chunk){.size = whole - sizeof *chunk, .is_mapped = true};
    }
    return chunk;
}

static void free_chunk(arena_chunk *chunk)
{
    ASAN_UNPOISON_MEMORY_REGION(chunk->data, chunk->size);
    if (chunk->is_mapped)
        pages_unmap(chunk, sizeof *chunk + chunk->size);
    else
        free(chunk);
}

static arena_chunk *take_chunk(arena *a, size_t size)
{
    if (a->spare) {
        arena_chunk *spare = a->spare;
        a->spare = spare->next;
        if (spare->size >= size)
            return spare;
        free_chunk(spare); /* so that spares cannot pile up when sizes keep changing */
    }
    if (a->wants_huge_pages && a->used >= PAGES_HUGE_SIZE)
        return take_huge_chunk(size);
    size_t usual = CLAMP(a->used, (size_t)FIRST_CHUNK, (size_t)LARGEST_CHUNK);
    size = MAX(size, usual);
    arena_chunk *chunk = malloc(sizeof *chunk + size);
    if (chunk)
        *chunk = (arena_chunk){.size = size};
    return chunk;
}

void *arena_alloc_raw(arena *a, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        return fail(a, ARENA_PAST_LIMIT);
    bytes = align_up(bytes, ALIGNMENT);
    if (a->limit && a->used + bytes > a->limit)
        return fail(a, ARENA_PAST_LIMIT);

    arena_chunk *chunk = a->chunks;
    if (!chunk || chunk->size - chunk->used < bytes + GAP) {
        chunk = take_chunk(a, bytes + GAP);
        if (!chunk)
            return fail(a, ARENA_OUT_OF_MEMORY);
        ASAN_POISON_MEMORY_REGION(chunk->data, chunk->size);
        chunk->used = 0;
        chunk->next = a->chunks;
        a->chunks = chunk;
    }
    void *memory = chunk->data + chunk->used;
    ASAN_UNPOISON_MEMORY_REGION(memory, count * size);
    chunk->used += bytes + GAP;
    a->used += bytes;
    return memory;
}

void *arena_alloc(arena *a, size_t count, size_t size)
{
    void *memory = arena_alloc_raw(a, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *arena_copy(arena *a, const void *data, size_t size)
{
    void *copy = arena_alloc_raw(a, 1, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

char *arena_strdup(arena *a, const char *text)
{
    return arena_copy(a, text, strlen(text) + 1);
}

char *arena_printf(arena *a, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *text = length < 0 ? fail(a, ARENA_OUT_OF_MEMORY) : arena_alloc_raw(a, 1, (size_t)length + 1);
    if (text) {
        va_start(args, format);
        vsnprintf(text, (size_t)length + 1, format, args);
        va_end(args);
    }
    return text;
}

void arena_take_back(arena *a, void *latest)
{
    size_t start = (size_t)((unsigned char *)latest - a->chunks->data);
    a->used -= a->chunks->used - start - GAP;
    a->chunks->used = start;
}

void arena_reset(arena *a)
{
    while (a->chunks) {
        arena_chunk *chunk = a->chunks;
        ASAN_POISON_MEMORY_REGION(chunk->data, chunk->size);
        a->chunks = chunk->next;
        chunk->next = a->spare;
        a->spare = chunk;
    }
    a->used = 0;
}

void arena_free(arena *a)
{
    arena_reset(a);
    while (a->spare) {
        arena_chunk *chunk = a->spare;
        a->spare = chunk->next;
        free_chunk(chunk);
    }
}
