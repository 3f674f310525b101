#include "trace/trace_json.h"

#include "base/hash.h"
#include "base/json/json.h"
#include "trace/trace_format.h"

#include <charconv>

namespace cnm::inline trace {
namespace {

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

Json boxToJson(const Box& box)
{
    return numbers({box.x, box.y, box.width, box.height});
}

Json scoped(Json edit, int word)
{
    if (word != everyWord) {
        edit["word"] = word;
    }
    return edit;
}

Json beamWordToJson(const BeamWord& node)
{
    return {{"parent", node.parent},
            {"text", node.text},
            {"probability", number(node.probability)},
            {"score", number(node.score)}};
}

Json regionToJson(const Region& region)
{
    Json json = {{"box", boxToJson(region.box)},
                 {"label", region.label},
                 {"score", number(region.score)},
                 {"kind", kindNames.at(static_cast<size_t>(region.kind))}};
    if (!region.name.empty()) {
        json["name"] = region.name;
    }
    if (!region.matches.empty()) {
        json["matches"] = region.matches;
    }
    if (region.spot) {
        json["spot"] = numbers({region.spot->across, region.spot->down});
    }
    return json;
}

Json nameToJson(const OfferedName& name)
{
    return {{"text", name.text}, {"score", number(name.score)}, {"region", name.region}, {"own", name.isOwn}};
}

Json weightsToJson(const ModuleWeights& weights)
{
    Json json;
    for (const auto& [module, weight] : weights) {
        json[moduleName(module)] = number(weight);
    }
    return json;
}

Json layerToJson(const LayerTrace& layer)
{
    Json json = Json::object();
    if (!layer.modules.empty()) {
        json["modules"] = weightsToJson(layer.modules);
    }
    json["attention"] = Json::object();
    for (const auto& [module, detail] : layer.attention) {
        const std::string name = moduleName(module);
        json["attention"][name] = numbers(detail.weights);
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

Json candidateToJson(const Candidate& candidate)
{
    Json json{{"text", candidate.text}, {"probability", number(candidate.probability)}};
    if (const auto& account = candidate.account) {
        json["account"] = {{"habit", number(account->habit)},
                           {"regions", numbers(account->regions)},
                           {"score", number(account->score())}};
        if (!account->matches.empty()) {
            json["account"]["matches"] = numbers(account->matches);
        }
    }
    return json;
}

Json wordToJson(const Word& word)
{
    Json json = candidateToJson({word.text, word.probability, word.account});
    if (!word.tag.empty()) {
        json["tag"] = word.tag;
    }
    for (const auto& [key, isSet] :
         {std::pair("forced", word.forced), std::pair("unknown", word.unknown), std::pair("copied", word.copied)}) {
        if (isSet) {
            json[key] = true;
        }
    }
    if (word.confidence) {
        json["confidence"] = number(*word.confidence);
    }
    if (word.account) {
        json["assumed"] = word.assumed;
    }
    json["candidates"] = arrayOf(word.candidates, candidateToJson);
    json["layers"] = arrayOf(word.layers, layerToJson);
    if (!word.ablation.regions.empty()) {
        json["falls"]["regions"] = numbers(word.ablation.regions);
    }
    if (!word.ablation.modules.empty()) {
        json["falls"]["modules"] = weightsToJson(word.ablation.modules);
    }
    return json;
}

} // namespace

Json editsToJson(const Edits& edits)
{
    const auto weight = [](const WeightEdit& edit) {
        return scoped({{"module", moduleName(edit.module)}, {"weight", number(edit.weight)}}, edit.word);
    };
    const auto pointing = [](const AttentionEdit& edit) { return scoped({{"region", edit.region}}, edit.word); };
    Json json = Json::object();
    const auto add = [&](const char* key, const Json& list) {
        if (!list.empty()) {
            json[key] = list;
        }
    };
    add("mute", arrayOf(edits.muted, moduleName));
    add("hide_regions", edits.hiddenRegions);
    add("erase_regions", edits.erased);
    add("prefix", edits.prefix);
    add("layout", arrayOf(edits.layout, moduleName));
    add("weights", arrayOf(edits.weights, weight));
    add("point", arrayOf(edits.pointed, pointing));
    add("draw_regions", arrayOf(edits.drawn, boxToJson));
    add("ban", edits.banned);
    add("require", edits.required);
    if (edits.described) {
        json["describe"] = *edits.described;
    }
    if (edits.isExact) {
        json["exact"] = true;
    }
    return json;
}

Json traceAsJson(const Trace& trace)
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
    for (const auto& [key, text] : {std::pair("place", trace.place), std::pair("precision", trace.precision),
                                    std::pair("doubt", trace.doubt())}) {
        if (!text.empty()) {
            json[key] = text;
        }
    }
    if (trace.confidence) {
        json["confidence"] = number(*trace.confidence);
    }
    if (trace.time) {
        json["time"] = *trace.time;
    }
    if (trace.beamWidth > 0) {
        json["beam_width"] = trace.beamWidth;
    }
    for (const auto& [word, text] : trace.editedWords) {
        json["edited_words"].push_back({{"word", word}, {"was", text}});
    }
    if (trace.grid.cells() > 0) {
        json["grid"] = {trace.grid.rows, trace.grid.columns};
    }
    if (const auto& [size, colours] = trace.featureMap; !colours.empty()) {
        json["feature_map"] = {{"grid", {size.rows, size.columns}}, {"rgb", colours}};
    }
    if (!trace.relations.empty()) {
        json["relations"] = arrayOf(trace.relations, [](const RelationMatrix& head) { return arrayOf(head, numbers); });
    }
    if (!trace.names.empty()) {
        json["names"] = arrayOf(trace.names, nameToJson);
    }
    json["words"] = arrayOf(trace.words, wordToJson);
    if (!trace.beam.nodes.empty()) {
        json["beam"] = arrayOf(trace.beam.nodes, beamWordToJson);
    }
    if (!trace.photo.empty()) {
        json["photo"] = {{"jpeg_base64", trace.photo}, {"fnv1a", std::to_string(checksum(trace.photo))}};
    }
    return json;
}

std::string traceToJson(const Trace& trace)
{
    return toText(traceAsJson(trace));
}

std::string failureToJson(const std::string& image, const std::string& error)
{
    return toText({{"image", image}, {"error", error}});
}

} // namespace cnm::inline trace
