/* Look-up in the tables of arithmetic opcodes. */
#include "jit/gpu/sim/opcode.h"

static bool matches(const rdna_opcode *opcode, const char *mnemonic, const char *last_word)
{
    if (!opcode->types)
        return strcmp(opcode->name, mnemonic) == 0;
    size_t length = last_word - 1 - mnemonic;
    return strncmp(opcode->name, mnemonic, length) == 0 && opcode->name[length] == '\0' &&
           rdna_parse_type(last_word).kind && strstr(opcode->types, last_word);
}

const rdna_opcode *rdna_find_opcode(const char *mnemonic, rdna_type *type)
{
    static const rdna_opcode *const tables[] = {RDNA_INTEGER_OPCODES, RDNA_FLOAT_OPCODES};
    const char *separator = strrchr(mnemonic, '_');
    if (!separator)
        return NULL;
    *type = rdna_parse_type(separator + 1);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const rdna_opcode *opcode = tables[i]; opcode->name; opcode++) {
            if (matches(opcode, mnemonic, separator + 1))
                return opcode;
        }
    }
    return NULL;
}

rdna_type rdna_operand_type(const rdna_opcode *opcode, rdna_type type, unsigned index)
{
    const char *word = opcode->signature;
    for (; word && index > 0; index--) {
        word = strchr(word, ' ');
        word = word ? word + 1 : NULL;
    }
    return word && *word != '*' ? rdna_parse_type(word) : type;
}
