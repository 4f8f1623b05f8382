/* Turns the validator's finding into a message, with the printer's help. */
#include "ir/text/diagnose.h"
#include "ir/text/text.h"
#include "ir/validate.h"

bool ir_validate(const ir_module *module, tw_error *error)
{
    ir_fault fault;
    if (!ir_find_fault(module, &fault))
        return true;
    error_format(error, "%s", fault.cause);
    if (fault.culprit) {
        char text[256];
        if (fault.is_printable)
            ir_describe(text, sizeof text, fault.fn, fault.culprit);
        error_prepend(error, "`%s`: ", fault.is_printable ? text : ir_ops[fault.culprit->op].name);
    }
    return fault.fn ? error_wrap(error, "function %s: ", fault.fn->name) : false;
}
