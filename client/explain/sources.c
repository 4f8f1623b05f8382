/* Finds a text once, and keeps it split into lines. */
#include "client/explain/sources.h"

#include <ctype.h>
#include <stdio.h>

#include "base/os/file.h"
#include "client/glsl/reflect.h"

typedef struct source {
    const char *text;
    bool is_offered, is_split;
    glsl_strings lines;
} source;

static source *find_source(observation *o, const char *file)
{
    void **slot = hash_map_slot(o->memory, &o->sources, file, strlen(file) + 1);
    return *slot ?: (*slot = arena_new(o->memory, source));
}

void sources_offer(observation *o, glsl_source offered)
{
    *find_source(o, offered.path) =
        (source){offered.text ? arena_strdup(o->memory, offered.text) : NULL, .is_offered = true};
}

bool sources_is_listing(const char *file)
{
    return file_has_extension(file, OBSERVE_LISTING_EXTENSION);
}

/* The driver has saved the module before reading it, so it may be malformed. It is cut off at its first bad
 * length. */
static glsl_spirv read_module(observation *o, const char *path)
{
    size_t size = 0, end = GLSL_HEADER_WORDS;
    const uint32_t *words = (const uint32_t *)file_read(o->memory, path, &size, &(tw_error){0});
    size_t count = words ? size / sizeof *words : 0;
    while (end < count && glsl_length_of(&words[end]) && end + glsl_length_of(&words[end]) <= count)
        end += glsl_length_of(&words[end]);
    static const uint32_t empty[GLSL_HEADER_WORDS];
    return (glsl_spirv){.words = end <= count ? words : empty,
                        .word_count = end <= count ? end : GLSL_HEADER_WORDS};
}

/* The bytes of an instruction from that word on. */
static char *string_at(const uint32_t *instruction, uint32_t word, size_t *length)
{
    char *text = (char *)&instruction[word];
    *length = glsl_length_of(instruction) > word
                  ? strnlen(text, (glsl_length_of(instruction) - word) * sizeof *instruction)
                  : 0;
    return text;
}

/* The driver has numbered the instructions as the lines of this file. */
static const char *write_listing(observation *o, const char *file)
{
    size_t length = strlen(file) - strlen(OBSERVE_LISTING_EXTENSION);
    glsl_spirv module = read_module(o, arena_printf(o->memory, "%.*s.spv", (int)length, file));
    const char *text = glsl_disassemble(o->memory, &module);
    tw_error error;
    if (text && !file_write(file, text, strlen(text), &error))
        fprintf(stderr, "%s\n", error.text);
    return text;
}

static bool names_file(const char *name, size_t length, const char *file)
{
    size_t dots = length > 2 && strncmp(name, "./", 2) == 0 && strncmp(file, "./", 2) != 0 ? 2 : 0;
    return length - dots == strlen(file) && strncmp(name + dots, file, length - dots) == 0;
}

/* glslang puts lines of its own before the main file's text, and ends them with #line 1. */
static const char *find_embedded(observation *o, const glsl_spirv *module, const char *file)
{
    static const char own_lines_end[] = "\n#line 1\n";
    uint32_t id = 0;
    bool is_inside = false;
    text_buffer text = {0};
    glsl_foreach_instruction (in, module) {
        SpvOp op = glsl_op_of(in);
        size_t length;
        const char *part = string_at(in, op == SpvOpString ? 2 : op == SpvOpSource ? 4 : 1, &length);
        if (op == SpvOpString && length && names_file(part, length, file))
            id = in[1];
        is_inside = op == SpvOpSource ? length && in[3] == id : is_inside && op == SpvOpSourceContinued;
        if (is_inside)
            text_append(o->memory, &text, part, length);
    }
    const char *end =
        text.data && strncmp(text.data, "// OpModuleProcessed", strlen("// OpModuleProcessed")) == 0
            ? strstr(text.data, own_lines_end)
            : NULL;
    return end ? end + strlen(own_lines_end) : text.data;
}

static const char *find_text(observation *o, const char *file, bool is_offered)
{
    if (sources_is_listing(file) && strncmp(file, o->folder, strlen(o->folder)) == 0 &&
        !strchr(file + strlen(o->folder) + 1, '/'))
        return write_listing(o, file);
    const char *text =
        is_offered || o->reads_any_file ? file_read_text(o->memory, file, &(tw_error){0}) : NULL;
    glsl_strings modules = text ? (glsl_strings){0} : observation_list_files(o, "*.spv");
    for (size_t i = 0; !text && i < modules.count; i++) {
        glsl_spirv module = read_module(o, modules.data[i]);
        text = find_embedded(o, &module, file);
    }
    return text;
}

const glsl_strings *sources_lines(observation *o, const char *file)
{
    source *s = find_source(o, file);
    if (!s->is_split) {
        const char *text = s->text ?: find_text(o, file, s->is_offered);
        for (char *rest = text ? arena_strdup(o->memory, text) : NULL; rest && *rest;)
            array_push(o->memory, &s->lines, strsep(&rest, "\n"));
    }
    s->is_split = true;
    return &s->lines;
}

const char *sources_line(observation *o, const char *file, uint32_t line)
{
    const glsl_strings *lines = sources_lines(o, file);
    const char *text = line && line <= lines->count ? lines->data[line - 1] : "";
    return text + strspn(text, " \t");
}

const char *sources_printable(arena *a, const char *text)
{
    char *copy = arena_strdup(a, text);
    for (char *c = copy; *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    return copy;
}
