/* What the command processor does for a compute kernel: starts the waves of each workgroup with the registers
 * that the kernel's descriptor asks for. */
#include "jit/gpu/sim/machine.h"

enum {
    MAX_GROUP_SIZE = 1024,
    ARGUMENT_ALIGNMENT = 64,
    ITEM_ID_BITS = 10,     /* for each axis of the work-item id in v0 */
    FIRST_WAVE_SHIFT = 31, /* this and the next are in the scalar input that describes the workgroup */
    WAVE_INDEX_SHIFT = 20,
};

/* The start of HSA's kernel dispatch packet. */
typedef struct packet {
    uint16_t header, dimensions, group_size[3], reserved;
    uint32_t grid_size[3], private_size, shared_size;
    uint64_t kernel, arguments, more_reserved, signal;
} packet;

typedef struct grid {
    rdna_machine machine;
    const rdna_dispatch *dispatch;
    const packet *packet;
    unsigned item_count;
    uint32_t group_id[3];
} grid;

/* Copies data to read-only memory that the kernel can reach, with zeros up to `size`. NULL on failure. */
static void *publish(rdna_machine *m, const void *data, size_t data_size, size_t size)
{
    void *block = arena_alloc(&m->memory, 1, size + ARGUMENT_ALIGNMENT);
    void *copy = (void *)align_up((uintptr_t)block, ARGUMENT_ALIGNMENT);
    if (!block || !array_push(&m->memory, &m->group.regions, (rdna_region){copy, size, true}))
        return NULL;
    return data_size ? memcpy(copy, data, data_size) : copy;
}

static bool publish_inputs(grid *g)
{
    const rdna_dispatch *d = g->dispatch;
    const rdna_object *object = g->machine.group.object;
    packet p = {.dimensions = 3, .private_size = object->private_size, .shared_size = object->shared_size};
    for (unsigned axis = 0; axis < 3; axis++) {
        p.group_size[axis] = d->group_size[axis];
        p.grid_size[axis] = d->group_size[axis] * d->group_count[axis];
    }
    size_t size = align_up(MAX(d->argument_size, object->argument_size), ARGUMENT_ALIGNMENT);
    p.arguments = (uintptr_t)publish(&g->machine, d->arguments, d->argument_size, size);
    g->packet = publish(&g->machine, &p, sizeof p, sizeof p);
    return (p.arguments && g->packet) ||
           error_set(g->machine.group.error, "out of memory for the kernel's arguments");
}

static void set_scalar_inputs(const grid *g, rdna_wave *w, unsigned index)
{
    const rdna_object *object = w->group->object;
    const struct {
        unsigned count;
        uint64_t value;
    } user[] = {
        {4, 0}, /* the scratch buffer, which RDNA3 does not use */
        {2, (uintptr_t)g->packet},
        {2, 0}, /* the queue */
        {2, g->packet->arguments},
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

    uint32_t shape =
        (uint32_t)(index == 0) << FIRST_WAVE_SHIFT | index << WAVE_INDEX_SHIFT | g->machine.wave_count;
    uint32_t system[] = {g->group_id[0], g->group_id[1], g->group_id[2], shape};
    for (unsigned i = 0, first = object->user_scalar_count; i < COUNT_OF(system); i++) {
        if (object->system_scalars >> i & 1)
            w->scalars[first++] = system[i];
    }
}

static void start_wave(const grid *g, unsigned index)
{
    rdna_wave *w = &g->machine.waves[index];
    set_scalar_inputs(g, w, index);
    unsigned first = index * w->lanes, count = MIN(w->lanes, g->item_count - first);
    rdna_set_exec(w, bit_mask(count));
    const uint32_t *size = g->dispatch->group_size;
    for (unsigned lane = 0; lane < count; lane++) {
        unsigned item = first + lane;
        uint32_t id = item % size[0] | item / size[0] % size[1] << ITEM_ID_BITS |
                      item / size[0] / size[1] << 2 * ITEM_ID_BITS;
        w->vectors[0][lane] = id & bit_mask(ITEM_ID_BITS * w->group->object->item_dimensions);
    }
}

static bool run_group(grid *g)
{
    rdna_machine_reset(&g->machine);
    for (unsigned i = 0; i < g->machine.wave_count; i++)
        start_wave(g, i);
    return rdna_machine_run(&g->machine) || error_wrap(g->machine.group.error, "workgroup %u,%u,%u, ",
                                                       g->group_id[0], g->group_id[1], g->group_id[2]);
}

static bool run_grid(grid *g)
{
    const uint32_t *count = g->dispatch->group_count, *first = g->dispatch->first_group;
    uint32_t *id = g->group_id;
    for (id[2] = first[2]; id[2] - first[2] < count[2]; id[2]++) {
        for (id[1] = first[1]; id[1] - first[1] < count[1]; id[1]++) {
            for (id[0] = first[0]; id[0] - first[0] < count[0]; id[0]++) {
                if (!run_group(g))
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

    grid g = {rdna_machine_begin(kernel, &dispatch->environment, error), dispatch, .item_count = item_count};
    bool finished = rdna_machine_allocate(&g.machine, divide_up(g.item_count, kernel->object.lanes)) &&
                    publish_inputs(&g) && run_grid(&g);
    rdna_machine_free(&g.machine);
    return finished;
}
