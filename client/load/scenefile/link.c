/* Connects a mesh to a vertex shader, and that to a fragment shader, by name, as OpenGL's linker does. A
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

/* Blocks match by the name of their type. */
static const char *linking_name(const glsl_module *m, const glsl_id *variable)
{
    const glsl_id *type = glsl_variable_type(m, variable);
    return glsl_opcode(type) == SpvOpTypeStruct ? type->name : variable->name;
}

static const glsl_id *find_output(const glsl_module *vertex, const char *name, const uint32_t *location)
{
    const glsl_id *at_location = NULL;
    for (const glsl_id *output = NULL;
         (output = glsl_next_variable(vertex, SpvStorageClassOutput, output));) {
        if (strcmp(linking_name(vertex, output), name) == 0)
            return output;
        if (location && output->location && *output->location == *location)
            at_location = output;
    }
    return at_location;
}

void scenefile_link_stages(doc_value draw, const scenefile_shader shaders[])
{
    const scenefile_shader *writer = &shaders[SCENEFILE_VERTEX], *reader = &shaders[SCENEFILE_FRAGMENT];
    const glsl_module *vertex = &writer->module, *fragment = &reader->module;
    doc_value at = doc_member(draw, "fragment");
    const char **takers = arena_array(&draw.reader->scratch, const char *, vertex->id_count);
    for (glsl_id *input = NULL; (input = glsl_next_variable(fragment, SpvStorageClassInput, input));) {
        const char *name = linking_name(fragment, input);
        const glsl_id *output = find_output(vertex, name, reader->states_locations ? input->location : NULL);
        if (!output)
            doc_fail(at, "%s reads '%s', which %s does not write", reader->name, name, writer->name);
        glsl_type_name read = glsl_name_type(fragment, glsl_variable_type(fragment, input));
        glsl_type_name written = glsl_name_type(vertex, glsl_variable_type(vertex, output));
        if (strcmp(read.text, written.text) != 0)
            doc_fail(at, "%s reads '%s' as %s, but %s writes '%s' as %s", reader->name, name, read.text,
                     writer->name, output->name, written.text);
        const char **taker = &takers[output - vertex->ids];
        if (*taker)
            doc_fail(at, "%s reads one output twice, as '%s' and as '%s'", reader->name, *taker, name);
        *taker = name;
        if (input->location && output->location)
            *input->location = *output->location;
    }
}
