/* Fills a draw's uniforms by name, wherever its shaders declare them.
 *
 * A material has one uniform buffer, so every block is bound to that, and its members' offsets are moved to a
 * part of the buffer that is its own. Push constants keep their offsets, at the start.
 */
#include <math.h>

#include "client/glsl/inputs.h"
#include "client/load/scenefile/reader.h"

enum {
    BLOCK_ALIGNMENT = 16,
    COLUMN_BYTES = 16
};

/* In the order of scene_quantity. */
static const char quantity_names[] =
    "modelMatrix viewMatrix projectionMatrix modelViewMatrix "
    "modelViewProjectionMatrix normalMatrix cameraPosition iResolution iTime iFrame";
static const char *const quantity_types[SCENE_QUANTITY_COUNT] = {"mat4", "mat4", "mat4",      "mat4",  "mat4",
                                                                 "mat3", "vec3", "vec3 vec2", "float", "int"};

typedef struct filler {
    const glsl_module *module;
    scene_material *material;
    uint8_t *bytes;
    size_t size, limit;
    bool has_opengl_depth; /* the module does */
} filler;

/* Where a value goes. `member` is the one that holds it, which knows how matrices are laid out. */
typedef struct destination {
    const glsl_id *type;
    const glsl_member *member;
    size_t offset;
} destination;

static uint8_t *claim(filler *f, doc_value value, size_t offset, size_t size)
{
    if (offset + size > f->limit)
        doc_fail(value, "it lies past the %zu bytes that every device has room for", f->limit);
    f->size = MAX(f->size, offset + size);
    return f->bytes + offset;
}

static void store_number(filler *f, doc_value value, const glsl_id *type, size_t offset, double number)
{
    glsl_type_name name = glsl_name_type(f->module, type);
    if (*name.text == '?')
        doc_fail(value, "only 32-bit numbers can be set");
    double low = *name.text == 'i' ? INT32_MIN : 0, high = *name.text == 'i' ? INT32_MAX : UINT32_MAX;
    bool is_float = *name.text == 'f';
    if (is_float ? !isfinite((float)number) : number < low || number > high || number != floor(number))
        doc_fail(value, "%.10g does not fit the type %s", number, name.text);
    uint32_t bits = is_float ? float_to_bits((float)number) : (uint32_t)(int64_t)number;
    memcpy(claim(f, value, offset, sizeof bits), &bits, sizeof bits);
}

/* How many numbers a scalar, vector, matrix or array holds. */
static size_t count_numbers(const filler *f, const glsl_id *type)
{
    uint32_t parts = glsl_part_count(f->module, type);
    return parts ? parts * count_numbers(f, glsl_operand(f->module, type, 2)) : 1;
}

/* A matrix goes column by column. */
static void store_flat(filler *f, doc_value value, destination at, const double *numbers)
{
    uint32_t parts = glsl_part_count(f->module, at.type);
    if (!parts) {
        store_number(f, value, at.type, at.offset, *numbers);
        return;
    }
    destination part = {glsl_operand(f->module, at.type, 2), at.member, at.offset};
    size_t stride = sizeof(float);
    if (glsl_opcode(at.type) == SpvOpTypeArray)
        stride = *at.type->array_stride;
    else if (at.member->matrix_stride && (glsl_opcode(at.type) == SpvOpTypeMatrix) != at.member->row_major)
        stride = *at.member->matrix_stride;
    for (uint32_t i = 0; i < parts; i++, part.offset += stride)
        store_flat(f, value, part, numbers + i * count_numbers(f, part.type));
}

/* A vector or a matrix. */
static void store_numbers(filler *f, doc_value value, destination at)
{
    size_t count = count_numbers(f, at.type);
    if (!json_is_array(value.json))
        doc_fail(value, "expected %zu numbers for a %s", count, glsl_name_type(f->module, at.type).text);
    double numbers[16];
    scenefile_numbers(value, numbers, count);
    store_flat(f, value, at, numbers);
}

/* False if --set does not name the member. */
static bool store_setting(filler *f, doc_value any, destination at)
{
    glsl_numbers numbers;
    const char *setting = glsl_settings_take(&scenefile_of(any)->options->settings, at.member->name,
                                             &any.reader->scene->settings, &numbers);
    if (!setting)
        return false;
    doc_value value = {any.reader, NULL, arena_printf(&any.reader->scratch, "--set %.200s", setting)};
    size_t count = count_numbers(f, at.type);
    if (numbers.count != count)
        doc_fail(value, "expected %zu numbers for a %s", count, glsl_name_type(f->module, at.type).text);
    store_flat(f, value, at, numbers.values);
    return true;
}

static void store_quantity(filler *f, doc_value value, destination at, scene_quantity quantity)
{
    glsl_type_name type = glsl_name_type(f->module, at.type);
    if (scenefile_find_word(quantity_types[quantity], type.text) < 0 || at.member->row_major)
        doc_fail(value, "'%s' is declared as %s%s, but its value is a %.4s", at.member->name,
                 at.member->row_major ? "row_major " : "", type.text, quantity_types[quantity]);
    size_t part_size = glsl_opcode(at.type) == SpvOpTypeMatrix ? COLUMN_BYTES : sizeof(float);
    scene_frame_uniform uniform = {
        quantity, at.offset, MAX(glsl_part_count(f->module, at.type), 1) * part_size, f->has_opengl_depth};
    claim(f, value, uniform.offset, uniform.size);
    array_push(&value.reader->scene->memory, &f->material->frame_uniforms, uniform);
}

