#include "experiment/run_plan.h"
#include "support/command_line.h"
#include "support/served_weights.h"
#include "support/studio.h"
#include "text/tokeniser.h"
#include "trace/trace_json.h"
#include "widgets/trace/words/names_view.h"

#include <QLineEdit>
#include <QPlainTextEdit>

using namespace cnm;
using namespace cnm::testing;

namespace {

bool offers(const Trace& trace, const std::string& name)
{
    return std::ranges::count(trace.names, name, &OfferedName::text) > 0;
}

} // namespace

class TestNames : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:
    void initTestCase() { SKIP_UNLESS_SERVED(defaultBackbone); }

    void wrongUseIsRefused()
    {
        writeFileAtomically(m_scratch / "names.txt", "fox\n");
        const QString cat = qt(example("cat.jpg"));
        Outcome outcome = cnmRun({"caption", "--model", "col-s", "--names", qt(m_scratch / "names.txt"), cat});
        QVERIFY2(outcome.status == 2, qPrintable(outcome.errors));
        QVERIFY2(outcome.errors.contains("not trained to copy names"), qPrintable(outcome.errors));
        outcome = cnmRun({"caption", "--names", qt(m_scratch / "absent.txt"), cat});
        QVERIFY2(outcome.status == 1, qPrintable(outcome.errors));
        QVERIFY2(outcome.errors.contains("absent.txt"), qPrintable(outcome.errors));
        outcome = cnmRun({"caption", "--require", "blanket", cat});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QVERIFY2(outcome.lines.at(0).find(" blanket") != std::string::npos, qPrintable(outcome.errors));
    }

    void fineTuningTakesTheFeaturesOfItsBase()
    {
        const Words features = commandsOf({.data = "photos", .base = "classical"}, m_scratch / "run").front();
        QVERIFY(joinWords(features).ends_with("--backbone dinov2_small"));
    }

    void anOwnNameIsUsedOnlyForThePhotoThatShowsIt()
    {
        SKIP_UNLESS_SERVED(textMatchingOf(defaultBackbone)->tower);
        writeFileAtomically(m_scratch / "names.txt", "\xEF\xBB\xBF- Falcon 9 rocket\r\n- labradoodle\r\n");
        const Outcome outcome = cnmRun({"caption", "--json", "--names", qt(m_scratch / "names.txt"),
                                        qt(example("rocket.jpg")), qt(example("cat.jpg"))});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QVERIFY2(outcome.errors.contains("Reading names: 100%"), qPrintable(outcome.errors));
        const Trace rocket = parseTrace(outcome.lines.at(0), "rocket");
        const Trace cat = parseTrace(outcome.lines.at(1), "cat");
        QVERIFY2(std::ranges::count(rocket.wordTexts(), "Falcon 9 rocket") == 1, rocket.caption().c_str());
        QVERIFY(!offers(rocket, "labradoodle"));
        QVERIFY(!offers(cat, "labradoodle"));
        QVERIFY(!offers(cat, "Falcon 9 rocket"));
    }

    void anOwnNameReplacesTheWordForItsBox()
    {
        SKIP_UNLESS_SERVED(textMatchingOf(defaultBackbone)->tower);
        writeFileAtomically(m_scratch / "breeds.txt", "Great Dane\n");
        const Outcome outcome =
            cnmRun({"caption", "--json", "--names", qt(m_scratch / "breeds.txt"), qt(example("dog.jpg"))});
        const Trace trace = parseTrace(outcome.lines.at(0), "dog");
        QVERIFY2(std::ranges::count(trace.wordTexts(), "Great Dane") == 1, trace.caption().c_str());
        QVERIFY2(std::ranges::count(trace.wordTexts(), "woman") == 1, trace.caption().c_str());
        QVERIFY2(std::ranges::count(trace.wordTexts(), "dog") == 0, trace.caption().c_str());
    }

    void theWindowOffersNamesAndKeepsTheUsers()
    {
        const StudioOptions options{.createEngine = realEngine, .preferencesFile = qt(m_scratch / "settings.ini")};
        {
            Studio studio(options);
            const auto shown = [&] {
                return studio.playback().frame().trace ? *studio.playback().frame().trace : Trace();
            };
            const auto has = [&](const std::string& entry) {
                return std::ranges::count(shown().wordTexts(), entry) > 0;
            };
            studio.drop({example("rocket.jpg")});
            QTRY_VERIFY_WITH_TIMEOUT(offers(shown(), "rocket"), patience);
            studio.clickModelPart(ModelPart::Regions);

            auto* view = studio.named<NamesView>("Names on offer");
            const std::string third = shown().names.at(2).text;
            QTest::mouseClick(view, Qt::LeftButton, {}, view->partRect(2).center().toPoint());
            QTRY_VERIFY_WITH_TIMEOUT(!shown().edits.required.empty() && has(third), patience);

            auto* required = studio.named<QLineEdit>("Words that the caption must include");
            required->setText("Cape Canaveral, tall");
            QTest::keyClick(required, Qt::Key_Return);
            QTRY_VERIFY_WITH_TIMEOUT(has("Cape Canaveral") && has("tall"), patience);

            studio.named<QPlainTextEdit>("Your own names")->setPlainText("Rocket\n");
            studio.click("Use These Names");
            QTRY_VERIFY_WITH_TIMEOUT(offers(shown(), "Rocket"), patience);
        }
        const Studio again(options);
        QCOMPARE(again.named<QPlainTextEdit>("Your own names")->toPlainText(), "Rocket\n");
    }
};

QTEST_MAIN(TestNames)
#include "test_names.moc"
