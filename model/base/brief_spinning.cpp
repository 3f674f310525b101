// LibTorch's threads spin for milliseconds while they wait for each other, which starves them on a busy computer. If
// they slept at once, waking them would take a third of a photo's time. So they should spin for some microseconds.
//
// GNU OpenMP takes that only from the environment, and Qt loads it before main() could set anything. Our programs
// therefore answer its question themselves, unless the user has.

#include <cstdlib>
#include <string_view>

namespace cnm::inline base {

extern "C" char* getenv(const char* name) noexcept // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    char* value = secure_getenv(name);
    const bool isOursToSay =
        value == nullptr && std::string_view(name) == "GOMP_SPINCOUNT" && secure_getenv("OMP_WAIT_POLICY") == nullptr;
    return isOursToSay ? const_cast<char*>("3000") : value; // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

} // namespace cnm::inline base
