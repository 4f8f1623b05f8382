/* The ELF loader. It does the linker's work too, so that LLVM's output runs as it is. */
#include "jit/gpu/sim/object.h"

#include <elf.h>

#include "jit/gpu/sim/number.h"
#include "jit/gpu/sim/syntax.h"

enum {
    MACHINE_AMDGPU = 224,
    IMAGE_ALIGNMENT = 4096,
    MAX_IMAGE_SIZE = 1 << 28,
    MAX_SHARED_SIZE = 1 << 16,
    MAX_PRIVATE_SIZE = 1 << 18,
    MAX_ARGUMENT_SIZE = 1 << 20,
    DYNAMIC_STACK_SIZE = 1 << 14,
};

/* gfx1100 to gfx1103 and gfx11-generic, as e_flags numbers them. */
static const uint8_t PROCESSORS[] = {0x41, 0x46, 0x47, 0x44, 0x54};

typedef struct relocation_rule {
    unsigned type, size, shift;
    bool relative;      /* the value is relative to the address being patched */
    bool through_table; /* refers to a slot that holds the symbol's address */
} relocation_rule;

static const relocation_rule RELOCATIONS[] = {
    {.type = 1, .size = 4},                                                       /* ABS32_LO */
    {.type = 2, .size = 4, .shift = 32},                                          /* ABS32_HI */
    {.type = 3, .size = 8},                                                       /* ABS64 */
    {.type = 4, .size = 4, .relative = true},                                     /* REL32 */
    {.type = 5, .size = 8, .relative = true},                                     /* REL64 */
    {.type = 8, .size = 4, .relative = true, .through_table = true},              /* GOTPCREL32_LO */
    {.type = 9, .size = 4, .shift = 32, .relative = true, .through_table = true}, /* GOTPCREL32_HI */
    {.type = 10, .size = 4, .relative = true},                                    /* REL32_LO */
    {.type = 11, .size = 4, .shift = 32, .relative = true},                       /* REL32_HI */
    {.type = 13, .size = 8}, /* RELATIVE64, whose null symbol stands for the start of the image */
};

typedef struct descriptor {
    uint32_t shared_size, private_size, argument_size, reserved;
    int64_t entry_offset;
    uint32_t more_reserved[5];
    uint32_t resources3, resources1, resources2;
    uint16_t properties, preload;
    uint32_t last_reserved;
} descriptor;

typedef struct loader {
    arena *memory;
    const uint8_t *file; /* an aligned copy */
    size_t file_size;
    bool linked;
    Elf64_Shdr *sections; /* sh_addr is an offset in the image */
    unsigned section_count;
    uint8_t *image;
    size_t image_size;
    rdna_object *object;
    tw_error *error;
} loader;

static bool fits(uint64_t offset, uint64_t size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}

static bool damaged(const loader *l, const char *what)
{
    return error_set(l->error, "the code object is damaged: bad %s", what);
}

static bool read_headers(loader *l)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)l->file;
    if (l->file_size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != MACHINE_AMDGPU)
        return error_set(l->error, "not an AMDGPU code object");
    if (!memchr(PROCESSORS, (uint8_t)header->e_flags, sizeof PROCESSORS))
        return error_set(l->error, "the code object is not for RDNA3 (gfx1100 to gfx1103)");

    l->linked = header->e_type != ET_REL;
    l->section_count = header->e_shnum;
    size_t size = l->section_count * sizeof(Elf64_Shdr);
    if (size == 0 || !fits(header->e_shoff, size, l->file_size))
        return damaged(l, "section table");
    l->sections = arena_copy(l->memory, l->file + header->e_shoff, size);
    for (const Elf64_Shdr *s = l->sections; s < l->sections + l->section_count; s++) {
        bool is_table = s->sh_type == SHT_SYMTAB || s->sh_type == SHT_DYNSYM || s->sh_type == SHT_RELA ||
                        s->sh_type == SHT_REL;
        if ((s->sh_type != SHT_NOBITS && !fits(s->sh_offset, s->sh_size, l->file_size)) ||
            (is_table && (s->sh_offset % 8 != 0 || s->sh_link >= l->section_count)))
            return damaged(l, "section");
    }
    return true;
}

