/* Answering a chain of queries from a record. */
#include "driver/api/chain.h"

void driver_answer_chain(void *chain, const void *record, const driver_slice *slices, size_t count)
{
    for (VkBaseOutStructure *link = chain; link; link = link->pNext) {
        for (const driver_slice *slice = slices; slice < slices + count; slice++) {
            if (slice->type == link->sType)
                memcpy(link + 1, (const char *)record + slice->offset, slice->size);
        }
    }
}
