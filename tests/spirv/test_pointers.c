/* Pointers that are chosen at run time, and shared memory with an explicit layout. */
#include "tests/spirv/assembly.h"
#include "tests/spirv/machine.h"

#define VARIABLE_POINTERS "OpCapability VariablePointers"
#define STRIDE "OpDecorate %int_in_buffer ArrayStride 4\n"
#define OWN_VALUE "%me = OpLoad %int %lane  %own = OpAccessChain %int_in_buffer %values %0 %me\n"

/* clang-format off */
/* x is the lane less 4. Only the lane's own value is read, since the others' change. */
ASSEMBLY_CASE(a_pointer_walks_through_a_loop, x + (x + 4),
    .preamble = VARIABLE_POINTERS, .decorations = STRIDE, .body =
    OWN_VALUE "%first = OpAccessChain %int_in_buffer %values %0 %0  OpBranch %loop\n"
    "%loop = OpLabel  %p = OpPhi %int_in_buffer %first %start %next %loop\n"
    "    %next = OpPtrAccessChain %int_in_buffer %p %1  %again = OpPtrNotEqual %bool %p %own\n"
    "    OpLoopMerge %done %loop None  OpBranchConditional %again %loop %done\n"
    "%done = OpLabel  %found = OpLoad %int %p  %steps = OpPtrDiff %int %p %first\n"
    "    %sum = OpIAdd %int %found %steps  OpReturnValue %sum")

ASSEMBLY_CASE(a_pointer_does_not_wrap_around, x,
    .preamble = VARIABLE_POINTERS, .decorations = STRIDE, .declarations =
    "%lap = OpConstant %int 1073741824  %back = OpConstant %int -100  %on = OpConstant %int 100\n"
    "%long_lap = OpConstant %long 4294967296", .body =
    OWN_VALUE "%far = OpPtrAccessChain %int_in_buffer %own %lap  OpStore %far %9\n"
    "%wide = OpSConvert %long %me  %index = OpIAdd %long %wide %long_lap\n"
    "%farther = OpAccessChain %int_in_buffer %values %0 %index  OpStore %farther %8\n"
    "%before = OpPtrAccessChain %int_in_buffer %own %back  %again = OpPtrAccessChain %int_in_buffer %before %on\n"
    "%y = OpLoad %int %again  OpReturnValue %y")

ASSEMBLY_CASE(a_null_pointer_equals_no_other, x < 0 ? 7 : x,
    .preamble = VARIABLE_POINTERS, .declarations =
    "%null = OpConstantNull %int_in_buffer  %holder = OpTypePointer Function %int_in_buffer", .body =
    "%kept = OpVariable %holder Function %null\n" OWN_VALUE
    "%negative = OpSLessThan %bool %x %0  %chosen = OpSelect %int_in_buffer %negative %null %own\n"
    "OpStore %kept %chosen  %p = OpLoad %int_in_buffer %kept  %is_null = OpPtrEqual %bool %p %null\n"
    "OpSelectionMerge %valid None  OpBranchConditional %is_null %none %valid\n"
    "%none = OpLabel  OpReturnValue %7\n"
    "%valid = OpLabel  %y = OpLoad %int %p  OpReturnValue %y")

/* One variable has wider members than the other, which must not change what a pointer means. */
ASSEMBLY_CASE(a_pointer_chooses_between_shared_variables, x < 0 ? x * 3 : x * 5,
    .preamble = VARIABLE_POINTERS, .interface = "%plain %mixed", .declarations =
    "%32 = OpConstant %int 32  %row = OpTypeArray %int %32  %pair = OpTypeStruct %long %row\n"
    "%row_in_shared = OpTypePointer Workgroup %row  %pair_in_shared = OpTypePointer Workgroup %pair\n"
    "%int_in_shared = OpTypePointer Workgroup %int  %pick_type = OpTypeFunction %row_in_shared %bool\n"
    "%plain = OpVariable %row_in_shared Workgroup  %mixed = OpVariable %pair_in_shared Workgroup", .body =
    "%me = OpLoad %int %lane  %three = OpIMul %int %x %3  %five = OpIMul %int %x %5\n"
    "%a = OpAccessChain %int_in_shared %plain %me  OpStore %a %three\n"
    "%b = OpAccessChain %int_in_shared %mixed %1 %me  OpStore %b %five\n"
    "%negative = OpSLessThan %bool %x %0  %chosen = OpFunctionCall %row_in_shared %pick %negative\n"
    "%p = OpAccessChain %int_in_shared %chosen %me  %y = OpLoad %int %p  OpReturnValue %y", .functions =
    "%pick = OpFunction %row_in_shared None %pick_type  %which = OpFunctionParameter %bool  %in = OpLabel\n"
    "%inner = OpAccessChain %row_in_shared %mixed %1  %picked = OpSelect %row_in_shared %which %plain %inner\n"
    "OpReturnValue %picked  OpFunctionEnd")

