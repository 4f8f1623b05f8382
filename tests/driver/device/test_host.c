/* Tests the driver inside a host process that has resource limits, loads other drivers, or exits at any
 * moment. */
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/limit.h"
#include "tests/driver/draw.h"

static void draw_green(gpu *g)
{
    gpu_image *target = draw_begin(g);
    draw_everywhere(g, FRAGMENT_OUTPUT "void main() { result = vec4(0, 1, 0, 1); }");
    expect_picture(draw_end(g, target), 0, GREEN);
}

static VkDeviceMemory allocate(gpu *g, VkDeviceSize size)
{
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(
        g->device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = size), NULL, &memory));
    return memory;
}

/* If each remaining block had a mapping of its own, there would be more mappings than Linux allows. */
static void scattered_allocations_leave_room_to_draw(void **state)
{
    const size_t count = 140000;
    gpu *g = gpu_only_tilewave(state);
    VkDeviceMemory *blocks = arena_array(&g->memory, VkDeviceMemory, count);
    for (size_t i = 0; i < count; i++)
        blocks[i] = allocate(g, 64 << 10);
    for (size_t i = 0; i < count; i += 2)
        vkFreeMemory(g->device, blocks[i], NULL);
    draw_green(g);
    for (size_t i = 1; i < count; i += 2)
        vkFreeMemory(g->device, blocks[i], NULL);
}

static void reused_memory_is_zeroed_and_never_shared(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    struct {
        VkDeviceMemory memory;
        uint32_t *words, last;
    } blocks[256] = {0};
    uint64_t random = 1;
    for (unsigned step = 0; step < 2000; step++) {
        uint32_t i = test_random(&random) % COUNT_OF(blocks);
        if (blocks[i].memory)
            assert_true(blocks[i].words[0] == i + 1 && blocks[i].words[blocks[i].last] == i + 1);
        vkFreeMemory(g->device, blocks[i].memory, NULL);
        blocks[i].last = (8u << 10 << test_random(&random) % 7) - 1;
        blocks[i].memory = allocate(g, (blocks[i].last + 1) * sizeof(uint32_t));
        CHECK(vkMapMemory(g->device, blocks[i].memory, 0, VK_WHOLE_SIZE, 0, (void **)&blocks[i].words));
        assert_true(!blocks[i].words[0] && !blocks[i].words[blocks[i].last]);
        blocks[i].words[0] = blocks[i].words[blocks[i].last] = i + 1;
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        vkFreeMemory(g->device, blocks[i].memory, NULL);
}

/* The first pass makes its kernel hot, so the second pass tries to compile a block variant, when there is no
 * memory left to do so. */
static void an_optional_kernel_may_fail_to_compile(void **state)
{
    gpu *g = gpu_only_tilewave(state);
    gpu_image *target = draw_begin(g);
    draw_use_pipeline(g, draw_adding_pipeline());
    for (unsigned i = 0; i < 200; i++)
        draw_rectangle(g, WHOLE_TARGET, 0, RED);
    draw_end(g, target);

    target = draw_begin(g);
    draw_use_pipeline(g, draw_adding_pipeline());
    draw_rectangle(g, WHOLE_TARGET, 0, GREEN);
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_AS, &before), 0);
    struct rlimit limit = {MIN((rlim_t)1 << 60, before.rlim_max), before.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
    limit.rlim_cur -= limit_memory_left() - (40 << 20);
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
    const vec4 *pixels = draw_end(g, target);
    assert_int_equal(setrlimit(RLIMIT_AS, &before), 0);
    expect_picture(pixels, 0, GREEN);
}

static struct {
    void *gpu;
    gpu_image *target;
} unfinished;

static void finish_drawing(void)
{
    expect_picture(draw_end(unfinished.gpu, unfinished.target), 0, GREEN);
    _exit(EXIT_SUCCESS);
}

/* The exit handler is registered before the driver is loaded, so it runs after any of the driver's handlers.
 * Compiling kernels in it reproduces reliably what work in flight at exit would meet only by chance. */
static int exit_in_mid_frame(void)
{
    atexit(finish_drawing);
    gpu_set_up_unvalidated(&unfinished.gpu);
    draw_green(unfinished.gpu);
    unfinished.target = draw_begin(unfinished.gpu);
    draw_everywhere(unfinished.gpu,
                    FRAGMENT_OUTPUT "void main() { result = vec4(0, sign(gl_FragCoord.x), 0, 1); }");
    return EXIT_FAILURE;
}

static void expect_success_in_new_process(const char *part)
{
    const char *words[] = {program_invocation_name, part, NULL};
    pid_t child;
    int status;
    assert_int_equal(posix_spawn(&child, words[0], NULL, NULL, (char **)words, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == TEST_SKIPPED)
        skip();
    assert_int_equal(status, 0);
}

static void the_compiler_works_during_exit(void **state)
{
    gpu_only_tilewave(state);
    expect_success_in_new_process("exit");
}

static VkInstance new_instance(const char *engine, const char *const *extensions, uint32_t extension_count)
{
    VkInstance instance = VK_NULL_HANDLE;
    vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
                          .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO, .pEngineName = engine,
                                                   .apiVersion = VK_API_VERSION_1_3),
                          .enabledExtensionCount = extension_count, .ppEnabledExtensionNames = extensions),
                     NULL, &instance);
    return instance;
}

