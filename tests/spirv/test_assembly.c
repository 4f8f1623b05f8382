/* Valid SPIR-V that glslang never writes, though other compilers and optimizers do. */
#include "tests/spirv/assembly.h"
#include "tests/spirv/machine.h"

/* clang-format off */
ASSEMBLY_CASE(single_block_loop, MAX(x, 1) % 2 ? 17 : 71, .body =
    "OpBranch %loop\n"
    "%loop = OpLabel  %i = OpPhi %int %0 %start %next %loop\n"
    "    %a = OpPhi %int %1 %start %b %loop  %b = OpPhi %int %7 %start %a %loop\n"
    "    %next = OpIAdd %int %i %1  %again = OpSLessThan %bool %next %x\n"
    "    OpLoopMerge %done %loop None  OpBranchConditional %again %loop %done\n"
    "%done = OpLabel  %nine = OpIMul %int %a %9  %ten = OpIAdd %int %nine %a  %sum = OpIAdd %int %ten %b\n"
    "    OpReturnValue %sum")

ASSEMBLY_CASE(header_that_branches, x <= 0 ? 2 : x / 2 * 5 + (x % 2 ? 5 : 2), .body =
    "OpBranch %loop\n"
    "%loop = OpLabel  %i = OpPhi %int %0 %start %next %continue  %sum = OpPhi %int %0 %start %more %continue\n"
    "    %low = OpBitwiseAnd %int %i %1  %odd = OpIEqual %bool %low %1\n"
    "    OpLoopMerge %done %continue None  OpBranchConditional %odd %three %two\n"
    "%three = OpLabel  OpBranch %continue\n"
    "%two = OpLabel  OpBranch %continue\n"
    "%continue = OpLabel  %term = OpPhi %int %3 %three %2 %two  %more = OpIAdd %int %sum %term\n"
    "    %next = OpIAdd %int %i %1  %over = OpSGreaterThan %bool %next %x\n"
    "    OpBranchConditional %over %done %loop\n"
    "%done = OpLabel  OpReturnValue %more")

ASSEMBLY_CASE(breaks_from_a_single_case_switch, x > 7 ? 1 : x > 4 ? x * 2 : x * 2 + 9, .body =
    "OpSelectionMerge %done None  OpSwitch %0 %only\n"
    "%only = OpLabel  %big = OpSGreaterThan %bool %x %4\n"
    "    OpSelectionMerge %small None  OpBranchConditional %big %outer %small\n"
    "%outer = OpLabel  %huge = OpSGreaterThan %bool %x %7  %twice = OpIMul %int %x %2\n"
    "    OpSelectionMerge %inner None  OpBranchConditional %huge %done %inner\n"
    "%inner = OpLabel  OpBranch %done\n"
    "%small = OpLabel  %double = OpIAdd %int %x %x  %plus = OpIAdd %int %double %9  OpBranch %done\n"
    "%done = OpLabel  %result = OpPhi %int %1 %outer %twice %inner %plus %small  OpReturnValue %result")

ASSEMBLY_CASE(unreachable_merges, x < 3 ? 4 : x, .body =
    "OpBranch %loop\n"
    "%loop = OpLabel  OpLoopMerge %never %continue None  OpBranch %body\n"
    "%body = OpLabel  %small = OpSLessThan %bool %x %3\n"
    "    OpSelectionMerge %neither None  OpBranchConditional %small %yes %no\n"
    "%yes = OpLabel  OpReturnValue %4\n"
    "%no = OpLabel  OpReturnValue %x\n"
    "%neither = OpLabel  OpUnreachable\n"
    "%continue = OpLabel  OpBranch %loop\n"
    "%never = OpLabel  OpUnreachable")

ASSEMBLY_CASE(arms_that_meet_before_the_merge, (x < 5 ? 3 : x) * 7, .body =
    "%small = OpSLessThan %bool %x %5  OpSelectionMerge %merge None  OpBranchConditional %small %yes %no\n"
    "%yes = OpLabel  OpBranch %meet\n"
    "%no = OpLabel  OpBranch %meet\n"
    "%meet = OpLabel  %either = OpPhi %int %3 %yes %x %no  %result = OpIMul %int %either %7  OpBranch %merge\n"
    "%merge = OpLabel  OpSelectionMerge %end None  OpBranchConditional %small %same %same\n"
    "%same = OpLabel  OpBranch %end\n"
    "%end = OpLabel  OpReturnValue %result")

