/* Loads, stores and atomics in every address space, each checked against the memory that the kernel owns.
 * Lanes go in order, so the results of atomics are the same on every run. */
#include <inttypes.h>
#include <stdio.h>

#include "jit/gpu/sim/buffer.h"
#include "jit/gpu/sim/instruction.h"

enum {
    MAX_WORDS = 16,
    /* LLVM widens a scalar load as far as its alignment proves harmless. Bytes past the region read as zeros.
     */
    SCALAR_OVERREAD_ALIGNMENT = 16,
};

/* The bytes from an address to the end of the memory that it lies in. */
typedef struct span {
    uint8_t *data;
    uint64_t size;
    bool read_only;
} span;

static span span_from(uint8_t *data, uint64_t size, uint64_t offset, bool read_only)
{
    return offset < size ? (span){data + offset, size - offset, read_only} : (span){0};
}

static span find_span(const rdna_wave *w, rdna_space space, uint64_t address, unsigned lane)
{
    const rdna_object *object = w->group->object;
    if (space == RDNA_SHARED_SPACE)
        return span_from(w->group->shared, object->shared_size, address, /*read_only=*/false);
    if (space == RDNA_SCRATCH_SPACE)
        return span_from(w->scratch + (size_t)lane * object->private_size, object->private_size, address,
                         /*read_only=*/false);

    span best = {0}; /* regions may overlap */
    array_foreach (region, &w->group->regions) {
        span found =
            span_from(region->data, region->size, address - (uintptr_t)region->data, region->read_only);
        if (found.size > best.size || (found.size == best.size && !found.read_only))
            best = found;
    }
    return best;
}

/* `size` bytes at an address: all of them, except after a scalar overread. None on a fault. */
static span reach(rdna_wave *w, rdna_space space, uint64_t address, unsigned size, unsigned lane, bool writes)
{
    span found = find_span(w, space, address, lane);
    uint64_t end = address + found.size;
    if (space == RDNA_CONSTANT_SPACE && found.data)
        end = align_up(end, SCALAR_OVERREAD_ALIGNMENT);
    bool inside = size <= end - address;
    if (inside && !(writes && found.read_only))
        return (span){found.data, MIN(found.size, size), found.read_only};
    const char *bounds = space == RDNA_SCRATCH_SPACE  ? "the scratch memory"
                         : space == RDNA_SHARED_SPACE ? "the LDS"
                                                      : "every region";
    error_format(w->group->error, "lane %u %s %u bytes at 0x%" PRIx64 ", %s %s", lane,
                 writes ? "writes" : "reads", size, address, inside ? "in" : "outside",
                 inside ? "a read-only region" : bounds);
    return (span){0};
}

static rdna_buffer buffer_of(const rdna_wave *w, const rdna_access *access)
{
    return rdna_unpack_buffer(&w->scalars[access->descriptor.first]);
}

/* A plain load or store is checked against the buffer's bounds a word at a time, and any other as a whole. So
 * the span may be short, or empty. The scalar offset of a vector instruction is not checked. */
static span locate_in_buffer(rdna_wave *w, const rdna_access *access, unsigned lane, bool writes)
{
    static uint8_t nowhere;
    rdna_buffer buffer = buffer_of(w, access);
    uint32_t index = (uint32_t)rdna_read(w, &access->index, lane);
    uint32_t offset = (uint32_t)(rdna_read(w, &access->address, lane) + access->offsets[0]);
    if (access->is_scalar) {
        buffer.bounds = RDNA_OFFSET;
        offset &= ~3u;
    }
    bool is_typed = !access->type.kind;
    unsigned size = is_typed ? rdna_element_size(&buffer) : access->type.bits / 8u;
    uint32_t room = rdna_buffer_room(&buffer, index, offset);
    if (room < size)
        size = is_typed || access->atomic ? 0 : room & ~3u;
    uint64_t address = buffer.address + (uint32_t)rdna_read(w, &access->base, 0) +
                       rdna_buffer_offset(&buffer, index, offset);
    return size ? reach(w, RDNA_GLOBAL_SPACE, address, size, lane, writes) : (span){.data = &nowhere};
}

/* The memory of one lane's access number `index`. None on a fault. */
static span locate(rdna_wave *w, const rdna_access *access, unsigned index, unsigned lane, bool writes)
{
    if (access->space == RDNA_BUFFER_SPACE)
        return locate_in_buffer(w, access, lane, writes);
    uint64_t address =
        rdna_read(w, &access->address, lane) + rdna_read(w, &access->base, lane) + access->offsets[index];
    rdna_space space = access->space;
    if (space == RDNA_FLAT_SPACE && address >> 32 == RDNA_SHARED_BASE >> 32)
        space = RDNA_SHARED_SPACE;
    else if (space == RDNA_FLAT_SPACE && address >> 32 == RDNA_PRIVATE_BASE >> 32)
        space = RDNA_SCRATCH_SPACE;
    if (space == RDNA_SHARED_SPACE || space == RDNA_SCRATCH_SPACE)
        address &= UINT32_MAX;
    else if (space == RDNA_CONSTANT_SPACE)
        address &= ~(uint64_t)3;
    return reach(w, space, address, access->type.bits / 8, lane, writes);
}

