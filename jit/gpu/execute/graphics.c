/* The graphics ABI, from the driver's side: a vertex shader's table of buffers and its attribute ring, a
 * pixel shader's parameters, and where each export goes. */
#include "jit/gpu/execute/shader.h"

enum {
    VARYING_SIZE = 16,
    RING_STRIDE = IR_MAX_LOCATIONS * VARYING_SIZE,
    RING_RECORDS_INTERLEAVED = 32,
    RING_OFFSET = 512, /* of the wave's part; not 0, so that a shader which ignores it shows that */
};

/* All that a wave of vertices needs besides its resources. It is too large for a stack. */
typedef struct vertex_memory {
    uint32_t table[IR_MAX_LOCATIONS + 1][4];
    uint8_t ring[RING_OFFSET + RDNA_MAX_LANES * RING_STRIDE];
    rdna_exports exports;
} vertex_memory;

typedef struct pixel_memory {
    rdna_pixel_wave wave;
    rdna_row w, front_face;
    rdna_exports exports;
} pixel_memory;

static void add_scalar(rdna_user_scalars *user, uint32_t word)
{
    user->words[user->count++] = word;
}

static void add_address(rdna_user_scalars *user, uint64_t address)
{
    add_scalar(user, (uint32_t)address);
    add_scalar(user, (uint32_t)(address >> 32));
}

static uint64_t live_lanes(const gpu_shader *shader, const gpu_wave *wave)
{
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < shader->lanes; lane++)
        lanes |= (uint64_t)(wave->is_live[lane] != 0) << lane;
    return lanes;
}

static bool fill_vertex_table(const gpu_shader *shader, gpu_launch *launch, const gpu_work *work,
                              vertex_memory *m, tw_error *error)
{
    for (uint32_t left = shader->inputs; left; left &= left - 1) {
        unsigned location = __builtin_ctz(left);
        rdna_buffer buffer = work->attributes[location].buffer;
        buffer.format = (uint8_t)rdna_find_format(work->attributes[location].format);
        if (!buffer.format && buffer.record_count)
            return error_set(error, "the hardware cannot fetch the format of the attribute at location %u",
                             location);
        rdna_pack_buffer(&buffer, m->table[location]);
        size_t size = buffer.record_count
                          ? (size_t)(buffer.record_count - 1) * buffer.stride + rdna_element_size(&buffer)
                          : 0;
        if (!gpu_add_region(launch, (rdna_region){(void *)buffer.address, size, true}))
            return error_set(error, "out of memory");
    }
    return true;
}

static void read_ring(const gpu_shader *shader, const rdna_buffer *ring, const vertex_memory *m,
                      gpu_wave *wave)
{
    for (unsigned word = 0; word < 4 * IR_MAX_LOCATIONS; word++) {
        for (unsigned lane = 0; (shader->outputs >> word / 4 & 1) && lane < shader->lanes; lane++)
            memcpy(&wave->outputs[word][lane],
                   m->ring + RING_OFFSET + rdna_buffer_offset(ring, lane, 4 * word), sizeof(uint32_t));
    }
}

/* The position, the point size and the distances take the position targets in turn. */
static void read_positions(const gpu_shader *shader, const rdna_exports *exports, gpu_wave *wave)
{
    const rdna_row(*targets)[4] = &exports->values[RDNA_EXPORT_POSITION];
    memcpy(&wave->outputs[IR_POSITION_WORD], *targets++, sizeof *targets);
    if (shader->writes_point_size)
        memcpy(wave->outputs[IR_POINT_SIZE_WORD], **targets++, sizeof(rdna_row));
    unsigned next = 0;
    for (uint32_t left = shader->distances; left; left &= left - 1, next++)
        memcpy(wave->outputs[4 * IR_CLIP_DISTANCES + __builtin_ctz(left)], targets[next / 4][next % 4],
               sizeof(rdna_row));
}

bool gpu_run_vertex_wave(const gpu_shader *shader, gpu_launch *launch, gpu_work *work, tw_error *error)
{
    vertex_memory *m = arena_new(&launch->memory, vertex_memory);
    if (!m || !gpu_add_region(launch, (rdna_region){m->table, sizeof m->table, true}) ||
        !gpu_add_region(launch, (rdna_region){m->ring, sizeof m->ring, false}))
        return error_set(error, "out of memory");
    const rdna_buffer ring = {(uintptr_t)m->ring,
                              RING_STRIDE,
                              RDNA_MAX_LANES,
                              .bounds = RDNA_INDEX_OR_OFFSET,
                              .element_size = VARYING_SIZE,
                              .index_stride = RING_RECORDS_INTERLEAVED};
    rdna_pack_buffer(&ring, m->table[IR_MAX_LOCATIONS]);

    rdna_vertex_wave wave = {.count = __builtin_popcountll(live_lanes(shader, &work->wave)),
                             .ring_offset = RING_OFFSET};
    add_address(&wave.user, launch->root);
    add_address(&wave.user, (uintptr_t)m->table);
    add_scalar(&wave.user, work->per_instance);
    add_scalar(&wave.user, work->base_vertex);
    add_scalar(&wave.user, work->base_instance);
    add_scalar(&wave.user, work->draw_index);
    for (unsigned lane = 0; lane < wave.count; lane++) {
        wave.vertices[lane] = work->wave.vertex_index[lane] - work->base_vertex;
        wave.instances[lane] = work->wave.instance_index[lane] - work->base_instance;
    }
    if (!fill_vertex_table(shader, launch, work, m, error) ||
        !rdna_run_vertices(shader->code, &launch->environment, &wave, &m->exports, error))
        return false;
    read_ring(shader, &ring, m, &work->wave);
    read_positions(shader, &m->exports, &work->wave);
    return true;
}

