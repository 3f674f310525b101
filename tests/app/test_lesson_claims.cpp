// Each slide of the built-in lesson is held against its stored traces, at the word on which it rests.
#include "metrics/explanations/explanation_scores.h"
#include "studio/pages/lesson/offscreen_slide.h"
#include "studio/pages/lesson/text_lesson.h"
#include "support/testing.h"

using namespace cnm;
using namespace cnm::testing;

namespace {

struct ShownSlide {
    const Trace& first;
    const Trace& last;
    const Word& word; ///< Of the first.
    const LayerTrace& layer;

    [[nodiscard]] std::string region() const { return first.regionName(word.region().value_or(0)); }
    [[nodiscard]] Account account() const { return word.account.value_or(Account()); }
    [[nodiscard]] float fromRegions() const { return account().score() - account().habit; }
};

std::optional<int> placeOfLargest(const std::vector<float>& values)
{
    return values.empty() ? std::nullopt : std::optional<int>(std::ranges::max_element(values) - values.begin());
}

Tally agreementOf(const Trace& trace)
{
    ExplanationScores scores;
    scores.add(trace);
    return scores.moduleAgreement;
}

std::string wordsWhere(const Trace& trace, const std::function<bool(const Word&)>& holds)
{
    std::vector<std::string> words;
    for (const Word& word : trace.words) {
        if (holds(word)) {
            words.push_back(word.text);
        }
    }
    return textOfWords(words);
}

Trace uneditedDog()
{
    return *readLesson(builtInLesson()).steps.at(1).results.at(0).trace;
}

using Claim = void (*)(const ShownSlide&);

/// By the slide's title.
std::map<std::string, Claim> lessonClaims()
{
    return {{"The whole model",
             [](const ShownSlide& slide) {
                 QCOMPARE(slide.layer.modules.size(), 4U);
                 QCOMPARE(slide.layer.speakingModule(), Module::Relation);
             }},
            {"It sees regions, not pixels",
             [](const ShownSlide& slide) {
                 QVERIFY(slide.first.detectedCount() >= 2);
                 QCOMPARE(slide.first.regions.front().kind, RegionKind::Whole);
                 QCOMPARE(slide.first.regions.back().kind, RegionKind::Background);
             }},
            {"A noun is read from a region",
             [](const ShownSlide& slide) {
                 QVERIFY(slide.word.isNoun());
                 QCOMPARE(placeOfLargest(slide.account().regions), slide.word.region());
                 QVERIFY(slide.fromRegions() > 2);
             }},
            {"Small words are habit",
             [](const ShownSlide& slide) {
                 QCOMPARE(slide.layer.speakingModule(), Module::Function);
                 QVERIFY(slide.account().habit > 5);
                 QVERIFY(std::abs(slide.fromRegions()) < 0.3F);
             }},
            {"ATTRIBUTE describes things",
             [](const ShownSlide& slide) {
                 QCOMPARE(slide.layer.speakingModule(), Module::Attribute);
                 QCOMPARE(slide.word.tag, "JJ");
                 QCOMPARE(slide.region(), "dog");
             }},
            {"RELATION links regions",
             [](const ShownSlide& slide) {
                 QVERIFY(slide.word.tag.starts_with("VB"));
                 QCOMPARE(slide.region(), "person");
                 QCOMPARE(slide.first.relations.size(), 8U);
                 std::vector<float> links(slide.first.regions.size());
                 for (const RelationMatrix& head : slide.first.relations) {
                     std::ranges::transform(links, head.at(slide.word.region().value_or(0)), links.begin(),
                                            std::plus());
                 }
                 QCOMPARE(slide.first.regionName(placeOfLargest(links).value_or(0)), "dog");
             }},
            {"The controller chooses",
             [](const ShownSlide& slide) {
                 for (const Word& word : slide.first.words) {
                     float sum = 0;
                     for (const auto& [module, weight] : word.layers.back().modules) {
                         sum += weight;
                     }
                     VERIFY_NEAR(sum, 1, 0.001);
                 }
             }},
            {"OBJECT can copy a name",
             [](const ShownSlide& slide) {
                 QVERIFY(slide.word.copied);
                 QCOMPARE(slide.layer.speakingModule(), Module::Object);
                 QCOMPARE(slide.region(), "person");
                 QVERIFY(slide.word.text != "person");
             }},
            {"The search keeps its options open",
             [](const ShownSlide& slide) {
                 QVERIFY(slide.word.probability < 0.5F);
                 QVERIFY(std::ranges::any_of(slide.first.beam.nodes, [&](const auto& node) {
                     return node.text == slide.word.candidates.at(0).text;
                 }));
                 QVERIFY(slide.first.beam.endings().size() > 1);
             }},
            {"What if a module is silent?",
             [](const ShownSlide& slide) {
                 const auto joins = [](const Word& word) { return word.tag.starts_with("VB") || word.tag == "IN"; };
                 QCOMPARE(slide.first.edits, Edits{.muted = {Module::Relation}});
                 QVERIFY(wordsWhere(slide.first, &Word::isNoun).starts_with("woman dog"));
                 QCOMPARE(wordsWhere(slide.first, joins), "");
                 QVERIFY(!wordsWhere(uneditedDog(), joins).empty());
             }},
            {"You can be the controller",
             [](const ShownSlide& slide) {
                 QCOMPARE(layoutLetters(slide.first.edits.layout), "F,O,F,F,A,O");
                 QCOMPARE(agreementOf(slide.first).hits, agreementOf(slide.first).total);
                 QVERIFY(!uneditedDog().caption().starts_with(slide.first.caption()));
             }},
            {"Does the attention tell the truth?",
             [](const ShownSlide& slide) {
                 QVERIFY(slide.word.region().has_value());
                 QCOMPARE(placeOfLargest(slide.word.ablation.regions), slide.word.region());
             }},
            {"Any caption can be checked",
             [](const ShownSlide& slide) {
                 QVERIFY(slide.first.edits.isExact);
                 QCOMPARE(wordsWhere(slide.first, &Word::assumed), "purple cat");
                 QVERIFY(slide.word.assumed);
                 QVERIFY(slide.fromRegions() < 1);
             }},
            {"The backbone decides what can be seen",
             [](const ShownSlide& slide) {
                 QCOMPARE(slide.first.model.name, slide.last.model.name);
                 QVERIFY(slide.first.model.backbone != slide.last.model.backbone);
                 QCOMPARE(slide.first.detectedCount(), slide.last.detectedCount());
                 QVERIFY(slide.first.regions.at(1).box == slide.last.regions.at(1).box);
                 QVERIFY(slide.first.featureMap.size.cells() > 0);
                 QVERIFY(slide.last.featureMap.size.cells() > 0);
                 QVERIFY(slide.first.featureMap != slide.last.featureMap);
                 QVERIFY(slide.first.names != slide.last.names);
             }},
            {"Attention comes in several types",
             [](const ShownSlide& slide) {
                 QCOMPARE(slide.first.model.attention, "spatial");
                 QVERIFY(!slide.layer.leadingAttention().gate);
                 QVERIFY(slide.layer.leadingAttention().heads.size() <= 1);
                 QCOMPARE(slide.last.model.attention, "aoa");
                 for (const Word& word : slide.last.words) {
                     QVERIFY(word.layers.back().leadingAttention().heads.size() > 1);
                     QVERIFY(word.layers.back().leadingAttention().gate.value_or(1) < 0.9F);
                 }
             }},
            {"Grammar gives the modules their jobs",
             [](const ShownSlide& slide) {
                 QVERIFY(slide.first.modules() == slide.last.modules());
                 QVERIFY(agreementOf(slide.first).hits * 5 >= agreementOf(slide.first).total * 4);
                 QVERIFY(agreementOf(slide.last).hits * 2 <= agreementOf(slide.last).total);
             }},
            {"Where CNM goes wrong", [](const ShownSlide& slide) {
                 QVERIFY(slide.first.caption().ends_with("in front of a space"));
                 QCOMPARE(slide.word.text, "space");
                 QVERIFY(!slide.word.assumed);
                 QVERIFY(slide.fromRegions() > 4);
             }}};
}

} // namespace

