#include "device/cuda_operations.h"

#include <algorithm>
#include <filesystem>
#include <regex>

namespace cnm::checks {
namespace {

/// LibTorch generates this header for exactly the operations that its CUDA back end has a kernel for.
bool hasCudaKernel(const std::string& name)
{
    return std::filesystem::exists(CNM_LIBTORCH "/include/ATen/ops/" + name + "_cuda_dispatch.h");
}

bool matches(const std::string& name, const char* pattern)
{
    return std::regex_match(name, std::regex(pattern));
}

// What aten/src/ATen/native/cuda hands to NVRTC for real numbers, and what it leaves to a library that loads late.
constexpr const char* compiledAtRunTime =
    "prod|gcd|lcm|digamma|polygamma|lgamma|erfc|erfinv|exp2|i0|sinc|kaiser_window|special_.*";
constexpr const char* loadedLate = "_?linalg_(?!vector_norm).*|_?cholesky.*|_fft_.*";

// cuBLAS, cuDNN and these kernels have no integers, and convert nothing.
constexpr const char* ofOneFloatingType = "(add|b|badd|addb)?mm|(add)?mv|v?dot|cudnn_convolution|_(log_)?softmax|gelu|"
                                          "leaky_relu|lerp|native_layer_norm|avg_pool2d|upsample_.*|_fused_adamw";

} // namespace

std::string whyCudaCannot(const simulated::Operation& operation)
{
    const std::string name = std::regex_replace(operation.name, std::regex("^aten::|_$"), "");
    const auto& types = operation.types;
    if (!hasCudaKernel(name)) {
        return "it has no CUDA kernel";
    }
    if (matches(name, compiledAtRunTime) || std::ranges::any_of(types, c10::isComplexType)) {
        return "it is compiled at run time";
    }
    if (matches(name, loadedLate)) {
        return "it needs a library that is loaded late";
    }
    const auto isLikeFirst = [&](c10::ScalarType type) { return type == types.front() && c10::isFloatingType(type); };
    if (matches(name, ofOneFloatingType) && !std::ranges::all_of(types, isLikeFirst)) {
        return "it takes one floating-point type";
    }
    if (matches(name, "topk|argmax|argmin|sub|neg") && !types.empty() && types.front() == c10::kBool) {
        return "it takes no truth values";
    }
    return {};
}

} // namespace cnm::checks