/* The slots for relocations that go through a table come after the sections, and lie within reach of them. */
static bool place_sections(loader *l)
{
    for (Elf64_Shdr *s = l->sections; s < l->sections + l->section_count; s++) {
        if (!(s->sh_flags & SHF_ALLOC))
            continue;
        if (!l->linked)
            s->sh_addr = align_up(l->image_size, IMAGE_ALIGNMENT);
        if (!fits(s->sh_addr, s->sh_size, MAX_IMAGE_SIZE))
            return damaged(l, "section size");
        l->image_size = MAX(l->image_size, s->sh_addr + s->sh_size);
    }
    l->image_size = align_up(l->image_size, sizeof(uint64_t));
    size_t table_size = l->file_size / sizeof(Elf64_Sym) * sizeof(uint64_t);
    void *block = arena_alloc(l->memory, 1, l->image_size + table_size + IMAGE_ALIGNMENT);
    l->image = (uint8_t *)align_up((uintptr_t)block, IMAGE_ALIGNMENT);
    array_push(l->memory, &l->object->sections, (rdna_region){l->image + l->image_size, table_size, true});

    uint64_t code_start = l->image_size, code_end = 0;
    for (const Elf64_Shdr *s = l->sections; s < l->sections + l->section_count; s++) {
        if (!(s->sh_flags & SHF_ALLOC))
            continue;
        if (s->sh_type != SHT_NOBITS)
            memcpy(l->image + s->sh_addr, l->file + s->sh_offset, s->sh_size);
        rdna_region region = {l->image + s->sh_addr, s->sh_size, !(s->sh_flags & SHF_WRITE)};
        array_push(l->memory, &l->object->sections, region);
        if (s->sh_flags & SHF_EXECINSTR) {
            code_start = MIN(code_start, s->sh_addr);
            code_end = MAX(code_end, s->sh_addr + s->sh_size);
        }
    }
    l->object->code = l->image + code_start;
    l->object->code_size = code_end > code_start ? code_end - code_start : 0;
    return true;
}

/* NULL if the section holds no such symbol. */
static const Elf64_Sym *symbol_at(const loader *l, const Elf64_Shdr *table, size_t index)
{
    if ((table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) ||
        index >= table->sh_size / sizeof(Elf64_Sym))
        return NULL;
    return (const Elf64_Sym *)(l->file + table->sh_offset) + index;
}

static const char *string_at(const loader *l, unsigned section, uint32_t offset)
{
    const Elf64_Shdr *strings = &l->sections[section];
    if (strings->sh_type != SHT_STRTAB || offset >= strings->sh_size)
        return "";
    const char *text = (const char *)l->file + strings->sh_offset + offset;
    return memchr(text, '\0', strings->sh_size - offset) ? text : "";
}

static const char *symbol_name(const loader *l, const Elf64_Shdr *table, const Elf64_Sym *symbol)
{
    return string_at(l, table->sh_link, symbol->st_name);
}

static bool symbol_address(const loader *l, const Elf64_Shdr *table, const Elf64_Sym *symbol,
                           uint64_t *address)
{
    *address = symbol->st_value;
    if (symbol->st_shndx == SHN_ABS)
        return true;
    bool is_null = symbol == symbol_at(l, table, 0);
    if (symbol->st_shndx >= l->section_count || (symbol->st_shndx == SHN_UNDEF && !is_null))
        return error_set(l->error, "the code object does not define %s", symbol_name(l, table, symbol));
    *address += (uintptr_t)l->image + (l->linked ? 0 : l->sections[symbol->st_shndx].sh_addr);
    return true;
}

/* A graphics shader's relocations have no addend of their own, and take what they patch as that. */
static bool relocate(const loader *l, const Elf64_Shdr *table, const Elf64_Rel *relocation, bool has_addend,
                     uint64_t base)
{
    unsigned type = ELF64_R_TYPE(relocation->r_info);
    const relocation_rule *rule = RELOCATIONS;
    while (rule->type != type) {
        if (++rule == RELOCATIONS + COUNT_OF(RELOCATIONS))
            return error_set(l->error, "the code object has a relocation of unknown type %u", type);
    }
    size_t index = ELF64_R_SYM(relocation->r_info);
    const Elf64_Sym *symbol = symbol_at(l, table, index);
    uint64_t offset = base + relocation->r_offset, value;
    if (!symbol || !fits(offset, rule->size, l->image_size))
        return damaged(l, "relocation");
    if (!symbol_address(l, table, symbol, &value))
        return false;

    if (rule->through_table) {
        uint64_t *slot = (uint64_t *)(l->image + l->image_size) + index;
        *slot = value;
        value = (uintptr_t)slot;
    }
    uint64_t addend = 0;
    memcpy(&addend, l->image + offset, rule->size);
    addend = has_addend ? (uint64_t)((const Elf64_Rela *)relocation)->r_addend
                        : (uint64_t)sign_extend(addend, 8 * rule->size);
    value += addend - (rule->relative ? (uintptr_t)(l->image + offset) : 0);
    value >>= rule->shift;
    memcpy(l->image + offset, &value, rule->size);
    return true;
}

