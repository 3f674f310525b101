#include "vision/naming/name_matches.h"

#include "text/object_classes.h"

#include <numeric>

namespace cnm::inline vision {
namespace {

constexpr float sureShare = 0.4F;
constexpr float disputingLead = 7;
constexpr float weightOfWhole = 0.5F;

} // namespace

NameMatches::NameMatches(const Lexicon& lexicon, const Tensor& logShares, int64_t row)
    : m_lexicon(&lexicon), m_allRows(logShares),
      m_logShares(logShares.const_data_ptr<float>() + (row * logShares.size(1)), logShares.size(1)),
      m_best(std::ranges::max_element(m_logShares) - m_logShares.begin())
{
}

std::vector<int64_t> NameMatches::bestFew(size_t count) const
{
    std::vector<int64_t> names(m_logShares.size());
    std::iota(names.begin(), names.end(), 0);
    std::erase_if(names, [this](int64_t name) { return name != m_best && m_lexicon->isOwn(name); });
    count = std::min(count, names.size());
    std::ranges::partial_sort(names, names.begin() + static_cast<ptrdiff_t>(count), std::greater(),
                              [this](int64_t name) { return m_logShares[name]; });
    names.resize(count);
    return names;
}

float NameMatches::noveltyOf(int64_t name) const
{
    float ofBestClass = -100;
    for (const int64_t ofClass : m_lexicon->nameOfClass()) {
        ofBestClass = ofClass < 0 ? ofBestClass : std::max(ofBestClass, m_logShares[ofClass]);
    }
    return m_logShares[name] - ofBestClass;
}

bool NameMatches::disputes(int64_t objectClass) const
{
    const int64_t label = m_lexicon->nameOfClass().at(objectClass);
    // SigLIP names a person by what they wear or do, which says nothing against the label.
    if (label < 0 || objectClass == objectClassId("person") || shareOf(m_best) < sureShare) {
        return false;
    }
    return m_logShares[m_best] - m_logShares[label] > disputingLead &&
           classesNamedBy({m_lexicon->name(m_best)}).front() != objectClass;
}

int64_t NameMatches::bestAgainst(const NameMatches& whole) const
{
    return std::ranges::max(
        bestFew(20), {}, [&](int64_t name) { return m_logShares[name] - (weightOfWhole * whole.m_logShares[name]); });
}

} // namespace cnm::inline vision
