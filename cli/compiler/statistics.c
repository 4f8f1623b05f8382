/* Prints the fields of gpu_statistics from one table, which gives each field its JSON key and its label. */
#include "cli/compiler/statistics.h"

#define FIGURE(field, label) {#field, label, offsetof(gpu_statistics, field)}

static const struct {
    const char *key, *label;
    size_t offset;
} figures[] = {
    FIGURE(wave_size, "wave size"),
    FIGURE(instructions, "instructions"),
    FIGURE(vector_instructions, "  vector"),
    FIGURE(scalar_instructions, "  scalar"),
    FIGURE(memory_instructions, "  memory"),
    FIGURE(branches, "  branches"),
    FIGURE(code_bytes, "code bytes"),
    FIGURE(vector_registers, "vector registers"),
    FIGURE(scalar_registers, "scalar registers"),
    FIGURE(vector_spills, "vector spills"),
    FIGURE(scalar_spills, "scalar spills"),
    FIGURE(scratch_bytes, "scratch bytes a lane"),
    FIGURE(shared_bytes, "shared memory bytes"),
    FIGURE(occupancy, "occupancy in waves"),
    FIGURE(max_occupancy, "  out of"),
};

void compiler_print_statistics(FILE *out, const gpu_target *target, const gpu_statistics *statistics,
                               bool json)
{
    fprintf(out, json ? "{\n  \"%s\": \"%s\"" : "%-22s%8s\n", "target", target->name);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        int value;
        memcpy(&value, (const char *)statistics + figures[i].offset, sizeof value);
        char text[16];
        snprintf(text, sizeof text, "%d", value);
        if (json)
            fprintf(out, ",\n  \"%s\": %s", figures[i].key, value == GPU_UNKNOWN ? "null" : text);
        else
            fprintf(out, "%-22s%8s\n", figures[i].label, value == GPU_UNKNOWN ? "-" : text);
    }
    if (json)
        fputs("\n}\n", out);
    else if (target->family == GPU_NVIDIA && statistics->vector_registers == GPU_UNKNOWN)
        fprintf(out, "\nThe registers are known only to a ptxas that has %s, from the CUDA toolkit.\n",
                target->name);
}
