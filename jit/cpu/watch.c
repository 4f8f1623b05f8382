/* The watchdog poll. The usual path is one comparison with memory and a branch that is not taken. The
 * other path calls no function, so it costs the loop no registers:
 *
 *   if (alarm.level) { record "file:line: " for this loop's depth; if (alarm.level is STOPPING) return; }
 */
#include "jit/cpu/watch.h"

#include "base/thread/watchdog.h"
#include "jit/lower/transpose.h"

static LLVMValueRef alarm_field(const jit_lowering *l, size_t offset)
{
    LLVMValueRef alarm = LLVMGetNamedGlobal(l->module, JIT_ALARM_SYMBOL);
    if (!alarm)
        alarm = LLVMAddGlobal(l->module, LLVMArrayType2(jit_int_type(l, 8), sizeof(watchdog_alarm)),
                              JIT_ALARM_SYMBOL);
    return jit_offset_pointer(l, alarm, jit_i32(l, (unsigned)offset));
}

static LLVMValueRef level_is(const jit_lowering *l, watchdog_level wanted)
{
    LLVMValueRef level =
        LLVMBuildLoad2(l->builder, jit_int_type(l, 32), alarm_field(l, offsetof(watchdog_alarm, level)), "");
    LLVMSetVolatile(level, true);
    return LLVMBuildICmp(l->builder, LLVMIntEQ, level, jit_i32(l, wanted), "");
}

static void record_location(const jit_lowering *l, const ir_instr *loop)
{
    size_t offset = offsetof(watchdog_alarm, loop_locations) +
                    MIN(ir_loop_depth(loop), WATCHDOG_DEPTHS - 1) * sizeof(char *);
    LLVMValueRef location =
        LLVMBuildGlobalString(l->builder, ir_source_location_prefix(l->source, loop->source_location), "");
    LLVMSetVolatile(LLVMBuildStore(l->builder, location, alarm_field(l, offset)), true);
}

void jit_cpu_watch(jit_lowering *l, const ir_instr *loop)
{
    LLVMBasicBlockRef overdue = LLVMAppendBasicBlockInContext(l->context, l->function, "overdue");
    LLVMBasicBlockRef stop = LLVMAppendBasicBlockInContext(l->context, l->function, "stop");
    LLVMBasicBlockRef go_on = LLVMAppendBasicBlockInContext(l->context, l->function, "go_on");
    jit_expect_first(l, LLVMBuildCondBr(l->builder, level_is(l, WATCHDOG_RUNNING), go_on, overdue));
    LLVMPositionBuilderAtEnd(l->builder, overdue);
    record_location(l, loop);
    LLVMBuildCondBr(l->builder, level_is(l, WATCHDOG_STOPPING), stop, go_on);
    LLVMPositionBuilderAtEnd(l->builder, stop);
    LLVMBuildRetVoid(l->builder);
    LLVMPositionBuilderAtEnd(l->builder, go_on);
}
