#include "vision/naming/lexicon.h"

#include "base/json/json.h"
#include "base/resources.h"
#include "spec/catalogue.h"
#include "tensor/device.h"
#include "tensor/layers/layers.h"
#include "tensor/one_dnn.h"
#include "text/english.h"
#include "text/object_classes.h"

#include <mutex>

namespace cnm::inline vision {
namespace {

constexpr int lexiconFormat = 1;
constexpr int64_t typicalRegions = 64;
constexpr int64_t kindsOfEntry = 4;

/// Added to the logit of a user's name, so that it wins over a name of ours that fits about as well.
constexpr double ownHeadStart = 1.5;

int64_t kindOf(const LexiconEntry& entry)
{
    if (entry.use == LexiconEntry::Use::Adjective) {
        return entry.isColour() ? 1 : 2;
    }
    return entry.use == LexiconEntry::Use::Verb ? 3 : 0;
}

Words linesOf(const std::vector<LexiconEntry>& entries)
{
    Words lines;
    std::ranges::transform(entries, std::back_inserter(lines), &LexiconEntry::line);
    return lines;
}

} // namespace

Tensor ofLengthOne(const Tensor& rows)
{
    return rows / (rows.square().sum(-1, true) + 1e-24).sqrt();
}

Lexicon::Lexicon(const Words& lines, const Tensor& vectors, std::string backbone) : m_backbone(std::move(backbone))
{
    const c10::InferenceMode usableInTraining(false);
    std::vector<int64_t> kinds;
    for (const std::string& line : lines) {
        const LexiconEntry& entry = m_entries.emplace_back(LexiconEntry::parse(line));
        m_places.emplace(tokenise(entry.text), std::ssize(kinds));
        kinds.push_back(kindOf(entry));
    }
    m_vectors = ofLengthOne(vectors);
    m_matrix = hasOneDnn() ? packedMatrix(m_vectors, typicalRegions) : m_vectors;
    m_kinds = toTensor(kinds);
    const Tensor members = at::arange(kindsOfEntry).unsqueeze(1).eq(m_kinds).to(at::kFloat);
    m_centres = members.mm(m_vectors) / members.sum(1, true).clamp_min(1);
    m_headStarts = at::zeros({m_vectors.size(0)});
    for (int64_t id = 0; id < objectClassIdCount; ++id) {
        m_nameOfClass.push_back(find(std::string(objectClassName(id))).value_or(-1));
    }
}

Lexicon Lexicon::read(const std::string& fileName, const std::string& backbone)
{
    const TensorFile file(resourceFolder() / "names" / (fileName + ".safetensors"));
    file.requireFormat(lexiconFormat);
    const Words lines = blamingFile(file.path(), "lexicon",
                                    [&] { return parseJson(file.metadata("names"), file.path()).get<Words>(); });
    const Tensor centre = file.tensor("centre", {-1});
    return {lines, Parameters(file, at::kCPU).get("offsets", {std::ssize(lines), centre.size(0)}, 0) + centre,
            backbone};
}

std::shared_ptr<const Lexicon> Lexicon::shipped(const std::string& backbone)
{
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const Lexicon>> lexicons;
    const std::scoped_lock lock(mutex);
    auto& lexicon = lexicons[backbone];
    if (!lexicon) {
        lexicon = std::make_shared<const Lexicon>(read(backbone, backbone));
    }
    return lexicon;
}

Lexicon Lexicon::commonWords()
{
    return read("words", defaultBackbone);
}

Words Lexicon::lines() const
{
    return linesOf(m_entries);
}

void Lexicon::save(const Path& file) const
{
    // All text vectors point much the same way, and bytes would spend their precision on that.
    const Tensor centre = m_vectors.mean(0);
    writeTensorFile(file, quantised({{"centre", centre}, {"offsets", m_vectors - centre}}),
                    {{"format", std::to_string(lexiconFormat)}, {"names", toText(lines())}});
}

Lexicon Lexicon::withOwn(const Words& lines, const Tensor& vectors) const
{
    std::vector<LexiconEntry> all = m_entries;
    std::vector<int64_t> places;
    std::vector<Tensor> rows{m_vectors};
    for (const std::string& line : lines) {
        const LexiconEntry entry = LexiconEntry::parse(line);
        const auto place = find(entry.text);
        if (place) {
            all[*place] = {entry.text, std::max(entry.use, all[*place].use)};
        } else {
            all.push_back(entry);
            rows.push_back(vectors.narrow(0, std::ssize(places), 1));
        }
        places.push_back(place.value_or(std::ssize(all) - 1));
    }
    Lexicon grown(linesOf(all), at::cat(rows), m_backbone);
    grown.m_centres = m_centres;
    grown.m_own = {places.begin(), places.end()};
    grown.m_headStarts.index_fill_(0, toTensor(places), ownHeadStart);
    return grown;
}

std::optional<int64_t> Lexicon::find(const std::string& name) const
{
    const auto found = m_places.find(tokenise(name));
    return found == m_places.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> Lexicon::findNoun(const std::string& noun) const
{
    for (size_t ending = 0; ending <= 3 && ending < noun.size(); ++ending) {
        const std::string singular = noun.substr(0, noun.size() - ending) + (ending == 3 ? "y" : "");
        if (const auto place = find(singular); place && (ending == 0 || pluralOf(singular) == noun)) {
            return place;
        }
    }
    return std::nullopt;
}

Tensor Lexicon::logShares(const Tensor& features, at::Device device) const
{
    const Tensor queries = ofLengthOne(toDevice(features, device)) * textMatchingOf(m_backbone)->sharpness;
    return toHost(
        applyLinear(queries, device.is_cpu() ? m_matrix : toDevice(m_vectors, device), toDevice(m_headStarts, device))
            .log_softmax(1));
}

Tensor Lexicon::meaningsOf(const Tensor& names) const
{
    const Tensor centres = m_centres.index_select(0, m_kinds.index_select(0, names));
    return ofLengthOne(m_vectors.index_select(0, names) - centres) * std::sqrt(m_vectors.size(1));
}

} // namespace cnm::inline vision
