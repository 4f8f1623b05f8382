/* Turns an image instruction's request back into one of the IR's image ops, and has a sampler function do
 * that. So the machine code gets the very texels that the CPU's code would.
 *
 * Of a descriptor's fields, only the sample count is where the hardware has it, since shaders read that one
 * themselves. The first two words are the address of a raster_descriptor.
 */
#include "raster/simulate/texture_unit.h"

#include <math.h>

#include "ir/sampling.h"
#include "jit/gpu/amd/atomics.h"
#include "raster/kernel/stage/sampler_function.h"

enum {
    SAMPLES_SHIFT = 16, /* in an image's fourth word */
    OFFSET_BITS = 6,
    CUBE_FACES = 6,
    CUBE_LAYER_STEP = 8,
    MAX_ROWS = 24,
};

static const struct {
    unsigned shape, dimensions, coordinates;
} shapes[RDNA_SHAPE_COUNT] = {
    [RDNA_1D] = {IR_IMAGE_1D, 1, 1},
    [RDNA_2D] = {IR_IMAGE_2D, 2, 2},
    [RDNA_3D] = {IR_IMAGE_3D, 3, 3},
    [RDNA_CUBE] = {IR_IMAGE_ARRAYED + IR_IMAGE_CUBE, 3, 4},
    [RDNA_1D_ARRAY] = {IR_IMAGE_ARRAYED + IR_IMAGE_1D, 1, 2},
    [RDNA_2D_ARRAY] = {IR_IMAGE_ARRAYED + IR_IMAGE_2D, 2, 3},
    [RDNA_2D_MSAA] = {IR_IMAGE_2D, 2, 2},
    [RDNA_2D_MSAA_ARRAY] = {IR_IMAGE_ARRAYED + IR_IMAGE_2D, 2, 3},
};

void raster_describe_texture(const raster_descriptor *from, gpu_descriptor *descriptor)
{
    uint64_t address = (uintptr_t)from;
    memcpy(descriptor->image, &address, sizeof address);
    memcpy(descriptor->sampler, &address, sizeof address);
    descriptor->image[3] = from->view ? from->view->image.samples_log2 << SAMPLES_SHIFT : 0;
}

static const raster_descriptor *descriptor_at(const uint32_t *words)
{
    static const raster_descriptor null;
    uint64_t address;
    memcpy(&address, words, sizeof address);
    return address ? (const raster_descriptor *)address : &null;
}

/* An op and its arguments, while they are put together. */
typedef struct call {
    const raster_uniforms *uniforms;
    const rdna_image_request *request;
    raster_op_signature signature;
    unsigned row_count;
    union {
        ir_invocation invocation;
        uint8_t room[sizeof(ir_invocation) + (size_t)MAX_ROWS * RDNA_MAX_LANES * IR_INVOKE_LANE_ROOM];
    };
} call;

static void *row(call *c, unsigned index)
{
    return c->invocation.rows + (size_t)index * c->request->lanes * IR_INVOKE_LANE_ROOM;
}

/* Returns the first of the source's rows, for the caller to fill in. */
static unsigned add_source(call *c, ir_type type)
{
    c->signature.source_types[c->signature.source_count++] = type;
    c->row_count += ir_type_count(type);
    return c->row_count - ir_type_count(type);
}

/* A row that is NULL is zeros. */
static void add_rows(call *c, ir_type scalar, unsigned count, const uint32_t *const *rows)
{
    static const rdna_row zeros;
    for (unsigned i = 0, first = add_source(c, ir_type_vector(scalar, count)); i < count; i++)
        memcpy(row(c, first + i), rows[i] ?: zeros, c->request->lanes * sizeof(uint32_t));
}

static void add_descriptor(call *c, const uint32_t *words)
{
    const raster_descriptor **lanes = row(c, add_source(c, IR_I64));
    for (unsigned lane = 0; lane < c->request->lanes; lane++)
        lanes[lane] = descriptor_at(words);
}