ASSEMBLY_CASE(shared_blocks_lie_over_each_other, x,
    .preamble = "OpCapability WorkgroupMemoryExplicitLayoutKHR\n"
                "OpExtension \"SPV_KHR_workgroup_memory_explicit_layout\"",
    .interface = "%pairs %odds", .decorations =
    "OpDecorate %pair_row ArrayStride 8  OpDecorate %pair_block Block  OpMemberDecorate %pair_block 0 Offset 0\n"
    "OpDecorate %odd_row ArrayStride 8  OpDecorate %odd_block Block  OpMemberDecorate %odd_block 0 Offset 4\n"
    "OpDecorate %pairs Aliased  OpDecorate %odds Aliased", .declarations =
    "%32 = OpConstant %int 32  %pair_row = OpTypeArray %int2 %32  %odd_row = OpTypeArray %int %32\n"
    "%pair_block = OpTypeStruct %pair_row  %odd_block = OpTypeStruct %odd_row\n"
    "%pairs_in_shared = OpTypePointer Workgroup %pair_block  %odds_in_shared = OpTypePointer Workgroup %odd_block\n"
    "%pair_in_shared = OpTypePointer Workgroup %int2  %int_in_shared = OpTypePointer Workgroup %int\n"
    "%pairs = OpVariable %pairs_in_shared Workgroup  %odds = OpVariable %odds_in_shared Workgroup", .body =
    "%me = OpLoad %int %lane  %both = OpCompositeConstruct %int2 %9 %x\n"
    "%to = OpAccessChain %pair_in_shared %pairs %0 %me  OpStore %to %both\n"
    "%from = OpAccessChain %int_in_shared %odds %0 %me  %y = OpLoad %int %from  OpReturnValue %y")

static int unchanged(int x)
{
    return x;
}

/* This is invalid SPIR-V, but Zink emits it. */
static void test_a_pointer_is_cast_to_another_number_of_its_size(void **state)
{
    const assembly parts = {.declarations = "%float_in_buffer = OpTypePointer StorageBuffer %float", .body =
    OWN_VALUE "%cast = OpBitcast %float_in_buffer %own  %real = OpConvertSToF %float %x  OpStore %cast %real\n"
    "%bits = OpLoad %int %own  %stored = OpBitcast %float %bits  %y = OpConvertFToS %int %stored  OpReturnValue %y"};
    assembly_check(*state, assembly_build(*state, parts, false), unchanged);
}

/* So is this. */
static void test_a_float_atomic_takes_a_pointer_to_an_integer(void **state)
{
    const assembly parts = {
        .preamble = "OpCapability AtomicFloat32AddEXT  OpExtension \"SPV_EXT_shader_atomic_float_add\"",
        .interface = "%sums", .declarations =
    "%32 = OpConstant %int 32  %row = OpTypeArray %int %32  %row_in_shared = OpTypePointer Workgroup %row\n"
    "%int_in_shared = OpTypePointer Workgroup %int  %sums = OpVariable %row_in_shared Workgroup", .body =
    "%me = OpLoad %int %lane  %own = OpAccessChain %int_in_shared %sums %me\n"
    "OpStore %own %0  %real = OpConvertSToF %float %x  %old = OpAtomicFAddEXT %float %own %1 %0 %real\n"
    "%bits = OpLoad %int %own  %sum = OpBitcast %float %bits  %y = OpConvertFToS %int %sum  OpReturnValue %y"};
    assembly_check(*state, assembly_build(*state, parts, false), unchanged);
}

ASSEMBLY_CASE(an_undefined_pointer_may_go_unused, x,
    .preamble = VARIABLE_POINTERS, .body = "%nowhere = OpUndef %int_in_function  OpReturnValue %x")

static const assembly choice_of_arrays = {
    .preamble = VARIABLE_POINTERS, .interface = "%left %right", .decorations =
    "OpDecorate %left DescriptorSet 0  OpDecorate %left Binding 1\n"
    "OpDecorate %right DescriptorSet 0  OpDecorate %right Binding 3", .declarations =
    "%blocks = OpTypeArray %block %2  %blocks_in_buffer = OpTypePointer StorageBuffer %blocks\n"
    "%left = OpVariable %blocks_in_buffer StorageBuffer  %right = OpVariable %blocks_in_buffer StorageBuffer",
    .body =
    "%negative = OpSLessThan %bool %x %0  %array = OpSelect %blocks_in_buffer %negative %left %right\n"
    "%odd = OpBitwiseAnd %int %x %1  %p = OpAccessChain %int_in_buffer %array %odd %0 %1\n"
    "%y = OpLoad %int %p  OpReturnValue %y"};
/* clang-format on */

static void test_a_pointer_chooses_between_arrays_of_buffers(void **state)
{
    for (int run_passes = 0; run_passes < 2; run_passes++) {
        int values[MACHINE_LANES] = {-2, -1, 0, 1}, contents[4][2] = {{0, 10}, {0, 11}, {0, 12}, {0, 13}};
        machine m = {.buffers = {MACHINE_BUFFER(values)}};
        for (size_t i = 0; i < COUNT_OF(contents); i++)
            m.buffers[1 + i] = (machine_buffer)MACHINE_BUFFER(contents[i]);
        machine_run(&m, shader_read(*state, assembly_build(*state, choice_of_arrays, true), run_passes));
        assert_memory_equal(values, ((int[]){10, 11, 12, 13}), 4 * sizeof(int));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(test_a_pointer_walks_through_a_loop),
        shader_test(test_a_null_pointer_equals_no_other),
        shader_test(test_a_pointer_chooses_between_shared_variables),
        shader_test(test_a_pointer_chooses_between_arrays_of_buffers),
        shader_test(test_shared_blocks_lie_over_each_other),
        shader_test(test_a_pointer_is_cast_to_another_number_of_its_size),
        shader_test(test_a_float_atomic_takes_a_pointer_to_an_integer),
        shader_test(test_an_undefined_pointer_may_go_unused),
        shader_test(test_a_pointer_does_not_wrap_around),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
