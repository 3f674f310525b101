#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace cnm::inline spec {

/// How a classical decoder joins its LSTM to the attention.
enum class LstmWiring : uint8_t {
    AttendFirst, ///< Xu et al. 2015: the previous state looks, and the LSTM reads what it saw.
    AttendAfter, ///< Lu et al. 2017: the new state looks, and only the output reads what it saw.
    FeedBack,    ///< Huang et al. 2019: what the new state saw is the output, and the next word's input.
};

struct AttentionType {
    const char* name;
    const char* title;
    const char* about;
    LstmWiring wiring;
    bool coversEvenly = false; ///< Trained with the doubly stochastic penalty.
};

/// Each has a file in this folder, and its factory in the same place of the list in network.cpp.
inline constexpr std::array attentionTypes{
    AttentionType{"soft", "Soft", "Additive attention, scaled by a learned gate", LstmWiring::AttendFirst, true},
    AttentionType{"spatial", "Spatial", "Additive attention from the current state", LstmWiring::AttendAfter},
    AttentionType{"adaptive", "Adaptive", "Additive attention that may turn to a sentinel instead of the photo",
                  LstmWiring::AttendAfter},
    AttentionType{"aoa", "AoA", "Refined regions, several heads, and a gate on what they found", LstmWiring::FeedBack}};

/// Null for an unknown name.
inline const AttentionType* findAttentionType(const std::string& name)
{
    const auto* type = std::ranges::find(attentionTypes, name, &AttentionType::name);
    return type == attentionTypes.end() ? nullptr : type;
}

inline std::vector<std::string> attentionNames()
{
    std::vector<std::string> names(attentionTypes.size());
    std::ranges::transform(attentionTypes, names.begin(), &AttentionType::name);
    return names;
}

} // namespace cnm::inline spec