/* The type decides only what a swizzle's 1 is. */
static void begin(call *c, ir_op op)
{
    const raster_format *format = raster_format_get(descriptor_at(c->request->image)->key.format);
    bool is_integer =
        (format && raster_format_is_integer(format) && op != IR_OP_QUERY_LOD) || op == IR_OP_IMAGE_SIZE;
    c->signature = (raster_op_signature){.op = op,
                                         .type = ir_type_vector(is_integer ? IR_I32 : IR_F32, 4),
                                         .width = (uint16_t)c->request->lanes,
                                         .imm = {shapes[c->request->shape].shape}};
    c->row_count = IR_MAX_COMPONENTS;
    add_descriptor(c, c->request->image);
    if (c->request->sampler)
        add_descriptor(c, c->request->sampler);
}

static void run(call *c)
{
    raster_hash_signature(&c->signature);
    memset(&c->invocation, 0, sizeof c->invocation);
    memcpy(c->invocation.active, &c->request->active, sizeof c->request->active);
    c->uniforms->run_sampler_function(c->uniforms->sampler_functions, &c->signature, &c->invocation);
}

/* Makes a direction and a layer of a face's number and its coordinates, which run from 1 to 2. */
static void add_direction(call *c)
{
    const uint32_t *const *from = c->request->coordinates;
    for (unsigned lane = 0, first = add_source(c, ir_type_vector(IR_F32, 4)); lane < c->request->lanes;
         lane++) {
        float s = float_from_bits(from[0][lane]) - 1.5f, t = float_from_bits(from[1][lane]) - 1.5f;
        float number = float_from_bits(from[2][lane]), layer = floorf(number / CUBE_LAYER_STEP);
        const float directions[CUBE_FACES][3] = {{0.5f, -t, -s}, {-0.5f, -t, s}, {s, 0.5f, t},
                                                 {s, -0.5f, -t}, {s, -t, 0.5f},  {-s, -t, -0.5f}};
        unsigned face = (unsigned)fminf(fmaxf(number - layer * CUBE_LAYER_STEP, 0), CUBE_FACES - 1);
        for (unsigned i = 0; i < 4; i++)
            ((float *)row(c, first + i))[lane] = i < 3 ? directions[face][i] : layer;
    }
}

static void add_offset(call *c, unsigned dimensions)
{
    const uint32_t *packed = c->request->offset;
    for (unsigned i = 0, first = add_source(c, ir_type_vector(IR_I32, dimensions)); i < dimensions; i++) {
        for (unsigned lane = 0; packed && lane < c->request->lanes; lane++)
            ((int32_t *)row(c, first + i))[lane] = (int32_t)sign_extend(packed[lane] >> 8 * i, OFFSET_BITS);
    }
    if (!packed) {
        c->signature.zeros |= 1u << IR_SOURCE_OFFSET;
        c->row_count -= dimensions;
    }
}

static void set_up_sample(call *c)
{
    const rdna_image_request *r = c->request;
    unsigned dimensions = shapes[r->shape].dimensions;
    begin(c, r->op == RDNA_IMAGE_GATHER    ? IR_OP_GATHER
             : r->op == RDNA_IMAGE_GET_LOD ? IR_OP_QUERY_LOD
             : r->gradients[0][0]          ? IR_OP_SAMPLE_GRAD
             : r->level                    ? IR_OP_SAMPLE_LOD
                                           : IR_OP_SAMPLE);
    if (r->shape == RDNA_CUBE)
        add_direction(c);
    else
        add_rows(c, IR_F32, shapes[r->shape].coordinates, r->coordinates);
    if (r->op == RDNA_IMAGE_GET_LOD)
        return;
    add_offset(c, dimensions);
    if (r->op == RDNA_IMAGE_GATHER) {
        c->signature.imm[2] = __builtin_ctz(r->channels | 1u << 3);
    } else if (r->gradients[0][0]) {
        add_rows(c, IR_F32, dimensions, r->gradients[0]);
        add_rows(c, IR_F32, dimensions, r->gradients[1]);
    } else {
        add_rows(c, IR_F32, 1, r->level ? &r->level : &r->bias);
    }
    if (r->reference)
        add_rows(c, IR_F32, 1, &r->reference);
    if (r->min_lod)
        add_rows(c, IR_F32, 1, &r->min_lod);
    c->signature.imm[1] = (r->reference ? IR_SAMPLE_REFERENCE : 0) | (r->min_lod ? IR_SAMPLE_MIN_LOD : 0);
}

