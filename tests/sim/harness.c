/* The test kernels' frame, and their way through LLVM. */
#include "tests/sim/harness.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>

static const char TRIPLE[] = "amdgcn-amd-amdhsa";

static const char *or_else(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static const char *module_text(arena *memory, const kernel_source *source)
{
    const char *type = or_else(source->type, "i32");
    char *text = arena_printf(memory,
                              "target triple = \"%s\"\n%s\n"
                              "define amdgpu_kernel void @main(ptr addrspace(1) noalias %%in,\n"
                              "                                ptr addrspace(1) noalias %%out) %s {\n"
                              "entry:\n"
                              "  %%id = call i32 @llvm.amdgcn.%s.id.x()\n"
                              "  %%in.a = getelementptr [3 x i64], ptr addrspace(1) %%in, i32 %%id\n"
                              "  %%in.b = getelementptr i64, ptr addrspace(1) %%in.a, i32 1\n"
                              "  %%in.c = getelementptr i64, ptr addrspace(1) %%in.a, i32 2\n"
                              "  %%a = load $, ptr addrspace(1) %%in.a, align 8\n"
                              "  %%b = load $, ptr addrspace(1) %%in.b, align 8\n"
                              "  %%c = load $, ptr addrspace(1) %%in.c, align 8\n"
                              "  %s\n"
                              "  %%out.r = getelementptr i64, ptr addrspace(1) %%out, i32 %%id\n"
                              "  store %s %%r, ptr addrspace(1) %%out.r\n"
                              "  ret void\n"
                              "}\n",
                              TRIPLE, or_else(source->globals, ""), or_else(source->attributes, ""),
                              source->scalar ? "workgroup" : "workitem", source->body,
                              or_else(source->result_type, "$"));
    for (char *mark; (mark = strchr(text, '$'));)
        text = arena_printf(memory, "%.*s%s%s", (int)(mark - text), text, type, mark + 1);
    return text;
}

static LLVMTargetMachineRef create_machine(const kernel_source *source)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(TRIPLE, &target, &message))
        fail_msg("%s", message);
    return LLVMCreateTargetMachine(target, TRIPLE, or_else(source->processor, "gfx1100"),
                                   source->wave64 ? "+wavefrontsize64" : "+wavefrontsize32",
                                   LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelDefault);
}

code_object kernel_compile(arena *memory, const kernel_source *source)
{
    LLVMTargetMachineRef machine = create_machine(source);
    LLVMContextRef context = LLVMContextCreate();
    const char *text = module_text(memory, source);
    LLVMMemoryBufferRef input = LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "kernel", true),
                        output;
    LLVMModuleRef module;
    char *message;
    if (LLVMParseIRInContext(context, input, &module, &message))
        fail_msg("%s", message);
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &output))
        fail_msg("%s", message);

    size_t size = LLVMGetBufferSize(output);
    code_object object = {arena_copy(memory, LLVMGetBufferStart(output), size), size};
    LLVMDisposeMemoryBuffer(output);
    LLVMContextDispose(context);
    LLVMDisposeTargetMachine(machine);
    return object;
}

bool kernel_try_object(code_object object, bool scalar, kernel_data *data, tw_error *error)
{
    void *arguments[] = {data->in, data->out};
    rdna_region regions[] = {{data->in, sizeof data->in, true}, {data->out, sizeof data->out, false}};
    rdna_dispatch dispatch = {
        .arguments = arguments,
        .argument_size = sizeof arguments,
        .group_count = {scalar ? ITEM_COUNT : 1, 1, 1},
        .group_size = {scalar ? 1 : ITEM_COUNT, 1, 1},
        .environment = {.regions = regions, .region_count = COUNT_OF(regions), .step_limit = 1000000},
    };
    rdna_kernel *kernel = rdna_load(object.data, object.size, "main", error);
    bool finished = kernel && rdna_run(kernel, &dispatch, error);
    rdna_free(kernel);
    return finished;
}

bool kernel_try(const kernel_source *source, kernel_data *data, tw_error *error)
{
    arena memory = {0};
    bool finished = kernel_try_object(kernel_compile(&memory, source), source->scalar, data, error);
    arena_free(&memory);
    return finished;
}

void kernel_run(const kernel_source *source, kernel_data *data)
{
    tw_error error;
    if (!kernel_try(source, data, &error))
        fail_msg("%s\n%s", error.text, source->body);
}

kernel_source kernel_from_assembly(arena *memory, const char *assembly, bool scalar, bool wave64)
{
    const char *constraints =
        scalar ? "={s[6:7]},{s[0:1]},{s[2:3]},{s[4:5]},0" : "={v[6:7]},{v[0:1]},{v[2:3]},{v[4:5]},0";
    const char *body = arena_printf(memory,
                                    "%%r = call i64 asm sideeffect \"%s\", \"%s,~{vcc},~{s[8:11]}\""
                                    "(i64 %%a, i64 %%b, i64 %%c, i64 u0x1111222233334444)",
                                    assembly, constraints);
    return (kernel_source){.body = body, .type = "i64", .scalar = scalar, .wave64 = wave64};
}

static uint64_t edgy_number(uint64_t *seed, unsigned bits)
{
    uint64_t noise = test_random(seed), shift = test_random(seed) % bits;
    uint64_t choices[] = {noise, sign_extend(noise, bits) >> shift, (1ull << shift) - noise % 2,
                          (1ull << (bits - 1)) + noise % 3 - 1};
    return choices[test_random(seed) % COUNT_OF(choices)] & bit_mask(bits);
}

void kernel_fill(kernel_data *data, unsigned bits)
{
    uint64_t seed = bits;
    for (unsigned i = 0; i < ITEM_COUNT; i++) {
        for (unsigned j = 0; j < 3; j++)
            data->in[i][j] = edgy_number(&seed, bits);
        data->out[i] = 0;
    }
}
