// libFuzzer's entry for the parsers that we wrote. CNM_FUZZ chooses one; scripts/fuzz.sh builds and runs them.
#include "base/subprocess.h"
#include "features/import/feature_source.h"
#include "features/import/npy.h"
#include "study/votes.h"
#include "tensor/safetensors.h"
#include "trace/trace_json.h"

#include <fstream>

namespace {

using namespace cnm;

const std::map<std::string, void (*)(const Path&)>& parsers()
{
    static const std::map<std::string, void (*)(const Path&)> byName{
        {"safetensors", [](const Path& file) { const TensorFile parsed(file); }},
        {"npy", [](const Path& file) { readNpy(file); }},
        {"npz", [](const Path& file) { readNpz(file, {"feat", "bbox"}); }},
        {"tsv",
         [](const Path& file) {
             if (const auto source = openBottomUpTsv(file, {}); source->contains(1)) {
                 (void)source->read(1);
             }
         }},
        {"csv", [](const Path& file) { votesToCsv(readVoteTable(file)); }},
        {"json", [](const Path& file) { traceToJson(readTrace(file)); }}};
    return byName;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size)
{
    static const std::string kind = std::getenv("CNM_FUZZ") != nullptr ? std::getenv("CNM_FUZZ") : "json";
    static const TemporaryFolder folder;
    const Path file = folder / ("input." + kind);
    std::ofstream(file, std::ios::binary).write(bytes, static_cast<std::streamsize>(size));
    try {
        parsers().at(kind)(file);
    } catch (const FileError&) {
        return 0; // Any other exception would reach a user without the file's name.
    }
    return 0;
}
