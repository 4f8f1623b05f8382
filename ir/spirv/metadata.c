/* Reads a SPIR-V module's metadata: entry points, execution modes, names, source lines and decorations. */
#include "ir/shader/interface.h"
#include "ir/spirv/reader.h"

typedef struct decoration_key {
    uint32_t id;
    int member;
    SpvDecoration decoration;
} decoration_key;

const uint32_t *spirv_decoration(const spirv_reader *r, uint32_t id, int member, SpvDecoration decoration)
{
    if (id < r->id_bound && !r->is_decorated[id])
        return NULL;
    decoration_key key = {id, member, decoration};
    return hash_map_get(&r->decorations, &key, sizeof key);
}

uint32_t spirv_require_decoration(spirv_reader *r, uint32_t id, int member, SpvDecoration decoration,
                                  const char *name)
{
    const uint32_t *literal = spirv_decoration(r, id, member, decoration);
    spirv_require(r, literal, "%%%u lacks its %s decoration", id, name);
    return *literal;
}

static void decorate(spirv_reader *r, decoration_key key, uint32_t literal)
{
    if (key.id < r->id_bound)
        r->is_decorated[key.id] = true;
    r->declares_volatile |=
        key.decoration == SpvDecorationVolatile || key.decoration == SpvDecorationCoherent;
    *hash_map_slot(r->scratch, &r->decorations, &key, sizeof key) =
        arena_copy(r->scratch, &literal, sizeof literal);
}

static void read_decoration(spirv_reader *r)
{
    bool of_member = r->in.code == SpvOpMemberDecorate;
    uint32_t literal = of_member ? 3 : 2;
    decoration_key key = {spirv_word(r, 0), of_member ? (int)spirv_word(r, 1) : SPIRV_WHOLE,
                          spirv_word(r, literal - 1)};
    decorate(r, key, literal < r->in.count ? spirv_word(r, literal) : 0);
}

static void read_group_decoration(spirv_reader *r)
{
    bool of_members = r->in.code == SpvOpGroupMemberDecorate;
    for (uint32_t i = 1; i < r->in.count; i += 1 + of_members) {
        decoration_key key = {spirv_word(r, i), of_members ? (int)spirv_word(r, i + 1) : SPIRV_WHOLE, 0};
        /* The reader asks for no later decoration. */
        for (; key.decoration <= SpvDecorationNoContraction; key.decoration++) {
            const uint32_t *literal = spirv_decoration(r, spirv_word(r, 0), SPIRV_WHOLE, key.decoration);
            if (literal)
                decorate(r, key, *literal);
        }
    }
}

static void read_entry_point(spirv_reader *r)
{
    static const ir_stage stages[] = {
        [SpvExecutionModelVertex] = IR_STAGE_VERTEX,
        [SpvExecutionModelTessellationControl] = IR_STAGE_TESS_CONTROL,
        [SpvExecutionModelTessellationEvaluation] = IR_STAGE_TESS_EVALUATION,
        [SpvExecutionModelGeometry] = IR_STAGE_GEOMETRY,
        [SpvExecutionModelFragment] = IR_STAGE_FRAGMENT,
        [SpvExecutionModelGLCompute] = IR_STAGE_COMPUTE,
    };
    uint32_t model = spirv_word(r, 0);
    ir_stage stage = model < COUNT_OF(stages) ? stages[model] : IR_STAGE_KERNEL;
    const char *name = spirv_string(r, 2), *wanted = r->source->entry_name;
    if (r->entry.function || (wanted && (stage != r->source->stage || strcmp(name, wanted) != 0)))
        return;
    spirv_require(r, stage != IR_STAGE_KERNEL, "mesh, ray tracing and OpenCL shaders are not supported");

    uint32_t first = 3 + (uint32_t)(strlen(name) / sizeof(uint32_t));
    r->module->info.stage = stage;
    r->entry.function = spirv_word(r, 1);
    r->entry.interface = r->in.operands + first;
    r->entry.interface_count = r->in.count - first;
}

/* The modes of tessellation and geometry shaders that have no operand. */
static void read_primitive_mode(ir_shader_info *info, SpvExecutionMode code)
{
    static const struct {
        SpvExecutionMode code;
        ir_mode mode;
        uint32_t value;
    } meanings[] = {
        {SpvExecutionModeTriangles, IR_MODE_DOMAIN, IR_DOMAIN_TRIANGLES},
        {SpvExecutionModeQuads, IR_MODE_DOMAIN, IR_DOMAIN_QUADS},
        {SpvExecutionModeIsolines, IR_MODE_DOMAIN, IR_DOMAIN_ISOLINES},
        {SpvExecutionModeSpacingEqual, IR_MODE_SPACING, IR_SPACING_EQUAL},
        {SpvExecutionModeSpacingFractionalEven, IR_MODE_SPACING, IR_SPACING_FRACTIONAL_EVEN},
        {SpvExecutionModeSpacingFractionalOdd, IR_MODE_SPACING, IR_SPACING_FRACTIONAL_ODD},
        {SpvExecutionModeVertexOrderCw, IR_MODE_WINDING, IR_WINDING_CLOCKWISE},
        {SpvExecutionModeVertexOrderCcw, IR_MODE_WINDING, IR_WINDING_COUNTER_CLOCKWISE},
        {SpvExecutionModePointMode, IR_MODE_POINTS, 1},
        {SpvExecutionModeOutputPoints, IR_MODE_OUTPUT_SIZE, 1},
        {SpvExecutionModeOutputLineStrip, IR_MODE_OUTPUT_SIZE, 2},
        {SpvExecutionModeOutputTriangleStrip, IR_MODE_OUTPUT_SIZE, 3},
    };
    /* A geometry shader's Triangles names its input, which the draw's topology says too. */
    if (code == SpvExecutionModeTriangles && info->stage == IR_STAGE_GEOMETRY)
        return;
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (meanings[i].code == code)
            info->modes[meanings[i].mode] = meanings[i].value;
    }
}

