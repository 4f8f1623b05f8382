/* The report of TILEWAVE_CHECK. A finding is written as soon as it is seen, since many programs end without
 * destroying their device. Text is appended, so that one file can serve many devices and processes. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/text.h"
#include "raster/check/tally.h"

static void warn(const char *what, const tw_error *why)
{
    fprintf(stderr, "tilewave: TILEWAVE_CHECK: %s: %s\n", what, why->text);
}

static bool write_json(const char *path, const finding *list, size_t count, tw_error *error)
{
    json_t *json = finding_list_to_json(list, count);
    char *text = json_dumps(json, JSON_COMPACT);
    bool ok = text ? file_write(path, text, strlen(text), error) : error_set(error, "out of memory");
    if (!ok && count)
        unlink(path); /* the earlier, shorter list would pass for the whole report */
    free(text);
    json_decref(json);
    return ok;
}

static bool write_text(arena *a, const char *path, const char *prefix, const finding *list, size_t count,
                       tw_error *error)
{
    text_buffer lines = {0};
    for (size_t i = 0; i < count; i++) {
        const char *text = finding_describe(a, &list[i]);
        if (!text_print(a, &lines, "%s%s%s\n", path ? "" : "tilewave: ", prefix,
                        text ? text : list[i].message))
            return error_set(error, "out of memory");
    }
    if (!path && lines.count)
        fputs(lines.data, stderr);
    return !path || file_append(path, lines.data, lines.count, error);
}

/* A text report gets the findings that are new, or at the end those whose counts have grown. A JSON report
 * is rewritten with all of them. */
static bool write_report(raster_check *check, bool is_final, tw_error *error)
{
    arena a = {0};
    finding *list = arena_array(&a, finding, check->tallies.count + 1);
    if (!list)
        return error_set(error, "out of memory");
    bool is_json = check->path && file_has_extension(check->path, ".json");
    size_t count = 0;
    array_foreach (item, &check->tallies) {
        raster_tally *tally = *item;
        bool is_due = is_final ? tally->published_count != tally->finding.count : !tally->published_count;
        if (tally->finding.count && (is_json || is_due)) {
            list[count++] = tally->finding;
            tally->published_count = tally->finding.count;
        }
    }
    finding_sort(list, count);
    bool ok = is_json ? write_json(check->path, list, count, error)
                      : write_text(&a, check->path, is_final ? "in all: " : "", list, count, error);
    arena_free(&a);
    return ok;
}

static void publish(raster_check *check, bool is_final)
{
    tw_error error;
    pthread_mutex_lock(&check->lock);
    if ((check->has_new_findings || is_final) && !write_report(check, is_final, &error))
        warn("cannot write the report", &error);
    if (check->has_lost_findings)
        warn("some findings were not counted", &(tw_error){"out of memory"});
    check->has_new_findings = check->has_lost_findings = false;
    pthread_mutex_unlock(&check->lock);
}

void raster_check_publish(raster_check *check)
{
    if (check)
        publish(check, false);
}

static void release(raster_check *check)
{
    array_foreach (tally, &check->tallies)
        free((*tally)->finding.map);
    raster_shadow_free(&check->hazards.shadow);
    pthread_mutex_destroy(&check->lock);
    arena_free(&check->arena);
    free(check);
}

bool raster_check_create(const tw_config *config, raster_check **check, tw_error *error)
{
    const char *setting = config->check;
    *check = NULL;
    if (!*setting)
        return true;
    raster_check *c = calloc(1, sizeof *c);
    if (!c)
        return error_set(error, "out of memory");
    *c = (raster_check){.keeps_maps = config->check_maps,
                        .hazards.shadow.lock = PTHREAD_MUTEX_INITIALIZER,
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    bool is_file = strcmp(setting, "1") != 0;
    c->path = is_file ? arena_strdup(&c->arena, setting) : NULL;
    if (is_file && !c->path ? error_set(error, "out of memory") : write_report(c, false, error)) {
        *check = c;
        return true;
    }
    release(c);
    return error_wrap(error, "TILEWAVE_CHECK: ");
}

void raster_check_destroy(raster_check *check)
{
    if (!check)
        return;
    publish(check, true);
    release(check);
}
