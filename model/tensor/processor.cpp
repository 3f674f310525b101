#include "tensor/processor.h"

#include <strings.h>

#include <algorithm>
#include <cstdlib>

namespace cnm::inline tensor {
namespace {

[[maybe_unused]] bool isLimitedTo(std::initializer_list<const char*> names)
{
    const char* limit = std::getenv("ONEDNN_MAX_CPU_ISA");
    return limit != nullptr &&
           std::ranges::any_of(names, [&](const char* name) { return strcasecmp(limit, name) == 0; });
}

} // namespace

bool processorHasAvx2()
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && !isLimitedTo({"SSE41", "AVX"});
#else
    return false;
#endif
}

bool processorHasVnni()
{
#ifdef __x86_64__
    return (__builtin_cpu_supports("avx512vnni") || __builtin_cpu_supports("avxvnni")) &&
           !isLimitedTo({"SSE41", "AVX", "AVX2", "AVX512_CORE"});
#else
    return false;
#endif
}

bool processorHasBFloat16()
{
#ifdef __x86_64__
    // oneDNN's own check is also true where AVX-512 only emulates bfloat16, which is slower than float32.
    return __builtin_cpu_supports("avx512bf16") && processorHasVnni() &&
           !isLimitedTo({"AVX2_VNNI", "AVX2_VNNI_2", "AVX512_CORE_VNNI"});
#else
    return false;
#endif
}

} // namespace cnm::inline tensor
