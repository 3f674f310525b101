#include "trace/trace_json.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/json/json.h"
#include "base/limits.h"
#include "trace/trace_format.h"

#include <cmath>
#include <ranges>
#include <utility>

namespace cnm::inline trace {
namespace {

constexpr int widestGrid = 256;
constexpr float farthestPixel = 1e7;

using Fields = std::map<std::string, Json>;

class TraceReader {
public:
    explicit TraceReader(Path file) : m_file(std::move(file)) {}

    Trace read(const Json& json)
    {
        requireKnownFormat(m_file, json.at("format"), traceFormat);
        const Json& model = json.at("model");
        Trace trace{json.at("image"),
                    json.at("width"),
                    json.at("height"),
                    {model.at("name"), model.at("backbone"), model.at("attention"), model.value("adapter", "")},
                    edits(json.value("edits", Json::object()))};
        require(trace.width > 0 && trace.height > 0, "the photo has no size");
        for (const Json& entry : json.at("regions")) {
            trace.regions.push_back(region(entry));
        }
        if (json.contains("grid")) {
            trace.grid = gridSize(json["grid"]);
        }
        if (json.contains("feature_map")) {
            trace.featureMap = featureMap(json["feature_map"]);
        }
        m_cellCount = trace.grid.cells();
        m_regionCount = trace.regions.size();
        require(m_regionCount > 0, "it has no regions");
        require(m_regionCount <= limits::traceRegions, "it has more than " + limits::traceRegions.text());
        for (const Json& head : json.value("relations", Json::array())) {
            require(head.size() == m_regionCount, "a relation matrix does not match the regions");
            std::ranges::transform(head, std::back_inserter(trace.relations.emplace_back()),
                                   [this](const Json& row) { return weights(row, m_regionCount); });
        }
        for (const Json& entry : json.value("names", Json::array())) {
            trace.names.push_back(offeredName(entry));
        }
        require(trace.names.size() <= limits::traceWords, "it offers more than 500 names");
        for (const Json& entry : json.at("words")) {
            trace.words.push_back(word(entry));
            require(trace.layerCount() > 0 && trace.words.back().layers.size() == trace.layerCount(),
                    "its words differ in their layers");
        }
        require(trace.words.size() <= limits::traceWords, "it has more than " + limits::traceWords.text());
        const std::vector<Module> named = trace.modules();
        for (const LayerTrace& one : trace.words | std::views::transform(&Word::layers) | std::views::join) {
            require(one.modules.empty() || std::ranges::equal(std::views::keys(one.modules), named),
                    "its words differ in their modules");
        }
        try {
            requireRegionsExist(trace.edits, m_regionCount);
        } catch (const Error& error) {
            require(false, error.what());
        }
        trace.beam = beam(json.value("beam", Json::array()));
        trace.confidence = confidenceIn(json);
        if (json.contains("time")) {
            trace.time = json["time"].get<double>();
            require(trace.time >= 0, "its time is before the start of its video");
        }
        trace.place = json.value("place", "");
        trace.precision = json.value("precision", "");
        trace.beamWidth = json.value("beam_width", 0);
        for (const Json& edited : json.value("edited_words", Json::array())) {
            trace.editedWords[edited.at("word")] = edited.at("was");
        }
        if (json.contains("photo")) {
            trace.photo = json["photo"].at("jpeg_base64");
            require(json["photo"].at("fnv1a") == std::to_string(checksum(trace.photo)), "its photo is damaged");
        }
        return trace;
    }