static bool relocate_sections(const loader *l)
{
    for (const Elf64_Shdr *s = l->sections; s < l->sections + l->section_count; s++) {
        if (s->sh_type != SHT_RELA && s->sh_type != SHT_REL)
            continue;
        if (s->sh_info >= l->section_count)
            return damaged(l, "relocation section");
        const Elf64_Shdr *target = &l->sections[s->sh_info];
        if (!((l->linked ? s : target)->sh_flags & SHF_ALLOC))
            continue;
        bool has_addends = s->sh_type == SHT_RELA;
        size_t size = has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
        for (size_t at = 0; at + size <= s->sh_size; at += size) {
            if (!relocate(l, &l->sections[s->sh_link], (const Elf64_Rel *)(l->file + s->sh_offset + at),
                          has_addends, l->linked ? 0 : target->sh_addr))
                return false;
        }
    }
    return true;
}

/* A kernel's descriptor is the symbol NAME.kd, and a shader's code is NAME. */
static bool find_symbol(const loader *l, const char *name, const char *suffix, uint64_t *address)
{
    for (const Elf64_Shdr *table = l->sections; table < l->sections + l->section_count; table++) {
        const Elf64_Sym *symbol;
        for (size_t i = 0; (symbol = symbol_at(l, table, i)); i++) {
            const char *text = symbol_name(l, table, symbol);
            size_t length = strlen(text) - MIN(strlen(suffix), strlen(text));
            if (strcmp(text + length, suffix) == 0 &&
                (!name || (length == strlen(name) && !strncmp(text, name, length))))
                return symbol_address(l, table, symbol, address);
        }
    }
    return error_set(l->error, "the code object has no kernel%s%s", name ? " named " : "", name ? name : "");
}

typedef struct bit_range {
    unsigned first, count;
} bit_range;

/* Fields of a kernel descriptor. */
static const bit_range GRANULATED_WORKITEM_VGPR_COUNT = {0, 6};
static const bit_range FLOAT_MODE = {12, 8};
static const bit_range ENABLE_DX10_CLAMP = {21, 1};
static const bit_range ENABLE_IEEE_MODE = {23, 1};
static const bit_range FP16_OVFL = {26, 1};
static const bit_range USER_SGPR_COUNT = {1, 5};
static const bit_range ENABLE_SGPR_WORKGROUP = {7, 4};
static const bit_range ENABLE_VGPR_WORKITEM_ID = {11, 2};
static const bit_range ENABLE_SGPR_USER = {0, 7};
static const bit_range ENABLE_WAVEFRONT_SIZE32 = {10, 1};
static const bit_range USES_DYNAMIC_STACK = {11, 1};

static unsigned field(uint32_t word, bit_range bits)
{
    return word >> bits.first & bit_mask(bits.count);
}

static unsigned vector_count(uint32_t resources1, unsigned lanes)
{
    return MIN((field(resources1, GRANULATED_WORKITEM_VGPR_COUNT) + 1) * (lanes == 32 ? 8 : 4),
               RDNA_MAX_VECTORS);
}

