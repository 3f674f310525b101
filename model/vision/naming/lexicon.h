#pragma once

#include "tensor/safetensors.h"
#include "text/tokeniser.h"

#include <memory>
#include <optional>

namespace cnm::inline vision {

/// Names of things and places with SigLIP's text vector of each, so that any region's vector can be asked what it
/// shows.
class Lexicon {
public:
    /// `vectors` is [names, channels], of any length.
    Lexicon(Words names, const Tensor& vectors);

    static Lexicon read(const TensorFile& file);
    /// Read on first use.
    static std::shared_ptr<const Lexicon> shipped();
    void save(const Path& file) const;

    /// With the user's names too, which get a head start. One that is here already takes the user's spelling.
    [[nodiscard]] Lexicon withOwn(const Words& names, const Tensor& vectors) const;

    [[nodiscard]] const Words& names() const { return m_names; }
    [[nodiscard]] const Tensor& vectors() const { return m_vectors; }
    [[nodiscard]] bool isOwn(int64_t name) const { return m_headStarts.const_data_ptr<float>()[name] > 0; }
    [[nodiscard]] std::optional<int64_t> find(const std::string& name) const;
    /// The name of each of the detector's classes, by its id, or -1.
    [[nodiscard]] const std::vector<int64_t>& nameOfClass() const { return m_nameOfClass; }

    /// [rows, names]: for each row of features, the logarithm of each name's share of the match.
    [[nodiscard]] Tensor logShares(const Tensor& features) const;

    /// [names, channels]: what sets these names apart from the average one, with entries of about 1.
    [[nodiscard]] Tensor meaningsOf(const Tensor& names) const;

private:
    Words m_names;
    std::map<Words, int64_t> m_places;
    std::vector<int64_t> m_nameOfClass;
    Tensor m_vectors; ///< Of length 1.
    Tensor m_matrix;  ///< The same as applyLinear() takes them fastest.
    Tensor m_centre;
    Tensor m_headStarts;
};

} // namespace cnm::inline vision
