/* Parses the directives of a `.tir` test file, and carries them out in order. */
#include "tests/ir/tir.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>

#include "base/os/file.h"
#include "ir/text/text.h"
#include "ir/text/words.h"
#include "ir/try.h"
#include "passes/runner.h"
#include "tests/ir/print.h"
#include "tests/ir/tir_cases.h"
#include "tests/test.h"

enum {
    PASS_CHECK_WIDTH = 8
};

typedef struct directive {
    unsigned line;
    const char *text;
    char **words; /* the name, its arguments, and NULL */
} directive;

typedef struct script {
    const char *path, *text;
    tir_extension *extension;
    arena *arena;
    ir_module *module;
    ARRAY(directive) directives;
    tir_cases cases;
    pass_target target;
    bool changed, everywhere;
} script;

static char **split_words(arena *a, const char *text)
{
    ARRAY(char *) words = {0};
    char *rest = arena_strdup(a, text);
    for (char *word; (word = strtok_r(NULL, " \t\r,", &rest));)
        array_push(a, &words, word);
    array_push(a, &words, NULL);
    return words.data;
}

static void find_directives(script *s)
{
    char *rest = arena_strdup(s->arena, s->text);
    for (unsigned number = 1; rest; number++) {
        const char *text = strstr(strsep(&rest, "\n"), "#!");
        if (!text)
            continue;
        text += 2 + strspn(text + 2, " ");
        char **words = split_words(s->arena, text);
        if (words[0])
            array_push(s->arena, &s->directives, (directive){number, text, words});
    }
}

static bool is(const directive *d, const char *name)
{
    return strcmp(d->words[0], name) == 0;
}

static bool run_passes(script *s, const directive *d, tw_error *error)
{
    tir_waves waves = tir_make_waves(&s->cases, PASS_CHECK_WIDTH);
    s->changed = false;
    for (char **name = d->words + 1; *name; name++) {
        const ir_module *before = tir_make_kernel(s->module);
        bool changed = false;
        if (!pass_run_named(s->module, *name, &s->target, &changed, error))
            return false;
        s->changed |= changed;
        if (is(d, "passes") && !kernel_compare(before, tir_make_kernel(s->module), PASS_CHECK_WIDTH,
                                               waves.io.data, waves.io.count, error))
            return error_wrap(error, "after %s: ", *name);
    }
    return true;
}

static bool check_progress(script *s, const directive *d, tw_error *error)
{
    return s->changed == is(d, "changed") ||
           error_set(error, "the passes changed %s", s->changed ? "something" : "nothing");
}

static unsigned count_in_instr(arena *a, const ir_instr *instr, const char *word)
{
    if (strcmp(word, "phi") == 0)
        return ir_block_count(instr) ? instr->control->header.phis.count + instr->control->exit.phis.count
                                     : 0;
    int flag = ir_find_word(ir_flag_words, word);
    if (flag >= 0)
        return instr->flags >> flag & 1;
    const char *name = ir_ops[instr->op].name;
    return strcmp(word, strchr(word, '.') ? arena_printf(a, "%s.%s", name, ir_type_word(instr->type).text)
                                          : name) == 0;
}

static bool is_in_loop(const ir_instr *instr)
{
    do
        instr = ir_parent(instr);
    while (instr && instr->op != IR_OP_LOOP);
    return instr;
}

/* A misspelled word would otherwise always count 0. */
static bool is_countable(const char *word)
{
    size_t length = strcspn(word, ".");
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if (strncmp(ir_ops[op].name, word, length) == 0 && !ir_ops[op].name[length])
            return op != IR_OP_CONST && (!word[length] || ir_type_from_word(word + length + 1));
    }
    return ir_find_word(ir_flag_words, word) >= 0;
}

static bool check_count(script *s, const directive *d, tw_error *error)
{
    char **words = d->words;
    int relation =
        words[1] && words[2] ? ir_find_word((const char *[]){"==", "<=", ">=", NULL}, words[2]) : -1;
    uint64_t wanted, found = 0;
    if (relation < 0 || !is_countable(words[1]) || !words[3] ||
        !ir_number_from_word(words[3], IR_I32, &wanted))
        return error_set(error, "expected an op or flag, then ==, <= or >=, then a number");
    array_foreach (fn, &s->module->functions) {
        ir_foreach_nested (instr, (*fn)->root) {
            if (is(d, "count") || is_in_loop(instr))
                found += count_in_instr(s->arena, instr, words[1]);
        }
    }
    bool holds[] = {found == wanted, found <= wanted, found >= wanted};
    return holds[relation] || error_set(error, "`%s` fails: there are %u", d->text, (unsigned)found);
}

static char *squeeze_spaces(char *text)
{
    char *out = text;
    for (const char *c = text; *c; c++) {
        if (!isspace((unsigned char)*c))
            *out++ = *c;
        else if (out > text && c[1] && !isspace((unsigned char)c[1]))
            *out++ = ' ';
    }
    *out = '\0';
    return text;
}

static bool check_text(script *s, const directive *d, tw_error *error)
{
    const char *wanted = squeeze_spaces(arena_strdup(s->arena, d->text + strlen(d->words[0])));
    bool found = strstr(squeeze_spaces(test_print(s->arena, s->module)), wanted);
    return found == is(d, "contains") ||
           error_set(error, "the module %s `%s`", found ? "has" : "lacks", wanted);
}

