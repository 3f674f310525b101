#include "studio/pages/lesson/text_lesson.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/resources.h"
#include "export/saved_trace.h"
#include "studio/common/kept_json.h"
#include "studio/pages/lesson/live_values.h"
#include "text/tokeniser.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>
#include <ranges>
#include <sstream>

namespace cnm::inline studio_pages {
namespace {

std::string listed(auto&& names)
{
    std::string list;
    for (const auto& name : names) {
        list += (list.empty() ? "" : ", ") + std::string(name);
    }
    return list;
}

int wholeNumber(const std::string& text)
{
    int number = 0;
    const char* end = text.data() + text.size();
    if (const auto read = std::from_chars(text.data(), end, number);
        read.ec != std::errc() || read.ptr != end || number < 0) {
        throw Error("\"" + text + "\" is not a whole number");
    }
    return number;
}

void requireKnownValues(const std::string& line, const LessonStep& step)
{
    for (size_t open = line.find('{'); open != std::string::npos; open = line.find('{', open + 1)) {
        const size_t close = line.find('}', open);
        if (close == std::string::npos) {
            throw Error("a { is not closed");
        }
        if (step.hasOnlyWords()) {
            throw Error("a step of only words has no model to fill in a value from");
        }
        std::string name = line.substr(open + 1, close - open - 1);
        if (name.ends_with('2') && step.results.size() >= 2) {
            name.pop_back();
        }
        if (std::ranges::count(liveValues, name, &LiveValue::name) == 0) {
            throw Error("{" + name + "} is not one of " + listed(liveValues | std::views::transform(&LiveValue::name)) +
                        ", or with two models those with a 2");
        }
    }
}

/// A copy of the built-in lesson plays the shipped traces, since only they lie where their photos are found.
Path findTrace(const Path& folder, const std::string& name)
{
    std::error_code ignored;
    const Path own = folder / name;
    const Path shipped = builtInLesson().parent_path() / name;
    const bool isShipped = std::filesystem::is_regular_file(shipped, ignored) &&
                           (!std::filesystem::exists(own, ignored) || digestOfFile(own) == digestOfFile(shipped));
    return isShipped ? shipped : own;
}

class LessonReader {
public:
    explicit LessonReader(const Path& file) : m_folder(file.parent_path()) {}

    void read(const std::string& line)
    {
        if (line.starts_with("##")) {
            lesson.steps.push_back({.title = trimmed(line.substr(2)), .results = {{.modelChoice = ModelChoice()}}});
            if (lesson.steps.size() > limits::lessonSteps) {
                throw Error(limits::lessonSteps.passed());
            }
        } else if (line.starts_with('#')) {
            lesson.title = trimmed(line.substr(1));
        } else if (line.starts_with('@')) {
            const size_t blank = std::min(line.find_first_of(" \t:"), line.size());
            set(lowerCase(line.substr(1, blank - 1)), trimmed(line.substr(std::min(blank + 1, line.size()))));
        } else if (!line.empty()) {
            requireKnownValues(line, step());
            step().text += (step().text.empty() || step().text.ends_with('\n') ? "" : " ") + line;
        } else if (!lesson.steps.empty() && !step().text.empty() && !step().text.ends_with('\n')) {
            step().text += '\n';
        }
    }

    Lesson lesson;
    int format = lessonFormat;

private:
    LessonStep& step()
    {
        if (lesson.steps.empty()) {
            throw Error("this comes before the first step, which starts with ## and its title");
        }
        return lesson.steps.back();
    }

    void setModels(const std::string& list)
    {
        step().results.clear();
        std::istringstream names(list);
        for (std::string name; std::getline(names, name, ',');) {
            std::error_code ignored;
            const Path beside = m_folder / trimmed(name);
            // Stored lessons may call the default model by the name that it had while it was an option.
            const std::string shipped = trimmed(name) == "cnm-names" ? defaultModelName : trimmed(name);
            const std::string model =
                std::filesystem::exists(beside / modelFileName, ignored) ? beside.string() : shipped;
            findModel(model);
            step().results.push_back({.modelChoice = ModelChoice{model}});
        }
        if (step().results.empty() || step().results.size() > 2) {
            throw Error("a step has one model or two");
        }
    }

