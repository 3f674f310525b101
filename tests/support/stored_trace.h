#pragma once

#include "support/testing.h"
#include "trace/trace.h"

namespace cnm::testing {

/// A stored trace is in int8, whose rounding differs between processors and can tip a search. So the running model is
/// given its words, and must find them about as likely.
inline void verifyAsLikely(const Trace& live, const Trace& stored)
{
    QCOMPARE(live.caption(), stored.caption());
    // Two given words can be read as one name, such as "coffee cup", and the steps then no longer pair up.
    const std::vector<std::string> texts = live.wordTexts();
    const std::vector<std::string> storedTexts = stored.wordTexts();
    const auto paired = static_cast<size_t>(std::ranges::mismatch(texts, storedTexts).in1 - texts.begin());
    QVERIFY(paired > 0);
    float difference = 0;
    for (size_t word = 0; word < paired; ++word) {
        difference += std::abs(live.words[word].probability - stored.words[word].probability);
    }
    VERIFY_NEAR(difference / static_cast<float>(paired), 0.0F, 0.08F);
}

} // namespace cnm::testing