static uint32_t difference(uint32_t to, uint32_t from)
{
    return float_to_bits(float_from_bits(to) - float_from_bits(from));
}

/* A point's vertices have its coordinates as their barycentrics. */
static void fill_parameters(const gpu_shader *shader, const gpu_work *work, unsigned lane,
                            rdna_parameter *attributes)
{
    for (unsigned word = 0; word < 4 * IR_MAX_LOCATIONS; word++) {
        unsigned index = work->varyings[word / 4][word % 4];
        if (!(shader->inputs >> word / 4 & 1) || index == UINT8_MAX)
            continue;
        uint32_t *values = attributes[word / 4][word % 4];
        values[0] = work->wave.varyings[0][lane][index];
        for (unsigned v = 1; v < 3; v++)
            values[v] = difference(work->wave.varyings[v][lane][index], values[0]);
    }
    for (unsigned c = 0; shader->point_attribute < IR_MAX_LOCATIONS && c < 2; c++)
        attributes[shader->point_attribute][c][1 + c] = float_to_bits(1);
}

static void fill_primitives(const gpu_shader *shader, const gpu_work *work, rdna_pixel_wave *wave)
{
    for (unsigned lane = 0, count = 0; lane < shader->lanes; lane += 4) {
        bool is_new = !lane;
        for (unsigned v = 0; !is_new && v < 3; v++)
            is_new = work->wave.varyings[v][lane] != work->wave.varyings[v][lane - 4];
        wave->new_primitives |= (uint32_t)is_new << lane / 4;
        if (is_new)
            fill_parameters(shader, work, lane, wave->parameters[count++]);
    }
}

/* The hardware gives w, and not its reciprocal. A front face is a positive float. */
static void fill_pixel_inputs(const gpu_wave *from, pixel_memory *m)
{
    for (unsigned lane = 0; lane < RDNA_MAX_LANES; lane++) {
        m->w[lane] = float_to_bits(1 / float_from_bits(from->frag_coord[3][lane]));
        m->front_face[lane] = float_to_bits(from->is_front_facing[lane] ? 1 : -1);
    }
    const rdna_row **inputs = m->wave.inputs;
    inputs[RDNA_PERSPECTIVE_CENTRE] = from->barycentrics[0][0];
    inputs[RDNA_PERSPECTIVE_CENTROID] = from->barycentrics[0][1];
    inputs[RDNA_LINEAR_CENTRE] = from->barycentrics[1][0];
    inputs[RDNA_LINEAR_CENTROID] = from->barycentrics[1][1];
    for (unsigned c = 0; c < 4; c++)
        inputs[RDNA_POSITION + c] = c < 3 ? &from->frag_coord[c] : (const rdna_row *)&m->w;
    inputs[RDNA_FRONT_FACE] = (const rdna_row *)&m->front_face;
}

bool gpu_run_pixel_wave(const gpu_shader *shader, gpu_launch *launch, gpu_work *work, tw_error *error)
{
    pixel_memory *m = arena_new(&launch->memory, pixel_memory);
    if (!m)
        return error_set(error, "out of memory");
    gpu_wave *wave = &work->wave;
    m->wave.covered = live_lanes(shader, wave);
    if (!m->wave.covered)
        return true;
    add_address(&m->wave.user, 0); /* of the scratch buffer's descriptor, which RDNA3 does not use */
    add_address(&m->wave.user, launch->root);
    fill_primitives(shader, work, &m->wave);
    fill_pixel_inputs(wave, m);
    if (!rdna_run_pixels(shader->code, &launch->environment, &m->wave, &m->exports, error))
        return false;
    if (m->exports.live & ~m->wave.covered)
        return error_set(error, "the shader exports a helper lane as a pixel");
    memcpy(wave->outputs, m->exports.values[RDNA_EXPORT_COLOR],
           RDNA_EXPORT_DEPTH * sizeof *m->exports.values);
    memcpy(wave->depth, m->exports.values[RDNA_EXPORT_DEPTH][0], sizeof wave->depth);
    for (unsigned lane = 0; lane < shader->lanes; lane++)
        wave->is_live[lane] = m->exports.live >> lane & 1;
    return true;
}
