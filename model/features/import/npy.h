#pragma once

#include "base/error.h"
#include "tensor/tensor.h"

/// NumPy's files, of at most 256 MiB each. Arrays of little-endian floats and integers are read, as float32.
namespace cnm::inline features {

Tensor readNpy(const Path& file);

/// The arrays that are among `names`, or else the only one under the first name.
NamedTensors readNpz(const Path& file, const std::vector<std::string>& names);

} // namespace cnm::inline features
