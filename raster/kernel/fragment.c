/* The fragment kernel: interpolation, the shader, any depth test that depends on it, and blending. A wave
 * takes its quads from a list, so it may hold parts of several triangles. Uncovered lanes run too, as
 * helpers. */
#include "raster/kernel/frame.h"
#include "raster/kernel/pixel.h"
#include "raster/kernel/texel.h"

enum {
    PLANE_Z,
    PLANE_INVERSE_W,
    PLANE_WEIGHTS
};

typedef struct fragment_stage {
    raster_pixels pixels;
    ir_instr *weights[2]; /* of the second and third vertex, with perspective */
    ir_instr *may_end;    /* a variable */
} fragment_stage;

static ir_instr *load_varying(const raster_pixels *p, ir_type type, unsigned vertex, unsigned index)
{
    ir_builder *b = p->b;
    ir_instr *address =
        raster_read(b, IR_I64, p->triangles, p->triangle, offsetof(raster_triangle, varyings[vertex]));
    return ir_extract(b, raster_read(b, ir_type_vector(type, 4), address, NULL, index / 4 * 16), index % 4);
}

static ir_instr *interpolate(const raster_frame *frame, const fragment_stage *stage, ir_type type,
                             unsigned index, ir_interpolation how)
{
    const raster_pixels *p = &stage->pixels;
    ir_builder *b = p->b;
    if (index == RASTER_NO_VARYING)
        return ir_const_bits(b, type, 0);
    ir_instr *first = load_varying(p, type, 0, index), *value = first;
    for (unsigned v = 1; v < 3 && how != IR_FLAT && type == IR_F32; v++) {
        ir_instr *weight = stage->weights[v - 1];
        if (how == IR_NO_PERSPECTIVE)
            weight = ir_fmul(b, p->planes[PLANE_WEIGHTS + v - 1],
                             load_varying(p, IR_F32, v, frame->source->linkage->w_varying));
        value = ir_ffma(b, ir_fsub(b, load_varying(p, IR_F32, v, index), first), weight, value);
    }
    return value;
}

static ir_instr *load_input(raster_frame *frame, const fragment_stage *stage, const ir_instr *load)
{
    const uint8_t *indices = &frame->source->linkage->varyings[load->imm[0]][load->imm[1]];
    ir_instr *values[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(load->type); c++)
        values[c] = interpolate(frame, stage, ir_type_scalar(load->type), indices[c], load->imm[2]);
    return ir_vec(&frame->b, ir_type_count(load->type), values);
}

static ir_instr *pixel_centre(ir_builder *b, ir_instr *in_tile, ir_instr *tile)
{
    return ir_fadd(b, ir_i2f(b, IR_F32, in_tile), ir_fadd(b, ir_i2f(b, IR_F32, tile), ir_f32(b, 0.5f)));
}

static ir_instr *load_builtin(ir_builder *b, const fragment_stage *stage, ir_builtin builtin)
{
    const raster_pixels *p = &stage->pixels;
    if (builtin == IR_BUILTIN_FRONT_FACING) {
        ir_instr *front =
            raster_read(b, IR_I32, p->triangles, p->triangle, offsetof(raster_triangle, front_facing));
        return ir_ine(b, front, ir_i32(b, 0));
    }
    if (builtin == IR_BUILTIN_POINT_COORD) /* a point's corners have their coordinates as weights */
        return ir_vec(b, 2, stage->weights);
    ir_instr *x = pixel_centre(b, p->x, raster_fragment_param(b, IR_I32, tile_x));
    ir_instr *y = pixel_centre(b, p->y, raster_fragment_param(b, IR_I32, tile_y));
    return ir_vec(b, 4, (ir_instr *[]){x, y, p->planes[PLANE_Z], p->planes[PLANE_INVERSE_W]});
}

static ir_instr *fragment_op(raster_frame *frame, const ir_instr *instr, void *context)
{
    const fragment_stage *stage = context;
    ir_builder *b = &frame->b;
    switch (instr->op) {
    case IR_OP_LOAD_INPUT:
        return load_input(frame, stage, instr);
    case IR_OP_LOAD_BUILTIN:
        return load_builtin(b, stage, instr->imm[0]);
    case IR_OP_IS_HELPER:
        return ir_get(b, IR_BOOL, frame->is_helper);
    default:
        ir_set(b, frame->is_helper, ir_bool(b, true));
        if (instr->imm[0])
            ir_set(b, stage->may_end, ir_bool(b, true));
        return NULL;
    }
}

static bool is_final_discard(const ir_instr *instr)
{
    return instr->op == IR_OP_DISCARD && instr->imm[0];
}

static bool holds_final_discard(const ir_instr *loop)
{
    ir_foreach_nested (instr, loop) {
        if (is_final_discard(instr))
            return true;
    }
    return false;
}

/* A discarded lane runs on, to keep its quad's derivatives right, but only as far as the next loop: the
 * shader may rely on the discard for that loop to end. */
static void end_lanes_at_loops(const raster_frame *frame, ir_instr *may_end)
{
    bool is_past_discard = false;
    ir_foreach_nested (instr, frame->shader) {
        is_past_discard |= is_final_discard(instr);
        if (instr->op != IR_OP_LOOP)
            continue;
        ir_builder b = ir_builder_before(frame->b.fn, instr);
        if (holds_final_discard(instr))
            b.cursor = ir_at_start(ir_body(instr));
        else if (!is_past_discard)
            continue;
        ir_break_if(&b, ir_get(&b, IR_BOOL, may_end), frame->shader);
    }
}

