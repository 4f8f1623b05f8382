/* The `.tir` files here hold the wave's ops and control flow. Their expected values check the interpreter,
 * and the interpreter checks the JIT. */
#include "tests/ir/tir.h"

int main(int argc, char **argv)
{
    return tir_main(argc, argv, TEST_SOURCE_DIR "/tests/jit", NULL);
}
