/* Connects a mesh to a vertex shader, and each shader to the next, by name, as OpenGL's linker does. A
 * driver need not survive interfaces that do not match, so every mismatch is refused here. */
#include <ctype.h>

#include "client/load/scenefile/reader.h"

static const char attribute_words[] = "position normal tangent uv uv1 color";

/* In lower case and without underscores. */
static const char *const usual_names[SCENE_ATTRIBUTE_COUNT] = {
    [SCENE_POSITION] = "position pos", [SCENE_NORMAL] = "normal",
    [SCENE_TANGENT] = "tangent",       [SCENE_UV0] = "uv uv0 texcoord texcoord0 texcoords",
    [SCENE_UV1] = "uv1 texcoord1",     [SCENE_COLOR] = "color colour color0"};
static const char *const usual_prefixes[] = {"", "a", "in", "vertex", "avertex"};

static int guess_attribute(const char *name)
{
    char plain[64] = {0};
    for (size_t length = 0; *name && length < sizeof plain - 1; name++) {
        if (*name != '_')
            plain[length++] = (char)tolower((uint8_t)*name);
    }
    for (size_t p = 0; p < COUNT_OF(usual_prefixes); p++) {
        size_t skip = strlen(usual_prefixes[p]);
        for (int a = 0; a < SCENE_ATTRIBUTE_COUNT && strncmp(plain, usual_prefixes[p], skip) == 0; a++) {
            if (scenefile_find_word(usual_names[a], plain + skip) >= 0)
                return a;
        }
    }
    return -1;
}

void scenefile_link_attributes(doc_value draw, const scenefile_shader *vertex)
{
    const glsl_module *m = &vertex->module;
    doc_value stated = doc_member(draw, "attributes"), at = doc_member(draw, "vertex");
    const char *names = "", *readers[SCENE_ATTRIBUTE_COUNT] = {0};
    for (glsl_id *input = NULL; (input = glsl_next_variable(m, SpvStorageClassInput, input));)
        names = scenefile_add_word(draw, names, input->name);
    scenefile_check_keys(stated, names);

    for (glsl_id *input = NULL; (input = glsl_next_variable(m, SpvStorageClassInput, input));) {
        glsl_type_name type = glsl_name_type(m, glsl_variable_type(m, input));
        int attribute = (int)scenefile_choice(doc_member(stated, input->name), attribute_words,
                                              guess_attribute(input->name));
        if (!doc_member(draw, "mesh").json)
            doc_fail(at, "%s reads '%s', but the draw has no 'mesh'", vertex->name, input->name);
        if (attribute < 0)
            doc_fail(at, "%s reads '%s'; say what that is, as in \"attributes\": {\"%s\": \"position\"}",
                     vertex->name, input->name, input->name);
        if (scenefile_find_word("float vec2 vec3 vec4", type.text) < 0)
            doc_fail(at, "%s reads '%s' as %s, but a mesh holds floats", vertex->name, input->name,
                     type.text);
        if (readers[attribute])
            doc_fail(at, "%s reads one attribute twice, as '%s' and as '%s'", vertex->name,
                     readers[attribute], input->name);
        readers[attribute] = input->name;
        *input->location = attribute;
    }
}

const char *const scenefile_stage_keys[SCENEFILE_STAGE_COUNT] = {"vertex", "tess_control", "tess_evaluation",
                                                                 "geometry", "fragment"};

/* The inputs or the outputs of a shader. */
typedef struct interface {
    const scenefile_shader *shader;
    SpvStorageClass storage;
    bool is_arrayed; /* a variable has an element for each vertex, unless it is per patch */
} interface;

static bool is_per_patch(interface in, const glsl_id *variable)
{
    return variable->is_per_patch || glsl_variable_type(&in.shader->module, variable)->is_per_patch;
}

/* The type for one vertex. */
static const glsl_id *linking_type(interface in, const glsl_id *variable)
{
    const glsl_id *type = glsl_variable_type(&in.shader->module, variable);
    return in.is_arrayed && !is_per_patch(in, variable) ? glsl_element_type(&in.shader->module, type) : type;
}

