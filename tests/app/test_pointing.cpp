#include "studio/pages/explain/edits/before_bar.h"
#include "studio/pages/explain/edits/what_if.h"
#include "support/served_weights.h"
#include "support/studio.h"
#include "widgets/painters/narration.h"
#include "widgets/painters/overlay_layout.h"
#include "widgets/trace/photo/photo_view.h"

#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

using namespace cnm;
using namespace cnm::testing;

namespace {

/// The window on its first example, a woman who holds a dog.
struct Pointing : Studio {
    explicit Pointing(const EngineFactory& engine = realEngine) : Studio({.createEngine = engine})
    {
        QTRY_VERIFY_WITH_TIMEOUT(shownImage().ends_with("dog.jpg"), patience);
    }

    [[nodiscard]] const Trace& trace() const { return *playback().frame().trace; }

    [[nodiscard]] int dog() const
    {
        return static_cast<int>(std::ranges::find(trace().regions, "dog", &Region::label) - trace().regions.begin());
    }

    void clickDog() const
    {
        auto* view = page().findChild<PhotoView*>();
        // Near its right edge, since the woman's smaller box covers its centre.
        const QRect box = regionRect(trace(), dog(), view->photoRect()).toRect();
        QTest::mouseClick(view, Qt::LeftButton, {}, {box.right() - (box.width() / 10), box.center().y()});
    }

    [[nodiscard]] int firstNounsRegion() const
    {
        const std::vector<Module> layout = trace().layout();
        const auto noun = static_cast<int>(std::ranges::find(layout, Module::Object) - layout.begin());
        return attentionAt(playback().frame(), noun).strongestRegion();
    }
};

} // namespace

class TestPointing : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_UNLESS_SERVED(defaultBackbone); }

    void aClickDescribesABoxAndAnotherGoesBack()
    {
        const Pointing studio;
        const std::string whole = studio.trace().caption();
        studio.clickDog();
        QTRY_VERIFY_WITH_TIMEOUT(studio.trace().edits.described == studio.dog(), patience);
        QCOMPARE(studio.firstNounsRegion(), studio.dog());
        studio.clickDog();
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().caption(), whole, patience);
    }

    void aDrawnBoxIsNamedAndDescribed()
    {
        const Pointing studio;
        const auto drawn = static_cast<int>(studio.trace().regions.size());
        studio.page().whatIf().draw(regionRect(studio.trace(), studio.dog(), {0, 0, 1, 1}));
        QTRY_VERIFY_WITH_TIMEOUT(studio.trace().edits.described == drawn, patience);
        QVERIFY(!studio.trace().regions.back().name.empty());
    }

    void everyRegionIsListedWithItsCaption()
    {
        Pointing studio(fakeEngine);
        studio.clickModelPart(ModelPart::Regions);
        studio.click("Captions");
        auto* list = studio.named<QListWidget>("A caption about each region");
        QCOMPARE(list->count(), std::ssize(studio.trace().regions) - 1);
        QTRY_VERIFY_WITH_TIMEOUT(list->item(list->count() - 1)->text().endsWith('.'), patience);
        const QListWidgetItem* row = list->item(studio.dog() - 1);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(row).center());
        QTRY_VERIFY_WITH_TIMEOUT(studio.trace().edits.described == studio.dog(), patience);
        QCOMPARE(list->item(studio.dog() - 1)->text(), "dog\n" + qText(studio.trace().sentence()));
    }

    void theCheckMeasuresInfluenceAndKeepsThePlace()
    {
        Pointing studio(fakeEngine);
        studio.playback().seek(1);
        studio.click("Check the Word");
        QTRY_VERIFY_WITH_TIMEOUT(narrate(studio.playback().frame()).contains("depends"), patience);
        QCOMPARE(studio.playback().frame().word, 1);
        studio.press(Qt::Key_Escape);
        QVERIFY(narrate(studio.playback().frame()).contains("looks most"));
    }

    void underWhatIfAClickHidesABoxAndTheListOffersToErase()
    {
        Pointing studio;
        const int dog = studio.dog();
        studio.press(Qt::Key_W);
        studio.clickDog();
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits.hiddenRegions, std::set{dog}, patience);
        const auto* list = studio.named<QWidget>("Edits in force");
        const auto buttons = [&] {
            return std::ranges::count_if(list->findChildren<QAbstractButton*>(), &QWidget::isVisible);
        };
        QTRY_COMPARE(buttons(), 2);
        studio.click("Erase");
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits.erased, std::set{dog}, patience);
        QVERIFY2(studio.trace().caption().find("dog") == std::string::npos, studio.trace().caption().c_str());
        QVERIFY(studio.window.findChild<BeforeBar*>()->findChild<QLabel*>()->text().contains("dog erased"));
        QTRY_COMPARE(buttons(), 1);
    }

    void aPastedCaptionIsMarkedWhereThePhotoDoesNotBearItOut()
    {
        const Pointing studio;
        studio.click("Check a Caption");
        auto* sentence = studio.named<QLineEdit>("Check a caption");
        QTest::keyClicks(sentence, "A dog wears a sombrero, next to a piano.");
        QTest::keyClick(sentence, Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(studio.trace().edits.isExact, patience);
        QVERIFY(!studio.trace().words.at(1).assumed);
        const QString verdict = studio.window.findChild<BeforeBar*>()->findChild<QLabel*>()->text();
        QVERIFY2(verdict.contains("does not bear out “sombrero”, “piano”."), qPrintable(verdict));
        QCOMPARE(studio.playback().frame().word, 4);
    }

    void theRunnerUpsAccountGivesItsOddsAgainstTheWord()
    {
        Pointing studio;
        studio.drop({example("coffee.jpg")});
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownImage(), example("coffee.jpg").string(), patience);
        for (const Word& word : studio.trace().words) {
            const Candidate& other = word.candidates.at(0);
            VERIFY_NEAR(word.account.value_or(Account()).score() - other.account.value_or(Account()).score(),
                        std::log(word.probability / other.probability), 0.15);
        }
        // The spoon lies along one side of its box, and its bowl is at the bottom.
        const auto spoon = std::ranges::find(studio.trace().regions, "spoon", &Region::label);
        QVERIFY(spoon != studio.trace().regions.end());
        QVERIFY(spoon->spot.value_or(Spot()).down > 0.65F);
    }
};

QTEST_MAIN(TestPointing)
#include "test_pointing.moc"
