/* Splits LLVM's assembly into lines, follows its .loc directives (see jit/lower/lines.h), and prints it by
 * source line. */
#include "cli/compiler/compile/listing.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/json/json_text.h"

static const char *const comments[] = {
    [LISTING_AMD] = ";", [LISTING_PTX] = "//", [LISTING_X86] = "#", [LISTING_AARCH64] = "//"};

static listing_dialect dialect_of(const gpu_target *gpu)
{
#if defined(__x86_64__)
    const listing_dialect host = LISTING_X86;
#else
    const listing_dialect host = LISTING_AARCH64;
#endif
    return !gpu ? host : gpu->family == GPU_NVIDIA ? LISTING_PTX : LISTING_AMD;
}

static bool is_directive(const char *line, const char *name)
{
    line += strspn(line, " \t");
    return strncmp(line, name, strlen(name)) == 0 && isspace((unsigned char)line[strlen(name)]);
}

static ir_source_location read_location(const ir_module *module, char *directive)
{
    char *rest = strstr(directive, ".loc") + strlen(".loc");
    strtoul(rest, &rest, 10);
    uint32_t line = (uint32_t)strtoul(rest, &rest, 10), file = (uint32_t)strtoul(rest, NULL, 10) - 1;
    return file < module->files.count ? (ir_source_location){file, line} : (ir_source_location){0};
}

/* An instruction follows a tab, as a directive does, but starts with a letter or with PTX's predicate. */
static const char *instruction_of(const listing *l, const char *line)
{
    if (line[0] != '\t' || !(islower((unsigned char)line[1]) || line[1] == '@'))
        return NULL;
    const char *end = strstr(line, comments[l->dialect]) ?: line + strlen(line);
    return arena_printf(l->module->arena, "%.*s", (int)(end - line - 1), line + 1);
}

listing listing_read(const ir_module *module, const compiler_unit *unit, const gpu_target *gpu,
                     const char *assembly)
{
    listing l = {.module = module, .unit = unit, .dialect = dialect_of(gpu)};
    ir_source_location source = {0};
    for (char *rest = arena_strdup(module->arena, assembly), *line;
         (line = strsep(&rest, "\n")) && (rest || *line);) {
        if (is_directive(line, ".loc"))
            source = read_location(module, line);
        else if (!(is_directive(line, ".file") && strstr(line, "\"shader\"")))
            array_push(module->arena, &l.lines, (listing_line){line, instruction_of(&l, line), source, 0});
    }
    return l;
}

/* Assemblers take only ASCII, and a control character could end the comment or drive a terminal. */
static void print_plain(FILE *out, const char *text)
{
    for (; *text; text++)
        fputc(*text == '\t' ? ' ' : *text >= ' ' && *text <= '~' ? *text : '?', out);
}

static const char *source_text(const listing *l, ir_source_location source)
{
    return source.line ? compiler_source_line(l->unit, l->module->files.data[source.file], source.line) : "";
}

static void print_source(const listing *l, ir_source_location source, FILE *out)
{
    if (!source.line) {
        fputs("(no line)", out);
        return;
    }
    print_plain(out, l->module->files.data[source.file]);
    fprintf(out, ":%u: ", source.line);
    print_plain(out, source_text(l, source));
}

static int compare_locations(ir_source_location a, ir_source_location b)
{
    if (!a.line || !b.line)
        return !a.line - !b.line;
    return a.file != b.file ? (a.file > b.file) - (a.file < b.file) : (a.line > b.line) - (a.line < b.line);
}

void listing_print(const listing *l, FILE *out)
{
    ir_source_location shown = {0};
    array_foreach (line, &l->lines) {
        if (line->instruction && compare_locations(line->source, shown) != 0) {
            shown = line->source;
            fprintf(out, "%s ", comments[l->dialect]);
            print_source(l, shown, out);
            fputc('\n', out);
        }
        fprintf(out, "%s\n", line->text);
    }
}

static int compare_lines(const void *a, const void *b)
{
    return compare_locations(((const listing_line *)a)->source, ((const listing_line *)b)->source);
}

static void print_row(const listing *l, const listing_line *row, unsigned instructions, FILE *out,
                      json_t *list)
{
    ir_source_location source = row->source;
    if (list) {
        json_array_append_new(
            list, json_pack("{so? si si si so}", "file",
                            source.line ? json_of_text(l->module->files.data[source.file]) : NULL, "line",
                            (int)source.line, "instructions", (int)instructions, "live_registers",
                            (int)row->live_registers, "source", json_of_text(source_text(l, source))));
        return;
    }
    fprintf(out, "%12u  %14u  ", instructions, row->live_registers);
    print_source(l, source, out);
    fputc('\n', out);
}

void listing_print_lines(const listing *l, FILE *out, json_t *list)
{
    size_t count = l->lines.count;
    listing_line *sorted = arena_copy(l->module->arena, l->lines.data, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_lines);
    if (!list)
        fputs("INSTRUCTIONS  LIVE REGISTERS  LINE\n", out);
    for (size_t first = 0, end = 0; first < count; first = end) {
        listing_line row = {.source = sorted[first].source};
        unsigned instructions = 0;
        for (; end < count && compare_lines(&sorted[end], &row) == 0; end++) {
            instructions += sorted[end].instruction != NULL;
            row.live_registers = MAX(row.live_registers, sorted[end].live_registers);
        }
        if (instructions)
            print_row(l, &row, instructions, out, list);
    }
}

static int *counter_for(const listing *l, const char *instruction, gpu_statistics *s)
{
    if (listing_is_branch(l, instruction))
        return &s->branches;
    if (l->dialect == LISTING_X86)
        return strchr(instruction, '(') && strncmp(instruction, "lea", strlen("lea")) != 0
                   ? &s->memory_instructions
               : strstr(instruction, "mm") || strstr(instruction, "%k") ? &s->vector_instructions
                                                                        : &s->scalar_instructions;
    return strncmp(instruction, "ld", 2) == 0 || strncmp(instruction, "st", 2) == 0 ? &s->memory_instructions
           : strstr(instruction, "\tv") || strstr(instruction, " v")                ? &s->vector_instructions
                                                                                    : &s->scalar_instructions;
}

gpu_statistics listing_measure(const listing *l)
{
    gpu_statistics s;
    memset(&s, GPU_UNKNOWN, sizeof s);
    s.instructions = s.vector_instructions = s.scalar_instructions = s.memory_instructions = s.branches = 0;
    s.vector_registers = 0;
    array_foreach (line, &l->lines) {
        if (!line->instruction)
            continue;
        s.instructions++;
        ++*counter_for(l, line->instruction, &s);
        s.vector_registers = MAX(s.vector_registers, (int)line->live_registers);
    }
    return s;
}
