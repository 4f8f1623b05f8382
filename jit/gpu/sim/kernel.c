/* Loading a kernel, and decoding it through LLVM's disassembler. */
#include "jit/gpu/sim/kernel.h"

#include <inttypes.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_INSTRUCTION_WORDS = 5
};

static void register_target(void)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
}

static bool load(rdna_kernel *kernel, const void *object, size_t size, const char *name,
                 const rdna_shader_state *state, tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    jmp_buf on_failure;
    if (setjmp(on_failure) != 0)
        return error_set(error, "out of memory while loading the code object");
    kernel->memory.on_failure = &on_failure;
    bool loaded = rdna_read_object(&kernel->memory, object, size, name, state, &kernel->object, error);
    if (loaded)
        kernel->decoded =
            arena_array(&kernel->memory, const rdna_instruction *_Atomic, kernel->object.code_size / 4 + 1);
    kernel->memory.on_failure = NULL;
    if (!loaded)
        return false;

    pthread_once(&once, register_target);
    const char *features = kernel->object.lanes == 32 ? "+wavefrontsize32" : "+wavefrontsize64";
    kernel->disassembler =
        LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", "gfx1100", features, NULL, 0, NULL, NULL);
    return kernel->disassembler || error_set(error, "LLVM has no disassembler for gfx1100");
}

static rdna_kernel *create(const void *object, size_t size, const char *name, const rdna_shader_state *state,
                           tw_error *error)
{
    rdna_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) {
        error_format(error, "out of memory");
        return NULL;
    }
    pthread_mutex_init(&kernel->decoding, NULL);
    if (load(kernel, object, size, name, state, error))
        return kernel;
    rdna_free(kernel);
    return NULL;
}

rdna_kernel *rdna_load(const void *object, size_t size, const char *name, tw_error *error)
{
    return create(object, size, name, NULL, error);
}

rdna_kernel *rdna_load_shader(const void *object, size_t size, const char *name, rdna_shader_state state,
                              tw_error *error)
{
    return create(object, size, name, &state, error);
}

void rdna_free(rdna_kernel *kernel)
{
    if (!kernel)
        return;
    if (kernel->disassembler)
        LLVMDisasmDispose(kernel->disassembler);
    pthread_mutex_destroy(&kernel->decoding);
    arena_free(&kernel->memory);
    free(kernel);
}

bool rdna_blame(uint64_t offset, const char *text, tw_error *error)
{
    return error_wrap(error, "offset 0x%" PRIx64 " (%s): ", offset, text);
}

static bool decode_part(const rdna_object *object, char *text, rdna_instruction *instruction, tw_error *error)
{
    rdna_syntax s = rdna_parse(text, object->vector_count, &instruction->timing.uses, error);
    if (!rdna_decode_arithmetic(&s, object->lanes, instruction) && !rdna_decode_memory(&s, instruction) &&
        !rdna_decode_control(&s, instruction) && !rdna_decode_lanes(&s, instruction) &&
        !rdna_decode_image(&s, instruction) && !rdna_decode_graphics(&s, instruction))
        return error_set(error, "unknown opcode %s", s.mnemonic);
    return rdna_finish_syntax(&s);
}

/* A dual issue is printed as two instructions with a separator. */
static bool decode_text(const rdna_object *object, char *text, rdna_instruction *instruction, tw_error *error)
{
    char *separator = strstr(text, "::");
    if (!separator)
        return decode_part(object, text, instruction, error);
    *separator = '\0';
    return decode_part(object, text, instruction, error) &&
           decode_part(object, separator + 2, instruction, error);
}

/* The top bit of each vector register's number in a VOP1, VOP2 or VOPC instruction, or 0 for any other. */
static uint32_t top_bits(uint32_t encoding)
{
    enum {
        VOPC = 0x3e,
        VOP1 = 0x3f,
        SOURCE_IS_VECTOR = 1 << 8
    };
    uint32_t kind = encoding >> 25;
    uint32_t bits = (encoding & SOURCE_IS_VECTOR ? RDNA_FIRST_SOURCE_TOP : 0) |
                    (kind == VOP1 ? 0 : RDNA_SECOND_SOURCE_TOP) | (kind == VOPC ? 0 : RDNA_DESTINATION_TOP);
    return kind > VOP1 ? 0 : encoding & bits;
}

/* In a 16-bit operand of the short encodings, a register's top bit picks its upper half. LLVM 19 does not
 * know that. So it is shown the instruction without those bits, and the decoder puts them back. */
static void disassemble(rdna_kernel *kernel, uint64_t offset, rdna_instruction *instruction, char *text,
                        size_t room)
{
    uint32_t words[MAX_INSTRUCTION_WORDS] = {0};
    size_t size = MIN(sizeof words, kernel->object.code_size - offset);
    memcpy(words, kernel->object.code + offset, size);
    instruction->encoding = words[0];
    instruction->size =
        LLVMDisasmInstruction(kernel->disassembler, (uint8_t *)words, size, offset, text, room);
    if ((instruction->size && !strstr(text, "Invalid")) || !top_bits(words[0]))
        return;
    instruction->hidden_bits = top_bits(words[0]);
    words[0] ^= instruction->hidden_bits;
    instruction->size =
        LLVMDisasmInstruction(kernel->disassembler, (uint8_t *)words, size, offset, text, room);
}

static bool decode(rdna_kernel *kernel, uint64_t offset, tw_error *error)
{
    char text[512];
    rdna_instruction instruction = {0};
    disassemble(kernel, offset, &instruction, text, sizeof text);
    if (instruction.size == 0)
        return error_set(error, "offset 0x%" PRIx64 ": not an RDNA3 instruction", offset);
    instruction.text = arena_strdup(&kernel->memory, text + strspn(text, "\t"));
    if (instruction.text) {
        if (!decode_text(&kernel->object, text, &instruction, error))
            return rdna_blame(offset, instruction.text, error);
        kernel->decoded[offset / 4] = arena_copy(&kernel->memory, &instruction, sizeof instruction);
    }
    return kernel->decoded[offset / 4] || error_set(error, "out of memory while decoding");
}

const rdna_instruction *rdna_fetch(rdna_kernel *kernel, uint64_t offset, tw_error *error)
{
    if (offset >= kernel->object.code_size || offset % 4 != 0) {
        error_format(error, "offset 0x%" PRIx64 ": execution has left the code", offset);
        return NULL;
    }
    if (!kernel->decoded[offset / 4]) {
        pthread_mutex_lock(&kernel->decoding);
        bool ok = kernel->decoded[offset / 4] || decode(kernel, offset, error);
        pthread_mutex_unlock(&kernel->decoding);
        if (!ok)
            return NULL;
    }
    return kernel->decoded[offset / 4];
}
