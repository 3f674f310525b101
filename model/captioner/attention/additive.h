#pragma once

#include "captioner/attention/attend.h"
#include "captioner/attention/network.h"

namespace cnm::inline captioner {

/// The scoring of CNM's Eq. 7, which soft, spatial and adaptive attention share.
class AdditiveScoring {
public:
    explicit AdditiveScoring(const AttentionSetup& place);

    /// Returns what turns a query into the input of attend().
    [[nodiscard]] std::function<AttentionInput(const AttentionQuery&)> begin(const AttentionMemory& memory) const;

private:
    Dense m_queries;
    Tensor m_scorer;
    std::vector<Dense> m_keys;
};

} // namespace cnm::inline captioner
