// A stand-in for NVIDIA's driver, which only describes itself. FAKE_DRIVER is its CUDA version, its GPU's compute
// capability and the status of its start, such as "12020 86 0".

#include <array>
#include <cstdlib>
#include <sstream>
#include <string_view>

namespace {

int field(size_t index)
{
    const char* text = std::getenv("FAKE_DRIVER");
    std::array<int, 3> fields{};
    std::istringstream(text != nullptr ? text : "") >> fields[0] >> fields[1] >> fields[2];
    return fields.at(index);
}

int give(auto* place, auto value)
{
    *place = value;
    return 0;
}

} // namespace

extern "C" {

int cuInit(unsigned /*flags*/)
{
    return field(2);
}

int cuDriverGetVersion(int* version)
{
    return give(version, field(0));
}

int cuDeviceGetCount(int* count)
{
    return give(count, 1);
}

int cuDeviceGetName(char* name, int length, int /*device*/)
{
    std::string_view("Fake GPU").copy(name, length);
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/)
{
    constexpr int capabilityMajor = 75;
    return give(value, attribute == capabilityMajor ? field(1) / 10 : field(1) % 10);
}

int cuGetErrorString(int /*status*/, const char** words)
{
    return give(words, "driver mismatch");
}
}
