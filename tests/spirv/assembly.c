/* Wraps a fragment of SPIR-V assembly in a whole compute shader. */
#include "tests/spirv/assembly.h"

#include "tests/spirv/machine.h"

static const char *or_nothing(const char *text)
{
    return text ? text : "";
}

ir_spirv_source assembly_build(arena *a, assembly parts, bool is_valid)
{
    const char *constants = "";
    for (int i = 0; i < 10; i++)
        constants = arena_printf(a, "%s%%%d = OpConstant %%int %d\n", constants, i, i);
    const char *text = arena_printf(
        a,
        "OpCapability Shader  OpCapability Int64  OpCapability Int8\n"
        "OpCapability DotProduct  OpCapability DotProductInput4x8BitPacked  OpCapability DotProductInputAll\n"
        "%s\nOpExtension \"SPV_KHR_integer_dot_product\"\n"
        "%%glsl = OpExtInstImport \"GLSL.std.450\"\n"
        "OpMemoryModel Logical GLSL450\n"
        "OpEntryPoint GLCompute %%main \"main\" %%lane %%values %s\n"
        "OpExecutionMode %%main LocalSize 32 1 1\n%s\n"
        "OpDecorate %%lane BuiltIn LocalInvocationIndex\n"
        "OpDecorate %%values DescriptorSet 0  OpDecorate %%values Binding 0\n"
        "OpDecorate %%ints ArrayStride 4  OpDecorate %%block Block  OpMemberDecorate %%block 0 Offset 0\n%s\n"
        "%%void = OpTypeVoid  %%bool = OpTypeBool  %%int = OpTypeInt 32 1  %%long = OpTypeInt 64 1\n"
        "%%float = OpTypeFloat 32  %%int2 = OpTypeVector %%int 2\n"
        "%%ints = OpTypeRuntimeArray %%int  %%block = OpTypeStruct %%ints\n"
        "%%block_in_buffer = OpTypePointer StorageBuffer %%block\n"
        "%%int_in_buffer = OpTypePointer StorageBuffer %%int\n"
        "%%int_in_function = OpTypePointer Function %%int  %%int_in_input = OpTypePointer Input %%int\n"
        "%%main_type = OpTypeFunction %%void  %%f_type = OpTypeFunction %%int %%int\n%s"
        "%%lane = OpVariable %%int_in_input Input  %%values = OpVariable %%block_in_buffer "
        "StorageBuffer\n%s\n"
        "%%main = OpFunction %%void None %%main_type  %%main_start = OpLabel\n"
        "%%main_index = OpLoad %%int %%lane\n"
        "%%main_place = OpAccessChain %%int_in_buffer %%values %%0 %%main_index\n"
        "%%main_old = OpLoad %%int %%main_place  %%main_new = OpFunctionCall %%int %%f %%main_old\n"
        "OpStore %%main_place %%main_new  OpReturn  OpFunctionEnd\n"
        "%%f = OpFunction %%int None %%f_type  %%x = OpFunctionParameter %%int  %%start = OpLabel\n%s\n"
        "OpFunctionEnd\n%s",
        or_nothing(parts.preamble), or_nothing(parts.interface), or_nothing(parts.modes),
        or_nothing(parts.decorations), constants, or_nothing(parts.declarations), parts.body,
        or_nothing(parts.functions));
    return shader_assemble(a, text, is_valid);
}

void assembly_check(arena *a, ir_spirv_source source, int (*expected)(int x))
{
    machine_check_function(shader_read(a, source, false), expected, "as read, f");
    machine_check_function(shader_read(a, source, true), expected, "optimized, f");
}
