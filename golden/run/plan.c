/* Reads each file's settings over those of the nearest suite file, and multiplies out their lists. */
#include "golden/run/plan.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/os/file.h"
#include "client/load/scenefile/scenefile.h"

typedef struct planner {
    suite_plan *plan;
    hash_map defaults; /* a testfile, by folder */
    hash_map names;    /* of the tests */
    hash_map
        faulty; /* the files whose tests are unknown, so that none of their goldens may count as an orphan */
    tw_error *error;
} planner;

/* We look above the suite's folder too, so that a scene has the same settings when it is tested alone. */
static const char *find_suite_file(arena *a, const char *folder)
{
    char real[PATH_MAX];
    for (char *end = realpath(*folder ? folder : ".", real) ? real + strlen(real) : NULL; end;
         end = strrchr(real, '/')) {
        *end = '\0';
        const char *path = arena_printf(a, "%s/" TESTFILE_SUITE_NAME, real);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

/* NULL on failure. */
static const testfile *defaults_for(planner *p, const char *path)
{
    arena *a = p->plan->memory;
    const char *folder = arena_printf(a, "%.*s", (int)(basename(path) - path), path);
    void **slot = hash_map_slot(a, &p->defaults, folder, strlen(folder) + 1);
    if (*slot)
        return *slot;
    const char *found = find_suite_file(a, folder);
    *slot = arena_new(a, testfile);
    if (found)
        array_push(a, &p->plan->suite_files, found);
    return !found || testfile_read(a, found, *slot, p->error) ? *slot : NULL;
}

static void add_test(planner *p, plan_test test)
{
    *hash_map_slot(p->plan->memory, &p->names, test.name, strlen(test.name)) = p;
    array_push(p->plan->memory, &p->plan->tests, test);
}

static void add_times(planner *p, plan_test test)
{
    const char *stem = test.name;
    if (!test.file->settings.times.count)
        add_test(p, test);
    array_foreach (time, &test.file->settings.times) {
        test.name = arena_printf(p->plan->memory, "%s@%.9gs", stem, *time);
        test.time = time;
        add_test(p, test);
    }
}

static void add_pictures(planner *p, plan_test test)
{
    const char *stem = test.name;
    array_foreach (frame, &test.file->frames) {
        test.name = arena_printf(p->plan->memory, "%s@%u", stem, *frame);
        test.frame = frame;
        add_test(p, test);
    }
    test.frame = NULL;
    array_foreach (output, &test.file->outputs) {
        test.name = arena_printf(p->plan->memory, "%s@%s", stem, basename(*output));
        test.output = *output;
        add_test(p, test);
    }
}

static bool add_file(planner *p, const char *name, bool is_program)
{
    arena *a = p->plan->memory;
    plan_test test = {name, name, scenes_join(a, p->plan->listing.folder, name), .is_program = is_program};
    const testfile *defaults = defaults_for(p, test.path);
    if (!defaults)
        return false;
    testfile *file = arena_copy(a, defaults, sizeof *defaults);
    test.file = file;
    tw_error fault;
    if ((is_program || file_has_extension(name, SCENEFILE_EXTENSION)) &&
        !testfile_read(a, test.path, file, &fault)) {
        test.fault = arena_strdup(a, fault.text);
        *hash_map_slot(a, &p->faulty, name, strlen(name)) = p;
        add_test(p, test);
        return true;
    }
    for (size_t i = 0; i < MAX(file->settings.profiles.count, 1); i++) {
        test.profile = file->settings.profiles.count ? file->settings.profiles.data[i] : NULL;
        test.name = test.profile ? arena_printf(a, "%s@%s", name, test.profile) : name;
        (is_program ? add_pictures : add_times)(p, test);
    }
    return true;
}

static bool is_orphan(const planner *p, const char *golden)
{
    const char *name = scenes_name_of_golden(p->plan->memory, golden),
               *owner = scenes_owner_of_golden(p->plan->memory, golden);
    return !hash_map_get(&p->names, name, strlen(name)) && !hash_map_get(&p->faulty, owner, strlen(owner));
}

bool plan_make(arena *a, const char *operand, suite_plan *plan, tw_error *error)
{
    *plan = (suite_plan){.memory = a};
    planner p = {plan, .error = error};
    bool ok = scenes_list(a, operand, &plan->listing, error);
    for (size_t i = 0; ok && i < plan->listing.scenes.count; i++)
        ok = add_file(&p, plan->listing.scenes.data[i], false);
    for (size_t i = 0; ok && i < plan->listing.programs.count; i++)
        ok = add_file(&p, plan->listing.programs.data[i], true);
    for (size_t i = 0; ok && i < plan->listing.goldens.count; i++) {
        if (is_orphan(&p, plan->listing.goldens.data[i]))
            array_push(a, &plan->orphans, plan->listing.goldens.data[i]);
    }
    return ok;
}

/* A file's tests all go to one shard, so that a program runs only once. */
static size_t select_tests(suite_plan *plan, const golden_selection *selection)
{
    size_t files = 0, kept = 0;
    const char *last_path = NULL;
    array_foreach (test, &plan->tests) {
        if (!golden_passes_filters(test->name, &selection->filters) &&
            !golden_passes_filters(test->file_name, &selection->filters))
            continue;
        files += test->path != last_path;
        last_path = test->path;
        if (golden_is_in_shard(selection, files - 1))
            plan->tests.data[kept++] = *test;
    }
    plan->tests.count = kept;
    return files;
}

/* All orphans go to the first shard. If they were dealt out in turn, one shard's pruning would change the
 * list that the next shard sees, and some would be missed. */
bool plan_select(suite_plan *plan, const golden_selection *selection)
{
    size_t kept = 0;
    array_foreach (orphan, &plan->orphans) {
        if (golden_passes_filters(scenes_name_of_golden(plan->memory, *orphan), &selection->filters))
            plan->orphans.data[kept++] = *orphan;
    }
    plan->orphans.count = selection->shard <= 1 ? kept : 0;
    return select_tests(plan, selection) + kept;
}
