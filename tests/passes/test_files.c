/* Runs the `.tir` files in the folders here. */
#include "tests/passes/facts.h"

int main(int argc, char **argv)
{
    return tir_main(argc, argv, TEST_SOURCE_DIR "/tests/passes", facts_check);
}
