#pragma once

#include "data/data_set.h"

/// The two halves of readDataSet(), for a caller that wants several splits from one reading.
namespace cnm::inline data {

/// A reading for Train also holds Dev.
DataSet readUnsplit(const DataSource& data, Split split, Boxes boxes);

/// Throws NoSuchSplit.
DataSet onlySplit(DataSet set, const DataSource& data, Split split);

} // namespace cnm::inline data