static bool read_descriptor(const loader *l, uint64_t address)
{
    descriptor d;
    if (!fits(address - (uintptr_t)l->image, sizeof d, l->image_size))
        return damaged(l, "kernel descriptor");
    memcpy(&d, (const void *)address, sizeof d);
    if (d.shared_size > MAX_SHARED_SIZE || d.private_size > MAX_PRIVATE_SIZE ||
        d.argument_size > MAX_ARGUMENT_SIZE)
        return error_set(l->error,
                         "the kernel needs too much memory: %u bytes of LDS, %u of scratch, %u of arguments",
                         d.shared_size, d.private_size, d.argument_size);
    if (field(d.resources1, FP16_OVFL))
        return error_set(l->error, "the kernel asks for saturating f16 overflow, which is not simulated");

    rdna_object *o = l->object;
    o->entry = address + d.entry_offset;
    o->lanes = field(d.properties, ENABLE_WAVEFRONT_SIZE32) ? 32 : 64;
    o->vector_count = vector_count(d.resources1, o->lanes);
    o->mode = field(d.resources1, FLOAT_MODE) | field(d.resources1, ENABLE_DX10_CLAMP) * RDNA_MODE_CLAMP_NAN |
              field(d.resources1, ENABLE_IEEE_MODE) * RDNA_MODE_IEEE;
    o->shared_size = d.shared_size;
    o->private_size = d.private_size + field(d.properties, USES_DYNAMIC_STACK) * DYNAMIC_STACK_SIZE;
    o->argument_size = d.argument_size;
    o->user_scalars = field(d.properties, ENABLE_SGPR_USER);
    o->user_scalar_count = field(d.resources2, USER_SGPR_COUNT);
    o->system_scalars = field(d.resources2, ENABLE_SGPR_WORKGROUP);
    o->item_dimensions = field(d.resources2, ENABLE_VGPR_WORKITEM_ID) + 1;
    return true;
}

static void set_register(rdna_object *o, uint32_t address, uint32_t value)
{
    enum {
        SPI_SHADER_PGM_RSRC1_PS = 0xb028,
        SPI_SHADER_PGM_RSRC1_GS = 0xb228,
        SPI_PS_INPUT_ENA = 0x286cc,
        SPI_PS_INPUT_ADDR = 0x286d0,
        SPI_TMPRING_SIZE = 0x286e8,
        SCRATCH_UNIT = 256 /* bytes of a wave */
    };
    static const bit_range WAVESIZE = {12, 15};
    if (address == SPI_SHADER_PGM_RSRC1_PS || address == SPI_SHADER_PGM_RSRC1_GS)
        o->vector_count = vector_count(value, o->lanes);
    else if (address == SPI_PS_INPUT_ENA)
        o->enabled_inputs = value;
    else if (address == SPI_PS_INPUT_ADDR)
        o->placed_inputs = value;
    else if (address == SPI_TMPRING_SIZE)
        o->private_size = field(value, WAVESIZE) * SCRATCH_UNIT / o->lanes;
}

/* The section holds pairs of a hardware register and its value. */
static bool read_config(const loader *l, const rdna_shader_state *state)
{
    rdna_object *o = l->object;
    o->lanes = state->lanes;
    o->mode = RDNA_MODE_CLAMP_NAN |
              (RDNA_MODE_KEEP_DENORMALS & ~(state->flushes_denormals ? RDNA_MODE_KEEP_F32_DENORMALS : 0));
    unsigned names = ((const Elf64_Ehdr *)l->file)->e_shstrndx;
    for (const Elf64_Shdr *s = l->sections; names < l->section_count && s < l->sections + l->section_count;
         s++) {
        if (s->sh_type != SHT_PROGBITS || strcmp(string_at(l, names, s->sh_name), ".AMDGPU.config") != 0)
            continue;
        uint32_t pair[2];
        for (size_t at = 0; at + sizeof pair <= s->sh_size; at += sizeof pair) {
            memcpy(pair, l->file + s->sh_offset + at, sizeof pair);
            set_register(o, pair[0], pair[1]);
        }
    }
    return o->vector_count || error_set(l->error, "the code object has no vertex or pixel shader");
}

bool rdna_read_object(arena *memory, const void *data, size_t size, const char *name,
                      const rdna_shader_state *state, rdna_object *object, tw_error *error)
{
    loader l = {.memory = memory, .file_size = size, .object = object, .error = error};
    l.file = size ? arena_copy(memory, data, size) : NULL;
    if (!read_headers(&l) || !place_sections(&l) || !relocate_sections(&l))
        return false;
    if (state)
        return read_config(&l, state) && find_symbol(&l, name, "", &object->entry);
    uint64_t address = 0;
    return find_symbol(&l, name, ".kd", &address) && read_descriptor(&l, address);
}
