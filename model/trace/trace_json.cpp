#include "trace/trace_json.h"

#include "base/files.h"
#include "base/json.h"

#include <charconv>

namespace cnm {
namespace {

constexpr int traceFormat = 1;
constexpr int widestGrid = 256;
constexpr std::uintmax_t maxTraceBytes = 64 << 20;
constexpr std::array<std::string_view, regionKindCount> kindNames{"whole", "detected", "background", "drawn"};

/// The shortest decimal that reads back as `value`. A plain conversion prints 0.1 as 0.10000000149011612.
Json number(float value)
{
    std::array<char, 32> text{};
    double shortest = 0;
    std::from_chars(text.begin(), std::to_chars(text.begin(), text.end(), value).ptr, shortest);
    return shortest;
}

template <typename Range, typename Function>
Json arrayOf(const Range& items, const Function& convert)
{
    Json array = Json::array();
    std::ranges::transform(items, std::back_inserter(array), convert);
    return array;
}

Json numbers(const std::vector<float>& values)
{
    return arrayOf(values, number);
}

Json editsToJson(const Edits& edits)
{
    Json json = Json::object();
    for (const auto& [key, list] :
         {std::pair("mute", arrayOf(edits.muted, moduleName)), std::pair("hide_regions", Json(edits.hiddenRegions)),
          std::pair("prefix", Json(edits.prefix)), std::pair("layout", arrayOf(edits.layout, moduleName))}) {
        if (!list.empty()) {
            json[key] = list;
        }
    }
    return json;
}

Json regionToJson(const Region& region)
{
    return {{"box", numbers({region.box.x, region.box.y, region.box.width, region.box.height})},
            {"label", region.label},
            {"score", number(region.score)},
            {"kind", kindNames.at(static_cast<size_t>(region.kind))}};
}

std::string_view sourceName(size_t source)
{
    return source == gridSource ? "grid" : moduleName(allModules.at(source));
}

Json layerToJson(const LayerTrace& layer)
{
    Json json = Json::object();
    if (layer.modules) {
        for (const Module module : allModules) {
            json["modules"][moduleName(module)] = number(layer.modules->at(indexOf(module)));
        }
    }
    json["attention"] = Json::object();
    for (size_t source = 0; source < sourceCount; ++source) {
        const AttentionDetail& detail = layer.details.at(source);
        const std::string_view name = sourceName(source);
        if (!layer.weightsOf(source).empty()) {
            json["attention"][name] = numbers(layer.weightsOf(source));
        }
        if (detail.gate) {
            json["gate"][name] = number(*detail.gate);
        }
        if (detail.sentinel) {
            json["sentinel"][name] = number(*detail.sentinel);
        }
        if (!detail.heads.empty()) {
            json["heads"][name] = arrayOf(detail.heads, numbers);
        }
    }
    return json;
}

Json wordToJson(const Word& word)
{
    const auto candidate = [](const Candidate& other) {
        return Json{{"text", other.text}, {"probability", number(other.probability)}};
    };
    Json json = candidate({word.text, word.probability});
    if (!word.tag.empty()) {
        json["tag"] = word.tag;
    }
    for (const auto& [key, isSet] : {std::pair("forced", word.forced), std::pair("unknown", word.unknown)}) {
        if (isSet) {
            json[key] = true;
        }
    }
    json["candidates"] = arrayOf(word.candidates, candidate);
    json["layers"] = arrayOf(word.layers, layerToJson);
    return json;
}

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
            trace.grid = {json["grid"].at(0), json["grid"].at(1)};
            const auto [narrow, wide] = std::minmax(trace.grid.rows, trace.grid.columns);
            require(narrow > 0 && wide <= widestGrid, "its grid must have from 1 to 256 cells on a side");
        }
        m_cellCount = trace.grid.cells();
        m_regionCount = trace.regions.size();
        require(m_regionCount > 0, "it has no regions");
        for (const Json& head : json.value("relations", Json::array())) {
            require(head.size() == m_regionCount, "a relation matrix does not match the regions");
            std::ranges::transform(head, std::back_inserter(trace.relations.emplace_back()),
                                   [this](const Json& row) { return weights(row, m_regionCount); });
        }
        for (const Json& entry : json.at("words")) {
            trace.words.push_back(word(entry));
            require(trace.layerCount() > 0 && trace.words.back().layers.size() == trace.layerCount(),
                    "its words differ in their layers");
        }
        return trace;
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

