#include "train/lexicon_run.h"

#include "net/naming/lexicon.h"
#include "net/naming/text_vectors.h"
#include "text/name_list.h"

namespace cnm {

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

} // namespace cnm