static bool set_target(script *s, const directive *d, tw_error *error)
{
    uint64_t value;
    if (!d->words[1] || !d->words[2] || !ir_number_from_word(d->words[2], IR_I32, &value))
        return error_set(error, "expected a field and a number");
    if (strcmp(d->words[1], "has_fma") == 0)
        s->target.has_fma = value;
    else if (strcmp(d->words[1], "has_half_conversion") == 0)
        s->target.has_half_conversion = value;
    else if (strcmp(d->words[1], "unroll_budget") == 0)
        s->target.unroll_budget = value;
    else
        return error_set(error, "a target has no field `%s`", d->words[1]);
    return true;
}

static bool gather_case(script *s, const directive *d, tw_error *error)
{
    s->everywhere |= is(d, "every_instruction_set");
    if (is(d, "params"))
        return tir_cases_add_params(&s->cases, d->words + 1, error);
    return !is(d, "run") || tir_cases_add_run(&s->cases, d->words + 1, d->line, error);
}

static bool obey(script *s, const directive *d, tw_error *error)
{
    static const struct {
        const char *name;
        bool (*obey)(script *s, const directive *d, tw_error *error);
    } table[] = {
        {"passes", run_passes},
        {"inexact_passes", run_passes},
        {"changed", check_progress},
        {"unchanged", check_progress},
        {"count", check_count},
        {"count_in_loops", check_count},
        {"contains", check_text},
        {"lacks", check_text},
        {"target", set_target},
        {"run", NULL},
        {"params", NULL},
        {"every_instruction_set", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (is(d, table[i].name))
            return !table[i].obey || table[i].obey(s, d, error);
    }
    if (s->extension)
        return s->extension(s->module, &s->target, d->text, error);
    return error_set(error, "unknown directive `%s`", d->words[0]);
}

static bool check_results(const script *s, tw_error *error)
{
    const ir_module *kernel = tir_make_kernel(s->module);
    if (!tir_check_expected(&s->cases, kernel, error))
        return false;
    kernel_foreach_width (width) {
        tir_waves waves = tir_make_waves(&s->cases, width);
        for (unsigned i = 0; i < (s->everywhere ? kernel_jit_count() : 1); i++) {
            if (!kernel_compare_jit(kernel, kernel, kernel_jit(i), width, waves.io.data, waves.io.count,
                                    error))
                return false;
        }
    }
    return true;
}

static bool follow_directives(script *s, tw_error *error)
{
    if (!tir_cases_begin(&s->cases, s->module, error))
        return error_wrap(error, "%s: ", s->path);
    array_foreach (d, &s->directives) {
        if (!gather_case(s, d, error))
            return error_wrap(error, "%s:%u: ", s->path, d->line);
    }
    if (!s->cases.count)
        return error_set(error, "%s: there is no `run`", s->path);
    array_foreach (d, &s->directives) {
        if (!obey(s, d, error))
            return error_wrap(error, "%s:%u: ", s->path, d->line);
    }
    return check_results(s, error) || error_wrap(error, "%s: ", s->path);
}

static bool run_script(arena *a, arena *scratch, void *context, tw_error *error)
{
    script *s = context;
    s->arena = a;
    s->module = ir_parse(a, scratch, s->path, s->text, error);
    if (!s->module)
        return false;
    find_directives(s);
    return follow_directives(s, error);
}

/* On failure the module, as it then was, goes to `dump` unless that is NULL. */
static bool check(const char *path, const char *text, tir_extension *extension, FILE *dump, tw_error *error)
{
    arena memory = {0};
    script s = {.path = path,
                .text = text,
                .extension = extension,
                .target = {.has_fma = true, .has_half_conversion = true, .unroll_budget = 512}};
    bool ok = ir_try(&memory, run_script, &s, error);
    if (!ok && dump && s.module)
        ir_print(dump, s.module);
    arena_free(&memory);
    return ok;
}

bool tir_check_text(const char *path, const char *text, tir_extension *extension, tw_error *error)
{
    return check(path, text, extension, NULL, error);
}

typedef struct file_test {
    const char *path;
    tir_extension *extension;
} file_test;

static void test_file(void **state)
{
    const file_test *test = *state;
    arena memory = {0};
    tw_error error;
    const char *text = file_read(&memory, test->path, NULL, &error);
    bool ok = text && check(test->path, text, test->extension, stderr, &error);
    arena_free(&memory);
    if (!ok)
        fail_msg("%s", error.text);
}

int tir_main(int argc, char **argv, const char *folder, tir_extension *extension)
{
    arena memory = {0};
    glob_t found = {0};
    kernel_validate_each_pass();
    glob(arena_printf(&memory, "%s/{,*/}*.tir", folder), GLOB_BRACE, NULL, &found);
    size_t count = argc > 1 ? (size_t)argc - 1 : found.gl_pathc;
    char **paths = argc > 1 ? argv + 1 : found.gl_pathv;

    struct CMUnitTest *tests = arena_array(&memory, struct CMUnitTest, count);
    for (size_t i = 0; i < count; i++) {
        file_test *test = arena_copy(&memory, &(file_test){paths[i], extension}, sizeof *test);
        const char *name = argc > 1 ? paths[i] : paths[i] + strlen(folder) + 1;
        tests[i] = (struct CMUnitTest){.name = name, .test_func = test_file, .initial_state = test};
    }
    if (!count)
        fprintf(stderr, "%s: there are no .tir files\n", folder);
    /* cmocka's public macros take only an array whose size is known when compiling. */
    bool ok = count && _cmocka_run_group_tests("tir", tests, count, NULL, NULL) == 0;
    globfree(&found);
    arena_free(&memory);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
