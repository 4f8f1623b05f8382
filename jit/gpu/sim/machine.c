/* Runs a workgroup's waves in turns, an instruction at a time. */
#include "jit/gpu/sim/machine.h"

#include <inttypes.h>

enum {
    DEFAULT_STEP_LIMIT = 100 * 1000 * 1000,
    TURN_STEPS = 1024,     /* so that a wave which spins on memory lets the others run */
    UNDEFINED_BYTE = 0xcd, /* not zero, so that code which relies on fresh registers or memory shows it */
};

rdna_machine rdna_machine_begin(rdna_kernel *kernel, const rdna_environment *environment, tw_error *error)
{
    return (rdna_machine){.kernel = kernel,
                          .group = {.object = &kernel->object, .environment = environment, .error = error}};
}

bool rdna_machine_allocate(rdna_machine *m, unsigned wave_count)
{
    jmp_buf on_failure;
    if (setjmp(on_failure) != 0)
        return error_set(m->group.error, "out of memory for the kernel's waves");
    m->memory.on_failure = &on_failure;

    const rdna_object *object = m->group.object;
    for (size_t i = 0; i < m->group.environment->region_count; i++)
        array_push(&m->memory, &m->group.regions, m->group.environment->regions[i]);
    array_foreach (section, &object->sections)
        array_push(&m->memory, &m->group.regions, *section);
    m->group.shared = arena_alloc_raw(&m->memory, 1, object->shared_size + 1);
    m->wave_count = wave_count;
    m->waves = arena_array(&m->memory, rdna_wave, wave_count);
    for (rdna_wave *w = m->waves; w < m->waves + wave_count; w++) {
        w->group = &m->group;
        w->lanes = object->lanes;
        w->vectors = arena_alloc_raw(&m->memory, object->vector_count, sizeof *w->vectors);
        w->scratch = arena_alloc_raw(&m->memory, object->lanes, object->private_size + 1);
    }
    m->memory.on_failure = NULL;
    return true;
}

void rdna_machine_free(rdna_machine *m)
{
    arena_free(&m->memory);
}

void rdna_machine_reset(rdna_machine *m)
{
    const rdna_object *object = m->group.object;
    m->steps = 0;
    memset(m->group.shared, UNDEFINED_BYTE, object->shared_size);
    for (rdna_wave *w = m->waves; w < m->waves + m->wave_count; w++) {
        w->state = RDNA_RUNNING;
        w->pc = object->entry;
        w->mode = object->mode;
        memset(w->scalars, UNDEFINED_BYTE, sizeof w->scalars);
        memset(w->vectors, UNDEFINED_BYTE, object->vector_count * sizeof *w->vectors);
        memset(w->scratch, UNDEFINED_BYTE, (size_t)w->lanes * object->private_size);
        memset(&w->in_flight, 0, sizeof w->in_flight);
        w->scalars[RDNA_SCC] = 0;
    }
}

static bool step(rdna_machine *m, rdna_wave *w, const rdna_instruction *instruction)
{
    uint64_t limit = m->group.environment->step_limit ?: DEFAULT_STEP_LIMIT;
    if (m->steps++ >= limit)
        return error_set(m->group.error, "still running at the step limit of %" PRIu64, limit);
    w->pc += instruction->size;
    return rdna_track_waits(&w->in_flight, &instruction->timing, m->group.error) &&
           instruction->execute(w, instruction);
}

static bool run_turn(rdna_machine *m, rdna_wave *w)
{
    for (unsigned i = 0; i < TURN_STEPS && w->state == RDNA_RUNNING; i++) {
        uint64_t offset = w->pc - (uintptr_t)m->group.object->code;
        const rdna_instruction *instruction = rdna_fetch(m->kernel, offset, m->group.error);
        if (!instruction)
            return false;
        if (!step(m, w, instruction))
            return rdna_blame(offset, instruction->text, m->group.error);
    }
    return true;
}

/* A barrier opens when every wave that has not ended waits at it. */
bool rdna_machine_run(rdna_machine *m)
{
    for (;;) {
        unsigned in_state[RDNA_ENDED + 1] = {0};
        for (unsigned i = 0; i < m->wave_count; i++) {
            if (!run_turn(m, &m->waves[i]))
                return error_wrap(m->group.error, "wave %u, ", i);
            in_state[m->waves[i].state]++;
        }
        if (in_state[RDNA_ENDED] == m->wave_count)
            break;
        for (unsigned i = 0; i < m->wave_count && in_state[RDNA_RUNNING] == 0; i++) {
            if (m->waves[i].state == RDNA_AT_BARRIER)
                m->waves[i].state = RDNA_RUNNING;
        }
    }
    if (m->group.environment->executed)
        *m->group.environment->executed += m->steps;
    return true;
}
