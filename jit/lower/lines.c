/* The least debug information that makes LLVM print locations. */
#include "jit/lower/lines.h"

#include <llvm-c/DebugInfo.h>

#include "jit/lower/value.h"

enum {
    DIRECTIVES_ONLY = 3 /* the kind of emission with no DWARF sections, which the C API has no name for */
};

void jit_begin_lines(jit_lowering *l)
{
    static const char name[] = "shader", version[] = "Debug Info Version";
    const size_t length = sizeof name - 1;
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(l->module);
    LLVMMetadataRef file = LLVMDIBuilderCreateFile(builder, name, length, "", 0);
    /* NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): see DIRECTIVES_ONLY. */
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC, file, "", 0, /*isOptimized=*/true, "",
                                   0, 0, "", 0, (LLVMDWARFEmissionKind)DIRECTIVES_ONLY, 0,
                                   /*SplitDebugInlining=*/false,
                                   /*DebugInfoForProfiling=*/false, "", 0, "", 0);
    /* NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange) */
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    l->line_scope = LLVMDIBuilderCreateFunction(
        builder, file, name, length, "", 0, file, 0, type, /*IsLocalToUnit=*/false,
        /*IsDefinition=*/true, 0, LLVMDIFlagZero, /*IsOptimized=*/true);
    LLVMSetSubprogram(l->function, l->line_scope);
    LLVMAddModuleFlag(l->module, LLVMModuleFlagBehaviorWarning, version, sizeof version - 1,
                      LLVMValueAsMetadata(jit_i32(l, LLVMDebugMetadataVersion())));
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
}

static void set_location(const jit_lowering *l, ir_source_location location)
{
    if (l->line_scope)
        LLVMSetCurrentDebugLocation2(l->builder,
                                     LLVMDIBuilderCreateDebugLocation(l->context, location.line,
                                                                      location.line ? location.file + 1 : 0,
                                                                      l->line_scope, NULL));
}

void jit_end_lines(jit_lowering *l)
{
    set_location(l, (ir_source_location){0});
}

void jit_set_line(const jit_lowering *l, const ir_instr *instr)
{
    set_location(l, instr->source_location);
}
