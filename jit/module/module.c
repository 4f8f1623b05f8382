/* The entry point of the library that holds the driver's back end. */
#include "jit/module/module.h"

#include <llvm-c/Support.h>
#include <pthread.h>

/* LLVM's scheduler would undo some of the work of jit_schedule, and take time to do so. But the switch is
 * global, so it must be left alone in an LLVM that the application may be using too. */
static void turn_off_scheduler(void)
{
    static const char *const words[] = {"tilewave", "-enable-misched=false"};
    if (HAS_PRIVATE_LLVM)
        LLVMParseCommandLineOptions(COUNT_OF(words), words, NULL);
}

const jit_backend *tilewave_open_backend(tw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, turn_off_scheduler);
    return jit_open_backend(error);
}
