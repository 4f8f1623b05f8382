/* Writes the demo's two models. They are committed, so this runs only when one is to change. */
#include <stdio.h>

#include "demo/modeller/model.h"

static const struct {
    const char *name;
    void (*build)(model *m);
} models[] = {{"dahlias.glb", model_dahlias}, {"still_life.glb", model_still_life}};

static bool make(model *m, size_t which, const char *folder, tw_error *error)
{
    static jmp_buf out_of_memory;
    m->memory.on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return error_set(error, "%s: out of memory", models[which].name);
    model_start(m);
    models[which].build(m);
    return model_write(m, arena_printf(&m->memory, "%s/%s", folder, models[which].name), error);
}

int main(int argc, char **argv)
{
    tw_error error;
    bool ok = argc == 2 || error_set(&error, "Usage: tilewave-modeller FOLDER");
    for (size_t i = 0; ok && i < COUNT_OF(models); i++) {
        model m = {0};
        ok = make(&m, i, argv[1], &error);
        json_decref(m.root);
        arena_free(&m.memory);
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.text);
    return ok ? 0 : 2;
}