/* A lane that runs on after a final discard counts as inactive in ballots, reductions and scans. */
static void leave_out_ended_lanes(const raster_frame *frame, ir_instr *may_end)
{
    ir_foreach_nested (instr, frame->shader) {
        if (instr->op != IR_OP_BALLOT && instr->op != IR_OP_REDUCE && instr->op != IR_OP_SCAN)
            continue;
        ir_builder b = ir_builder_before(frame->b.fn, instr);
        ir_instr *value = ir_source(instr, 0);
        uint64_t nothing = instr->op == IR_OP_BALLOT ? 0 : ir_combiner_identity(instr->imm[0], value->type);
        ir_set_source(
            instr, 0,
            ir_select(&b, ir_get(&b, IR_BOOL, may_end), ir_const_bits(&b, value->type, nothing), value));
    }
}

static void write_colors(raster_frame *frame, const raster_pixels *p, ir_instr *mask)
{
    for (unsigned i = 0; i < RASTER_MAX_COLOR_TARGETS; i++) {
        const raster_target_key *target = &frame->source->key->fragment.targets[i];
        if (!target->format)
            continue;
        ir_instr *color[4];
        for (unsigned c = 0; c < 4; c++)
            color[c] = raster_frame_output(frame, frame->outputs[i],
                                           raster_value_type(raster_format_get(target->format)), c);
        raster_write_color(p, target, raster_fragment_param(p->b, IR_I64, colors[i]), frame->uniforms, color,
                           mask);
    }
}

static void shade_wave(raster_frame *frame, fragment_stage *stage, ir_instr *mask)
{
    ir_builder *b = &frame->b;
    const raster_pixels *p = &stage->pixels;
    const raster_shader *shader = frame->source->shader;
    const raster_depth_key *depth = &frame->source->key->fragment.depth;
    ir_instr *z = p->planes[PLANE_Z], *wave = ir_begin_scope(b);
    /* A shader with effects runs for hidden pixels too. */
    bool tests_first = !shader->writes_depth && !shader->writes_buffers;
    if (depth->format && tests_first) {
        mask = ir_and(b, mask, raster_test_depth(p, depth, z));
        ir_break_if(b, ir_not(b, raster_any(b, mask)), wave);
    }

    ir_instr *w = ir_fdiv(b, ir_f32(b, 1), p->planes[PLANE_INVERSE_W]);
    for (unsigned i = 0; i < 2; i++)
        stage->weights[i] = ir_fmul(b, p->planes[PLANE_WEIGHTS + i], w);
    frame->is_helper = ir_variable(b, ir_not(b, mask));
    stage->may_end = ir_variable(b, ir_bool(b, false));
    if (shader->discards)
        end_lanes_at_loops(frame, stage->may_end);
    if (shader->discards && shader->observes_wave)
        leave_out_ended_lanes(frame, stage->may_end);
    raster_frame_run_shader(frame, fragment_op, stage);
    mask = shader->discards ? ir_not(b, ir_get(b, IR_BOOL, frame->is_helper)) : mask;

    if (shader->writes_depth)
        z = raster_frame_output(frame, frame->builtin_outputs[IR_BUILTIN_FRAG_DEPTH], IR_F32, 0);
    if (depth->format && !tests_first)
        mask = ir_and(b, mask, raster_test_depth(p, depth, z));
    raster_write_depth(p, depth, z, mask);
    write_colors(frame, p, mask);
    ir_end(b, wave);
}

ir_module *raster_build_fragment_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    raster_frame frame;
    raster_frame_begin(&frame, a, scratch, source, "fragment");
    ir_builder *b = &frame.b;
    ir_instr *count = raster_fragment_param(b, IR_I32, count), *first = raster_begin_count(b);

    /* The last wave is filled up with copies of the last quad, which write nothing, and which are
     * inactive in a shader that could see them. */
    ir_instr *index = ir_iadd(b, first, raster_nullary(b, IR_OP_QUAD_ID));
    ir_instr *offset =
        raster_mul_imm(b, ir_umin(b, index, raster_add_imm(b, count, -1)), sizeof(raster_quad));
    ir_instr *quad =
        raster_read(b, ir_type_vector(IR_I32, 2), raster_fragment_param(b, IR_I64, quads), offset, 0);
    fragment_stage stage = {.pixels = raster_locate_pixels(b, quad)};
    frame.records = raster_fragment_param(b, IR_I64, records);
    frame.invocation = ir_iadd(b, raster_mul_imm(b, first, 4), raster_nullary(b, IR_OP_LANE_ID));
    ir_instr *exists = ir_ilt(b, index, count);
    if (source->shader->observes_wave)
        raster_frame_limit_lanes(&frame, exists);
    shade_wave(&frame, &stage, ir_and(b, stage.pixels.is_covered, exists));

    raster_end_count(b, first, ir_ushr(b, raster_nullary(b, IR_OP_WAVE_WIDTH), ir_i32(b, 2)), count);
    return raster_frame_end(&frame);
}
