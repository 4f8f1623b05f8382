/* AMD's objects: each demo shader compiles and disassembles, and the code follows the documented ABI. No test
 * runs a vertex or fragment shader. */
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

static void expect_all(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        assert_contains(text, *parts);
}

static void fragment_shaders_use_the_hardware(void **state)
{
    (void)state;
    const char *const *own[] = {WORDS("v_interp_p1_f32", "v_interp_p2_f32", "p0, attr3.y", "done vm"),
                                WORDS("lds_param_load", "v_interp_p10_f32", "v_interp_p2_f32", "attr3.y")};
    for (size_t t = 0; t < COUNT_OF(targets); t++) {
        const char *text = disassemble(SHADER("everything.frag"), targets[t], "64");
        expect_all(text, own[t]);
        expect_all(text, WORDS("s_wqm_b64", "image_sample_b", "image_sample_l_o", "image_sample_d",
                               "v_cubeid_f32", "IMG_2D_ARRAY", "image_load_mip", "image_get_resinfo",
                               "quad_perm:[1,1,3,3]", "exp mrtz", "exp mrt0", "exp mrt2"));
    }
}

/* Descriptor 1 of the root is at 0x140, and the ring's descriptor at 0x200 of the vertex table. */
static void vertex_shaders_follow_their_generation(void **state)
{
    (void)state;
    const char *legacy = disassemble(SHADER("everything.vert"), "gfx1030", "32");
    expect_all(legacy, WORDS("buffer_load_format", "s[2:3], 0x140", "exp pos0", "exp pos1", "exp param0",
                             "exp param3"));
    const char *ngg = disassemble(SHADER("everything.vert"), "gfx1100", "32");
    expect_all(ngg, WORDS("MSG_GS_ALLOC_REQ", "s2, 0x9000c", "s3, 0x40018", "exp prim v0", "s[8:9], 0x140",
                          "s[10:11], 0x200", "buffer_store_b128", "offset:48"));
    assert_null(strstr(ngg, "exp param"));
    const char *stores_are_done = strstr(strstr(ngg, "offset:48"), "s_waitcnt_vscnt null, 0x0");
    assert_non_null(stores_are_done);
    assert_contains(stores_are_done, "exp pos0");
}

static void rdna2_shuffles_a_wave64_through_shared_memory(void **state)
{
    (void)state;
    const char *kernel = TEST_SOURCE_DIR "/tests/compute/kernels/shuffle.comp";
    expect_all(disassemble(kernel, "gfx1030", "64"), WORDS("ds_write_b32", "ds_read_b32"));
    assert_contains(disassemble(kernel, "gfx1030", "32"), "ds_bpermute_b32");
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
        cmocka_unit_test(fragment_shaders_use_the_hardware),
        cmocka_unit_test(vertex_shaders_follow_their_generation),
        cmocka_unit_test(rdna2_shuffles_a_wave64_through_shared_memory),
        cmocka_unit_test(a_kernel_links_into_a_loadable_code_object),
    };
    return cmocka_run_group_tests(tests, enter_with_buffers, scratch_leave);
}