static VkPhysicalDevice find_tilewave(VkInstance instance, VkPhysicalDeviceDriverProperties *driver)
{
    VkPhysicalDevice devices[4];
    uint32_t count = COUNT_OF(devices);
    CHECK(vkEnumeratePhysicalDevices(instance, &count, devices));
    for (uint32_t i = 0; i < count; i++) {
        *driver = *INFO(VkPhysicalDeviceDriverProperties, PHYSICAL_DEVICE_DRIVER_PROPERTIES);
        vkGetPhysicalDeviceProperties2(
            devices[i], INFO(VkPhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = driver));
        if (strcasecmp(driver->driverName, "Tilewave") == 0)
            return devices[i];
    }
    REQUIRE(false);
}

static void only_wgpu_sees_a_conformance_version_and_only_on_request(void **state)
{
    gpu_only_tilewave(state);
    static const struct {
        const char *variable, *engine;
        unsigned major;
    } cases[] = {
        {"1", "wgpu-hal", 1}, {"1", "ANGLE", 0}, {"1", NULL, 0}, {"0", "wgpu-hal", 0}, {"", "wgpu-hal", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("TILEWAVE_ALLOW_WGPU", cases[i].variable, true);
        VkInstance instance = new_instance(cases[i].engine, NULL, 0);
        VkPhysicalDeviceDriverProperties driver;
        find_tilewave(instance, &driver);
        assert_int_equal(driver.conformanceVersion.major, cases[i].major);
        vkDestroyInstance(instance, NULL);
    }
}

static void only_zink_is_not_offered_r4g4(void **state)
{
    gpu_only_tilewave(state);
    for (int is_zink = 0; is_zink < 2; is_zink++) {
        VkInstance instance = new_instance(is_zink ? "mesa zink" : NULL, NULL, 0);
        VkPhysicalDeviceDriverProperties driver;
        VkFormatProperties format;
        vkGetPhysicalDeviceFormatProperties(find_tilewave(instance, &driver), VK_FORMAT_R4G4_UNORM_PACK8,
                                            &format);
        assert_int_equal(format.optimalTilingFeatures == 0, is_zink);
        vkDestroyInstance(instance, NULL);
    }
}

/* The other driver only keeps the two pointers, so no compositor is needed. */
static int ask_about_a_display_surface(void)
{
    glob_t peers;
    if (glob("/usr/share/vulkan/icd.d/radeon_icd*.json", 0, NULL, &peers) != 0)
        return TEST_SKIPPED;
    char manifests[2 * PATH_MAX];
    snprintf(manifests, sizeof manifests, "%s/tilewave_icd.json:%s", TEST_BUILD_DIR,
             peers.gl_pathv[peers.gl_pathc - 1]);
    setenv("VK_DRIVER_FILES", manifests, true);
    VkInstance instance = new_instance(NULL, (const char *[]){"VK_KHR_surface", "VK_KHR_display"}, 2);
    if (!instance)
        return TEST_SKIPPED;
    VkSurfaceKHR surface;
    CHECK(vkCreateDisplayPlaneSurfaceKHR(
        instance, INFO(VkDisplaySurfaceCreateInfoKHR, DISPLAY_SURFACE_CREATE_INFO_KHR, .imageExtent = {1, 1}),
        NULL, &surface));
    VkPhysicalDevice physical = find_tilewave(instance, &(VkPhysicalDeviceDriverProperties){0});
    VkBool32 supported = true;
    CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(physical, 0, surface, &supported));
    assert_false(supported);
    assert_int_not_equal(
        vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, &(VkSurfaceCapabilitiesKHR){0}),
        VK_SUCCESS);
    return EXIT_SUCCESS;
}

static void another_drivers_surface_is_not_supported(void **state)
{
    gpu_only_tilewave(state);
    expect_success_in_new_process("display");
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "display") == 0)
        _exit(ask_about_a_display_surface()); /* skips the leak check, because the other driver leaks */
    if (argc > 1)
        return exit_in_mid_frame();
    const struct CMUnitTest tests[] = {
        GPU_TEST_UNVALIDATED(scattered_allocations_leave_room_to_draw),
        GPU_TEST_UNVALIDATED(reused_memory_is_zeroed_and_never_shared),
        GPU_TEST_UNVALIDATED(an_optional_kernel_may_fail_to_compile),
        GPU_TEST_UNVALIDATED(the_compiler_works_during_exit),
        GPU_TEST_UNVALIDATED(only_wgpu_sees_a_conformance_version_and_only_on_request),
        GPU_TEST_UNVALIDATED(only_zink_is_not_offered_r4g4),
        GPU_TEST_UNVALIDATED(another_drivers_surface_is_not_supported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
