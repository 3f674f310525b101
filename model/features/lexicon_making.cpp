#include "features/lexicon_making.h"

#include "text/name_list.h"
#include "vision/naming/lexicon.h"
#include "vision/naming/text_vectors.h"

namespace cnm::inline features {

void makeLexicon(const Path& names, const std::string& backbone, const OutputFile& output, ComputeChoice choice,
                 const WeightsFinder& findWeights, const Monitor& monitor)
{
    constexpr size_t mostNames = 50'000;
    const TextMatching* matching = textMatchingOf(backbone);
    if (matching == nullptr) {
        throw Error(backbone + " has no text tower, so it cannot have a lexicon");
    }
    const Words list = readNameList(names, mostNames);
    const Lexicon lexicon(list,
                          onBestDevice(choice, monitor.message,
                                       [&](const Compute& compute) {
                                           return textVectorsOf(list, *matching, findWeights, compute, monitor);
                                       }),
                          backbone);
    output.save([&](const Path& file) { lexicon.save(file); });
}

} // namespace cnm::inline features
