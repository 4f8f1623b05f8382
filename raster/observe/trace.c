/* Gathers a trace's events. The traced tile makes one for each triangle that covers the pixel, and its
 * kernels then fill it in: the tests' results, the shader's steps, and the tile's colours before and after.
 * With sample shading, only the first run of the shader is kept. */
#include <math.h>

#include "ir/float.h"
#include "raster/kernel/observe.h"
#include "raster/observe/internal.h"
#include "raster/resource/format.h"

enum {
    MAX_STEP_WORDS = 4 << 20 /* of one event */
};

_Static_assert(OBSERVE_MAX_TARGETS - RASTER_MAX_COLOR_TARGETS == 0, "an event has room for every attachment");

/* A sRGB channel stays encoded, as it is in a picture. */
static double decode_channel(const raster_format *format, const uint8_t *texel, unsigned index)
{
    raster_channel channel = format->channels[index];
    if (!channel.bits)
        return index == 3;
    uint32_t words[RASTER_MAX_TEXEL_SIZE / sizeof(uint32_t)] = {0};
    memcpy(words, texel, format->size);
    uint64_t most = bit_mask(channel.bits), bits = words[channel.shift / 32] >> channel.shift % 32 & most;
    double with_sign = (double)bits - (bits > most / 2 ? (double)most + 1 : 0);
    switch (format->encoding) {
    case RASTER_UNORM:
    case RASTER_SRGB:
        return (double)bits / (double)most;
    case RASTER_SNORM:
        return fmax(with_sign / (double)(most >> 1), -1);
    case RASTER_SFLOAT:
        return ir_float_decode(bits, channel.bits);
    case RASTER_UFLOAT:
        return ir_float_decode(bits << (15 - channel.bits), 16);
    default:
        return format->encoding == RASTER_SINT ? with_sign : (double)bits;
    }
}

static void decode(VkFormat format, const uint8_t *texel, double color[4])
{
    for (unsigned c = 0; c < 4; c++)
        color[c] = decode_channel(raster_format_get(format), texel, c);
}

uint32_t raster_trace_begin_event(const raster_observing *observing, uint32_t primitive, uint32_t layer)
{
    raster_observer *o = observing->observer;
    raster_event e = {{.pass = o->pass_count,
                       .frame = o->frame_count,
                       .draw = observing->draw,
                       .primitive = primitive,
                       .layer = layer},
                      .label = observing->label};
    return array_push(&o->trace_memory, &o->events, e) ? (uint32_t)o->events.count - 1 : UINT32_MAX;
}

/* Reads the first of `samples`, or sample 0 if it has none. */
static void read_tile(raster_event *e, const raster_key *key, const raster_fragment_params *params,
                      uint32_t samples, double colors[][4])
{
    uint32_t pixel = params->uniforms->observing.traced_pixel, x = pixel % RASTER_TILE_SIZE,
             y = pixel / RASTER_TILE_SIZE;
    size_t index = (samples ? (size_t)__builtin_ctz(samples) * RASTER_TILE_PIXELS : 0) +
                   raster_quad_position((int32_t)x, (int32_t)y) * RASTER_QUAD_PIXELS + y % 2 * 2 + x % 2;
    e->event.samples = key->fragment.samples_log2 ? samples : 0;
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS; slot++) {
        VkFormat format = key->fragment.targets[slot].format;
        if (!format)
            continue;
        e->event.targets |= 1u << slot;
        decode(format, params->colors[slot] + index * raster_format_get(format)->size, colors[slot]);
    }
}

/* A pixel passes a test if any of its samples does. We show the depths of the first sample that passes, or
 * else of the first. */
static void note_test(raster_event *e, const raster_depth_key *key, const uint32_t *words)
{
    if (key->format && (!e->event.has_depth || (words[1] && !e->has_passed))) {
        e->event.has_depth = true;
        e->event.depth = decode_channel(raster_format_get(key->format), (const uint8_t *)&words[2], 0);
        e->event.stored_depth = decode_channel(raster_format_get(key->format), (const uint8_t *)&words[3], 0);
    }
    e->has_passed_stencil |= words[0];
    e->has_passed |= words[1];
    e->event.outcome = e->has_passed           ? OBSERVE_WRITTEN
                       : e->has_passed_stencil ? OBSERVE_DEPTH_FAILED
                                               : OBSERVE_STENCIL_FAILED;
}

static void add_step(raster_observer *o, raster_event *e, uint32_t site, const uint32_t *words,
                     unsigned count)
{
    e->event.is_cut_short |=
        e->steps.count > MAX_STEP_WORDS || !array_reserve(&o->trace_memory, &e->steps, 1 + count);
    if (e->event.is_cut_short)
        return;
    e->steps.data[e->steps.count] = site;
    memcpy(&e->steps.data[e->steps.count + 1], words, count * sizeof *words);
    e->steps.count += 1 + count;
}

void raster_trace_report(raster_observer *o, const raster_kernel_source *source, const void *params,
                         uint32_t site, const uint32_t *words, unsigned count)
{
    if (words[0] >= o->events.count)
        return;
    raster_event *e = &o->events.data[*words++];
    const raster_shader *shader = source->shader;
    e->is_reached = true;
    if (site == RASTER_TAP_TEST) {
        note_test(e, shader ? &source->key->fragment.depth : &source->key->depth, words);
    } else if (site == RASTER_TAP_SHADE && !e->is_shaded) {
        e->is_shaded = true;
        e->first_samples = words[0];
        read_tile(e, source->key, params, e->first_samples, e->event.before);
    } else if (site == RASTER_TAP_WRITE) {
        e->is_kept |= words[0];
        e->event.outcome = !e->is_kept ? OBSERVE_DISCARDED : words[1] ? OBSERVE_WRITTEN : e->event.outcome;
        if (!e->is_finished)
            read_tile(e, source->key, params, words[1] ?: e->first_samples, e->event.after);
        e->is_finished = true;
    } else if (site < RASTER_TAP_TEST && !e->is_finished) {
        e->event.shader = shader->observed->id;
        add_step(o, e, site, words, count - 1);
    }
}

void raster_trace_publish(raster_observer *o)
{
    if (!o->events.count)
        return;
    array_foreach (e, &o->events) {
        if (!e->is_reached)
            continue;
        observe_writer w = {0};
        observe_put(&w, &e->event, sizeof e->event);
        observe_put_text(&w, e->label);
        observe_put(&w, e->steps.data, e->steps.count * sizeof *e->steps.data);
        raster_observer_append(o, &w, OBSERVE_EVENT_RECORD);
    }
    arena_reset(&o->trace_memory);
    memset(&o->events, 0, sizeof o->events);
}

void raster_trace_end_pass(raster_observer *o)
{
    observe_event result = {.pass = o->pass_count, .frame = o->frame_count};
    const uint32_t *pixel = o->request.traced;
    for (unsigned slot = 0; slot < RASTER_MAX_COLOR_TARGETS; slot++) {
        const raster_image *image = o->colors[slot];
        if (!image || pixel[0] >= image->levels[0].width || pixel[1] >= image->levels[0].height)
            continue;
        result.targets |= 1u << slot;
        decode(image->format,
               raster_image_row(image, 0, pixel[1], 0) +
                   (size_t)pixel[0] * raster_format_get(image->format)->size,
               result.after[slot]);
    }
    observe_writer w = {0};
    observe_put(&w, &result, sizeof result);
    raster_observer_append(o, &w, OBSERVE_PASS_RECORD);
}