ASSEMBLY_CASE(wide_switch, x == 1 || x == -2 ? 5 : x == 2 ? 0 : 9,
    .declarations = "%32 = OpConstant %int 32", .body =
    "%wide = OpSConvert %long %x  %high = OpShiftLeftLogical %long %wide %32  OpSelectionMerge %done None\n"
    "    OpSwitch %high %other 0x100000000 %five 3 %five -8589934592 %five 0x200000000 %done\n"
    "%five = OpLabel  OpBranch %done\n"
    "%other = OpLabel  OpBranch %done\n"
    "%done = OpLabel  %result = OpPhi %int %0 %start %5 %five %9 %other  OpReturnValue %result")

ASSEMBLY_CASE(composites, x > 2 ? 3 + x : 8 + x,
    .decorations = "OpDecorate %laid_out ArrayStride 16",
    .declarations =
    "%pair = OpTypeArray %int2 %2  %laid_out = OpTypeArray %int2 %2  %nothing = OpConstantNull %pair\n"
    "%pair_in_function = OpTypePointer Function %pair  %unknown = OpUndef %int2",
    .body =
    "%first = OpVariable %pair_in_function Function %nothing  %second = OpVariable %pair_in_function Function\n"
    "%a = OpCompositeInsert %pair %3 %nothing 1 0  %b = OpCompositeInsert %pair %8 %nothing 1 0\n"
    "%big = OpSGreaterThan %bool %x %2  %c = OpSelect %pair %big %a %b\n"
    "%d = OpCopyLogical %laid_out %c  %e = OpCopyLogical %pair %d  OpStore %first %e\n"
    "OpCopyMemory %second %first  %alias = OpCopyObject %pair_in_function %second\n"
    "%place = OpInBoundsAccessChain %int_in_function %alias %1 %0  %y = OpLoad %int %place\n"
    "%v = OpVectorInsertDynamic %int2 %unknown %x %1  %w = OpVectorShuffle %int2 %v %v 3 0xffffffff\n"
    "%z = OpVectorExtractDynamic %int %w %0  %result = OpIAdd %int %y %z  OpReturnValue %result")

ASSEMBLY_CASE(pointers_into_an_array, x < 1 ? 41 : 14,
    .declarations =
    "%pair = OpTypeArray %int %2  %pair_in_function = OpTypePointer Function %pair\n"
    "%ones = OpConstantComposite %pair %1 %1  %10 = OpConstant %int 10\n"
    "%bump_type = OpTypeFunction %void %pair_in_function %int",
    .body =
    "%array = OpVariable %pair_in_function Function %ones  %index = OpExtInst %int %glsl SMax %x %0\n"
    "%unused = OpFunctionCall %void %bump %array %index  %all = OpLoad %pair %array\n"
    "%a = OpCompositeExtract %int %all 0  %b = OpCompositeExtract %int %all 1\n"
    "%tens = OpIMul %int %a %10  %result = OpIAdd %int %tens %b  OpReturnValue %result",
    .functions =
    "%bump = OpFunction %void None %bump_type  %p = OpFunctionParameter %pair_in_function\n"
    "%at = OpFunctionParameter %int  %bump_start = OpLabel\n"
    "%place = OpAccessChain %int_in_function %p %at  OpStore %place %4  OpReturn  OpFunctionEnd")

ASSEMBLY_CASE(remainders, x % 3 * 8 + x % 5, .declarations = "%five = OpConstant %float 5", .body =
    "%a = OpSRem %int %x %3  %real = OpConvertSToF %float %x  %rest = OpFRem %float %real %five\n"
    "%b = OpConvertFToS %int %rest  %high = OpIMul %int %a %8  %result = OpIAdd %int %high %b\n"
    "OpReturnValue %result")

/* The square root is NaN below zero. */
ASSEMBLY_CASE(unordered_comparisons, (x < 4) + 2 * (x < 0 || x >= 4) + 4 * (x < 0 || x == 4) + 8 * (x >= 0 && x != 4),
    .declarations = "%two = OpConstant %float 2", .body =
    "%real = OpConvertSToF %float %x  %root = OpExtInst %float %glsl Sqrt %real\n"
    "%lt = OpFUnordLessThan %bool %root %two  %ge = OpFUnordGreaterThanEqual %bool %root %two\n"
    "%eq = OpFUnordEqual %bool %root %two  %ne = OpFOrdNotEqual %bool %root %two\n"
    "%a = OpSelect %int %lt %1 %0  %b = OpSelect %int %ge %2 %0  %c = OpSelect %int %eq %4 %0\n"
    "%d = OpSelect %int %ne %8 %0  %ab = OpIAdd %int %a %b  %cd = OpIAdd %int %c %d\n"
    "%result = OpIAdd %int %ab %cd  OpReturnValue %result")

/* 2^-17 times 8 is the smallest normal f16. */
ASSEMBLY_CASE(quantizing, x < 0 ? INT32_MIN : x < 8 ? 0 : (int)float_to_bits((float)x * 0x1p-17f),
    .declarations = "%unit = OpConstant %float 0x1.0001p-17", .body =
    "%real = OpConvertSToF %float %x  %small = OpFMul %float %real %unit\n"
    "%rounded = OpQuantizeToF16 %float %small  %result = OpBitcast %int %rounded  OpReturnValue %result")

