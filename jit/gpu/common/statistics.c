/* Parses statistics out of an assembly listing, for both vendors. */
#include <ctype.h>
#include <stdlib.h>

#include "jit/gpu/common/backend.h"

static void count_instruction(const char *mnemonic, const gpu_mnemonic *kinds, gpu_statistics *statistics)
{
    int *counts[] = {
        [GPU_VECTOR] = &statistics->vector_instructions,
        [GPU_SCALAR] = &statistics->scalar_instructions,
        [GPU_MEMORY] = &statistics->memory_instructions,
        [GPU_BRANCH] = &statistics->branches,
    };
    while (strncmp(mnemonic, kinds->prefix, strlen(kinds->prefix)) != 0)
        kinds++;
    ++*counts[kinds->kind];
    statistics->instructions++;
}

/* An instruction follows a tab, as a directive does, but starts with a letter or with PTX's predicate. */
void gpu_count_instructions(const char *listing, const gpu_mnemonic *kinds, gpu_statistics *statistics)
{
    for (const char *line = strstr(listing, "\n\t"); line; line = strstr(line, "\n\t")) {
        line += 2;
        if (islower((unsigned char)*line) || *line == '@')
            count_instruction(line, kinds, statistics);
    }
}

int gpu_number_after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? (int)strtol(found + strlen(label), NULL, 10) : GPU_UNKNOWN;
}
