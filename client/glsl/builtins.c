/* Tree shaking for glslang's built-in functions.
 *
 * Before its first shader, glslang writes the prototypes of all built-in functions as GLSL text, and parses
 * that text into its symbol tables. At version 460 there are tens of thousands of overloads, which take a
 * hundred times as long to parse as a small shader does. A shader can only reach a function by spelling its
 * name, so we drop the prototypes of every other name before they are parsed:
 *
 *   float sin(float); float sinh(float); in vec4 gl_FragCoord;   ->   float sin(float); in vec4 gl_FragCoord;
 *
 * A name keeps all of its overloads, and variables and types are never dropped. So overload resolution, the
 * errors and the SPIR-V are those of the full tables.
 *
 * glslang has no option for this. We have the linker's --wrap send us its calls of TPpContext::setInput,
 * through which every text passes on its way to the parser. */
#include "client/glsl/builtins.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/text.h"

static struct {
    arena *memory; /* NULL while nothing is pruned */
    hash_map words;
} wanted;

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Words in comments and strings count too. That is harmless, and spares us from lexing as glslang does. */
static void want_words(const char *text)
{
    while (*text) {
        size_t length = 0;
        while (is_word_character(text[length]))
            length++;
        if (length)
            *hash_map_slot(wanted.memory, &wanted.words, text, length) = &wanted;
        text += MAX(length, 1);
    }
}

void builtins_prune(arena *a, const char *text, const char *other)
{
    wanted.memory = a;
    want_words(text);
    want_words(other);
}

#ifdef GLSLANG_SET_INPUT

bool builtins_can_prune(void)
{
    return true;
}

/* Whether the text before a semicolon is plainly `type name(parameters)`, with a name that is not wanted. */
static bool is_unwanted_prototype(const char *start, const char *semicolon)
{
    if (semicolon == start || semicolon[-1] != ')')
        return false;
    const char *bracket = start + strcspn(start, "(={#;"), *name = bracket;
    if (*bracket != '(' || memchr(bracket + 1, '(', (size_t)(semicolon - bracket - 1)))
        return false;
    const char *name_end = bracket;
    while (name_end > start && name_end[-1] == ' ')
        name = --name_end;
    while (name > start && is_word_character(name[-1]))
        name--;
    return name < name_end && !hash_map_get(&wanted.words, name, (size_t)(name_end - name));
}

static text_buffer prune(const char *text, size_t length)
{
    text_buffer kept = {0};
    const char *end = text + length;
    for (const char *semicolon; (semicolon = memchr(text, ';', (size_t)(end - text))); text = semicolon + 1) {
        if (!is_unwanted_prototype(text, semicolon))
            text_append(wanted.memory, &kept, text, (size_t)(semicolon + 1 - text));
    }
    text_append(wanted.memory, &kept, text, (size_t)(end - text));
    /* An empty text is a syntax error. glslang ends a user's shader in the same way. */
    text_print(wanted.memory, &kept, "\nint;");
    return kept;
}

/* The first members of glslang::TInputScanner, which are the same from version 12 to 16. */
typedef struct input_scanner {
    const void *virtual_table;
    int source_count;
    const char **sources;
    size_t *lengths;
} input_scanner;

typedef void set_input(void *preprocessor, input_scanner *input, bool version_is_error);
set_input glslang_set_input __asm__("__real_" GLSLANG_SET_INPUT);
set_input builtins_set_input __asm__("__wrap_" GLSLANG_SET_INPUT);

void builtins_set_input(void *preprocessor, input_scanner *input, bool version_is_error)
{
    /* The built-ins come as one string, while a user's shader comes after two preambles. */
    if (wanted.memory && input->source_count == 1) {
        text_buffer kept = prune(input->sources[0], input->lengths[0]);
        input->sources[0] = kept.data;
        input->lengths[0] = kept.count;
    }
    glslang_set_input(preprocessor, input, version_is_error);
}

#else

bool builtins_can_prune(void)
{
    return false;
}

#endif
