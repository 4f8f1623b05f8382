/* Fills by doubling: each memcpy copies the part that is filled so far. That part stops growing at a size
 * that stays in the L1 cache. */
#include "raster/resource/fill.h"

void raster_fill(uint8_t *to, size_t size, const void *pattern, size_t pattern_size)
{
    if (!size)
        return;
    const size_t most_source = 4096;
    memcpy(to, pattern, pattern_size);
    for (size_t done = pattern_size, source = pattern_size; done < size;) {
        size_t step = MIN(source, size - done);
        memcpy(to + done, to, step);
        done += step;
        if (source < most_source)
            source = done;
    }
}