/* The hardware has one load for sampled and storage images. Only a fetch applies the view's swizzle, which
 * for a storage image is the identity. */
static void set_up_load(call *c)
{
    const rdna_image_request *r = c->request;
    unsigned count = shapes[r->shape].coordinates;
    bool has_samples = r->shape >= RDNA_2D_MSAA;
    begin(c, has_samples ? IR_OP_FETCH_SAMPLE : IR_OP_FETCH);
    add_rows(c, IR_I32, count, r->coordinates);
    add_rows(c, IR_I32, 1, has_samples ? &r->coordinates[count] : &r->level);
}

/* The operands of a 64-bit atomic are pairs of rows. */
static void add_operand(call *c, ir_type type, unsigned index)
{
    unsigned words = ir_type_size(type) / sizeof(uint32_t);
    uint32_t *lanes = row(c, add_source(c, type));
    for (unsigned i = 0; i < c->request->lanes * words; i++)
        lanes[i] = c->request->data[index * words + i % words][i / words];
}

static bool set_up_write(call *c)
{
    const rdna_image_request *r = c->request;
    begin(c, r->op == RDNA_IMAGE_STORE ? IR_OP_STORE_IMAGE : IR_OP_ATOMIC_IMAGE);
    add_rows(c, IR_I32, 4, r->coordinates);
    if (r->op == RDNA_IMAGE_STORE) {
        c->signature.type = IR_VOID;
        add_rows(c, IR_I32, 4, (const uint32_t *[]){r->data[0], r->data[1], r->data[2], r->data[3]});
        return true;
    }
    ir_combiner combiner = 0;
    while (combiner <= IR_COMBINE_COMPARE_EXCHANGE && strcmp(amd_atomic_name(combiner) ?: "", r->atomic) != 0)
        combiner++;
    unsigned words = __builtin_popcount(r->channels) >> (combiner == IR_COMBINE_COMPARE_EXCHANGE);
    c->signature.imm[0] = combiner;
    c->signature.type = words == 2 ? IR_I64 : IR_I32;
    add_operand(c, c->signature.type, 0);
    add_operand(c, c->signature.type, 1);
    return combiner <= IR_COMBINE_COMPARE_EXCHANGE;
}

static void set_up_size(call *c)
{
    begin(c, IR_OP_IMAGE_SIZE);
    if (c->request->shape == RDNA_CUBE) /* the hardware counts faces */
        c->signature.imm[0] = IR_IMAGE_ARRAYED + IR_IMAGE_2D;
    add_rows(c, IR_I32, 1, &c->request->level);
}

static void take_results(call *c, rdna_image_request *request)
{
    const raster_view *view = descriptor_at(request->image)->view;
    for (unsigned lane = 0; lane < request->lanes; lane++) {
        for (unsigned i = 0; i < 4; i++)
            request->data[i][lane] = c->signature.type == IR_I64 ? ((uint32_t *)row(c, 0))[2 * lane + i % 2]
                                                                 : ((uint32_t *)row(c, i))[lane];
        if (request->op == RDNA_IMAGE_GET_SIZE)
            request->data[3][lane] = view ? view->image.level_count : 0;
    }
}

bool raster_run_image_request(const raster_uniforms *uniforms, rdna_image_request *request)
{
    call c;
    c.uniforms = uniforms;
    c.request = request;
    if (request->op <= RDNA_IMAGE_GET_LOD)
        set_up_sample(&c);
    else if (request->op == RDNA_IMAGE_GET_SIZE)
        set_up_size(&c);
    else if (request->op == RDNA_IMAGE_LOAD)
        set_up_load(&c);
    else if (!set_up_write(&c))
        return false;
    run(&c);
    take_results(&c, request);
    return true;
}