class TestLessonClaims : public QObject {
    Q_OBJECT
    Lesson m_lesson = readLesson(builtInLesson());

private Q_SLOTS:
    void aSlideTellsTheTruth_data()
    {
        QTest::addColumn<size_t>("index");
        for (size_t index = 0; index < m_lesson.steps.size(); ++index) {
            if (!m_lesson.steps[index].hasOnlyWords()) {
                QTest::newRow(m_lesson.steps[index].title.c_str()) << index;
            }
        }
    }

    void aSlideTellsTheTruth()
    {
        QFETCH(const size_t, index);
        const LessonStep& step = m_lesson.steps[index];
        QVERIFY2(lessonClaims().contains(step.title), "A new slide needs its claim here.");
        OffscreenSlide slide;
        slide.open(m_lesson, index);
        const TraceFrame frame = slide.frameOfResult(0);
        lessonClaims().at(step.title)({*step.results.front().trace, *step.results.back().trace,
                                       frame.wordAt(frame.word), frame.layerAt(frame.word)});
    }

    void everyClaimHasItsSlide()
    {
        QCOMPARE(std::ranges::count(m_lesson.steps, false, &LessonStep::hasOnlyWords), std::ssize(lessonClaims()));
    }
};

QTEST_MAIN(TestLessonClaims)
#include "test_lesson_claims.moc"
