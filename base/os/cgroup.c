/* Reads /proc/self/cgroup to find the process's control groups. It then walks from each group up to the
 * root of /sys/fs/cgroup, and keeps the tightest limit on the way. */
#include "base/os/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"

/* The limit that one group's folder sets, in the files of either version. */
typedef uint64_t limit_reader(const char *folder);

/* The file's first or second number. 0 if it is missing, and for "max" and -1, which mean no limit. */
static uint64_t read_number(const char *folder, const char *name, unsigned index)
{
    char path[PATH_MAX], text[64] = "", *next = text;
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    bool has_text = fgets(text, sizeof text, file);
    fclose(file);
    long long number = 0;
    for (unsigned i = 0; has_text && i <= index; i++)
        number = strtoll(next, &next, 10);
    return (uint64_t)MAX(number, 0);
}

static uint64_t read_cpus(const char *folder)
{
    uint64_t quota = read_number(folder, "cpu.max", 0) ?: read_number(folder, "cpu.cfs_quota_us", 0);
    uint64_t period = read_number(folder, "cpu.max", 1) ?: read_number(folder, "cpu.cfs_period_us", 0);
    return quota && period ? divide_up(quota, period) : UINT64_MAX;
}

static uint64_t read_memory(const char *folder)
{
    return read_number(folder, "memory.max", 0) ?: read_number(folder, "memory.limit_in_bytes", 0) ?: UINT64_MAX;
}

static bool lists(char *controllers, const char *wanted)
{
    for (const char *name; (name = strsep(&controllers, ","));) {
        if (strcmp(name, wanted) == 0)
            return true;
    }
    return false;
}

/* A container may see its own group as the top one, under the name that the host has for it. So a folder that
 * is missing does not end the walk. */
static uint64_t walk_up(const char *root, const char *mount, char *group, limit_reader *read)
{
    uint64_t tightest = UINT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, mount, group);
        uint64_t limit = read(folder);
        tightest = MIN(tightest, limit);
    }
    return tightest;
}

/* Each line of the process's list is ID:CONTROLLERS:GROUP. Version 2's names no controller. */
static uint64_t find_limit(const char *root, const char *controller, limit_reader *read)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *list = fopen(line, "re");
    if (!list)
        return UINT64_MAX;
    uint64_t tightest = UINT64_MAX;
    while (fgets(line, sizeof line, list)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (!group)
            continue;
        bool is_version_2 = !*controllers;
        if (is_version_2 || lists(controllers, controller)) {
            uint64_t limit = walk_up(root, is_version_2 ? "" : controller, group, read);
            tightest = MIN(tightest, limit);
        }
    }
    fclose(list);
    return tightest;
}

uint64_t cgroup_cpu_limit(const char *root)
{
    return find_limit(root, "cpu", read_cpus);
}

uint64_t cgroup_memory_limit(const char *root)
{
    return find_limit(root, "memory", read_memory);
}
