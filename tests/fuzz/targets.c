/* Feeds arbitrary bytes to each parser, and aborts if the parser breaks one of its promises. */
#include "tests/fuzz/targets.h"

#include <stdlib.h>

#include "client/load/gltf/mend.h"
#include "client/load/load.h"
#include "ir/spirv/spirv.h"
#include "ir/text/diagnose.h"
#include "ir/text/text.h"
#include "ir/try.h"
#include "passes/pipeline.h"
#include "tests/fuzz/execute.h"

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

static void insist(bool holds, const char *what, const tw_error *error)
{
    if (!holds) {
        fprintf(stderr, "%s: %s\n", what, error->text);
        abort();
    }
}

/* With a NUL after it. */
static char *copy_input(arena *a, input in)
{
    return memcpy(arena_array(a, char, in.size + 1), in.data, in.size);
}

/* Whatever a reader accepts must be valid, and stay so through the passes. */
static bool compile(ir_module *module, tw_error *error)
{
    if (!module)
        return false;
    insist(ir_validate(module, error), "a reader made invalid IR", error);
    if (!pass_prepare(module, error) || !pass_optimize(module, &(pass_target){.unroll_budget = 200}, error))
        return false;
    insist(ir_validate(module, error), "the passes made invalid IR", error);
    return true;
}

static bool read_spirv(arena *a, arena *scratch, void *context, tw_error *error)
{
    const input *in = context;
    ir_spirv_source source = {.words = (const uint32_t *)copy_input(a, *in), .word_count = in->size / 4};
    ir_module *module = ir_read_spirv(a, scratch, &source, error);
    if (!compile(module, error))
        return false;
    source.stage = module->info.stage;
    fuzz_execute(&source);
    return true;
}

static bool read_ir(arena *a, arena *scratch, void *context, tw_error *error)
{
    return compile(ir_parse(a, scratch, "input.tir", copy_input(a, *(input *)context), error), error);
}

static bool read_profile(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)scratch;
    ir_profile profile;
    return ir_profile_parse(copy_input(a, *(input *)context), "input.json", &profile, error);
}

static void process_run_with_arena(ir_job *job, input in)
{
    arena a = {0};
    tw_error error = {0};
    insist(ir_try(&a, job, &in, &error) || error.text[0], "a failure has no reason", &error);
    arena_free(&a);
}

static void load_scene(const char *path, input in)
{
    tw_error error = {0};
    FILE *file = fopen(path, "wb");
    insist(file && fwrite(in.data, 1, in.size, file) == in.size && fclose(file) == 0, "cannot write", &error);
    scene s;
    insist(scene_load(&s, path, &(scene_options){0}, &error) || error.text[0], "a failure has no reason",
           &error);
    scene_free(&s);
}

void fuzz_spirv(const uint8_t *data, size_t size)
{
    process_run_with_arena(read_spirv, (input){data, size});
}

void fuzz_ir(const uint8_t *data, size_t size)
{
    process_run_with_arena(read_ir, (input){data, size});
}

void fuzz_profile(const uint8_t *data, size_t size)
{
    process_run_with_arena(read_profile, (input){data, size});
}

void fuzz_gltf(const uint8_t *data, size_t size)
{
    load_scene(size >= 4 && memcmp(data, "glTF", 4) == 0 ? "input.glb" : "input.gltf", (input){data, size});
}

void fuzz_scene(const uint8_t *data, size_t size)
{
    load_scene("input.scene.json", (input){data, size});
}

void fuzz_shader(const uint8_t *data, size_t size)
{
    bool is_spirv = size >= 4 && memcmp(data, "\3\2#\7", 4) == 0, is_hlsl = memmem(data, size, "SV_", 3);
    load_scene(size && *data == '{' ? "input.json"
               : is_spirv           ? "input.spv"
               : is_hlsl            ? "input.hlsl"
                                    : "input.frag",
               (input){data, size});
}

static bool read_picture(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)scratch;
    const input *in = context;
    picture p;
    const uint64_t quick_pixel_count = 1 << 20;
    return picture_measure(in->data, in->size) > quick_pixel_count ||
           (picture_decode(a, in->data, in->size, PICTURE_FILE_DEPTH, &p, error) &&
            picture_turn_upright(a, &p, error));
}

void fuzz_picture(const uint8_t *data, size_t size)
{
    process_run_with_arena(read_picture, (input){data, size});
}

static bool mend_model(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)scratch, (void)error;
    static const char *const names[] = {"input.stl", "input.ply", "input.obj"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        input in = *(input *)context;
        mend_file(a, names[i], copy_input(a, in), &in.size);
    }
    return true;
}

void fuzz_model(const uint8_t *data, size_t size)
{
    process_run_with_arena(mend_model, (input){data, size});
}
