#pragma once

#include "tensor/safetensors.h"
#include "text/lexicon_entry.h"

#include <memory>
#include <optional>
#include <set>

namespace cnm::inline vision {

/// Words with the text vector of each, so that any region's vector can be asked what it shows.
class Lexicon {
public:
    /// `vectors` is [lines, channels], of any length. `backbone` must have a text tower.
    Lexicon(const Words& lines, const Tensor& vectors, std::string backbone);

    /// The names of things and places that can be on offer. Each backbone's is read on first use.
    static std::shared_ptr<const Lexicon> shipped(const std::string& backbone);
    /// The other nouns, the adjectives and the verbs that captions commonly have, for the default backbone.
    static Lexicon commonWords();
    void save(const Path& file) const;

    /// With the user's names too, which get a head start. One that is here already takes the user's spelling.
    [[nodiscard]] Lexicon withOwn(const Words& lines, const Tensor& vectors) const;

    [[nodiscard]] const std::string& backbone() const { return m_backbone; }
    [[nodiscard]] const std::vector<LexiconEntry>& entries() const { return m_entries; }
    [[nodiscard]] Words lines() const;
    [[nodiscard]] const std::string& name(int64_t place) const { return m_entries.at(place).text; }
    [[nodiscard]] const Tensor& vectors() const { return m_vectors; }
    [[nodiscard]] bool isOwn(int64_t name) const { return m_own.contains(name); }
    [[nodiscard]] std::optional<int64_t> find(const std::string& name) const;
    /// Also by its plural.
    [[nodiscard]] std::optional<int64_t> findNoun(const std::string& noun) const;
    /// The name of each of the detector's classes, by its id, or -1.
    [[nodiscard]] const std::vector<int64_t>& nameOfClass() const { return m_nameOfClass; }

    /// [rows, names]: for each row of features, the logarithm of each name's share of the match.
    [[nodiscard]] Tensor logShares(const Tensor& features, at::Device device = at::kCPU) const;

    /// [names, channels]: what sets each apart from the average noun, adjective, colour or verb, with entries of
    /// about 1.
    [[nodiscard]] Tensor meaningsOf(const Tensor& names) const;

private:
    static Lexicon read(const std::string& fileName, const std::string& backbone);

    std::string m_backbone;
    std::vector<LexiconEntry> m_entries;
    std::map<Words, int64_t> m_places;
    std::vector<int64_t> m_nameOfClass;
    Tensor m_vectors; ///< Of length 1.
    Tensor m_matrix;  ///< The same as applyLinear() takes them fastest.
    Tensor m_kinds;   ///< For each entry, its row in the next.
    Tensor m_centres;
    std::set<int64_t> m_own;
    Tensor m_headStarts;
};

/// Each row over its length. A row of zeros stays.
Tensor ofLengthOne(const Tensor& rows);

} // namespace cnm::inline vision
