/* Anonymous mappings through mmap, and advice about them through madvise. */
#include "base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

static size_t distance_to_huge_page(const void *address)
{
    return -(uintptr_t)address % PAGES_HUGE_SIZE;
}

/* mmap aligns only to an ordinary page. To align to a huge one, we map a huge page more than is needed,
 * and unmap the excess at both ends. */
void *pages_map(size_t size)
{
    size_t used = align_up(size, (size_t)sysconf(_SC_PAGESIZE));
    size_t spare = size >= PAGES_HUGE_SIZE ? PAGES_HUGE_SIZE : 0;
    uint8_t *pages = mmap(NULL, used + spare, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    size_t before = spare ? distance_to_huge_page(pages) : 0;
    if (before)
        munmap(pages, before);
    if (spare)
        munmap(pages + before + used, spare - before);
    return pages + before;
}

void pages_unmap(void *address, size_t size)
{
    munmap(address, size);
}

/* madvise fails if the application has locked its memory with mlockall. The pages must still read as
 * zeros. */
void pages_discard(void *address, size_t size)
{
    if (madvise(address, size, MADV_DONTNEED) != 0)
        memset(address, 0, size);
}

void pages_prefer_huge(void *address, size_t size)
{
    size_t before = distance_to_huge_page(address);
    if (size >= before + PAGES_HUGE_SIZE)
        madvise((uint8_t *)address + before, (size - before) / PAGES_HUGE_SIZE * PAGES_HUGE_SIZE,
                MADV_HUGEPAGE);
}

void pages_avoid_huge(void *address, size_t size)
{
    madvise(address, size, MADV_NOHUGEPAGE);
}