/* What a uniform without a value gets, or -1. */
static int quantity_of_name(const char *name)
{
    if (scenefile_find_word("time u_time", name) >= 0)
        return SCENE_TIME;
    if (scenefile_find_word("resolution u_resolution", name) >= 0)
        return SCENE_RESOLUTION;
    return scenefile_find_word(quantity_names, name);
}

static const char *add_member_names(doc_value any, const glsl_id *type, const char *names)
{
    for (uint32_t i = 0; i < type->member_count; i++)
        names = scenefile_add_word(any, names, type->members[i].name);
    return names;
}

static void store_members(filler *f, doc_value object, const glsl_id *type, size_t offset, bool is_block);

static void store(filler *f, doc_value value, destination at)
{
    SpvOp op = glsl_opcode(at.type);
    uint32_t count = glsl_part_count(f->module, at.type);
    if (json_is_string(value.json)) {
        store_quantity(f, value, at, scenefile_choice(value, quantity_names, 0));
    } else if (op == SpvOpTypeStruct) {
        scenefile_check_keys(value, add_member_names(value, at.type, ""));
        store_members(f, value, at.type, at.offset, false);
    } else if (op == SpvOpTypeArray) {
        if (json_array_size(value.json) != count)
            doc_fail(value, "expected %u items for a %s", count, glsl_name_type(f->module, at.type).text);
        for (size_t i = 0; i < count; i++)
            store(f, doc_item(value, i),
                  (destination){glsl_operand(f->module, at.type, 2), at.member,
                                at.offset + i * *at.type->array_stride});
    } else if (count) {
        store_numbers(f, value, at);
    } else {
        store_number(f, value, at.type, at.offset,
                     json_is_boolean(value.json) ? doc_flag(value) : doc_number(value, 0));
    }
}

static void store_members(filler *f, doc_value object, const glsl_id *type, size_t offset, bool is_block)
{
    for (uint32_t i = 0; i < type->member_count; i++) {
        const glsl_member *member = &type->members[i];
        destination at = {glsl_operand(f->module, type, 2 + i), member, offset + *member->offset};
        if (is_block && store_setting(f, object, at))
            continue;
        doc_value value = doc_member(object, member->name);
        int quantity = quantity_of_name(member->name);
        if (value.json)
            store(f, value, at);
        else if (quantity >= 0)
            store_quantity(f, object, at, quantity);
        else
            doc_fail(object, "the uniform '%s' (%s) needs a value in 'uniforms'", member->name,
                     glsl_name_type(f->module, at.type).text);
    }
}

/* The shader's own blocks of one storage class. The standard inputs have a binding of their own. */
static glsl_id *next_block(const glsl_module *m, SpvStorageClass storage, glsl_id *block)
{
    do
        block = glsl_next_variable(m, storage, block);
    while (block && strcmp(glsl_variable_type(m, block)->name, GLSL_INPUTS_BLOCK) == 0);
    return block;
}

static void fill_block(filler *f, doc_value uniforms, const scenefile_shader *shader, const glsl_id *block)
{
    glsl_id *type = glsl_variable_type(f->module, block);
    if (glsl_opcode(type) != SpvOpTypeStruct || type->is_storage_block ||
        block->definition[3] == SpvStorageClassStorageBuffer)
        doc_fail(uniforms, "%s: '%s' is a storage buffer or an array of blocks, which a scene cannot fill",
                 shader->name, glsl_variable_name(f->module, block));
    if (block->binding && block->set) {
        *block->binding = BINDING_MATERIAL;
        *block->set = 0;
        for (uint32_t i = 0; i < type->member_count; i++)
            *type->members[i].offset += align_up(f->size, BLOCK_ALIGNMENT);
    }
    store_members(f, uniforms, type, 0, true);
}

static void fill_blocks(filler *f, doc_value uniforms, const scenefile_shader shaders[],
                        SpvStorageClass storage)
{
    for (const scenefile_shader *shader = shaders; shader < shaders + SCENEFILE_STAGE_COUNT; shader++) {
        f->module = &shader->module;
        f->has_opengl_depth = shader->has_opengl_depth;
        for (glsl_id *block = NULL; (block = next_block(f->module, storage, block));) {
            if (block->used)
                fill_block(f, uniforms, shader, block);
        }
    }
}

static const char *declared_names(doc_value any, const scenefile_shader shaders[], SpvStorageClass storage,
                                  const char *names)
{
    for (int stage = 0; stage < SCENEFILE_STAGE_COUNT; stage++) {
        const glsl_module *m = &shaders[stage].module;
        for (glsl_id *block = NULL; (block = next_block(m, storage, block));)
            names = add_member_names(any, glsl_variable_type(m, block), names);
    }
    return names;
}

void scenefile_bind_uniforms(doc_value draw, const scenefile_shader shaders[], scene_material *material)
{
    doc_value uniforms = doc_member(draw, "uniforms");
    const char *names = declared_names(draw, shaders, SpvStorageClassUniform, "");
    scenefile_check_keys(uniforms, declared_names(draw, shaders, SpvStorageClassPushConstant, names));

    uint8_t *bytes = memset(scenefile_of(draw)->uniforms, 0, SCENEFILE_MAX_UNIFORM_BYTES);
    filler f = {.material = material, .bytes = bytes, .limit = SCENE_PUSH_BYTES};
    fill_blocks(&f, uniforms, shaders, SpvStorageClassPushConstant);
    material->push_size = f.size;
    f.limit = SCENEFILE_MAX_UNIFORM_BYTES;
    fill_blocks(&f, uniforms, shaders, SpvStorageClassUniform);
    fill_blocks(&f, uniforms, shaders, SpvStorageClassStorageBuffer);
    material->uniform_size = align_up(f.size, BLOCK_ALIGNMENT);
    material->uniforms = f.bytes;
}
