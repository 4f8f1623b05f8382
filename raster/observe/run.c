/* Runs an instrumented kernel. Each run has counters and a log of prints of its own, so a report takes no
 * lock, and they are added to the device's when the run ends. A pixel of a map belongs to the thread that has
 * its tile. */
#include <stdlib.h>

#include "raster/check/check.h"
#include "raster/kernel/observe.h"
#include "raster/observe/internal.h"

enum {
    MAX_REPORT_WORDS = 1 + OBSERVE_MAX_WORDS + OBSERVE_PRINT_KEY_WORDS
};

typedef struct run {
    raster_observer *observer;
    const raster_kernel_source *source;
    const void *params;
    uint32_t draw;
    raster_prints_log prints;
} run;

/* `end` is past the pixel's x and y. */
static observe_pixel *find_pixel(const raster_map *map, const uint32_t *end)
{
    return map->pixels && end[-2] < map->width && end[-1] < map->height
               ? &map->pixels[(size_t)end[-1] * map->width + end[-2]]
               : NULL;
}

/* The value is the last group, after any indices. */
static void show(const raster_observer *o, observe_pixel *pixel, const observe_site *site,
                 const uint32_t *words)
{
    *pixel = (observe_pixel){.pass = (uint32_t)o->pass_count + 1};
    for (const char *type = site->types; type[1]; type++) {
        float value = *type == ' ' ? 0 : (float)observe_take_value(*type, &words);
        if (*type == ' ')
            pixel->components = 0;
        else if (pixel->components < COUNT_OF(pixel->value))
            pixel->value[pixel->components++] = value;
    }
}

static void report_lane(run *r, uint32_t number, const uint32_t *words, unsigned count)
{
    const raster_shader *shader = r->source->shader;
    const observe_site *site = number < RASTER_TAP_TEST ? &shader->observed->sites.data[number] : NULL;
    if (!site || site->kind < OBSERVE_PRINT) {
        raster_trace_report(r->observer, r->source, r->params, number, words, count);
        return;
    }
    if (site->kind == OBSERVE_PRINT) {
        raster_prints_add(&r->prints, site, r->draw, shader->module->info.stage, words + 1, count - 1);
        return;
    }
    observe_pixel *pixel = find_pixel(&r->observer->map, words + count);
    if (pixel && site->kind == OBSERVE_SHOW) {
        show(r->observer, pixel, site, words + 1);
    } else if (pixel) {
        pixel->work += words[1];
        pixel->fragments++;
    }
}

static void report(void *context, const void *data, ir_invocation *invocation)
{
    run *r = context;
    unsigned width = r->source->width, count = (unsigned)((uintptr_t)data >> 32);
    size_t row_size = (size_t)width * IR_INVOKE_LANE_ROOM;
    for (unsigned lane = 0; lane < width; lane++) {
        if (!(invocation->active[lane / 32] >> lane % 32 & 1))
            continue;
        uint32_t words[MAX_REPORT_WORDS] = {0};
        for (unsigned i = 0; i < count; i++)
            memcpy(&words[i], &invocation->rows[(IR_MAX_COMPONENTS + i) * row_size + lane * sizeof *words],
                   sizeof *words);
        report_lane(r, (uint32_t)(uintptr_t)data, words, count);
    }
}

static void add_counters(const raster_observed_shader *shader, const observe_counter *counted)
{
    for (uint32_t i = 0; i < shader->counter_count; i++) {
        observe_counter *total = &shader->counters[i];
        if (!counted[i].waves)
            continue;
        __atomic_fetch_add(&total->lanes, counted[i].lanes, __ATOMIC_RELAXED);
        __atomic_fetch_add(&total->waves, counted[i].waves, __ATOMIC_RELAXED);
        uint64_t most = __atomic_load_n(&total->most, __ATOMIC_RELAXED);
        while (most < counted[i].most &&
               !__atomic_compare_exchange_n(&total->most, &most, counted[i].most, true, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED)) {
        }
    }
}

void raster_run_observed_kernel(jit_kernel *code, const raster_kernel_source *source, const void *params)
{
    const raster_shader *shader = source->shader;
    const raster_observed_shader *observed = shader ? shader->observed : NULL;
    raster_any_params copy;
    memcpy(&copy, params, raster_params_size(shader ? shader->module->info.stage : IR_STAGE_FRAGMENT));
    raster_uniforms uniforms = *copy.vertex.uniforms;
    raster_observing *observing = &uniforms.observing;
    run r = {observing->observer, source, params, .draw = observing->draw};
    observing->report = report;
    observing->run = &r;
    observing->counters =
        observed && observed->counter_count ? calloc(observed->counter_count, sizeof(observe_counter)) : NULL;
    if (observed && observed->counter_count && !observing->counters) {
        raster_observer_note(r.observer, "out of memory for the counters, so some shading was left out");
        return;
    }
    copy.vertex.uniforms = &uniforms;
    if (shader && shader->site_count)
        raster_run_checked_kernel(code, shader, &copy);
    else
        jit_kernel_run(code, &copy);
    if (observed && observing->counters && raster_observer_is_active(r.observer))
        add_counters(observed, observing->counters);
    free(observing->counters);
    if (r.prints.count || r.prints.left_out) {
        pthread_mutex_lock(&r.observer->lock);
        raster_prints_move(&r.observer->prints, &r.prints);
        pthread_mutex_unlock(&r.observer->lock);
    }
}
