/* Prints a loop report as text, for `tilewave compile --emit loops`. */
#include <inttypes.h>

#include "passes/loops/report.h"

static void print_trips(FILE *out, const loop_entry *entry)
{
    if (!entry->unknown_because) {
        fprintf(out, "%" PRIu64 "\n", entry->max_trips);
    } else if (entry->max_trips == LOOP_NEVER) {
        fprintf(out, "unknown: %s\n", entry->unknown_because);
    } else {
        fprintf(out, "at most %" PRIu64 ": %s\n", entry->max_trips, entry->unknown_because);
    }
}

void loop_report_print(FILE *out, const ir_module *module, const loop_report *report)
{
    if (!report->entries.count)
        fputs("no loops\n", out);
    array_foreach (entry, &report->entries) {
        fprintf(out, "%s%sloop\n  trip count: ", entry == report->entries.data ? "" : "\n",
                ir_source_location_prefix(module, entry->source_location));
        print_trips(out, entry);
        array_foreach (var, &entry->inductions)
            fprintf(out, "  %s induction variable: %s %s = %s\n", var->is_basic ? "basic" : "derived",
                    var->type, var->name, var->formula);
        for (loop_action action = 0; action < LOOP_ACTION_COUNT; action++) {
            if (entry->reasons[action])
                fprintf(out, "  %s: %s\n", loop_action_names[action], entry->reasons[action]);
        }
        unsigned registers = loop_interleaved_registers(report, entry);
        if (registers > 1)
            fprintf(out, "  interleaved: %u registers of lanes go through it side by side\n", registers);
    }
}
