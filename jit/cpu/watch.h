/* Emits the poll of the watchdog's alarm that a watched loop makes on each back edge. */
#pragma once

#include "jit/lower/lower.h"

/* The linker resolves this symbol to the JIT's watchdog_alarm, so that no cached object holds its address. */
#define JIT_ALARM_SYMBOL "tilewave_alarm"

void jit_cpu_watch(jit_lowering *l, const ir_instr *loop);
