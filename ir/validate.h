/* The validator (a verifier, in LLVM's terms): checks a module against every rule of ir.h and ops.def. It
 * takes linear time, changes nothing, and needs no ir_try. Most callers want ir_validate, in
 * ir/text/diagnose.h, which also writes the message. */
#pragma once

#include "ir/ir.h"

/* The first rule that a module breaks. */
typedef struct ir_fault {
    const char *cause;       /* a static string */
    const ir_function *fn;   /* NULL for a fault of the whole module */
    const ir_instr *culprit; /* NULL if no single instruction is to blame */
    bool is_printable;       /* the links of `fn` are sound, so the printer can walk it */
} ir_fault;

/* Returns true, and fills in `fault`, if the module is invalid. */
bool ir_find_fault(const ir_module *module, ir_fault *fault);
