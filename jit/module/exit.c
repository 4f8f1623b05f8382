/* Keeps LLVM's static destructors from running at exit.
 *
 * An application may call exit() while the driver is still compiling, and may use the device from its own
 * exit handlers. LLVM's static objects must outlive both. C++ registers each static destructor with
 * __cxa_atexit, and the library is linked with --wrap=__cxa_atexit, so those registrations arrive here and
 * are dropped. */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is the linker's. */
int __wrap___cxa_atexit(void (*destructor)(void *), void *object, void *library);

int __wrap___cxa_atexit(void (*destructor)(void *), void *object, void *library)
{
    (void)destructor, (void)object, (void)library;
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
