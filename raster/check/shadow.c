/* Walks an area row by row and page by page, and skips the pages whose summaries rule them out. */
#include "raster/check/shadow.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAGE_WORDS = RASTER_SHADOW_PAGE / RASTER_SHADOW_WORD
};

/* The number of blocks that start at or before the address. Call it with the lock held. */
static size_t count_before(const raster_shadow *shadow, const void *address)
{
    size_t low = 0, high = shadow->blocks.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)shadow->blocks.data[middle]->start <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void free_block(raster_shadow_block *block)
{
    free(block->stamps[0]);
    free(block->stamps[1]);
    free(block->pages);
    free(block);
}

bool raster_shadow_add(raster_shadow *shadow, const uint8_t *start, size_t size, bool has_own_pages)
{
    size_t words = divide_up(size, RASTER_SHADOW_WORD) + 1;
    raster_shadow_block *block = malloc(sizeof *block);
    if (!block)
        return false;
    *block = (raster_shadow_block){start,
                                   size,
                                   {calloc(words, sizeof(raster_stamp)), calloc(words, sizeof(raster_stamp))},
                                   calloc(divide_up(words, PAGE_WORDS), sizeof *block->pages),
                                   .has_own_pages = has_own_pages};
    pthread_mutex_lock(&shadow->lock);
    bool ok = block->stamps[0] && block->stamps[1] && block->pages &&
              array_reserve(&shadow->memory, &shadow->blocks, 1);
    if (ok) {
        size_t index = count_before(shadow, start);
        raster_shadow_block **place = &shadow->blocks.data[index];
        memmove((void *)(place + 1), (void *)place, (shadow->blocks.count++ - index) * sizeof *place);
        *place = block;
    }
    pthread_mutex_unlock(&shadow->lock);
    if (!ok)
        free_block(block);
    return ok;
}

void raster_shadow_remove(raster_shadow *shadow, const uint8_t *start)
{
    pthread_mutex_lock(&shadow->lock);
    size_t end = count_before(shadow, start);
    if (end && shadow->blocks.data[end - 1]->start == start) {
        raster_shadow_block **place = &shadow->blocks.data[end - 1];
        free_block(*place);
        memmove((void *)place, (void *)(place + 1), (shadow->blocks.count-- - end) * sizeof *place);
    }
    pthread_mutex_unlock(&shadow->lock);
}

void raster_shadow_free(raster_shadow *shadow)
{
    array_foreach (block, &shadow->blocks)
        free_block(*block);
    arena_free(&shadow->memory);
    pthread_mutex_destroy(&shadow->lock);
}

raster_shadow_block *raster_shadow_find(raster_shadow *shadow, const void *address)
{
    pthread_mutex_lock(&shadow->lock);
    size_t end = count_before(shadow, address);
    raster_shadow_block *block = end ? shadow->blocks.data[end - 1] : NULL;
    block = block && (uintptr_t)address - (uintptr_t)block->start < block->size ? block : NULL;
    pthread_mutex_unlock(&shadow->lock);
    return block;
}

/* A piece of a row that lies in one page. */
typedef struct walk {
    const raster_shadow_block *block;
    const raster_area *area;
    bool takes_parts; /* of words */
    uint64_t next_row;
    size_t first, end, row_end; /* words */
    raster_shadow_page *page;
} walk;

static bool next_piece(walk *w)
{
    for (w->first = w->end; w->first >= w->row_end;) {
        if (w->next_row == raster_area_row_count(w->area))
            return false;
        const uint8_t *row = raster_area_row(w->area, w->next_row++);
        size_t start = MIN((size_t)(row - w->block->start), w->block->size);
        size_t end = start + MIN(w->area->row_size, w->block->size - start);
        w->first = (start + (w->takes_parts ? 0 : RASTER_SHADOW_WORD - 1)) / RASTER_SHADOW_WORD;
        w->row_end = (end + (w->takes_parts ? RASTER_SHADOW_WORD - 1 : 0)) / RASTER_SHADOW_WORD;
    }
    w->end = MIN(w->row_end, align_up(w->first + 1, PAGE_WORDS));
    w->page = &w->block->pages[w->first / PAGE_WORDS];
    return true;
}

void raster_shadow_stamp(raster_shadow_block *block, const raster_area *area, bool is_read,
                         raster_stamp stamp)
{
    raster_stamp *words = block->stamps[is_read];
    for (walk w = {block, .area = area}; stamp && next_piece(&w);) {
        for (size_t i = w.first; i < w.end; i++)
            words[i] = stamp | (words[i] & RASTER_CONTENTS_MASK);
        w.page->latest[is_read] = stamp;
        w.page->has_writer[raster_stamp_kind(stamp)] |= !is_read;
    }
}