    [[nodiscard]] Edits edits(const Json& json) const
    {
        const auto muted = modules(json.value("mute", Json::array()));
        Edits read{.muted = {muted.begin(), muted.end()},
                   .hiddenRegions = json.value("hide_regions", std::set<int>()),
                   .prefix = json.value("prefix", std::vector<std::string>()),
                   .layout = modules(json.value("layout", Json::array())),
                   .isExact = json.value("exact", false),
                   .banned = json.value("ban", std::set<std::string>()),
                   .required = json.value("require", std::vector<std::string>())};
        for (const int region : json.value("erase_regions", std::set<int>())) {
            read.erase(region);
        }
        if (json.contains("describe")) {
            read.described = json["describe"].get<int>();
        }
        for (const Json& edit : json.value("weights", Json::array())) {
            read.weights.push_back(
                {moduleOf(edit.at("module")), share(edit.at("weight")), edit.value("word", everyWord)});
        }
        for (const Json& edit : json.value("point", Json::array())) {
            read.pointed.push_back({edit.at("region"), edit.value("word", everyWord)});
        }
        for (const Json& drawn : json.value("draw_regions", Json::array())) {
            read.drawn.push_back(box(drawn));
        }
        return read;
    }

private:
    void require(bool condition, const std::string& fault) const
    {
        if (!condition) {
            throw FileError(m_file, "this is not a valid trace (" + fault + ")");
        }
    }

    [[nodiscard]] float share(const Json& json) const
    {
        const float value = json;
        require(value >= 0 && value <= 1.001F, "a weight is outside 0 to 1");
        return value;
    }

    [[nodiscard]] std::optional<float> confidenceIn(const Json& json) const
    {
        return json.contains("confidence") ? std::optional(share(json["confidence"])) : std::nullopt;
    }

    [[nodiscard]] RegionWeights weights(const Json& json, size_t count) const
    {
        require(json.size() == count, "a list of weights does not match the regions");
        RegionWeights values;
        std::ranges::transform(json, std::back_inserter(values), [this](const Json& value) { return share(value); });
        return values;
    }

    [[nodiscard]] Module moduleOf(const std::string& name) const
    {
        const auto module = parseModule(name);
        require(module.has_value(), "a module's name must be 1 to 12 letters");
        return module.value_or(Module::Function);
    }

    [[nodiscard]] std::vector<Module> modules(const Json& names) const
    {
        std::vector<Module> list;
        std::ranges::transform(names, std::back_inserter(list), [this](const Json& name) { return moduleOf(name); });
        return list;
    }

    [[nodiscard]] Box box(const Json& json) const
    {
        const Box read{json.at(0), json.at(1), json.at(2), json.at(3)};
        for (const float number : {read.x, read.y, read.width, read.height}) {
            require(std::abs(number) <= farthestPixel, "a box lies far outside the photo");
        }
        return read;
    }

    [[nodiscard]] GridSize gridSize(const Json& json) const
    {
        const GridSize size{json.at(0), json.at(1)};
        const auto [narrow, wide] = std::minmax(size.rows, size.columns);
        require(narrow > 0 && wide <= widestGrid, "its grid must have from 1 to 256 cells on a side");
        return size;
    }

    [[nodiscard]] FeatureMap featureMap(const Json& json) const
    {
        const GridSize size = gridSize(json.at("grid"));
        const std::vector<int> levels = json.at("rgb");
        require(levels.size() == 3 * size.cells() && std::ranges::all_of(levels, std::in_range<uint8_t, int>),
                "its feature map must have three numbers from 0 to 255 for each cell");
        return {size, {levels.begin(), levels.end()}};
    }

    [[nodiscard]] BeamTree beam(const Json& json) const
    {
        BeamTree tree;
        std::vector<size_t> depths;
        for (const Json& node : json) {
            const int parent = node.at("parent");
            require(parent >= -1 && parent < std::ssize(tree.nodes), "a word of the beam comes before its parent");
            depths.push_back(parent < 0 ? 0 : depths[parent] + 1);
            require(depths.back() <= limits::traceWords, "its beam is too deep");
            tree.nodes.push_back({parent, node.at("text"), share(node.at("probability")), node.at("score")});
        }
        return tree;
    }

    [[nodiscard]] Ablation ablation(const Json& json) const
    {
        Ablation read{json.at("regions")};
        require(read.regions.size() == m_regionCount, "a list of falls does not match the regions");
        for (const auto& [name, drop] : json.value("modules", Fields())) {
            read.modules[moduleOf(name)] = drop;
        }
        const auto isDrop = [](float drop) { return std::abs(drop) <= 1.001F; };
        require(std::ranges::all_of(read.regions, isDrop) &&
                    std::ranges::all_of(std::views::values(read.modules), isDrop),
                "a fall is outside -1 to 1");
        return read;
    }

