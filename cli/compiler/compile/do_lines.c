/* Corrects the line numbers of `do` loops in the loop report. glslang gives such a loop the line of its
 * closing `while`, and the line of the `do` is not in the SPIR-V. So we scan the source's tokens, and pair
 * each `while` with its `do` through a stack. */
#include "base/os/file.h"
#include "cli/compiler/compile/loops.h"
#include "client/glsl/token.h"

typedef struct open_do {
    uint32_t line;
    int braces;
} open_do;

/* Gives the first loop that is reported at `from` the new line, and moves it so that the entries stay
 * sorted. */
static void move_entry(loop_report *report, ir_source_location from, uint32_t line)
{
    array_foreach (entry, &report->entries) {
        if (entry->tests_first || entry->source_location.file != from.file ||
            entry->source_location.line != from.line)
            continue;
        loop_entry moved = *entry, *slot = entry;
        moved.source_location.line = line;
        for (; slot > report->entries.data && slot[-1].source_location.file == from.file &&
               slot[-1].source_location.line > line;
             slot--)
            slot[0] = slot[-1];
        *slot = moved;
        return;
    }
}

static void scan(arena *a, const char *text, uint32_t file, loop_report *report)
{
    ARRAY(open_do) open = {0};
    ir_source_location location = {file, 1};
    int braces = 0;
    bool after_statement = false;
    for (glsl_token token = glsl_token_at(text); token.length; token = glsl_token_after(token)) {
        for (; text < token.start; text++)
            location.line += *text == '\n';
        braces += glsl_token_is(token, "{") - glsl_token_is(token, "}");
        if (glsl_token_is(token, "do"))
            array_push(a, &open, (open_do){location.line, braces});
        else if (glsl_token_is(token, "while") && after_statement && open.count &&
                 open.data[open.count - 1].braces == braces)
            move_entry(report, location, open.data[--open.count].line);
        after_statement = glsl_token_in(token, "; }");
    }
}

void compiler_find_do_lines(const ir_module *module, const char *path, loop_report *report)
{
    /* The file names come from the module's debug information. For GLSL, they are the sources that were
     * just compiled. A .spv or .tir file could name any file on the machine, so its names are not opened. */
    bool is_glsl = !file_has_extension(path, ".spv") && !file_has_extension(path, ".tir");
    for (uint32_t file = 0; is_glsl && file < module->files.count; file++) {
        tw_error ignored; /* without the source, the line of the `while` will do */
        const char *text = file_read_text(module->scratch, module->files.data[file], &ignored);
        if (text)
            scan(module->scratch, text, file, report);
    }
}
