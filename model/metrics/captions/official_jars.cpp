#include "metrics/captions/official_jars.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/subprocess.h"

#include <sstream>

namespace cnm::inline metrics {
namespace {

Path findJar(const Path& folder, const std::string& name)
{
    if (folder.empty()) {
        throw Error("it needs " + name + "; name its folder with --jars");
    }
    std::error_code ignored;
    using Walker = std::filesystem::recursive_directory_iterator;
    for (Walker entry(folder, ignored); entry != Walker(); entry.increment(ignored)) {
        if (entry->path().filename() == name) {
            return std::filesystem::absolute(entry->path());
        }
        if (entry.depth() >= 2) {
            entry.disable_recursion_pending();
        }
    }
    throw Error("there is no " + name + " in " + folder.string());
}

void requireBeside(const Path& jar, const std::string& file, const std::string& what)
{
    if (!std::filesystem::exists(jar.parent_path() / file)) {
        throw Error("it needs " + what + " as " + (jar.parent_path() / file).string());
    }
}

/// The lines that the program printed.
std::vector<std::string> runJava(std::vector<std::string> arguments, const TemporaryFolder& scratch)
{
    // Another locale would print decimal commas.
    arguments.insert(arguments.begin(), {"java", "-Duser.language=en", "-Duser.country=US", "-Dfile.encoding=UTF-8"});
    const bool succeeded = runProgram(arguments, scratch / "log");
    auto lines = splitLines(readFile(scratch / "log", 1ULL << 30));
    if (!succeeded) {
        const auto cause = std::ranges::find_if(lines, [](const std::string& line) {
            return line.find("Exception") != std::string::npos || line.find("Error") != std::string::npos;
        });
        throw Error("java failed" + (cause == lines.end() ? "" : " (" + *cause + ")"));
    }
    return lines;
}

/// SPICE writes its result through the JavaScript engine that Java had until version 14.
void requireJavaForSpice()
{
    const TemporaryFolder scratch;
    for (const std::string& line : runJava({"-XshowSettings:properties", "-version"}, scratch)) {
        constexpr std::string_view label = "java.specification.version = ";
        // Java 8 calls itself 1.8.
        if (int version = 0; line.find(label) != std::string::npos &&
                             std::istringstream(line.substr(line.find(label) + label.size())) >> version &&
                             version > 14) {
            throw Error("it needs Java 8 to 14 first on the path, and this is Java " + std::to_string(version));
        }
    }
}

double meteorOf(const CaptionSet& captions, const Path& folder)
{
    const Path jar = findJar(folder, "meteor-1.5.jar");
    requireBeside(jar, "data/paraphrase-en.gz", "its paraphrase table");
    // Every image must have as many references. Only the best one counts, so repeating some changes nothing.
    const size_t count = std::ranges::max(captions.references, {}, &std::vector<Words>::size).size();
    std::string candidates;
    std::string references;
    for (size_t image = 0; image < captions.candidates.size(); ++image) {
        candidates += joinWords(captions.candidates[image]) + "\n";
        for (size_t index = 0; index < count; ++index) {
            references += joinWords(captions.references[image][index % captions.references[image].size()]) + "\n";
        }
    }
    const TemporaryFolder scratch;
    writeFileAtomically(scratch / "candidates", candidates);
    writeFileAtomically(scratch / "references", references);
    constexpr std::string_view label = "Final score:";
    for (const std::string& line : runJava({"-Xmx2G", "-jar", jar, scratch / "candidates", scratch / "references", "-l",
                                            "en", "-norm", "-r", std::to_string(count)},
                                           scratch)) {
        if (double score = 0; line.starts_with(label) && std::istringstream(line.substr(label.size())) >> score) {
            return score;
        }
    }
    throw Error(jar.string() + " printed no score");
}

double spiceOf(const CaptionSet& captions, const Path& folder)
{
    const Path jar = findJar(folder, "spice-1.0.jar");
    requireBeside(jar, "lib/stanford-corenlp-3.6.0.jar", "Stanford CoreNLP 3.6.0");
    requireBeside(jar, "lib/stanford-corenlp-3.6.0-models.jar", "the models of Stanford CoreNLP 3.6.0");
    requireJavaForSpice();
    Json input = Json::array();
    for (size_t image = 0; image < captions.candidates.size(); ++image) {
        std::vector<std::string> references;
        std::ranges::transform(captions.references[image], std::back_inserter(references), joinWords);
        input.push_back({{"image_id", image}, {"test", joinWords(captions.candidates[image])}, {"refs", references}});
    }
    const TemporaryFolder scratch;
    writeFileAtomically(scratch / "in.json", toText(input));
    runJava({"-Xmx8G", "-jar", jar, scratch / "in.json", "-out", scratch / "out.json", "-silent"}, scratch);
    const Json output = readJsonFile(scratch / "out.json");
    return blamingFile(scratch / "out.json", "result of SPICE", [&] {
        double sum = 0;
        for (const Json& image : output) {
            sum += image.at("scores").at("All").at("f").get<double>();
        }
        return sum / static_cast<double>(input.size());
    });
}

JarScore attempt(double (*score)(const CaptionSet&, const Path&), const CaptionSet& captions, const Path& folder)
{
    try {
        return {score(captions, folder)};
    } catch (const Error& error) {
        return {std::nullopt, error.what()};
    }
}

} // namespace

JarScore runMeteor(const CaptionSet& captions, const Path& folder)
{
    return attempt(meteorOf, captions, folder);
}

JarScore runSpice(const CaptionSet& captions, const Path& folder)
{
    return attempt(spiceOf, captions, folder);
}

} // namespace cnm::inline metrics