    [[nodiscard]] Region region(const Json& json) const
    {
        const auto* kind = std::ranges::find(kindNames, json.at("kind").get<std::string>());
        require(kind != kindNames.end(), "a region is of no known kind");
        Region result{box(json.at("box")),     json.at("label"),
                      share(json.at("score")), static_cast<RegionKind>(kind - kindNames.begin()),
                      json.value("name", ""),  json.value("matches", std::vector<std::string>())};
        if (json.contains("spot")) {
            result.spot = {share(json["spot"].at(0)), share(json["spot"].at(1))};
        }
        return result;
    }

    [[nodiscard]] OfferedName offeredName(const Json& json) const
    {
        const int region = json.at("region");
        require(region >= 0 && std::cmp_less(region, m_regionCount), "a name is offered by no region");
        return {json.at("text"), share(json.at("score")), region, json.value("own", false)};
    }

    [[nodiscard]] LayerTrace layer(const Json& json) const
    {
        LayerTrace result;
        for (const auto& [name, weight] : json.value("modules", Fields())) {
            result.modules[moduleOf(name)] = share(weight);
        }
        for (const auto& entry : json.at("attention").get<Fields>()) {
            const std::string& name = entry.first;
            const size_t count = moduleOf(name) == Module::Grid ? m_cellCount : m_regionCount;
            const auto has = [&](const char* key) { return json.contains(key) && json[key].contains(name); };
            AttentionTrace& detail = result.attention[moduleOf(name)];
            detail.weights = weights(entry.second, count);
            detail.gate = has("gate") ? std::optional(share(json["gate"][name])) : std::nullopt;
            detail.sentinel = has("sentinel") ? std::optional(share(json["sentinel"][name])) : std::nullopt;
            for (const Json& head : has("heads") ? json["heads"][name] : Json::array()) {
                detail.heads.push_back(weights(head, count));
            }
        }
        require(std::max(result.modules.size(), result.attention.size()) <= limits::traceModules,
                "it has more than " + limits::traceModules.text());
        return result;
    }

    [[nodiscard]] std::optional<Account> accountIn(const Json& word) const
    {
        if (!word.contains("account")) {
            return std::nullopt;
        }
        const Json& json = word["account"];
        Account result{json.at("habit"), json.at("regions").get<std::vector<float>>(),
                       json.value("matches", std::vector<float>())};
        require(result.regions.size() == m_regionCount &&
                    (result.matches.empty() || result.matches.size() == m_regionCount),
                "an account does not match the regions");
        return result;
    }

    [[nodiscard]] Word word(const Json& json) const
    {
        Word result{.text = json.at("text"),
                    .probability = share(json.at("probability")),
                    .tag = json.value("tag", ""),
                    .forced = json.value("forced", false),
                    .unknown = json.value("unknown", false),
                    .copied = json.value("copied", false),
                    .confidence = confidenceIn(json),
                    .account = accountIn(json),
                    .assumed = json.contains("account") && json.value("assumed", false)};
        for (const Json& other : json.at("candidates")) {
            result.candidates.push_back({other.at("text"), share(other.at("probability")), accountIn(other)});
        }
        for (const Json& entry : json.at("layers")) {
            result.layers.push_back(layer(entry));
        }
        if (json.contains("falls")) {
            result.ablation = ablation(json["falls"]);
        }
        return result;
    }

    Path m_file;
    size_t m_regionCount = 0;
    size_t m_cellCount = 0;
};

} // namespace

Trace parseTrace(std::string_view text, const Path& file)
{
    return traceFromJson(parseJson(text, file), file);
}

Trace traceFromJson(const Json& json, const Path& file)
{
    return blamingFile(file, "trace", [&] { return TraceReader(file).read(json); });
}

Edits editsFromJson(const Json& json, const Path& file)
{
    return blamingFile(file, "what-if", [&] { return TraceReader(file).edits(json); });
}

Trace readTrace(const Path& file)
{
    return parseTrace(readTextFile(file, limits::traceBytes), file);
}

bool isTraceName(const Path& file)
{
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::equal(file.extension().string(), std::string_view(".json"), {}, lower, lower);
}

} // namespace cnm::inline trace
