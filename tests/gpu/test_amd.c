/* AMD's objects disassemble and link. That is the only test of RDNA2's, which the simulator cannot run. */
#include <llvm-c/Core.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Object.h>
#include <llvm-c/Target.h>

#include "tests/gpu/support.h"

static const char *const targets[] = {"gfx1030", "gfx1100"};

static const char *disassemble_code(const char *code, size_t size, const char *target, const char *wave)
{
    LLVMDisasmContextRef disassembler = LLVMCreateDisasmCPUFeatures(
        "amdgcn-amd-amdhsa", target, format("+wavefrontsize%s", wave), NULL, 0, NULL, NULL);
    assert_non_null(disassembler);
    enum {
        LINE = 256
    };
    char *text = arena_alloc(scratch_memory(), size / 4 + 1, LINE), *end = text;
    for (size_t offset = 0, length; offset < size; offset += length) {
        length = LLVMDisasmInstruction(disassembler, (uint8_t *)code + offset, size - offset, offset, end,
                                       LINE - 1);
        if (!length || strstr(end, "nvalid"))
            fail_msg("%s: no valid instruction at offset %zu", target, offset);
        end = stpcpy(end + strlen(end), "\n");
    }
    LLVMDisasmDispose(disassembler);
    return text;
}

/* Compiles a shader to an object, and decodes all of its code. */
static const char *disassemble(const char *shader, const char *target, const char *wave)
{
    succeed(WORDS(TILEWAVE, "compile", shader, "--target", target, "--wave", wave, "--emit", "obj", "-o",
                  "object"));
    LLVMMemoryBufferRef file;
    char *message = NULL;
    assert_false(LLVMCreateMemoryBufferWithContentsOfFile("object", &file, &message));
    LLVMBinaryRef object = LLVMCreateBinary(file, NULL, &message);
    assert_non_null(object);
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(object);
    const char *text = "";
    for (; !LLVMObjectFileIsSectionIteratorAtEnd(object, section); LLVMMoveToNextSection(section)) {
        const char *name = LLVMGetSectionName(section);
        if (name && strcmp(name, ".text") == 0)
            text =
                disassemble_code(LLVMGetSectionContents(section), LLVMGetSectionSize(section), target, wave);
    }
    LLVMDisposeSectionIterator(section);
    LLVMDisposeBinary(object);
    LLVMDisposeMemoryBuffer(file);
    assert_contains(text, "s_endpgm");
    return text;
}

/* The client's own shaders include files, which the command does not read. */
static const char *as_operand(const char *shader)
{
    if (!strstr(read_text(shader), "#include"))
        return shader;
    succeed(WORDS(GLSLC, "--target-env=vulkan1.1", "-I", TEST_SOURCE_DIR, "-o", "shader.spv", shader));
    return "shader.spv";
}

static void every_demo_shader_disassembles(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(TEST_SOURCE_DIR "/demo/{scenes,shaders}/*.{vert,frag}", GLOB_BRACE, NULL, &found),
                     0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *shader = as_operand(found.gl_pathv[i]);
        for (size_t t = 0; t < COUNT_OF(targets); t++)
            assert_contains(disassemble(shader, targets[t], (i + t) % 2 ? "32" : "64"), " done");
    }
    globfree(&found);
}

static void every_kind_of_operation_disassembles(void **state)
{
    (void)state;
    const char *const shaders[] = {SHADER("everything.frag"), SHADER("everything.vert"),
                                   SHADER("images.comp"),
                                   TEST_SOURCE_DIR "/tests/compute/kernels/shuffle.comp"};
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        for (size_t t = 0; t < COUNT_OF(targets); t++)
            disassemble(shaders[i], targets[t], "64");
    }
}

static void a_kernel_links_into_a_loadable_code_object(void **state)
{
    (void)state;
    disassemble(KERNEL("blur.comp"), "gfx1100", "32");
    outcome linked =
        run(WORDS(require_path(LINKER), "-shared", "--no-undefined", "object", "-o", "blur.hsaco"));
    assert_string_equal(linked.err, "");
    assert_int_equal(linked.status, 0);
}

int main(void)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_demo_shader_disassembles),
        cmocka_unit_test(every_kind_of_operation_disassembles),
        cmocka_unit_test(a_kernel_links_into_a_loadable_code_object),
    };
    return cmocka_run_group_tests(tests, enter_with_buffers, scratch_leave);
}
