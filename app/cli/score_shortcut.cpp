// Starting LibTorch takes as long as scoring 5,000 images, so `cnm score` hands over to cnm-score before any library
// has started. If that program is absent, cnm does the work itself.

#include <unistd.h>

#include <array>
#include <climits>
#include <string_view>

namespace {

// No library is ready yet, so nothing here may allocate.
void handOverScoring(int argc, char** argv, char** environment)
{
    if (argc < 2 || std::string_view(argv[1]) != "score") {
        return;
    }
    constexpr std::string_view suffix = "-score";
    std::array<char, PATH_MAX + suffix.size() + 1> program{};
    if (const ssize_t length = readlink("/proc/self/exe", program.data(), PATH_MAX); length > 0) {
        suffix.copy(program.data() + length, suffix.size());
        execve(program.data(), argv, environment);
    }
}

[[gnu::section(".preinit_array"), gnu::used]] const auto beforeLibraries = &handOverScoring;

} // namespace
