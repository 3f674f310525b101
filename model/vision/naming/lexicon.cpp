#include "vision/naming/lexicon.h"

#include "base/json/json.h"
#include "base/resources.h"
#include "tensor/layers/layers.h"
#include "tensor/one_dnn.h"
#include "text/object_classes.h"

namespace cnm::inline vision {
namespace {

constexpr int lexiconFormat = 1;
constexpr int64_t typicalRegions = 64;

/// SigLIP's learned factor from a cosine to a logit.
constexpr double sharpness = 117.33;
/// Added to the logit of a user's name, so that it wins over a name of ours that fits about as well.
constexpr double ownHeadStart = 1.5;

Tensor ofLengthOne(const Tensor& rows)
{
    return rows / rows.square().sum(1, true).sqrt().clamp_min(1e-12);
}

} // namespace

Lexicon::Lexicon(Words names, const Tensor& vectors) : m_names(std::move(names))
{
    const c10::InferenceMode usableInTraining(false);
    m_vectors = ofLengthOne(vectors);
    m_matrix = hasOneDnn() ? packedMatrix(m_vectors, typicalRegions) : m_vectors;
    m_centre = m_vectors.mean(0);
    m_headStarts = at::zeros({m_vectors.size(0)});
    for (int64_t place = 0; const std::string& name : m_names) {
        m_places.emplace(tokenise(name), place++);
    }
    for (int64_t id = 0; id < objectClassIdCount; ++id) {
        m_nameOfClass.push_back(find(std::string(objectClassName(id))).value_or(-1));
    }
}

Lexicon Lexicon::read(const TensorFile& file)
{
    file.requireFormat(lexiconFormat);
    Words names = blamingFile(file.path(), "lexicon",
                              [&] { return parseJson(file.metadata("names"), file.path()).get<Words>(); });
    const Tensor centre = file.tensor("centre", {-1});
    const Tensor offsets = Parameters(file, at::kCPU).get("offsets", {std::ssize(names), centre.size(0)}, 0);
    return {std::move(names), offsets + centre};
}

std::shared_ptr<const Lexicon> Lexicon::shipped()
{
    static const auto lexicon =
        std::make_shared<const Lexicon>(read(TensorFile(resourceFolder() / "names" / "lexicon.safetensors")));
    return lexicon;
}

void Lexicon::save(const Path& file) const
{
    // All text vectors point much the same way, and bytes would spend their precision on that.
    writeTensorFile(file, quantised({{"centre", m_centre}, {"offsets", m_vectors - m_centre}}),
                    {{"format", std::to_string(lexiconFormat)}, {"names", toText(m_names)}});
}

Lexicon Lexicon::withOwn(const Words& names, const Tensor& vectors) const
{
    Words all = m_names;
    std::vector<int64_t> places;
    std::vector<Tensor> rows{m_vectors};
    for (const std::string& name : names) {
        const auto place = find(name);
        if (place) {
            all[*place] = name;
        } else {
            all.push_back(name);
            rows.push_back(vectors.narrow(0, std::ssize(places), 1));
        }
        places.push_back(place.value_or(std::ssize(all) - 1));
    }
    Lexicon grown(std::move(all), at::cat(rows));
    grown.m_centre = m_centre;
    grown.m_headStarts.index_fill_(0, toTensor(places), ownHeadStart);
    return grown;
}

std::optional<int64_t> Lexicon::find(const std::string& name) const
{
    const auto found = m_places.find(tokenise(name));
    return found == m_places.end() ? std::nullopt : std::optional(found->second);
}

Tensor Lexicon::logShares(const Tensor& features) const
{
    return applyLinear(ofLengthOne(features) * sharpness, m_matrix, m_headStarts).log_softmax(1);
}

Tensor Lexicon::meaningsOf(const Tensor& names) const
{
    return ofLengthOne(m_vectors.index_select(0, names) - m_centre) * std::sqrt(m_vectors.size(1));
}

} // namespace cnm::inline vision
