#include "base/files.h"
#include "base/json/json.h"
#include "support/sample_trace.h"
#include "support/testing.h"
#include "trace/carried_edits.h"
#include "trace/trace_json.h"
#include "trace/word_alignment.h"

using namespace cnm;
using namespace cnm::testing;

class TestTrace : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    Trace reread(const std::string& text)
    {
        writeFileAtomically(m_scratch / "trace.json", text);
        return readTrace(m_scratch / "trace.json");
    }

    Trace rereadWith(const char* pointer, const Json& value)
    {
        Json json = Json::parse(traceToJson(sampleTrace()));
        json[Json::json_pointer(pointer)] = value;
        return reread(toText(json));
    }

private Q_SLOTS:
    void jsonFollowsThePublicContract()
    {
        const Json json = Json::parse(traceToJson(sampleTrace()));
        QVERIFY(json["format"] == 1);
        QVERIFY(json["caption"] == "a dog on grass");
        QCOMPARE(toText(json["edits"]), "{}");
        QCOMPARE(toText(json["regions"][1]),
                 R"({"box":[10.0,10.0,60.0,50.0],"label":"dog","score":0.9,"kind":"detected"})");
        QVERIFY(json["relations"][1][0][3] == 0.7);
        QCOMPARE(toText(json["words"][0]["layers"][1]["modules"]),
                 R"({"object":0.02,"attribute":0.01,"relation":0.01,"function":0.96})");
        QCOMPARE(failureToJson("a\xFF", "why"), "{\"image\":\"a\uFFFD\",\"error\":\"why\"}");
    }

    void roundTripsWithEditsAndAbsentParts()
    {
        Trace trace = sampleTrace();
        trace.edits = {{Module::Attribute}, {2}, {"a"}, {Module::Function, Module::Object}};
        trace.words[0].forced = trace.words[0].unknown = true;
        trace.words[1].account = {0.5F, {1, -0.25F, 0, 2}, {3, 0, 0, -1}};
        trace.words[1].assumed = true;
        QVERIFY(traceAsJson(trace)["words"][1]["account"]["score"] == 3.25);
        trace.words[1].layers[0] = {{}, {{Module::Object, trace.words[1].layers[0].attention.at(Module::Object)}}};
        trace.featureMap = {{1, 2}, {0, 1, 2, 253, 254, 255}};
        trace.relations.clear();
        QVERIFY(traceToJson(trace).find("relations") == std::string::npos);
        QVERIFY(reread(traceToJson(trace)) == trace);
    }

    void opensFormat1()
    {
        const Trace trace = readTrace(fixture("format1/trace.json"));
        QCOMPARE(trace.words.at(0).text, "a");
        QCOMPARE(trace.regions.at(1).label, "cat");
        QCOMPARE(trace.relations.size(), 8U);
    }

    void refusesDamage()
    {
        VERIFY_FAILS_WITH(rereadWith("/format", 2), "format 2");
        VERIFY_FAILS_WITH(rereadWith("/words/1/layers/0/attention/object", {1}), "does not match the regions");
        VERIFY_FAILS_WITH(rereadWith("/words/1/layers", Json::array()), "differ in their layers");
        VERIFY_FAILS_WITH(rereadWith("/words/1/probability", 7), "outside 0 to 1");
        VERIFY_FAILS_WITH(rereadWith("/feature_map", {{"grid", {1, 2}}, {"rgb", {0, 0, 0}}}), "its feature map");
        VERIFY_FAILS_WITH(rereadWith("/feature_map", {{"grid", {1, 1}}, {"rgb", {0, 0, 256}}}), "its feature map");
        VERIFY_FAILS_WITH(rereadWith("/width", "wide"), "trace.json: this is not a valid trace");
    }

    void readsAsASentence()
    {
        Trace trace = sampleTrace();
        trace.words[2].text = "'s";
        QCOMPARE(trace.sentence(), "A dog's grass.");
    }

    void refusesContradictoryEdits()
    {
        VERIFY_FAILS_WITH(requireConsistent({.muted = {paperModules.begin(), paperModules.end()}}),
                          "at least one module");
        VERIFY_FAILS_WITH(requireConsistent({.muted = {Module::Object}, .layout = {Module::Object}}), "is muted");
        VERIFY_FAILS_WITH(requireConsistent({.prefix = {"a", "b"}, .layout = {Module::Object}}),
                          "longer than the layout");
        VERIFY_FAILS_WITH(requireRegionsExist({.hiddenRegions = {3}}, 3), "no region 3");
        VERIFY_FAILS_WITH(requireRegionsExist({.hiddenRegions = {0}}, 1), "at least one region");
    }

    void captionsAreAlignedWithTheBaseline()
    {
        const std::vector<std::vector<std::string>> captions{{"a", "grey", "cat", "on", "a", "sofa"},
                                                             {"a", "cat", "on", "a", "bed"},
                                                             {"a", "cat", "on", "a", "bed"},
                                                             {"cat", "in", "a", "bed"}};
        const WordAlignment alignment(captions, 1);
        QCOMPARE(alignment.words[0], (std::vector{0, 1, 2, 3, 4, 5}));
        QCOMPARE(alignment.words[1], (std::vector{0, -1, 1, 2, 3, 4}));
        QCOMPARE(alignment.words[3], (std::vector{-1, -1, 0, 1, 2, 3}));
        QCOMPARE(alignment.differs[0], (std::vector{false, true, false, false, false, true}));
        QCOMPARE(alignment.differs[2], std::vector(5, false));
        QCOMPARE(alignment.differs[3], (std::vector{false, true, false, false}));
        QCOMPARE(differingWords({"of", "a", "cat"}, {"cat", "of", "a"}), (std::vector{true, true, false}));
        QCOMPARE(differingWords({"alone"}, {}), std::vector{true});
    }

    void editsFollowTheirRegionsToAnotherRun()
    {
        const Trace from = sampleTrace();
        const int drawn = static_cast<int>(from.regions.size());
        const Edits edits{.muted = {Module::Attribute},
                          .hiddenRegions = {1, 2},
                          .prefix = {"a"},
                          .weights = {{Module::Object, 0.5F, 1}},
                          .pointed = {{drawn, everyWord}},
                          .drawn = {{1, 1, 5, 5}},
                          .erased = {2}};
        QCOMPARE(carryEdits(edits, from, from), edits);

        Trace to = from;
        to.regions.erase(to.regions.begin() + 1);
        const Edits carried = carryEdits(edits, from, to);
        QVERIFY(carried.hiddenRegions == std::set{1});
        QVERIFY(carried.erased == std::set{1});
        QCOMPARE(carried.pointed.at(0).region, drawn - 1);

        to.grid = {2, 2};
        to.words[0].layers[0] = {.attention = {{Module::Grid, {}}}};
        QCOMPARE(carryEdits(edits, from, to), Edits{.prefix = {"a"}});
        QCOMPARE(editsForAnyPhoto(edits), Edits{.muted = {Module::Attribute}});
    }
};

QTEST_APPLESS_MAIN(TestTrace)
#include "test_trace.moc"
