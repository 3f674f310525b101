#pragma once

#include "base/error.h"
#include "net/tensor.h"

/// NumPy's files, of at most 256 MiB each. Arrays of little-endian floats and integers are read, as float32.
namespace cnm {

Tensor readNpy(const Path& file);

/// The arrays that are among `names`, or else the only one under the first name.
NamedTensors readNpz(const Path& file, const std::vector<std::string>& names);

} // namespace cnm