/* Blocks match by the name of their type. */
static const char *linking_name(interface in, const glsl_id *variable)
{
    const glsl_id *type = linking_type(in, variable);
    return glsl_opcode(type) == SpvOpTypeStruct ? type->name : variable->name;
}

static const glsl_id *find_output(interface outputs, const char *name, const uint32_t *location)
{
    const glsl_id *at_location = NULL;
    for (const glsl_id *output = NULL;
         (output = glsl_next_variable(&outputs.shader->module, outputs.storage, output));) {
        if (strcmp(linking_name(outputs, output), name) == 0)
            return output;
        if (location && output->location && *output->location == *location)
            at_location = output;
    }
    return at_location;
}

static void link_pair(doc_value at, interface outputs, interface inputs)
{
    const scenefile_shader *writer = outputs.shader, *reader = inputs.shader;
    const char **takers = arena_array(&at.reader->scratch, const char *, writer->module.id_count);
    for (glsl_id *input = NULL; (input = glsl_next_variable(&reader->module, inputs.storage, input));) {
        const char *name = linking_name(inputs, input);
        const glsl_id *output = find_output(outputs, name, reader->states_locations ? input->location : NULL);
        if (!output)
            doc_fail(at, "%s reads '%s', which %s does not write", reader->name, name, writer->name);
        if (is_per_patch(inputs, input) != is_per_patch(outputs, output))
            doc_fail(at, "'%s' must be 'patch' in both %s and %s, or in neither", name, writer->name,
                     reader->name);
        glsl_type_name read = glsl_name_type(&reader->module, linking_type(inputs, input));
        glsl_type_name written = glsl_name_type(&writer->module, linking_type(outputs, output));
        if (strcmp(read.text, written.text) != 0)
            doc_fail(at, "%s reads '%s' as %s, but %s writes '%s' as %s", reader->name, name, read.text,
                     writer->name, output->name, written.text);
        const char **taker = &takers[output - writer->module.ids];
        if (*taker)
            doc_fail(at, "%s reads one output twice, as '%s' and as '%s'", reader->name, *taker, name);
        *taker = name;
        if (input->location && output->location)
            *input->location = *output->location;
    }
}

void scenefile_link_stages(doc_value draw, const scenefile_shader shaders[])
{
    if (!shaders[SCENEFILE_TESS_CONTROL].name != !shaders[SCENEFILE_TESS_EVALUATION].name)
        doc_fail(draw, "tessellation needs both 'tess_control' and 'tess_evaluation'");
    for (int writer = SCENEFILE_VERTEX, reader = writer + 1; reader < SCENEFILE_STAGE_COUNT; reader++) {
        if (!shaders[reader].name)
            continue;
        link_pair(
            doc_member(draw, scenefile_stage_keys[reader]),
            (interface){&shaders[writer], SpvStorageClassOutput,
                        .is_arrayed = writer == SCENEFILE_TESS_CONTROL},
            (interface){&shaders[reader], SpvStorageClassInput, .is_arrayed = reader != SCENEFILE_FRAGMENT});
        writer = reader;
    }
}

void scenefile_link_primitives(doc_value draw, const scenefile_shader shaders[], scene_topology topology)
{
    static const struct {
        SpvExecutionMode mode;
        const char *name;
    } inputs[] = {[SCENE_TRIANGLES] = {SpvExecutionModeTriangles, "triangles"},
                  [SCENE_LINES] = {SpvExecutionModeInputLines, "lines"},
                  [SCENE_POINTS] = {SpvExecutionModeInputPoints, "points"}};
    const scenefile_shader *evaluation = &shaders[SCENEFILE_TESS_EVALUATION],
                           *geometry = &shaders[SCENEFILE_GEOMETRY];
    if (evaluation->name)
        topology = glsl_has_mode(&evaluation->module.spirv, SpvExecutionModePointMode)  ? SCENE_POINTS
                   : glsl_has_mode(&evaluation->module.spirv, SpvExecutionModeIsolines) ? SCENE_LINES
                                                                                        : SCENE_TRIANGLES;
    if (geometry->name && !glsl_has_mode(&geometry->module.spirv, inputs[topology].mode))
        doc_fail(doc_member(draw, "geometry"), "%s is given %s, and so needs 'layout(%s) in;'",
                 geometry->name, inputs[topology].name, inputs[topology].name);
}
