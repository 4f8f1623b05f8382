/* Loading a kernel, and decoding it through LLVM's disassembler. */
#include "jit/gpu/sim/kernel.h"

#include <inttypes.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <pthread.h>
#include <stdlib.h>

static void register_target(void)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
}

static bool load(rdna_kernel *kernel, const void *object, size_t size, const char *name, tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    jmp_buf on_failure;
    if (setjmp(on_failure) != 0)
        return error_set(error, "out of memory while loading the code object");
    kernel->memory.on_failure = &on_failure;
    bool loaded = rdna_read_object(&kernel->memory, object, size, name, &kernel->object, error);
    if (loaded)
        kernel->decoded =
            arena_array(&kernel->memory, const rdna_instruction *, kernel->object.code_size / 4 + 1);
    kernel->memory.on_failure = NULL;
    if (!loaded)
        return false;

    pthread_once(&once, register_target);
    const char *features = kernel->object.lanes == 32 ? "+wavefrontsize32" : "+wavefrontsize64";
    kernel->disassembler =
        LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", "gfx1100", features, NULL, 0, NULL, NULL);
    return kernel->disassembler || error_set(error, "LLVM has no disassembler for gfx1100");
}

rdna_kernel *rdna_load(const void *object, size_t size, const char *name, tw_error *error)
{
    rdna_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) {
        error_format(error, "out of memory");
    } else if (!load(kernel, object, size, name, error)) {
        rdna_free(kernel);
        return NULL;
    }
    return kernel;
}

void rdna_free(rdna_kernel *kernel)
{
    if (!kernel)
        return;
    if (kernel->disassembler)
        LLVMDisasmDispose(kernel->disassembler);
    arena_free(&kernel->memory);
    free(kernel);
}

bool rdna_blame(uint64_t offset, const char *text, tw_error *error)
{
    return error_wrap(error, "offset 0x%" PRIx64 " (%s): ", offset, text);
}

static bool decode_part(const rdna_object *object, char *text, rdna_instruction *instruction, tw_error *error)
{
    rdna_syntax s = rdna_parse(text, object->vector_count, error);
    if (!rdna_decode_arithmetic(&s, object->lanes, instruction) && !rdna_decode_memory(&s, instruction) &&
        !rdna_decode_control(&s, instruction) && !rdna_decode_lanes(&s, instruction))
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

static bool decode(rdna_kernel *kernel, uint64_t offset, tw_error *error)
{
    const rdna_object *object = &kernel->object;
    char text[512];
    size_t size = LLVMDisasmInstruction(kernel->disassembler, (uint8_t *)object->code + offset,
                                        object->code_size - offset, offset, text, sizeof text);
    if (size == 0)
        return error_set(error, "offset 0x%" PRIx64 ": not an RDNA3 instruction", offset);

    rdna_instruction instruction = {.size = size,
                                    .text = arena_strdup(&kernel->memory, text + strspn(text, "\t"))};
    memcpy(&instruction.immediate, object->code + offset, sizeof instruction.immediate);
    if (instruction.text) {
        if (!decode_text(object, text, &instruction, error))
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
    return kernel->decoded[offset / 4] || decode(kernel, offset, error) ? kernel->decoded[offset / 4] : NULL;
}
