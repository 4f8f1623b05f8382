/* A host may call exit() while the queue is still compiling, and may use the device from its own exit
 * handlers. LLVM's static objects have to outlive both, so their destructors must never run. The library is
 * linked with
 * --wrap=__cxa_atexit, which sends the registration of each one here. */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is the linker's. */
int __wrap___cxa_atexit(void (*destructor)(void *), void *object, void *library);

int __wrap___cxa_atexit(void (*destructor)(void *), void *object, void *library)
{
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