void raster_shadow_set_contents(raster_shadow_block *block, const raster_area *area, unsigned from,
                                unsigned contents)
{
    raster_stamp *words = block->stamps[0];
    bool defines = contents == RASTER_DEFINED;
    if (!defines)
        block->has_discarded = true;
    for (walk w = {block, area, .takes_parts = defines}; next_piece(&w);) {
        if (defines && w.page->is_defined)
            continue;
        for (size_t i = w.first; i < w.end; i++) {
            raster_stamp old = words[i] & RASTER_CONTENTS_MASK;
            bool changes = old == RASTER_FRESH       ? from >> RASTER_FRESH & 1
                           : old == RASTER_DISCARDED ? from >> RASTER_DISCARDED & 1
                                                     : from >> RASTER_DEFINED & 1;
            words[i] ^= changes ? old ^ contents : 0;
        }
        w.page->is_defined = false;
    }
}

static unsigned find_undefined(const raster_stamp *words, size_t first, size_t end)
{
    unsigned has_fresh = 0, has_discarded = 0;
    for (size_t i = first; i < end; i++) {
        has_fresh |= !(words[i] & RASTER_CONTENTS_MASK);
        has_discarded |= words[i] & RASTER_DISCARDED;
    }
    return has_fresh << RASTER_FRESH | has_discarded << RASTER_DISCARDED;
}

/* It brings the summary up to date too. */
static bool is_page_defined(const raster_shadow_block *block, raster_shadow_page *page)
{
    size_t first = (size_t)(page - block->pages) * PAGE_WORDS,
           end = MIN(first + PAGE_WORDS, block->size / RASTER_SHADOW_WORD);
    page->is_defined = page->is_defined || !find_undefined(block->stamps[0], first, end);
    return page->is_defined;
}

unsigned raster_shadow_find_undefined(raster_shadow_block *block, const raster_area *area)
{
    unsigned found = 0;
    for (walk w = {block, .area = area}; next_piece(&w);)
        found |= w.page->is_defined ? 0 : find_undefined(block->stamps[0], w.first, w.end);
    return found;
}

bool raster_shadow_find_stamp(const raster_shadow_block *block, const raster_area *area, bool is_read,
                              raster_stamp floor, raster_stamp_test *test, const void *context)
{
    raster_stamp tested = 0;
    for (walk w = {block, .area = area}; next_piece(&w);) {
        for (size_t i = w.first; w.page->latest[is_read] > floor && i < w.end; i++) {
            raster_stamp stamp = block->stamps[is_read][i] & ~RASTER_CONTENTS_MASK;
            if (stamp > floor && stamp != tested && test(context, stamp))
                return true;
            tested = stamp;
        }
    }
    return false;
}

bool raster_shadow_may_matter(raster_shadow_block *block, const uint8_t *address, size_t size,
                              const raster_stamp floors[RASTER_STAMP_KINDS])
{
    raster_area area = raster_area_of_bytes(address, size);
    for (walk w = {block, &area, .takes_parts = true}; next_piece(&w);) {
        for (unsigned kind = 0; kind < RASTER_STAMP_KINDS; kind++) {
            if (w.page->has_writer[kind] && w.page->latest[0] > floors[kind])
                return true;
        }
        if (!is_page_defined(block, w.page) && find_undefined(block->stamps[0], w.first, w.end))
            return true;
    }
    return false;
}

/* We cannot see the host's writes, but a page of a new mapping that is not resident has had none. */
static void follow_host(raster_shadow_block *block)
{
    size_t host_page = (size_t)getpagesize();
    unsigned char *is_resident = block->has_own_pages ? malloc(divide_up(block->size, host_page)) : NULL;
    bool is_known = is_resident && mincore((void *)block->start, block->size, is_resident) == 0;
    for (size_t at = 0; at < block->size; at += RASTER_SHADOW_PAGE) {
        raster_shadow_page *page = &block->pages[at / RASTER_SHADOW_PAGE];
        if (page->is_left_to_host || (is_known && !(is_resident[at / host_page] & 1)))
            continue;
        raster_area area = raster_area_of_bytes(block->start + at, RASTER_SHADOW_PAGE);
        raster_shadow_set_contents(block, &area, 1 << RASTER_FRESH, RASTER_DEFINED);
        page->is_left_to_host = true;
    }
    free(is_resident);
}

void raster_shadow_follow_host(raster_shadow *shadow)
{
    pthread_mutex_lock(&shadow->lock);
    array_foreach (block, &shadow->blocks) {
        if ((*block)->is_mapped)
            follow_host(*block);
    }
    pthread_mutex_unlock(&shadow->lock);
}
