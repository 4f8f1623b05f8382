/* Tests how the build finds the Vulkan headers, and how ./dev fetches them. apt-get and dpkg-deb are
 * stand-ins, so nothing is downloaded. */
#include <unistd.h>

#include "tests/packaging/stand_in.h"

/* Makes the installation of one version of the headers, such as "1, 4", under `prefix`. */
static void write_header(const char *prefix, const char *version)
{
    write_text(format("%s/include/vulkan/vulkan_core.h", prefix),
               format("#define VK_HEADER_VERSION_COMPLETE VK_MAKE_API_VERSION(0, %s, VK_HEADER_VERSION)\n",
                      version));
}

/* Runs a copy of the search that can see only the scratch folder. */
static const char *search_for_headers(int expected_status)
{
    write_text("cmake/VulkanHeaders.cmake", read_text(TEST_SOURCE_DIR "/cmake/VulkanHeaders.cmake"));
    const char *here = getcwd((char[4096]){0}, 4096);
    return run_expecting(expected_status,
                         WORDS(format("VULKAN_SDK=%s/sdk", here), "CMAKE_PREFIX_PATH=", TEST_CMAKE,
                               format("-DCMAKE_SYSROOT=%s", here), "-P", "cmake/VulkanHeaders.cmake"))
        .err;
}

static void only_new_headers_with_a_registry_are_accepted(void **state)
{
    (void)state;
    write_header("usr", "1, 3");
    write_text("usr/share/vulkan/registry/vk.xml", "");
    assert_contains(search_for_headers(1), "has only Vulkan 1.3");
    write_header("sdk", "1, 4");
    assert_contains(search_for_headers(1), "lacks share/vulkan/registry/vk.xml");
    write_text("sdk/share/vulkan/registry/vk.xml", "");
    search_for_headers(0);
}

/* apt knows two mirrors, and only the one called `working` has the newer release. */
static const char *fetch_headers(const char *working, const char *folder, int expected_status)
{
    if (access("/usr/share/keyrings/debian-archive-keyring.gpg", R_OK) != 0 &&
        access("/usr/share/keyrings/ubuntu-archive-keyring.gpg", R_OK) != 0)
        skip();
    write_stand_in("apt-get", format("case $* in\n"
                                     "indextargets*) echo first stable main; echo second stable main ;;\n"
                                     "*update) grep -q 'signed-by=.*] %s ' sources.list ;;\n"
                                     "*download*) touch headers.deb ;;\n"
                                     "esac",
                                     working));
    write_stand_in("dpkg-deb", "mkdir -p \"$3/usr/include/vulkan\" \"$3/usr/share/vulkan/registry\"");
    return run_expecting(expected_status,
                         WORDS(stand_in_path(), (TEST_SOURCE_DIR "/cmake/fetch_vulkan_headers.sh"), folder))
        .err;
}

static void each_mirror_is_tried_in_turn(void **state)
{
    (void)state;
    fetch_headers("second", "fetched", 0);
    assert_int_equal(access("fetched/include/vulkan", F_OK), 0);
    assert_int_equal(access("fetched/share/vulkan/registry", F_OK), 0);
}

static void without_a_mirror_it_says_what_to_install(void **state)
{
    (void)state;
    assert_contains(fetch_headers("neither", "missing", 1), "install libvulkan-dev");
    assert_int_not_equal(access("missing", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_new_headers_with_a_registry_are_accepted),
        cmocka_unit_test(each_mirror_is_tried_in_turn),
        cmocka_unit_test(without_a_mirror_it_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