ASSEMBLY_CASE(integer_dot_products, (x < 0 ? 2 * x + 3 : 2 * x) + MIN(x * x, 100),
    .declarations =
    "%weights = OpConstant %int 0x00ffff02  %hundred = OpConstant %int 100\n"
    "%near_top = OpConstant %int 2147483547  %minus_one = OpConstant %int -1",
    .body =
    "%packed = OpSDot %int %x %weights PackedVectorFormat4x8Bit\n"
    "%negative = OpSLessThan %bool %x %0  %one = OpSelect %int %negative %1 %0  %a = OpIAdd %int %packed %one\n"
    "%v = OpCompositeConstruct %int2 %x %0  %capped = OpSDotAccSat %int %v %v %near_top\n"
    "%b = OpISub %int %capped %near_top  %result = OpIAdd %int %a %b  OpReturnValue %result")
/* clang-format on */

static int by_default(int x)
{
    return x + 15;
}

static int specialized(int x)
{
    return x - 40;
}

static void test_specialization(void **state)
{
    assembly parts = {
        .decorations =
            "OpDecorate %group SpecId 7  %group = OpDecorationGroup  OpGroupDecorate %group %size\n"
            "OpDecorate %flip SpecId 8",
        .declarations = "%size = OpSpecConstant %int 3  %flip = OpSpecConstantFalse %bool\n"
                        "%both = OpSpecConstantComposite %int2 %size %5\n"
                        "%swapped = OpSpecConstantOp %int2 VectorShuffle %both %both 1 0\n"
                        "%products = OpSpecConstantOp %int2 IMul %both %swapped\n"
                        "%product = OpSpecConstantOp %int CompositeExtract %products 1\n"
                        "%negated = OpSpecConstantOp %int SNegate %product\n"
                        "%term = OpSpecConstantOp %int Select %flip %negated %product",
        .body = "%result = OpIAdd %int %x %term  OpReturnValue %result"};
    ir_spirv_source source = assembly_build(*state, parts, true);
    assembly_check(*state, source, by_default);
    source.specializations = (ir_specialization[]){{8, 1}, {99, 4}, {7, 8}};
    source.specialization_count = 3;
    assembly_check(*state, source, specialized);
}

static void test_entry_point_is_chosen_by_name_and_stage(void **state)
{
    ir_spirv_source source = shader_assemble(
        *state,
        "OpCapability Shader  OpMemoryModel Logical GLSL450\n"
        "OpEntryPoint Vertex %a \"main\"  OpEntryPoint GLCompute %b \"main\"  OpEntryPoint GLCompute %c "
        "\"other\"\n"
        "OpExecutionMode %b LocalSize 2 1 1  OpExecutionModeId %c LocalSizeId %one %five %one\n"
        "%void = OpTypeVoid  %type = OpTypeFunction %void  %int = OpTypeInt 32 0\n"
        "%one = OpConstant %int 1  %five = OpConstant %int 5\n"
        "%a = OpFunction %void None %type  %la = OpLabel  OpReturn  OpFunctionEnd\n"
        "%b = OpFunction %void None %type  %lb = OpLabel  OpReturn  OpFunctionEnd\n"
        "%c = OpFunction %void None %type  %lc = OpLabel  OpReturn  OpFunctionEnd",
        true);
    assert_int_equal(shader_read(*state, source, false)->info.stage, IR_STAGE_VERTEX);
    source.stage = IR_STAGE_COMPUTE;
    source.entry_name = "main";
    assert_int_equal(shader_read(*state, source, false)->info.workgroup_size[0], 2);
    source.entry_name = "other";
    assert_int_equal(shader_read(*state, source, false)->info.workgroup_size[1], 5);

    tw_error error;
    source.stage = IR_STAGE_FRAGMENT;
    assert_null(shader_try_read(*state, &source, false, &error));
    assert_string_equal(error.text, "the SPIR-V module has no entry point \"other\" for this stage");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(test_single_block_loop),
        shader_test(test_header_that_branches),
        shader_test(test_breaks_from_a_single_case_switch),
        shader_test(test_unreachable_merges),
        shader_test(test_arms_that_meet_before_the_merge),
        shader_test(test_wide_switch),
        shader_test(test_composites),
        shader_test(test_pointers_into_an_array),
        shader_test(test_remainders),
        shader_test(test_unordered_comparisons),
        shader_test(test_quantizing),
        shader_test(test_integer_dot_products),
        shader_test(test_specialization),
        shader_test(test_entry_point_is_chosen_by_name_and_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
