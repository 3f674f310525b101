#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cnm::inline trace {

/// In pixels inside a trace, and in fractions of the photo on the way to the networks.
struct Box {
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;

    [[nodiscard]] float area() const { return width * height; }
    [[nodiscard]] bool contains(float px, float py) const
    {
        return px >= x && px < x + width && py >= y && py < y + height;
    }
    [[nodiscard]] Box scaled(float sx, float sy) const { return {x * sx, y * sy, width * sx, height * sy}; }
    bool operator==(const Box&) const = default;
};

/// The numbers are stored in feature caches.
enum class RegionKind : uint8_t { Whole = 0, Detected = 1, Background = 2, Drawn = 3 };
inline constexpr int regionKindCount = 4;

/// A point in a box, as fractions of the box.
struct Spot {
    float across = 0.5F;
    float down = 0.5F;

    bool operator==(const Spot&) const = default;
};

struct Region {
    Box box;
    std::string label; ///< The detector's class; empty for the other kinds.
    float score = 1;
    RegionKind kind = RegionKind::Detected;
    std::string name; ///< From the lexicon, where that knows better than the label. Only traces have it.
    std::vector<std::string> matches; ///< The lexicon's names that fit it best, best first. Only traces have them.
    std::optional<Spot> spot;         ///< Where the thing itself is, which may be far from its box's centre.

    bool operator==(const Region&) const = default;
};

/// Each channel of an erased region's pixels, for the backbone and on screen.
inline constexpr uint8_t erasedGrey = 128;

/// Region 0, in fractions.
inline Region wholePicture()
{
    return {{0, 0, 1, 1}, "", 1, RegionKind::Whole};
}

} // namespace cnm::inline trace
