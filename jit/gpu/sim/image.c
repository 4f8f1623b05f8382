/* Image instructions. A mnemonic's suffixes and the image's shape say what its address registers hold:
 *
 *   image_sample_c_l_o  on a 2D image:   offset, reference, s, t, level
 */
#include <stdio.h>

#include "jit/gpu/sim/instruction.h"

static const struct {
    const char *name;
    unsigned coordinates, gradients; /* the gradients are along one axis of the screen */
} SHAPES[RDNA_SHAPE_COUNT] = {
    {"1D", 1, 1},       {"2D", 2, 2},       {"3D", 3, 3},      {"CUBE", 3, 2},
    {"1D_ARRAY", 2, 1}, {"2D_ARRAY", 3, 2}, {"2D_MSAA", 3, 0}, {"2D_MSAA_ARRAY", 4, 0},
};

static const struct {
    const char *prefix;
    rdna_image_op op;
} OPS[] = {
    {"image_sample", RDNA_IMAGE_SAMPLE},   {"image_gather4", RDNA_IMAGE_GATHER},
    {"image_get_lod", RDNA_IMAGE_GET_LOD}, {"image_get_resinfo", RDNA_IMAGE_GET_SIZE},
    {"image_load", RDNA_IMAGE_LOAD},       {"image_store", RDNA_IMAGE_STORE},
    {"image_atomic_", RDNA_IMAGE_ATOMIC},
};

static const uint32_t *row_of(const rdna_wave *w, const rdna_image_access *access, unsigned row)
{
    return access->rows >> row & 1 ? w->vectors[access->registers[row]] : NULL;
}

static void fill_request(const rdna_wave *w, const rdna_image_access *access, rdna_image_request *request)
{
    static const rdna_row zeros;
    request->image = &w->scalars[access->image.first];
    request->sampler = access->sampler.count ? &w->scalars[access->sampler.first] : NULL;
    request->offset = row_of(w, access, RDNA_OFFSET_ROW);
    request->bias = row_of(w, access, RDNA_BIAS_ROW);
    request->reference = row_of(w, access, RDNA_REFERENCE_ROW);
    for (unsigned i = 0; i < 6; i++)
        request->gradients[i / 3][i % 3] = row_of(w, access, RDNA_GRADIENT_ROWS + i);
    for (unsigned i = 0; i < 4; i++)
        request->coordinates[i] = row_of(w, access, RDNA_COORDINATE_ROWS + i);
    request->level = access->is_level_zero ? zeros : row_of(w, access, RDNA_LEVEL_ROW);
    request->min_lod = row_of(w, access, RDNA_MIN_LOD_ROW);
}

/* Derivatives come from the registers of the whole quad, whichever of its lanes are active. */
static uint64_t whole_quads(uint64_t lanes)
{
    return ((lanes | lanes >> 1 | lanes >> 2 | lanes >> 3) & 0x1111111111111111) * 0xf;
}

/* The data registers hold the channels of the mask, with no gaps. A gather gives four whatever its mask is.
 */
static bool execute(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_image_access *access = &instruction->image;
    const rdna_environment *environment = w->group->environment;
    uint64_t active = rdna_mask(w, RDNA_EXEC);
    rdna_image_request request = {access->op,
                                  access->shape,
                                  w->lanes,
                                  access->op <= RDNA_IMAGE_GET_LOD ? whole_quads(active) : active,
                                  .channels = access->channels,
                                  .atomic = access->atomic};
    if (!request.active)
        return true;
    fill_request(w, access, &request);
    unsigned channels = access->op == RDNA_IMAGE_GATHER ? 0xf : access->channels;
    for (unsigned c = 0, next = access->data.first; access->op >= RDNA_IMAGE_STORE && c < 4; c++) {
        if (channels >> c & 1)
            memcpy(request.data[c], w->vectors[next++], sizeof(rdna_row));
    }
    if (!environment->texture_unit || !environment->texture_unit(environment->texture_context, &request))
        return error_set(w->group->error, "the texture unit cannot do this");
    for (unsigned c = 0, next = access->data.first; access->returns && c < 4; next += channels >> c++ & 1) {
        foreach_lane (lane, channels >> c & 1 ? active : 0)
            w->vectors[next][lane] = request.data[c][lane];
    }
    return true;
}

