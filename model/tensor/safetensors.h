#pragma once

#include "base/error.h"
#include "tensor/tensor.h"

namespace cnm::inline tensor {

using Metadata = std::map<std::string, std::string>;

/// The contents of a safetensors file. Every accessor reports a fault with the file's name.
class TensorFile {
public:
    /// OnDemand reads a tensor each time that it is asked for, so that a network which repacks its weights never has
    /// them twice. It suits
    /// published files, which have no checksum of ours. tensors() then has no values.
    enum class Reading : uint8_t { AtOnce, OnDemand };

    /// Checks the whole header first, so that no claimed size is trusted.
    explicit TensorFile(Path file, Reading reading = Reading::AtOnce);

    [[nodiscard]] const Path& path() const { return m_path; }
    [[nodiscard]] const NamedTensors& tensors() const { return m_tensors; }
    [[nodiscard]] bool contains(const std::string& name) const { return m_tensors.contains(name); }
    [[nodiscard]] Tensor tensor(const std::string& name) const;
    /// The tensor, which must have this shape; -1 stands for any size.
    [[nodiscard]] Tensor tensor(const std::string& name, at::IntArrayRef shape) const;
    /// Where the tensor's bytes begin in the file, for those who read a few of its rows later.
    [[nodiscard]] uint64_t offsetOf(const std::string& name) const { return m_offsets.at(name); }
    [[nodiscard]] const std::string& metadata(const std::string& key) const;
    /// For our own files: requires a "format" entry of at most `supported`.
    void requireFormat(int supported) const;

private:
    Path m_path;
    NamedTensors m_tensors;
    std::map<std::string, uint64_t> m_offsets;
    Metadata m_metadata;
};

/// Writes atomically, with a checksum of the data that TensorFile verifies.
void writeTensorFile(const Path& file, const NamedTensors& tensors, const Metadata& metadata);

} // namespace cnm::inline tensor
