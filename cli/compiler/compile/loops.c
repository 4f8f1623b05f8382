/* Converts the optimizer's loop report to JSON: an object for each loop, with its trip count, its
 * induction variables and the transformations that were applied. */
#include "cli/compiler/compile/loops.h"

/* Jansson's integers are signed. A count beyond them is left unstated rather than rounded. */
static json_t *count_json(bool is_known, uint64_t count)
{
    return is_known && count <= INT64_MAX ? json_integer((json_int_t)count) : json_null();
}

/* The action names, or the reasons for them, as one text. */
static const char *join_actions(arena *a, const loop_entry *entry, const char *const *texts,
                                const char *separator)
{
    const char *joined = "";
    for (loop_action action = 0; action < LOOP_ACTION_COUNT; action++) {
        if (entry->reasons[action])
            joined = arena_printf(a, "%s%s%s", joined, *joined ? separator : "", texts[action]);
    }
    return joined;
}

/* Appends an item. If either is NULL, or that fails, frees both and returns NULL. */
static json_t *append(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *entry_json(const ir_module *module, const loop_report *report, const loop_entry *entry)
{
    const char *action = join_actions(module->scratch, entry, loop_action_names, ", ");
    const char *reason = join_actions(module->scratch, entry, entry->reasons, "; ");
    unsigned registers = loop_interleaved_registers(report, entry);
    json_t *inductions = json_array();
    array_foreach (var, &entry->inductions)
        inductions = append(inductions, json_pack("{ss ss ss ss sI}", "name", var->name, "kind",
                                                  var->is_basic ? "basic" : "derived", "type", var->type,
                                                  "formula", var->formula, "line", (json_int_t)var->line));
    /* A path that is not UTF-8 has no JSON string, and becomes null. */
    json_t *file =
        entry->source_location.line ? json_string(module->files.data[entry->source_location.file]) : NULL;
    return json_pack("{so? sI so so ss? so ss ss so}", "file", file, "line",
                     (json_int_t)entry->source_location.line, "trip_count",
                     count_json(!entry->unknown_because, entry->max_trips), "max_trip_count",
                     count_json(true, entry->max_trips), "unknown_because", entry->unknown_because,
                     "inductions", inductions, "action", action, "reason", reason, "interleaved_registers",
                     count_json(registers != 0, registers));
}

bool compiler_add_loops_json(json_t *list, const ir_module *module, const loop_report *report,
                             tw_error *error)
{
    array_foreach (entry, &report->entries) {
        if (json_array_append_new(list, entry_json(module, report, entry)) != 0)
            return error_set(error, "out of memory");
    }
    return true;
}