    [[nodiscard]] RegionWeights weights(const Json& json, size_t count) const
    {
        require(json.size() == count, "a list of weights does not match the regions");
        RegionWeights values;
        std::ranges::transform(json, std::back_inserter(values), [this](const Json& value) { return share(value); });
        return values;
    }

    [[nodiscard]] std::vector<Module> modules(const Json& names) const
    {
        std::vector<Module> list;
        for (const Json& name : names) {
            const auto module = parseModule(name.get<std::string>());
            require(module.has_value(), "an edit names no module");
            list.push_back(module.value_or(Module::Function));
        }
        return list;
    }

    [[nodiscard]] Edits edits(const Json& json) const
    {
        const auto muted = modules(json.value("mute", Json::array()));
        return {{muted.begin(), muted.end()},
                json.value("hide_regions", std::set<int>()),
                json.value("prefix", std::vector<std::string>()),
                modules(json.value("layout", Json::array()))};
    }

    [[nodiscard]] Region region(const Json& json) const
    {
        const Json& box = json.at("box");
        const auto* kind = std::ranges::find(kindNames, json.at("kind").get<std::string>());
        require(kind != kindNames.end(), "a region is of no known kind");
        return {{box.at(0), box.at(1), box.at(2), box.at(3)},
                json.at("label"),
                share(json.at("score")),
                static_cast<RegionKind>(kind - kindNames.begin())};
    }

    [[nodiscard]] LayerTrace layer(const Json& json) const
    {
        LayerTrace result;
        if (json.contains("modules")) {
            std::ranges::transform(allModules, result.modules.emplace().begin(),
                                   [&](Module module) { return share(json["modules"].at(moduleName(module))); });
        }
        for (size_t source = 0; source < sourceCount; ++source) {
            const std::string_view name = sourceName(source);
            const size_t count = source == gridSource ? m_cellCount : m_regionCount;
            const auto has = [&](const char* key) { return json.contains(key) && json[key].contains(name); };
            if (json.at("attention").contains(name)) {
                result.weightsOf(source) = weights(json["attention"][name], count);
            }
            AttentionDetail& detail = result.details.at(source);
            detail.gate = has("gate") ? std::optional(share(json["gate"][name])) : std::nullopt;
            detail.sentinel = has("sentinel") ? std::optional(share(json["sentinel"][name])) : std::nullopt;
            for (const Json& head : has("heads") ? json["heads"][name] : Json::array()) {
                detail.heads.push_back(weights(head, count));
            }
        }
        return result;
    }

    [[nodiscard]] Word word(const Json& json) const
    {
        Word result{.text = json.at("text"),
                    .probability = share(json.at("probability")),
                    .tag = json.value("tag", ""),
                    .forced = json.value("forced", false),
                    .unknown = json.value("unknown", false)};
        for (const Json& other : json.at("candidates")) {
            result.candidates.push_back({other.at("text"), share(other.at("probability"))});
        }
        for (const Json& entry : json.at("layers")) {
            result.layers.push_back(layer(entry));
        }
        return result;
    }

    Path m_file;
    size_t m_regionCount = 0;
    size_t m_cellCount = 0;
};

} // namespace

std::string traceToJson(const Trace& trace)
{
    Json json = {
        {"format", traceFormat},
        {"image", trace.image},
        {"width", trace.width},
        {"height", trace.height},
        {"caption", trace.caption()},
        {"model",
         {{"name", trace.model.name}, {"backbone", trace.model.backbone}, {"attention", trace.model.attention}}},
        {"edits", editsToJson(trace.edits)},
        {"regions", arrayOf(trace.regions, regionToJson)}};
    if (!trace.model.adapter.empty()) {
        json["model"]["adapter"] = trace.model.adapter;
    }
    if (trace.grid.cells() > 0) {
        json["grid"] = {trace.grid.rows, trace.grid.columns};
    }
    if (!trace.relations.empty()) {
        json["relations"] = arrayOf(trace.relations, [](const RelationMatrix& head) { return arrayOf(head, numbers); });
    }
    json["words"] = arrayOf(trace.words, wordToJson);
    return toText(json);
}

std::string failureToJson(const std::string& image, const std::string& error)
{
    return toText({{"image", image}, {"error", error}});
}

Trace readTrace(const Path& file)
{
    const Json json = parseJson(readTextFile(file, maxTraceBytes), file);
    return interpreting(file, "trace", [&] { return TraceReader(file).read(json); });
}

} // namespace cnm
