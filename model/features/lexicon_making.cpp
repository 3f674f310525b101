#include "features/lexicon_making.h"

#include "text/name_list.h"
#include "vision/naming/lexicon.h"
#include "vision/naming/text_vectors.h"

namespace cnm::inline features {

void makeLexicon(const Path& names, const OutputFile& output, ComputeChoice choice, const WeightsFinder& findWeights,
                 const Monitor& monitor)
{
    constexpr size_t mostNames = 50'000;
    const Words list = readNameList(names, mostNames);
    const Lexicon lexicon(list, onBestDevice(choice, monitor.message, [&](const Compute& compute) {
                              return textVectorsOf(list, findWeights, compute, monitor);
                          }));
    output.save([&](const Path& file) { lexicon.save(file); });
}

} // namespace cnm::inline features
