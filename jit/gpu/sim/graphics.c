/* Starts the wave of a pixel shader or of an NGG vertex shader, as the hardware's shader processor input
 * (SPI) does, and checks that it has finished its exports. */
#include "jit/gpu/sim/graphics.h"

#include "jit/gpu/sim/machine.h"

/* Where an NGG shader's inputs are. */
enum {
    GROUP_INFO_SCALAR = 2,
    WAVE_INFO_SCALAR = 3,
    RING_OFFSET_SCALAR = 5,
    FIRST_USER_SCALAR = 8,
    PRIMITIVE_VECTOR = 0,
    VERTEX_VECTOR = 5,
    INSTANCE_VECTOR = 8,
};

enum {
    GROUP_VERTICES_SHIFT = 12,
    GROUP_PRIMITIVES_SHIFT = 22,
    WAVE_PRIMITIVES_SHIFT = 8,
    WAVE_COUNT_SHIFT = 28,
    RING_OFFSET_UNIT = 512,
    ALLOCATED_PRIMITIVES_SHIFT = 12,
};

/* The wave's registers are undefined. NULL on failure. */
static rdna_wave *prepare(rdna_machine *m, rdna_exports *exports)
{
    memset(exports->channels, 0, sizeof exports->channels);
    exports->is_done = false;
    exports->allocation = 0;
    m->group.exports = exports;
    if (!rdna_machine_allocate(m, /*wave_count=*/1))
        return NULL;
    rdna_machine_reset(m);
    return m->waves;
}

static bool run(rdna_machine *m)
{
    return rdna_machine_run(m) && (m->group.exports->is_done ||
                                   error_set(m->group.error, "the shader ends with no export that is done"));
}

/* A shader need not have the registers of inputs that it does not use. */
static void set_vector(rdna_wave *w, unsigned index, const rdna_row row)
{
    if (index < w->group->object->vector_count)
        memcpy(w->vectors[index], row, sizeof(rdna_row));
}

/* SPI_PS_INPUT_ADDR gives inputs their registers, and SPI_PS_INPUT_ENA has them filled. */
static void set_pixel_inputs(rdna_wave *w, const rdna_pixel_wave *wave)
{
    static const uint8_t sizes[RDNA_PIXEL_INPUT_COUNT] = {2, 2, 2, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const rdna_object *object = w->group->object;
    for (unsigned input = 0, next = 0; input < RDNA_PIXEL_INPUT_COUNT; input++) {
        for (unsigned i = 0; (object->placed_inputs >> input & 1) && i < sizes[input]; i++, next++) {
            if ((object->enabled_inputs >> input & 1) && wave->inputs[input])
                set_vector(w, next, wave->inputs[input][i]);
        }
    }
}

bool rdna_run_pixels(rdna_kernel *shader, const rdna_environment *environment, const rdna_pixel_wave *wave,
                     rdna_exports *exports, tw_error *error)
{
    rdna_machine m = rdna_machine_begin(shader, environment, error);
    m.group.pixels = wave;
    rdna_wave *w = prepare(&m, exports);
    if (w) {
        memcpy(w->scalars, wave->user.words, wave->user.count * sizeof *w->scalars);
        w->scalars[wave->user.count] = rdna_primitive_mask(wave);
        rdna_set_exec(w, wave->covered);
        set_pixel_inputs(w, wave);
    }
    bool ok = w && run(&m);
    rdna_machine_free(&m);
    return ok;
}

/* EXEC is undefined, as the shader must set it itself. */
static void set_vertex_inputs(rdna_wave *w, const rdna_vertex_wave *wave, const rdna_row points)
{
    w->scalars[GROUP_INFO_SCALAR] = wave->count << GROUP_VERTICES_SHIFT | wave->count
                                                                              << GROUP_PRIMITIVES_SHIFT;
    w->scalars[WAVE_INFO_SCALAR] =
        wave->count | wave->count << WAVE_PRIMITIVES_SHIFT | 1u << WAVE_COUNT_SHIFT;
    w->scalars[RING_OFFSET_SCALAR] = wave->ring_offset / RING_OFFSET_UNIT;
    memcpy(&w->scalars[FIRST_USER_SCALAR], wave->user.words, wave->user.count * sizeof *w->scalars);
    set_vector(w, PRIMITIVE_VECTOR, points);
    set_vector(w, VERTEX_VECTOR, wave->vertices);
    set_vector(w, INSTANCE_VECTOR, wave->instances);
}

static bool check_vertex_exports(const rdna_exports *exports, unsigned count, const rdna_row points,
                                 tw_error *error)
{
    if (exports->allocation != (count | count << ALLOCATED_PRIMITIVES_SHIFT))
        return error_set(error, "the shader asks for no room for its %u vertices and primitives", count);
    if (exports->live != bit_mask(count))
        return error_set(error, "the shader does not export a position for each of its %u vertices", count);
    return (exports->channels[RDNA_EXPORT_PRIMITIVE] &&
            memcmp(exports->values[RDNA_EXPORT_PRIMITIVE][0], points, count * sizeof *points) == 0) ||
           error_set(error, "the shader does not pass its primitives on");
}

bool rdna_run_vertices(rdna_kernel *shader, const rdna_environment *environment, const rdna_vertex_wave *wave,
                       rdna_exports *exports, tw_error *error)
{
    rdna_row points;
    for (uint32_t i = 0; i < RDNA_MAX_LANES; i++)
        points[i] = i;
    rdna_machine m = rdna_machine_begin(shader, environment, error);
    rdna_wave *w = prepare(&m, exports);
    if (w)
        set_vertex_inputs(w, wave, points);
    bool ok = w && run(&m) && check_vertex_exports(exports, wave->count, points, error);
    rdna_machine_free(&m);
    return ok;
}