    void setTraces(const std::string& list)
    {
        step().results.clear();
        std::istringstream names(list);
        for (std::string name; std::getline(names, name, ',') && step().results.size() <= mostResultsSideBySide;) {
            const Path file = findTrace(m_folder, trimmed(name));
            if (!m_traces.contains(file)) {
                const auto [trace, photo, hasPhoto] = readSavedTrace(file);
                m_traces[file] = {{}, photo, std::make_shared<const Trace>(trace), shippedChoiceOf(trace)};
            }
            step().results.push_back(m_traces[file]);
        }
        if (step().results.empty() || step().results.size() > mostResultsSideBySide) {
            throw Error("a step has one to four traces");
        }
    }

    void setView(const std::string& name)
    {
        const auto* found = std::ranges::find(lessonViewNames, lowerCase(name));
        if (found == lessonViewNames.end()) {
            throw Error("\"" + name + "\" is not a view; they are " + listed(lessonViewNames));
        }
        step().view = static_cast<LessonView>(found - lessonViewNames.begin());
    }

    void set(const std::string& key, const std::string& value)
    {
        const std::map<std::string, std::function<void()>> setters{
            {"format", [&] { format = wholeNumber(value); }},
            {"notes", [&] { step().notes += (step().notes.empty() ? "" : " ") + value; }},
            {"models", [&] { setModels(value); }},
            {"traces", [&] { setTraces(value); }},
            {"keep", [&] { step().keepsPhoto = value == "photo" ? true : throw Error("only the photo can be kept"); }},
            {"view", [&] { setView(value); }},
            {"stop", [&] { step().stopAt = parseModules(value).front(); }},
            {"word", [&] { step().word = std::max(1, wholeNumber(value)) - 1; }},
            {"photo",
             [&] {
                 requireReadableFile(step().photo = m_folder / value);
                 step().keepsPhoto = true;
             }},
            {"mute",
             [&] {
                 std::ranges::copy(parseModules(value), std::inserter(step().edits.muted, step().edits.muted.end()));
             }},
            {"hide", [&] { step().edits.hiddenRegions.insert(wholeNumber(value)); }},
            {"layout", [&] { step().edits.layout = parseModules(value); }},
            {"prefix", [&] { step().edits.prefix = tokenise(value); }},
            {"explain", [&] {
                 step().edits.prefix = tokenise(value);
                 step().edits.isExact = true;
             }}};
        if (!setters.contains(key)) {
            throw Error("@" + key + " is not one of " + listed(std::views::keys(setters)));
        }
        setters.at(key)();
        if (!lesson.steps.empty()) {
            requireConsistent(step().edits);
            if (step().hasOnlyWords()) {
                step().results.clear();
            } else if (step().results.empty()) {
                throw Error("a step has one view");
            } else if (step().hasTraces() && (step().edits != Edits() || !step().photo.empty())) {
                throw Error("traces have their own photo and edits");
            }
        }
    }

    Path m_folder;
    std::map<Path, KeptResult> m_traces;
};

} // namespace

Path builtInLesson()
{
    return resourceFolder() / "lessons" / "how-cnm-writes.txt";
}

bool hasLessonSteps(const Path& file)
{
    try {
        return std::ranges::any_of(splitLines(readTextFile(file, limits::lessonBytes)),
                                   [](const std::string& line) { return trimmed(line).starts_with("##"); });
    } catch (const Error&) {
        return true; // The lesson's reader says best what is wrong with a text file.
    }
}

Lesson readTextLesson(const Path& file)
{
    LessonReader reader(file);
    for (size_t number = 1; const std::string& line : splitLines(readTextFile(file, limits::lessonBytes))) {
        try {
            reader.read(trimmed(line));
        } catch (const Error& error) {
            throw FileError(file, number, error.what());
        }
        requireKnownFormat(file, reader.format, lessonFormat);
        ++number;
    }
    migrateLesson(reader.lesson, reader.format);
    return reader.lesson;
}

} // namespace cnm::inline studio_pages
