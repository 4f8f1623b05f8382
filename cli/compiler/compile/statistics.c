/* Prints the fields of gpu_statistics from one table, which gives each field its JSON key and its label. */
#include "cli/compiler/compile/statistics.h"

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

json_t *statistics_to_json(const gpu_target *gpu, const gpu_statistics *statistics)
{
    json_t *object = json_pack("{ss}", "target", gpu ? gpu->name : "cpu");
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        int value;
        memcpy(&value, (const char *)statistics + figures[i].offset, sizeof value);
        json_object_set_new(object, figures[i].key, value == GPU_UNKNOWN ? json_null() : json_integer(value));
    }
    return object;
}

void statistics_print(FILE *out, const json_t *object)
{
    const char *target = json_string_value(json_object_get(object, "target"));
    fprintf(out, "%-22s%8s\n", "target", target);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const json_t *value = json_object_get(object, figures[i].key);
        if (json_is_integer(value))
            fprintf(out, "%-22s%8d\n", figures[i].label, (int)json_integer_value(value));
        else
            fprintf(out, "%-22s%8s\n", figures[i].label, "-");
    }
    if (json_is_null(json_object_get(object, "vector_registers")))
        fprintf(out, "\nThe registers are known only to a ptxas that has %s, from the CUDA toolkit.\n",
                target);
}
