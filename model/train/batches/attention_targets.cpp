#include "train/batches/attention_targets.h"

#include <cmath>

namespace cnm::inline train {
namespace {

/// Of several people and several horses, a caption speaks of a large pair that touches.
float prominenceOf(const Box& one, const Box& other)
{
    const auto gap = [](float start, float length, float otherStart, float otherLength) {
        return std::max({0.0F, start - otherStart - otherLength, otherStart - start - length});
    };
    const float apart = gap(one.x, one.width, other.x, other.width) + gap(one.y, one.height, other.y, other.height);
    return std::sqrt(one.area() * other.area()) * std::exp(-10 * apart);
}

} // namespace

std::vector<int64_t> AttentionTargets::boxesOf(int64_t objectClass, int64_t subject) const
{
    if (objectClass == 0) {
        return {};
    }
    if (subject >= 0 && m_classes[subject] == objectClass) {
        return {subject};
    }
    std::vector<int64_t> boxes;
    for (int64_t region = 0; region < std::ssize(m_regions); ++region) {
        if (m_classes[region] == objectClass) {
            boxes.push_back(region);
        }
    }
    return boxes;
}

AttentionTarget AttentionTargets::of(const Token& token, int64_t subject) const
{
    const std::vector<int64_t> things = boxesOf(token.thing, subject);
    const std::vector<int64_t> partners = boxesOf(token.partner, token.partner == token.thing ? -1 : subject);
    AttentionTarget target{partners.empty() ? things : partners};
    float best = -1;
    for (const int64_t thing : things) {
        for (const int64_t partner : partners) {
            const float prominence = prominenceOf(m_regions[thing].box, m_regions[partner].box);
            if (thing != partner && prominence > best) {
                best = prominence;
                target = {{thing, partner}, true};
            }
        }
    }
    return target;
}

} // namespace cnm::inline train
