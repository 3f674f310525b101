#include "cli/commands/commands.h"

#include "base/files.h"
#include "captioner/parts.h"
#include "text/tokeniser.h"

#include <charconv>

namespace cnm::cli {
namespace {

std::vector<Module> modulesOf(const std::string& flag, const std::string& list)
{
    try {
        return parseModules(list, knownModules());
    } catch (const Error& error) {
        throw CLI::ValidationError(flag, error.what());
    }
}

template <typename Number>
Number parseAmount(const std::string& flag, const std::string& text)
{
    Number value{};
    const char* end = text.data() + text.size();
    if (const auto read = std::from_chars(text.data(), end, value);
        read.ec != std::errc() || read.ptr != end || !(value >= 0 && value <= 1e9)) {
        throw CLI::ValidationError(flag, "\"" + text + "\" is not a number of 0 or more");
    }
    return value;
}

/// An option that may be repeated. `use` gets each value without its "@WORD", and that word.
CLI::Option* addScoped(CLI::App& parser, const std::string& flag, const std::string& help,
                       const std::function<void(const std::string&, int)>& use)
{
    const auto each = [=](const std::vector<std::string>& values) {
        for (const std::string& value : values) {
            const size_t at = value.find('@');
            use(value.substr(0, at),
                at == std::string::npos ? everyWord : parseAmount<int>(flag, value.substr(at + 1)));
        }
    };
    return parser.add_option_function<std::vector<std::string>>(flag, each, help)->allow_extra_args(false);
}

void addModuleOptions(CLI::App& parser, Edits& edits)
{
    addScoped(parser, "--mute",
              "Silence a module, or with @ only at that word of the caption, counted from 0; may be repeated",
              [&edits](const std::string& list, int word) {
                  for (const Module module : modulesOf("--mute", list)) {
                      if (word == everyWord) {
                          edits.muted.insert(module);
                      } else {
                          edits.weights.push_back({module, 0, word});
                      }
                  }
              })
        ->type_name("MODULE[@WORD]");
    addScoped(parser, "--weight", "Set a module's weight, from 0 to 1; may be repeated",
              [&edits](const std::string& setting, int word) {
                  const size_t equals = setting.find('=');
                  if (equals == std::string::npos) {
                      throw CLI::ValidationError("--weight", "write it like attribute=0.8 or attribute=0.8@1");
                  }
                  for (const Module module : modulesOf("--weight", setting.substr(0, equals))) {
                      edits.weights.push_back(
                          {module, parseAmount<float>("--weight", setting.substr(equals + 1)), word});
                  }
              })
        ->type_name("MODULE=W[@WORD]");
    parser.add_option_function<std::string>(
        "--layout", [&edits](const std::string& list) { edits.layout = modulesOf("--layout", list); },
        "Write one word for each of these modules, such as F,A,O,R,F,O");
}

} // namespace

void addEditOptions(CLI::App& parser, Edits& edits)
{
    addModuleOptions(parser, edits);
    CLI::Option* prefix = parser.add_option_function<std::string>(
        "--prefix", [&edits](const std::string& text) { edits.prefix = tokenise(text); }, "Start with these words");
    const auto explain = [&edits](const std::string& text) {
        edits.prefix = tokenise(text);
        edits.isExact = true;
    };
    parser
        .add_option_function<std::string>(
            "--explain", explain, "Trace this caption in place of writing one, and name the words that are assumed")
        ->excludes(prefix);
    const auto ban = [&edits](const std::vector<std::string>& lists) {
        for (const std::string& list : lists) {
            std::ranges::copy(tokenise(list), std::inserter(edits.banned, edits.banned.end()));
        }
    };
    parser.add_option_function<std::vector<std::string>>("--ban", ban, "Never write these words; may be repeated")
        ->allow_extra_args(false);
    const auto require = [&edits](const std::vector<std::string>& entries) {
        std::ranges::transform(entries, std::back_inserter(edits.required), trimmed);
    };
    parser
        .add_option_function<std::vector<std::string>>(
            "--require", require, "Include this word or name, wherever it fits best; may be given three times")
        ->type_name("WORD")
        ->allow_extra_args(false);
    parser.final_callback([&edits] {
        try {
            requireConsistent(edits, knownModules());
        } catch (const Error& error) {
            throw CLI::ValidationError(error.what());
        }
    });
}

void addRegionEditOptions(CLI::App& parser, Edits& edits)
{
    const auto addRegionList = [&](const char* flag, const char* help, const std::function<void(int)>& use) {
        parser
            .add_option_function<std::vector<int>>(
                flag, [use](const std::vector<int>& regions) { std::ranges::for_each(regions, use); }, help)
            ->type_name("REGION")
            ->check(CLI::NonNegativeNumber)
            ->delimiter(',')
            ->allow_extra_args(false);
    };
    addRegionList("--hide-region", "Hide the region of this index from the captioner; may be repeated",
                  [&edits](int region) { edits.hiddenRegions.insert(region); });
    addRegionList("--erase-region", "Also grey out its pixels, and run the backbone again; may be repeated",
                  [&edits](int region) { edits.erase(region); });
    parser
        .add_option_function<int>(
            "--describe", [&edits](int region) { edits.described = region; }, "Write about the region of this index")
        ->type_name("REGION")
        ->check(CLI::NonNegativeNumber);
    addScoped(parser, "--point", "Put all attention on this region; may be repeated",
              [&edits](const std::string& region, int word) {
                  edits.pointed.push_back({parseAmount<int>("--point", region), word});
              })
        ->type_name("REGION[@WORD]");
    addScoped(parser, "--draw-region", "Add a region, in pixels of the upright photo; may be repeated",
              [&edits](const std::string& box, int word) {
                  std::vector<float> numbers;
                  std::istringstream parts(box);
                  for (std::string part; std::getline(parts, part, ',');) {
                      numbers.push_back(parseAmount<float>("--draw-region", part));
                  }
                  if (numbers.size() != 4 || word != everyWord) {
                      throw CLI::ValidationError("--draw-region", "write it like 40,25,200,120");
                  }
                  edits.drawn.push_back({numbers[0], numbers[1], numbers[2], numbers[3]});
              })
        ->type_name("X,Y,W,H");
}

} // namespace cnm::cli
