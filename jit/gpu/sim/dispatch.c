/* What the command processor does: starts the waves of each workgroup with the registers that the kernel's
 * descriptor asks for, and runs them in turns. */
#include <inttypes.h>

#include "jit/gpu/sim/kernel.h"

enum {
    MAX_GROUP_SIZE = 1024,
    DEFAULT_STEP_LIMIT = 100 * 1000 * 1000,
    TURN_STEPS = 1024, /* so that a wave which spins on memory lets the others run */
    ARGUMENT_ALIGNMENT = 64,
    ITEM_ID_BITS = 10,     /* for each axis of the work-item id in v0 */
    FIRST_WAVE_SHIFT = 31, /* this and the next are in the scalar input that describes the workgroup */
    WAVE_INDEX_SHIFT = 20,
    UNDEFINED_BYTE = 0xcd, /* not zero, so that code which relies on fresh registers or memory shows it */
};

/* The start of HSA's kernel dispatch packet. */
typedef struct packet {
    uint16_t header, dimensions, group_size[3], reserved;
    uint32_t grid_size[3], private_size, shared_size;
    uint64_t kernel, arguments, more_reserved, signal;
} packet;

typedef struct machine {
    arena memory;
    rdna_kernel *kernel;
    const rdna_dispatch *dispatch;
    rdna_group group;
    const packet *packet;
    rdna_wave *waves;
    unsigned wave_count, item_count;
    uint32_t group_id[3];
    uint64_t steps, step_limit;
} machine;

/* Copies data to read-only memory that the kernel can reach, with zeros up to `size`. */
static void *publish(machine *m, const void *data, size_t data_size, size_t size)
{
    void *block = arena_alloc(&m->memory, 1, size + ARGUMENT_ALIGNMENT);
    void *copy = (void *)align_up((uintptr_t)block, ARGUMENT_ALIGNMENT);
    if (data_size > 0)
        memcpy(copy, data, data_size);
    array_push(&m->memory, &m->group.regions, (rdna_region){copy, size, true});
    return copy;
}

static void publish_inputs(machine *m)
{
    const rdna_dispatch *d = m->dispatch;
    const rdna_object *object = m->group.object;
    for (size_t i = 0; i < d->region_count; i++)
        array_push(&m->memory, &m->group.regions, d->regions[i]);
    array_foreach (section, &object->sections)
        array_push(&m->memory, &m->group.regions, *section);

    packet p = {.dimensions = 3, .private_size = object->private_size, .shared_size = object->shared_size};
    for (unsigned axis = 0; axis < 3; axis++) {
        p.group_size[axis] = d->group_size[axis];
        p.grid_size[axis] = d->group_size[axis] * d->group_count[axis];
    }
    size_t size = align_up(MAX(d->argument_size, object->argument_size), ARGUMENT_ALIGNMENT);
    p.arguments = (uintptr_t)publish(m, d->arguments, d->argument_size, size);
    m->packet = publish(m, &p, sizeof p, sizeof p);
}

static bool allocate(machine *m)
{
    jmp_buf on_failure;
    if (setjmp(on_failure) != 0)
        return error_set(m->group.error, "out of memory for the kernel's waves");
    m->memory.on_failure = &on_failure;

    const rdna_object *object = m->group.object;
    publish_inputs(m);
    m->group.shared = arena_alloc_raw(&m->memory, 1, object->shared_size + 1);
    m->wave_count = divide_up(m->item_count, object->lanes);
    m->waves = arena_array(&m->memory, rdna_wave, m->wave_count);
    for (rdna_wave *w = m->waves; w < m->waves + m->wave_count; w++) {
        w->group = &m->group;
        w->lanes = object->lanes;
        w->vectors = arena_alloc_raw(&m->memory, object->vector_count, sizeof *w->vectors);
        w->scratch = arena_alloc_raw(&m->memory, object->lanes, object->private_size + 1);
    }
    m->memory.on_failure = NULL;
    return true;
}

static void set_scalar_inputs(const machine *m, rdna_wave *w, unsigned index)
{
    const rdna_object *object = m->group.object;
    const struct {
        unsigned count;
        uint64_t value;
    } user[] = {
        {4, 0}, /* the scratch buffer, which RDNA3 does not use */
        {2, (uintptr_t)m->packet},
        {2, 0}, /* the queue */
        {2, m->packet->arguments},
        {2, 0}, /* the dispatch's number */
        {2, 0}, /* the base of flat scratch, which RDNA3 sets itself */
        {1, object->private_size},
    };
    rdna_operand next = {.kind = RDNA_SCALAR};
    for (size_t i = 0; i < COUNT_OF(user); i++) {
        if (object->user_scalars >> i & 1) {
            next.count = user[i].count;
            rdna_write(w, &next, 0, user[i].value);
            next.first += next.count;
        }
    }
    uint32_t shape = (uint32_t)(index == 0) << FIRST_WAVE_SHIFT | index << WAVE_INDEX_SHIFT | m->wave_count;
    uint32_t system[] = {m->group_id[0], m->group_id[1], m->group_id[2], shape};
    for (unsigned i = 0, first = object->user_scalar_count; i < COUNT_OF(system); i++) {
        if (object->system_scalars >> i & 1)
            w->scalars[first++] = system[i];
    }
}

