/* The SPIR-V reader's driver: reads the header and the declarations, translates the functions, builds the
 * entry function, and validates the result. */
#include "ir/spirv/flow.h"
#include "ir/spirv/memory.h"
#include "ir/text/diagnose.h"

enum {
    HEADER_VERSION = 1, /* the indices of words in the header */
    HEADER_ID_BOUND = 3,
    HEADER_WORDS = 5,
    MAJOR_VERSION_SHIFT = 16,
    MINOR_VERSION_SHIFT = 8,
    OLDEST_VERSION = 0x10000,
    NEWEST_VERSION = 0x10600,
    MAX_ID_BOUND = 0x3fffff, /* the specification's own limit */
    MAX_INVOCATIONS = 1 << 16,
};

static void read_header(spirv_reader *r)
{
    const uint32_t *words = r->source->words;
    spirv_require(r, r->source->word_count && words[0] == SpvMagicNumber, "this is not a SPIR-V module");
    spirv_require(r, r->source->word_count > HEADER_WORDS, "the SPIR-V module is cut off");
    spirv_require(r, words[HEADER_VERSION] >= OLDEST_VERSION && words[HEADER_VERSION] <= NEWEST_VERSION,
                  "SPIR-V %u.%u is not supported; 1.0 to 1.6 are",
                  words[HEADER_VERSION] >> MAJOR_VERSION_SHIFT,
                  words[HEADER_VERSION] >> MINOR_VERSION_SHIFT & 0xff);
    spirv_require(r, words[HEADER_ID_BOUND] <= MAX_ID_BOUND, "the SPIR-V module has too many ids (%u)",
                  words[HEADER_ID_BOUND]);
    r->id_bound = words[HEADER_ID_BOUND];
    r->ids = arena_array(r->scratch, spirv_id *, r->id_bound);
    r->is_decorated = arena_array(r->scratch, bool, r->id_bound);
}

static void read_declarations(spirv_reader *r)
{
    ir_module *constants = ir_module_create(r->scratch, r->scratch, IR_STAGE_KERNEL);
    r->b = ir_builder_at_end(ir_function_create(constants, "constants"));
    for (size_t offset = HEADER_WORDS; offset < r->source->word_count; offset = r->in.end) {
        spirv_decode(r, offset);
        if (r->in.code == SpvOpFunction)
            spirv_scan_function(r);
        else
            spirv_run(r, SPIRV_IN_MODULE);
    }
    r->in = (spirv_instr){0};
    r->b.source_location = (ir_source_location){0};
}

static void check_entry(spirv_reader *r)
{
    const char *name = r->source->entry_name;
    if (!r->entry.function && name)
        spirv_fail(r, "the SPIR-V module has no entry point \"%s\" for this stage", name);
    spirv_require(r, r->entry.function, "the SPIR-V module has no entry point");
    spirv_require(r, spirv_slot(r, r->entry.function)->kind == SPIRV_ID_FUNCTION,
                  "the SPIR-V module lacks its entry point's function; it may be cut off");
}

static void read_workgroup_size(spirv_reader *r)
{
    uint32_t *size = r->module->info.workgroup_size;
    uint64_t invocations = 1;
    for (unsigned i = 0; i < 3; i++) {
        if (r->entry.size_constant)
            size[i] = (uint32_t)spirv_integer_constant(r, r->entry.size_constant)->bits[i];
        else if (r->entry.size_ids)
            size[i] = (uint32_t)spirv_integer_constant(r, r->entry.size_ids[i])->bits[0];
        invocations *= MIN(size[i], MAX_INVOCATIONS + 1);
    }
    spirv_require(r, invocations && invocations <= MAX_INVOCATIONS,
                  "the workgroup size %ux%ux%u is out of range", size[0], size[1], size[2]);
}

/* A function of its own, so that no local that the jump could clobber is used after it. */
static bool read_module(spirv_reader *r)
{
    if (setjmp(r->on_error) != 0)
        return false;
    read_header(r);
    spirv_index_ops(r);
    spirv_start_listing(r);
    read_declarations(r);
    check_entry(r);
    if (r->module->info.stage == IR_STAGE_COMPUTE)
        read_workgroup_size(r);
    spirv_build_entry(r, spirv_translate_functions(r));
    if (!r->writes_buffers) {
        array_foreach (load, &r->storage_loads)
            (*load)->flags |= IR_READ_ONLY;
    }
    spirv_resolve_choices(r);
    return true;
}

static spirv_reader *create_reader(arena *a, arena *scratch, const ir_spirv_source *source, tw_error *error)
{
    spirv_reader *r = arena_new(scratch, spirv_reader);
    r->source = source;
    r->scratch = scratch;
    r->error = error;
    r->module = ir_module_create(a, scratch, source->stage);
    if (source->profile)
        r->module->profile = source->profile;
    ir_function_create(r->module, "entry");
    return r;
}

/* Nested joins give the optimizer more to work with, and so may fuse other products than joins in a row do.
 * Rows are therefore used only for a module that cannot be read without them. */
ir_module *ir_read_spirv(arena *a, arena *scratch, const ir_spirv_source *source, tw_error *error)
{
    spirv_reader *r = create_reader(a, scratch, source, error);
    bool is_read = read_module(r);
    if (!is_read && r->is_too_deep) {
        r = create_reader(a, scratch, source, error);
        r->puts_joins_in_rows = true;
        is_read = read_module(r);
    }
    return is_read && ir_validate(r->module, error) ? r->module : NULL;
}