/* Finds the rows from the mnemonic's suffixes, such as "_c_lz". False if it has one that is not known. */
static bool read_suffixes(const char *text, rdna_image_access *access)
{
    static const struct {
        const char *suffix;
        unsigned row;
    } suffixes[] = {{"_cl", RDNA_MIN_LOD_ROW}, {"_c", RDNA_REFERENCE_ROW}, {"_b", RDNA_BIAS_ROW},
                    {"_l", RDNA_LEVEL_ROW},    {"_mip", RDNA_LEVEL_ROW},   {"_o", RDNA_OFFSET_ROW}};
    char rest[sizeof access->atomic];
    snprintf(rest, sizeof rest, "%s", text);
    access->is_level_zero = rdna_remove_text(rest, "_lz");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        access->rows |= (unsigned)rdna_remove_text(rest, suffixes[i].suffix) << suffixes[i].row;
    unsigned gradients = rdna_remove_text(rest, "_d") ? bit_mask(SHAPES[access->shape].gradients) : 0;
    access->rows |= (gradients | gradients << 3) << RDNA_GRADIENT_ROWS;
    return !*rest;
}

static bool read_shape(const char *text, rdna_image_access *access)
{
    for (access->shape = 0; access->shape < RDNA_SHAPE_COUNT; access->shape++) {
        char name[32];
        snprintf(name, sizeof name, "SQ_RSRC_IMG_%s", SHAPES[access->shape].name);
        if (strcmp(text, name) == 0)
            return true;
    }
    return false;
}

/* The addresses are all the operands up to the descriptors. False if they are too few. */
static bool take_addresses(rdna_syntax *s, unsigned descriptor_count, rdna_image_access *access)
{
    unsigned left = access->rows;
    while (s->next_operand + descriptor_count < s->operand_count) {
        rdna_operand address = rdna_take_operand(s);
        for (unsigned i = 0; left && i < address.count; i++, left &= left - 1)
            access->registers[__builtin_ctz(left)] = (uint8_t)(address.first + i);
    }
    return !left;
}

static bool take_operands(rdna_syntax *s, rdna_image_access *access)
{
    bool has_sampler = access->op <= RDNA_IMAGE_GET_LOD, is_coherent = rdna_take_flag(s, "glc");
    rdna_take_flag(s, "slc");
    rdna_take_flag(s, "dlc");
    rdna_take_flag(s, "unorm");
    access->channels = (unsigned)rdna_take_number(s, "dmask", 0);
    access->returns = access->op < RDNA_IMAGE_STORE || (access->op == RDNA_IMAGE_ATOMIC && is_coherent);
    access->data = access->returns ? rdna_take_destination(s) : rdna_take_operand(s);
    bool has_addresses = take_addresses(s, 1 + has_sampler, access);
    access->image = rdna_take_operand(s);
    if (has_sampler)
        access->sampler = rdna_take_operand(s);
    return has_addresses && access->data.count >= __builtin_popcount(access->channels);
}

bool rdna_decode_image(rdna_syntax *s, rdna_instruction *instruction)
{
    size_t i = 0;
    while (i < COUNT_OF(OPS) && strncmp(s->mnemonic, OPS[i].prefix, strlen(OPS[i].prefix)) != 0)
        i++;
    rdna_image_access access = {0};
    if (i == COUNT_OF(OPS) || !read_shape(rdna_take_text(s, "dim"), &access))
        return false;
    access.op = OPS[i].op;
    access.rows = access.op == RDNA_IMAGE_GET_SIZE
                      ? 1u << RDNA_LEVEL_ROW
                      : (unsigned)bit_mask(SHAPES[access.shape].coordinates) << RDNA_COORDINATE_ROWS;
    const char *rest = s->mnemonic + strlen(OPS[i].prefix);
    if (access.op == RDNA_IMAGE_ATOMIC)
        snprintf(access.atomic, sizeof access.atomic, "%.15s", rest);
    else if (!read_suffixes(rest, &access))
        return false;
    if (!take_operands(s, &access))
        return false;
    instruction->image = access;
    instruction->timing.event = access.returns ? RDNA_VECTOR_LOAD : RDNA_VECTOR_STORE;
    instruction->execute = execute;
    return true;
}
