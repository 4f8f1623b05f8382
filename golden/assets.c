/* Embeds the HTML report's style sheet and script in the program as strings, with the assembler's .incbin. */
#define EMBED(symbol, file)                                                                                  \
    __asm__(".pushsection .rodata\n.globl " symbol "\n.hidden " symbol "\n" symbol ":\n.incbin \"" ASSET_DIR \
            "/" file "\"\n.byte 0\n.popsection")

EMBED("golden_report_style", "report.css");
EMBED("golden_report_script", "report.js");