static void read_execution_mode(spirv_reader *r)
{
    static const uint32_t to_nearest = SpvFPRoundingModeRTE;
    if (spirv_word(r, 0) != r->entry.function)
        return;
    switch (spirv_word(r, 1)) {
    case SpvExecutionModeLocalSize:
        for (unsigned i = 0; i < 3; i++)
            r->module->info.workgroup_size[i] = spirv_word(r, 2 + i);
        break;
    case SpvExecutionModeLocalSizeId:
        spirv_word(r, 4);
        r->entry.size_ids = &r->in.operands[2];
        break;
    case SpvExecutionModeOutputVertices:
        r->module->info.modes[IR_MODE_OUTPUT_VERTICES] = spirv_word(r, 2);
        break;
    case SpvExecutionModeInvocations:
        r->module->info.modes[IR_MODE_INVOCATIONS] = spirv_word(r, 2);
        break;
    case SpvExecutionModeXfb:
        r->entry.has_feedback = true;
        break;
    case SpvExecutionModeEarlyFragmentTests:
        r->module->info.early_fragment_tests = true;
        break;
    case SpvExecutionModeSignedZeroInfNanPreserve:
    case SpvExecutionModeFPFastMathDefault: /* it allows liberties, and none has to be taken */
        r->is_precise = true;
        break;
    case SpvExecutionModeRoundingModeRTE:
        r->rounding = &to_nearest;
        break;
    case SpvExecutionModeDenormFlushToZero:
    case SpvExecutionModeRoundingModeRTZ:
        spirv_fail(r, "there is no support for flushing denormals or rounding toward zero");
    default:
        read_primitive_mode(&r->module->info, spirv_word(r, 1));
        break;
    }
}

static void read_text(spirv_reader *r)
{
    spirv_id_kind kind = r->in.code == SpvOpString ? SPIRV_ID_STRING : SPIRV_ID_IMPORT;
    const char *text = spirv_string(r, 1);
    spirv_define(r, spirv_word(r, 0), kind)->text = text;
}

static void read_name(spirv_reader *r)
{
    const char *name = spirv_string(r, 1);
    spirv_slot(r, spirv_word(r, 0))->name = name;
}

static void read_line(spirv_reader *r)
{
    spirv_id *file = spirv_find(r, spirv_word(r, 0), SPIRV_ID_STRING);
    if (!file->file) {
        array_push(r->module->arena, &r->module->files, arena_strdup(r->module->arena, file->text));
        file->file = (uint32_t)r->module->files.count;
    }
    r->b.source_location = (ir_source_location){file->file - 1, spirv_word(r, 1)};
}

static void read_no_line(spirv_reader *r)
{
    r->b.source_location = (ir_source_location){0};
}

/* The whole shader is the critical section, so the two ends only keep accesses from moving past them. */
static void read_interlock(spirv_reader *r)
{
    r->module->info.interlocks = true;
    ir_emit_imm(&r->b, IR_OP_FENCE, IR_VOID, IR_SCOPE_WORKGROUP);
}

static void read_capability(spirv_reader *r)
{
    r->has_float_controls |= spirv_word(r, 0) == SpvCapabilityFloatControls2;
}

static void ignore(spirv_reader *r)
{
    (void)r;
}

/* No capability or extension is checked: a feature is refused where it is used, which has a line. */
const spirv_op spirv_metadata_ops[] = {
    SPIRV_OP(Nop, SPIRV_ANYWHERE, .statement = ignore),
    SPIRV_OP(Line, SPIRV_ANYWHERE, .statement = read_line),
    SPIRV_OP(NoLine, SPIRV_ANYWHERE, .statement = read_no_line),
    SPIRV_STATEMENT(AssumeTrueKHR, ignore),
    SPIRV_STATEMENT(BeginInvocationInterlockEXT, read_interlock),
    SPIRV_STATEMENT(EndInvocationInterlockEXT, read_interlock),
    SPIRV_DECLARATION(Capability, read_capability),
    SPIRV_DECLARATION(Extension, ignore),
    SPIRV_DECLARATION(ExtInstImport, read_text),
    SPIRV_DECLARATION(MemoryModel, ignore),
    SPIRV_DECLARATION(EntryPoint, read_entry_point),
    SPIRV_DECLARATION(ExecutionMode, read_execution_mode),
    SPIRV_DECLARATION(ExecutionModeId, read_execution_mode),
    SPIRV_DECLARATION(String, read_text),
    SPIRV_DECLARATION(Source, ignore),
    SPIRV_DECLARATION(SourceContinued, ignore),
    SPIRV_DECLARATION(SourceExtension, ignore),
    SPIRV_DECLARATION(ModuleProcessed, ignore),
    SPIRV_DECLARATION(Name, read_name),
    SPIRV_DECLARATION(MemberName, spirv_read_member_name),
    SPIRV_DECLARATION(Decorate, read_decoration),
    SPIRV_DECLARATION(MemberDecorate, read_decoration),
    SPIRV_DECLARATION(DecorateId, ignore),
    SPIRV_DECLARATION(DecorateString, ignore),
    SPIRV_DECLARATION(MemberDecorateString, ignore),
    SPIRV_DECLARATION(DecorationGroup, ignore),
    SPIRV_DECLARATION(GroupDecorate, read_group_decoration),
    SPIRV_DECLARATION(GroupMemberDecorate, read_group_decoration),
    {0},
};