static uint64_t active_lanes(rdna_wave *w, const rdna_access *access)
{
    return access->is_scalar ? 1 : rdna_mask(w, RDNA_EXEC);
}

/* A load in the format of the buffer's descriptor. */
static bool load_typed(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_access *access = &instruction->access;
    rdna_buffer buffer = buffer_of(w, access);
    foreach_lane (lane, active_lanes(w, access)) {
        uint32_t element[4] = {0}, values[4];
        span from = locate(w, access, 0, lane, /*writes=*/false);
        if (!from.data)
            return false;
        memcpy(element, from.data, from.size);
        rdna_convert_element(&buffer, element, values);
        for (unsigned i = 0; i < MIN(access->destination.count, 4); i++)
            *rdna_register(w, &access->destination, i, lane) = values[i];
    }
    return true;
}

static bool load(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_access *access = &instruction->access;
    foreach_lane (lane, active_lanes(w, access)) {
        uint32_t words[MAX_WORDS] = {0};
        for (unsigned i = 0; i < access->count; i++) {
            span from = locate(w, access, i, lane, /*writes=*/false);
            if (!from.data)
                return false;
            memcpy(words + i * access->type.bits / 32, from.data, from.size);
        }
        if (access->type.bits < 32)
            words[0] = rdna_widen(words[0], access->type, 0).u;
        if (access->half)
            rdna_write_half(w, &access->destination, lane, words[0]);
        for (unsigned i = 0; !access->half && i < access->destination.count; i++)
            *rdna_register(w, &access->destination, i, lane) = words[i];
    }
    return true;
}

static bool store(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_access *access = &instruction->access;
    foreach_lane (lane, active_lanes(w, access)) {
        for (unsigned i = 0; i < access->count; i++) {
            span to = locate(w, access, i, lane, /*writes=*/true);
            if (!to.data)
                return false;
            uint32_t words[MAX_WORDS] = {0};
            for (unsigned j = 0; j < access->data[i].count; j++)
                words[j] = *rdna_register(w, &access->data[i], j, lane) >> (access->data[i].high ? 16 : 0);
            memcpy(to.data, words, to.size);
        }
    }
    return true;
}

static bool update(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_access *access = &instruction->access;
    uint32_t mode = access->space == RDNA_SHARED_SPACE ? w->mode : w->mode | RDNA_MODE_KEEP_DENORMALS;
    foreach_lane (lane, active_lanes(w, access)) {
        span target = locate(w, access, 0, lane, /*writes=*/true);
        if (!target.data)
            return false;
        uint64_t old = 0;
        memcpy(&old, target.data, target.size);
        rdna_inputs x = {.type = access->type, .mode = mode};
        x.a = rdna_widen(old, access->type, mode);
        x.b = rdna_widen(rdna_read(w, &access->data[0], lane), access->type, mode);
        x.c = rdna_widen(rdna_read(w, &access->data[1], lane), access->type, mode);
        uint64_t updated = rdna_narrow(access->atomic->function(&x), access->type, mode);
        memcpy(target.data, &updated, target.size);
        rdna_write(w, &access->destination, lane, old);
    }
    return true;
}

/* The words of a mnemonic such as ds_load_2addr_stride64_b32, beside those that rdna_access keeps. */
typedef struct form {
    bool loads, returns, high;
    unsigned stride;
} form;

