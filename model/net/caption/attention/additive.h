#pragma once

#include "net/caption/attention/attend.h"
#include "net/caption/attention/network.h"

namespace cnm {

/// The scoring of CNM's Eq. 7, which soft, spatial and adaptive attention share.
class Additive {
public:
    explicit Additive(const AttentionPlace& place);

    /// Returns what turns a query into the input of attend().
    [[nodiscard]] std::function<AttentionInput(const Query&)> begin(const Scene& scene) const;

private:
    Dense m_queries;
    Tensor m_scorer;
    std::vector<Dense> m_keys;
};

} // namespace cnm
