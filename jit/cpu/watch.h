/* The look at the watchdog's alarm that a watched loop takes each time that it repeats. */
#pragma once

#include "jit/lower/lower.h"

/* The linker gives it the address of the compiler's watchdog_alarm, so that no object holds that. */
#define JIT_ALARM_SYMBOL "tilewave_alarm"

void jit_cpu_watch(jit_lowering *l, const ir_instr *loop);
