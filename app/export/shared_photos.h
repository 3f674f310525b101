#pragma once

#include "export/figures/figure.h"

#include <map>

namespace cnm::inline exports {

/// For a page of many vector pictures that show the same few photos. Each photo is encoded and held once.
class SharedPhotos {
public:
    /// The address of each photo in it is "photo:" and the photo's place in addresses().
    std::string svgOf(const Figure& figure);
    /// As data: addresses.
    [[nodiscard]] const std::vector<std::string>& addresses() const { return m_addresses; }

private:
    size_t numberOf(const QImage& photo);

    std::map<size_t, size_t> m_numbers; ///< By a hash of the pixels.
    std::vector<std::string> m_addresses;
};

} // namespace cnm::inline exports