/* The function that executes the mnemonic; NULL if it is not one of this family's. */
static rdna_execute *parse_mnemonic(const rdna_syntax *s, rdna_access *access, form *f)
{
    static const struct {
        const char *text;
        rdna_space space;
    } prefixes[] = {
        {"s_buffer_", RDNA_BUFFER_SPACE}, {"s_", RDNA_CONSTANT_SPACE},      {"global_", RDNA_GLOBAL_SPACE},
        {"flat_", RDNA_FLAT_SPACE},       {"scratch_", RDNA_SCRATCH_SPACE}, {"ds_", RDNA_SHARED_SPACE},
        {"buffer_", RDNA_BUFFER_SPACE},
    };
    size_t i = 0;
    while (strncmp(s->mnemonic, prefixes[i].text, strlen(prefixes[i].text)) != 0) {
        if (++i == COUNT_OF(prefixes))
            return NULL;
    }
    access->space = prefixes[i].space;
    access->is_scalar = strncmp(s->mnemonic, "s_", 2) == 0;
    char name[sizeof s->mnemonic + sizeof "atomic_"];
    snprintf(name, sizeof name, "atomic_%s", s->mnemonic + strlen(prefixes[i].text));
    char *verb = name + strlen("atomic_");
    bool is_atomic = rdna_remove_text(verb, "atomic_") || access->space == RDNA_SHARED_SPACE;
    access->half = rdna_remove_text(verb, "_d16");
    access->count = rdna_remove_text(verb, "_2addr") ? 2 : 1;
    f->stride = rdna_remove_text(verb, "_stride64") ? 64 : 1;
    f->high = rdna_remove_text(verb, "_hi");
    f->returns = rdna_remove_text(verb, "_rtn");

    f->loads = strncmp(verb, "load_", strlen("load_")) == 0;
    if (access->space == RDNA_BUFFER_SPACE && !access->half && strstr(verb, "load_format_") == verb)
        return load_typed;
    if (f->loads || strncmp(verb, "store_", strlen("store_")) == 0) {
        access->type = rdna_parse_type(strchr(verb, '_') + 1);
        return !access->type.kind ? NULL : f->loads ? load : store;
    }
    access->atomic = is_atomic && access->count == 1 ? rdna_find_opcode(name, &access->type) : NULL;
    return access->atomic ? update : NULL;
}

static void take_data(rdna_syntax *s, rdna_access *access, const form *f)
{
    rdna_operand *data = access->data;
    data[0] = rdna_take_operand(s);
    data[0].high = f->high;
    if (access->space == RDNA_SHARED_SPACE && s->next_operand < s->operand_count) {
        data[1] = rdna_take_operand(s);
    } else if (access->atomic && data[0].count * 32 > access->type.bits) { /* two values in one operand */
        data[0].count /= 2;
        data[1] = data[0];
        data[1].first += data[0].count;
    }
}

/* An atomic on a buffer returns its result in the registers of its data. The vector address holds an index,
 * an offset, or both. */
static void take_buffer_operands(rdna_syntax *s, rdna_access *access, const form *f)
{
    if (f->loads) {
        access->destination = rdna_take_destination(s);
    } else {
        take_data(s, access, f);
        s->uses->items[0].is_written = f->returns;
        access->destination = f->returns ? access->data[0] : (rdna_operand){0};
    }
    rdna_operand address = access->is_scalar ? (rdna_operand){0} : rdna_take_operand(s);
    access->descriptor = rdna_take_operand(s);
    *(access->is_scalar ? &access->address : &access->base) = rdna_take_operand(s);
    address.count = 1;
    if (rdna_take_flag(s, "idxen")) {
        access->index = address;
        address.first++;
    }
    if (rdna_take_flag(s, "offen"))
        access->address = address;
}

static void take_operands(rdna_syntax *s, rdna_access *access, const form *f)
{
    if (f->loads || f->returns)
        access->destination = rdna_take_destination(s);
    access->address = rdna_take_operand(s);
    if (!f->loads)
        take_data(s, access, f);
    if (access->space != RDNA_SHARED_SPACE && access->space != RDNA_FLAT_SPACE)
        access->base = rdna_take_operand(s);
}

static rdna_event event_of(const rdna_access *access, const form *f)
{
    if (access->space == RDNA_SHARED_SPACE)
        return RDNA_LDS_ACCESS;
    return access->is_scalar        ? RDNA_SCALAR_LOAD
           : f->loads || f->returns ? RDNA_VECTOR_LOAD
                                    : RDNA_VECTOR_STORE;
}

bool rdna_decode_memory(rdna_syntax *s, rdna_instruction *instruction)
{
    rdna_access access = {0};
    form f;
    rdna_execute *execute = parse_mnemonic(s, &access, &f);
    if (!execute)
        return false;

    /* These steer the caches, except that glc makes an atomic return the old value. */
    f.returns |= rdna_take_flag(s, "glc") && access.atomic;
    rdna_take_flag(s, "slc");
    rdna_take_flag(s, "dlc");
    (access.space == RDNA_BUFFER_SPACE ? take_buffer_operands : take_operands)(s, &access, &f);
    access.destination.high = f.high;
    instruction->timing.event = event_of(&access, &f);
    if (access.count == 2) {
        int64_t unit = f.stride * access.type.bits / 8;
        access.offsets[0] = rdna_take_number(s, "offset0", 0) * unit;
        access.offsets[1] = rdna_take_number(s, "offset1", 0) * unit;
    } else {
        access.offsets[0] = rdna_take_number(s, "offset", 0);
    }
    instruction->access = access;
    instruction->execute = execute;
    return true;
}