static void start_wave(const machine *m, unsigned index)
{
    const rdna_object *object = m->group.object;
    rdna_wave *w = &m->waves[index];
    w->state = RDNA_RUNNING;
    w->pc = object->entry;
    w->mode = object->mode;
    memset(w->scalars, UNDEFINED_BYTE, sizeof w->scalars);
    memset(w->vectors, UNDEFINED_BYTE, object->vector_count * sizeof *w->vectors);
    memset(w->scratch, UNDEFINED_BYTE, (size_t)w->lanes * object->private_size);
    w->scalars[RDNA_SCC] = 0;
    set_scalar_inputs(m, w, index);

    unsigned first = index * w->lanes, count = MIN(w->lanes, m->item_count - first);
    rdna_operand exec = rdna_mask_operand(RDNA_EXEC, 64);
    rdna_write(w, &exec, 0, bit_mask(count));
    const uint32_t *size = m->dispatch->group_size;
    for (unsigned lane = 0; lane < count; lane++) {
        unsigned item = first + lane;
        uint32_t id = item % size[0] | item / size[0] % size[1] << ITEM_ID_BITS |
                      item / size[0] / size[1] << 2 * ITEM_ID_BITS;
        w->vectors[0][lane] = id & bit_mask(ITEM_ID_BITS * object->item_dimensions);
    }
}

static bool run_turn(machine *m, rdna_wave *w)
{
    tw_error *error = m->group.error;
    for (unsigned i = 0; i < TURN_STEPS && w->state == RDNA_RUNNING; i++) {
        uint64_t offset = w->pc - (uintptr_t)m->group.object->code;
        const rdna_instruction *instruction = rdna_fetch(m->kernel, offset, error);
        if (!instruction)
            return false;
        w->pc += instruction->size;
        bool in_time = m->steps++ < m->step_limit ||
                       error_set(error, "still running at the step limit of %" PRIu64, m->step_limit);
        if (!in_time || !instruction->execute(w, instruction))
            return rdna_blame(offset, instruction->text, error);
    }
    return true;
}

/* A barrier opens when every wave that has not ended waits at it. */
static bool run_group(machine *m)
{
    m->steps = 0;
    memset(m->group.shared, UNDEFINED_BYTE, m->group.object->shared_size);
    for (unsigned i = 0; i < m->wave_count; i++)
        start_wave(m, i);

    for (;;) {
        unsigned in_state[RDNA_ENDED + 1] = {0};
        for (unsigned i = 0; i < m->wave_count; i++) {
            if (!run_turn(m, &m->waves[i]))
                return error_wrap(m->group.error, "workgroup %u,%u,%u, wave %u, ", m->group_id[0],
                                  m->group_id[1], m->group_id[2], i);
            in_state[m->waves[i].state]++;
        }
        if (in_state[RDNA_ENDED] == m->wave_count)
            return true;
        for (unsigned i = 0; i < m->wave_count && in_state[RDNA_RUNNING] == 0; i++) {
            if (m->waves[i].state == RDNA_AT_BARRIER)
                m->waves[i].state = RDNA_RUNNING;
        }
    }
}

static bool run_grid(machine *m)
{
    const uint32_t *count = m->dispatch->group_count;
    uint32_t *id = m->group_id;
    for (id[2] = 0; id[2] < count[2]; id[2]++) {
        for (id[1] = 0; id[1] < count[1]; id[1]++) {
            for (id[0] = 0; id[0] < count[0]; id[0]++) {
                if (!run_group(m))
                    return false;
            }
        }
    }
    return true;
}

bool rdna_run(rdna_kernel *kernel, const rdna_dispatch *dispatch, tw_error *error)
{
    const uint32_t *size = dispatch->group_size;
    unsigned __int128 item_count = (unsigned __int128)size[0] * size[1] * size[2];
    if (item_count == 0 || item_count > MAX_GROUP_SIZE)
        return error_set(error, "a workgroup of %ux%ux%u does not have 1 to %d work-items", size[0], size[1],
                         size[2], MAX_GROUP_SIZE);
    machine m = {
        .kernel = kernel,
        .dispatch = dispatch,
        .group = {.object = &kernel->object, .error = error},
        .item_count = item_count,
        .step_limit = dispatch->step_limit ? dispatch->step_limit : DEFAULT_STEP_LIMIT,
    };
    bool finished = allocate(&m) && run_grid(&m);
    arena_free(&m.memory);
    return finished;
}
