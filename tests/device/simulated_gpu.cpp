#include "device/simulated_gpu.h"

#include "tensor/tensor.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/convolution.h>
#include <ATen/ops/convolution_backward.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_native.h>
#include <c10/core/impl/FakeGuardImpl.h>
#include <c10/core/impl/alloc_cpu.h>
#include <c10/util/ScopeExit.h>
#include <malloc.h>

#include <atomic>
#include <mutex>
#include <set>

namespace cnm::simulated {
namespace {

constexpr auto deviceType = c10::DeviceType::PrivateUse1;

at::Device gpu()
{
    return {deviceType, 0};
}

struct Ledger {
    std::atomic<int64_t> waits = 0;
    std::atomic<size_t> bytesInUse = 0;
    std::atomic<size_t> limit = SIZE_MAX;
    std::atomic<size_t> peak = 0;
    std::atomic<int64_t> operationCount = 0;
    std::atomic<int64_t> lastSoundOperation = 0;
    std::atomic<Fault> fault = Fault::None;
    std::mutex mutex;
    std::set<Operation> operations;
    std::set<const void*> pinned;
};

Ledger& ledger()
{
    static Ledger one;
    return one;
}

Fault faultNow()
{
    return ledger().operationCount > ledger().lastSoundOperation ? ledger().fault.load() : Fault::None;
}

void begin(const Operation& operation)
{
    ++ledger().operationCount;
    TORCH_CHECK(faultNow() != Fault::Sticky, "CUDA error: an illegal memory access was encountered\nMore advice.");
    if (faultNow() == Fault::Compiler) {
        throw std::runtime_error("nvrtc: error: failed to open libnvrtc-builtins.so");
    }
    const std::scoped_lock lock(ledger().mutex);
    ledger().operations.insert(operation);
}

/// The copies that stand in for a kernel are not the caller's.
bool& isInKernel()
{
    thread_local bool is = false;
    return is;
}

template <bool isPinned>
class Memory : public c10::Allocator {
public:
    c10::DataPtr allocate(size_t bytes) override
    {
        TORCH_CHECK_WITH(OutOfMemoryError, isPinned || ledger().bytesInUse + bytes <= ledger().limit, "it is full");
        void* data = c10::alloc_cpu(bytes);
        if constexpr (isPinned) {
            const std::scoped_lock lock(ledger().mutex);
            ledger().pinned.insert(data);
        } else {
            ledger().peak = std::max(ledger().peak.load(), ledger().bytesInUse += malloc_usable_size(data));
        }
        return {data, data, release, isPinned ? at::Device(at::kCPU) : gpu()};
    }

    void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

    static Memory* instance()
    {
        static Memory one;
        return &one;
    }

private:
    static void release(void* data)
    {
        if constexpr (isPinned) {
            const std::scoped_lock lock(ledger().mutex);
            ledger().pinned.erase(data);
        } else {
            ledger().bytesInUse -= malloc_usable_size(data);
        }
        c10::free_cpu(data);
    }
};

class Hooks : public at::PrivateUse1HooksInterface {
public:
    [[nodiscard]] bool isBuilt() const override { return true; }
    [[nodiscard]] bool isAvailable() const override { return true; }
    [[nodiscard]] bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
    [[nodiscard]] c10::Allocator* getPinnedMemoryAllocator() const override { return Memory<true>::instance(); }

    [[nodiscard]] const at::Generator& getDefaultGenerator(c10::DeviceIndex /*index*/) const override
    {
        return at::detail::getDefaultCPUGenerator();
    }

    bool isPinnedPtr(const void* data) const override
    {
        const std::scoped_lock lock(ledger().mutex);
        return ledger().pinned.contains(data);
    }
};

Tensor empty(c10::IntArrayRef size, std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
             std::optional<at::Device> /*device*/, std::optional<bool> /*pinned*/,
             std::optional<at::MemoryFormat> format)
{
    return at::detail::empty_generic(size, Memory<false>::instance(),
                                     c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), c10::dtype_or_default(type),
                                     format);
}

Tensor emptyStrided(c10::IntArrayRef size, c10::IntArrayRef stride, std::optional<at::ScalarType> type,
                    std::optional<at::Layout> /*layout*/, std::optional<at::Device> /*device*/,
                    std::optional<bool> /*pinned*/)
{
    return at::detail::empty_strided_generic(size, stride, Memory<false>::instance(),
                                             c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
                                             c10::dtype_or_default(type));
}

/// The same memory, as a CPU tensor.
Tensor onHost(const Tensor& tensor)
{
    return tensor.is_cpu() ? tensor
                           : at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(), tensor.scalar_type());
}

Tensor copy(const Tensor& from, const Tensor& to, bool nonBlocking)
{
    TORCH_CHECK(faultNow() != Fault::Sticky, "CUDA error: an illegal memory access was encountered");
    constexpr size_t mostStagedBytes = 64 << 10; // By CUDA's programming guide.
    const bool waitsForUpload = from.is_cpu() && (!nonBlocking || from.nbytes() > mostStagedBytes);
    ledger().waits += !isInKernel() && (to.is_cpu() || waitsForUpload) ? 1 : 0;
    onHost(to).copy_(onHost(from));
    return to;
}

const Tensor& resize(const Tensor& tensor, c10::IntArrayRef size, std::optional<at::MemoryFormat> format)
{
    if (tensor.sizes() != size) {
        const Tensor fresh = empty(size, tensor.scalar_type(), {}, {}, {}, format);
        tensor.unsafeGetTensorImpl()->set_storage_keep_dtype(fresh.storage());
        tensor.unsafeGetTensorImpl()->set_sizes_and_strides(size, fresh.strides(), 0);
    }
    return tensor; // NOLINT(bugprone-return-const-ref-from-parameter): the dispatcher demands this signature.
}

