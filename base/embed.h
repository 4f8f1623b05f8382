/* Puts a file into the program, with the assembler's .incbin. */
#pragma once

/* Defines `symbol` as the file's bytes, and SYMBOL_end as their end, where a NUL follows them. */
#define EMBED(symbol, path)                                                                            \
    __asm__(".pushsection .rodata\n.globl " #symbol ", " #symbol "_end\n.hidden " #symbol ", " #symbol \
            "_end\n" #symbol ":\n.incbin \"" path "\"\n" #symbol "_end:\n.byte 0\n.popsection");       \
    extern const char symbol[], symbol##_end[] /* NOLINT(bugprone-macro-parentheses) */