Tensor copyAndResize(const Tensor& from, const Tensor& to)
{
    return simulated::copy(from, simulated::resize(to, from.sizes(), {}), false);
}

/// As on CUDA, a single number may stay on the CPU.
void requireOnGpu(const Tensor& tensor, const std::string& operation)
{
    TORCH_CHECK(!tensor.defined() || !tensor.is_cpu() || tensor.dim() == 0, operation, " got a CPU tensor of shape ",
                tensor.sizes(), " among those on the GPU");
}

void anyOperation(const c10::OperatorHandle& operation, torch::jit::Stack* stack)
{
    const std::string& name = operation.schema().name();
    Operation own{name, operation.schema().overload_name()};
    for (const c10::IValue& argument : torch::jit::last(*stack, operation.schema().arguments().size())) {
        for (const c10::IValue& value : argument.isList() ? argument.toListRef() : c10::ArrayRef(argument)) {
            requireOnGpu(value.isTensor() ? value.toTensor() : Tensor(), name);
            if (value.isTensor() && value.toTensor().defined()) {
                own.types.push_back(value.toTensor().scalar_type());
            }
        }
    }
    begin(own);
    constexpr std::array waiting{"aten::_local_scalar_dense", "aten::equal", "aten::masked_select", "aten::nonzero"};
    ledger().waits += std::ranges::count(waiting, name);
    const auto restore = c10::make_scope_exit([was = std::exchange(isInKernel(), true)] { isInKernel() = was; });
    at::native::cpu_fallback(operation, stack, true);
    if (!stack->empty() && stack->back().isTensor()) {
        const Tensor& result = stack->back().toTensor();
        if ((faultNow() == Fault::NotNumbers && result.is_floating_point()) ||
            (faultNow() == Fault::BadFloat16 && result.scalar_type() == at::kHalf)) {
            onHost(result).fill_(NAN);
        }
    }
}

Tensor toGpu(const Tensor& tensor)
{
    if (!tensor.defined()) {
        return tensor;
    }
    Tensor result = emptyStrided(tensor.sizes(), tensor.strides(), tensor.scalar_type(), {}, {}, {});
    onHost(result).copy_(tensor);
    return result;
}

// The CPU has no kernels under these two names to fall back on.
Tensor convolution(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias,
                   c10::IntArrayRef stride, c10::IntArrayRef padding, c10::IntArrayRef dilation, bool transposed,
                   c10::IntArrayRef outputPadding, int64_t groups)
{
    const Tensor shift = bias.value_or(Tensor());
    for (const Tensor& tensor : {input, weight, shift}) {
        requireOnGpu(tensor, "convolution");
    }
    begin({"aten::cudnn_convolution", "", {input.scalar_type(), weight.scalar_type()}});
    return toGpu(at::convolution(onHost(input), onHost(weight), shift.defined() ? onHost(shift) : shift, stride,
                                 padding, dilation, transposed, outputPadding, groups));
}

std::tuple<Tensor, Tensor, Tensor> convolutionBackward(const Tensor& gradient, const Tensor& input,
                                                       const Tensor& weight, c10::IntArrayRef stride,
                                                       c10::IntArrayRef padding, c10::IntArrayRef dilation,
                                                       bool transposed, c10::IntArrayRef outputPadding, int64_t groups,
                                                       std::array<bool, 3> wanted)
{
    const auto [ofInput, ofWeight, ofBias] =
        at::convolution_backward(onHost(gradient), onHost(input), onHost(weight), weight.size(0), stride, padding,
                                 dilation, transposed, outputPadding, groups, wanted);
    return {toGpu(ofInput), toGpu(ofWeight), toGpu(ofBias)};
}

} // namespace

void plugIn()
{
    static const c10::impl::FakeGuardImpl<deviceType> guard;
    static Hooks hooks;
    static torch::Library kernels(torch::Library::IMPL, "aten", c10::DispatchKey::PrivateUse1, __FILE__, __LINE__);
    static torch::Library others(torch::Library::IMPL, "_", c10::DispatchKey::PrivateUse1, __FILE__, __LINE__);
    c10::register_privateuse1_backend("simulated");
    c10::impl::registerDeviceGuard(deviceType, &guard);
    c10::SetAllocator(deviceType, Memory<false>::instance());
    at::RegisterPrivateUse1HooksInterface(&hooks);
    kernels.impl("empty.memory_format", empty);
    kernels.impl("empty_strided", emptyStrided);
    kernels.impl("resize_", resize);
    kernels.impl("_copy_from", copy);
    kernels.impl("_copy_from_and_resize", copyAndResize);
    kernels.impl("as_strided", at::native::as_strided_tensorimpl);
    kernels.impl("view", at::native::view);
    kernels.impl("_reshape_alias", at::native::_reshape_alias);
    kernels.impl("unfold", at::native::unfold);
    kernels.impl("convolution_overrideable", convolution);
    kernels.impl("convolution_backward_overrideable", convolutionBackward);
    others.fallback(torch::CppFunction::makeFromBoxedFunction<anyOperation>());
}

int64_t waits()
{
    return ledger().waits;
}

void limitMemory(size_t bytes)
{
    ledger().limit = bytes;
}

size_t takePeakMemory()
{
    return ledger().peak.exchange(ledger().bytesInUse);
}

void failAfter(int64_t operations, Fault fault)
{
    ledger().lastSoundOperation = ledger().operationCount + operations;
    ledger().fault = fault;
}

int64_t operationCount()
{
    return ledger().operationCount;
}

std::set<Operation> operations()
{
    const std::scoped_lock lock(ledger().mutex);
    return ledger().operations;
}

} // namespace cnm::simulated
