#include "base/json/json.h"
#include "folder/photo_request.h"
#include "hub/weights_store.h"
#include "studio/pages/explain/swapping/swap_panel.h"
#include "studio/pages/lesson/lesson_page.h"
#include "studio/pages/lesson/live_values.h"
#include "studio/pages/lesson/offscreen_slide.h"
#include "studio/pages/lesson/step_strip.h"
#include "studio/pages/lesson/text_lesson.h"
#include "studio/shell/presenter.h"
#include "support/browser.h"
#include "support/fixtures.h"
#include "support/served_weights.h"
#include "support/stored_trace.h"
#include "support/studio.h"
#include "widgets/trace/words/beam_view.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>

using namespace cnm;
using namespace cnm::testing;

namespace {

constexpr const char* hostileText = "</script><b>&amp; {unknown} {{TITLE}}";

struct Teaching : Studio {
    explicit Teaching(const EngineFactory& engine = noEngine) : Studio({.createEngine = engine})
    {
        QTRY_VERIFY(playback().isPlaying());
    }

    [[nodiscard]] LessonPage& lessons() const { return *window.findChild<LessonPage*>(); }
    [[nodiscard]] LessonSlide& slide() const { return lessons().shownSlide(); }

    void goToLessons()
    {
        press(Qt::Key_3, Qt::ControlModifier);
        QTRY_VERIFY(!lessons().lesson().steps.empty());
        press(Qt::Key_PageDown); // The built-in one begins with its title.
        QTRY_VERIFY_WITH_TIMEOUT(slide().frame().trace != nullptr, patience);
    }
};

} // namespace

class TestLessons : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:
    void theBuiltInLessonPlaysUnderAClickerWithoutAModel()
    {
        Teaching studio;
        studio.goToLessons();
        QCOMPARE(studio.slide().frame().wordAt(studio.slide().frame().word).text, "holding");
        studio.press(Qt::Key_F5);
        auto* presenter = studio.window.findChild<Presenter*>();
        QVERIFY(presenter->isFullScreen());
        const Lesson lesson = readLesson(builtInLesson());
        QTest::keyClick(presenter, Qt::Key_PageUp);
        for (const LessonStep& step : lesson.steps) {
            const QString text = studio.slide().text();
            QVERIFY2(text.startsWith(qText(step.text).remove("**").left(12)), qPrintable(text));
            QVERIFY2(!text.contains(QRegularExpression("[{…]")), qPrintable(text));
            QVERIFY(!presenter->grab().isNull());
            QTest::keyClick(presenter, Qt::Key_PageDown);
        }
        QTest::keyClick(presenter, Qt::Key_Escape);
        QVERIFY(studio.window.isAncestorOf(&studio.slide()));
        QVERIFY(studio.slide().isVisible());
    }

    void aTextAboutOneModulesWordKeepsToThatWord()
    {
        Lesson lesson = readLesson(builtInLesson());
        LessonStep& step = lesson.steps.at(1);
        step.text = "{module}";
        step.word.reset();
        step.stopAt = Module::Relation;
        OffscreenSlide slide;
        slide.open(lesson, 1);
        slide.restOn(0);
        QCOMPARE(slide.text(), "RELATION");

        step.word = 1;
        slide.open(lesson, 1);
        slide.restOn(0);
        QCOMPARE(slide.text(), "FUNCTION");
    }

    void aCopyOfTheBuiltInLessonOpensFromTheCommandLine()
    {
        const Path copy = m_scratch / "copy" / "lesson.txt";
        writeFileAtomically(copy, readFile(builtInLesson(), 1 << 20) + "\n## Mine\n");
        const Studio studio({{copy}, noEngine});
        const auto* page = studio.window.findChild<LessonPage*>();
        QVERIFY(page->isVisible());
        QTRY_COMPARE(page->lesson().steps.size(), readLesson(builtInLesson()).steps.size() + 1);
        QVERIFY(std::ranges::any_of(page->findChildren<QComboBox*>(),
                                    [](const QComboBox* box) { return box->currentText() == "lesson.txt"; }));

        const QImage photo = readLesson(builtInLesson()).steps.at(1).results.front().photo;
        QCOMPARE(readLesson(copy).steps.at(1).results.front().photo, photo);
        std::filesystem::copy(builtInLesson().parent_path() / "traces", copy.parent_path() / "traces");
        QCOMPARE(readLesson(copy).steps.at(1).results.front().photo, photo);
    }

    void aCaptionFileIsNotTakenForALesson()
    {
        writeFileAtomically(m_scratch / "dog.txt", "#holiday with a dog");
        QVERIFY(!Teaching().lessons().takes(m_scratch / "dog.txt"));
    }

    void aSmallWindowShrinksTheWholeSlide()
    {
        Teaching studio;
        studio.window.resize(smallestScreen);
        studio.goToLessons();
        const QImage shown = studio.lessons().slide()->grab().toImage();
        QVERIFY(studio.slide().height() > shown.height());
        QVERIFY(shown.pixelColor(shown.width() / 3, shown.height() / 2) !=
                studio.window.palette().color(QPalette::Window));
        studio.window.resize(1280, 720);
        QTRY_VERIFY(studio.window.isAncestorOf(&studio.slide()) && studio.slide().isVisible());
    }

    void itsTracesAreWhatTheModelsCompute()
    {
        SKIP_UNLESS_SERVED(defaultBackbone);
        const auto engine = loadEngine({shippedTagger(), {DeviceChoice::Cpu, PrecisionChoice::Float32}});
        std::set<const Trace*> seen;
        for (const LessonStep& step : readLesson(builtInLesson()).steps) {
            for (const KeptResult& result : step.results) {
                const Trace& stored = *result.trace;
                if (seen.insert(&stored).second) {
                    Edits edits = stored.edits;
                    edits.prefix = stored.wordTexts();
                    edits.isExact = edits.layout.empty();
                    const CaptionRequest request{.edits = edits,
                                                 .files =
                                                     findModelFiles(result.modelChoice.value_or(ModelChoice{"none"})),
                                                 .findWeights = weightsFinder({}),
                                                 .photoKey = stored.image};
                    const Trace live = engine->caption(withPhoto(
                        request, stored.image, readPhoto(builtInLesson().parent_path() / "traces" / stored.image)));
                    verifyAsLikely(live, stored);
                }
            }
        }
    }

    void aLessonRunsOnTheUsersPhoto()
    {
        Teaching studio(fakeEngine);
        studio.press(Qt::Key_PageDown);
        QTRY_VERIFY(studio.shownImage().ends_with("coffee.jpg"));
        studio.goToLessons();
        const auto shows = [&](const char* photo) {
            return studio.slide().frame().trace && studio.slide().frame().trace->image.ends_with(photo);
        };
        QVERIFY(shows("dog.jpg"));
        studio.lessons().findChild<QCheckBox*>()->click();
        QTRY_VERIFY_WITH_TIMEOUT(shows("coffee.jpg"), patience);

        writeFileAtomically(m_scratch / "live.txt",
                            "## One\n@models cnm, cnm\n@mute relation\n{caption} / {caption2}\n## Two\n@view check");
        studio.lessons().open(m_scratch / "live.txt");
        studio.lessons().saveAs(m_scratch / "live.cnmlesson");
        QTRY_VERIFY_WITH_TIMEOUT(holdsSomething(m_scratch / "live.cnmlesson"), patience);
        const Lesson saved = readLesson(m_scratch / "live.cnmlesson");
        QCOMPARE(saved.steps[0].results.at(1).trace->edits, Edits{.muted = {Module::Relation}});
        QCOMPARE(studio.slide().text(), qText(saved.steps[0].results[0].trace->caption() + " / " +
                                              saved.steps[0].results[1].trace->caption()));
        QVERIFY(!saved.steps[1].results.at(0).trace->words[0].ablation.regions.empty());
    }

    void viewsBecomeStepsThatPlayOnAnotherComputer()
    {
        const Path file = m_scratch / "week 1.cnmlesson";
        Trace edited;
        {
            Teaching studio(fakeEngine);
            studio.press(Qt::Key_P);
            studio.page().whatIf().setErased(1, true);
            QTRY_VERIFY_WITH_TIMEOUT(!studio.playback().frame().trace->edits.erased.empty(), patience);
            edited = *studio.playback().frame().trace;
            studio.playback().seek(2);
            studio.clickModelPart(ModelPart::Word);
            studio.press(Qt::Key_P);
            studio.press(Qt::Key_L, Qt::ControlModifier);
            studio.press(Qt::Key_2, Qt::ControlModifier);
            studio.press(Qt::Key_L, Qt::ControlModifier);
            studio.goToLessons();
            studio.click("Earlier");
            QCOMPARE(studio.lessons().lesson().steps.at(0).view, LessonView::Compare);
            studio.click("Remove");
            studio.press(Qt::Key_Z, Qt::ControlModifier);
            studio.click("Next");
            QTest::keyClicks(studio.named<QPlainTextEdit>("The step's text"), "It says {word}");
            QCOMPARE(studio.slide().text(), "It says " + qText(edited.words[2].text));
            studio.lessons().saveAs(file);
        }
        QVERIFY(readFile(file, 1 << 24).find(resourceFolder().string()) == std::string::npos);

        Teaching elsewhere;
        elsewhere.window.open(file);
        elsewhere.press(Qt::Key_PageDown);
        const LessonSlide& slide = elsewhere.slide();
        QCOMPARE(elsewhere.lessons().lesson().steps.at(0).results.size(), 2U);
        QVERIFY(slide.frame().trace->words == edited.words);
        QVERIFY(slide.frame().word == 2);
        QVERIFY(slide.findChild<BeamView*>() != nullptr);
        QVERIFY2(slide.description().contains("What if: person erased"), qPrintable(slide.description()));
        QVERIFY2(slide.text().startsWith("It says"), qPrintable(slide.description()));
        elsewhere.press(Qt::Key_W);
        QCOMPARE(slide.frame().trace->edits, Edits());
    }

    void aSwapBecomesAStep()
    {
        Teaching studio(fakeEngine);
        studio.press(Qt::Key_S);
        studio.page().findChild<Explanation*>()->swapTo({.attention = "aoa"});
        QTRY_COMPARE(studio.page().findChild<SwapPanel*>()->results().size(), 2U);
        studio.press(Qt::Key_L, Qt::ControlModifier);
        studio.press(Qt::Key_3, Qt::ControlModifier);
        QTRY_VERIFY(studio.slide().findChild<SwapView*>() != nullptr);
        studio.named<QPlainTextEdit>("The step's text")->setPlainText("{word2}");
        studio.slide().restOn(1);
        studio.named<QWidget>("Steps")->setFocus();
        studio.press(Qt::Key_Right, Qt::ShiftModifier);
        QCOMPARE(studio.slide().text(), "holding");
        studio.lessons().saveAs(m_scratch / "swap.cnmlesson");
        const LessonStep saved = readLesson(m_scratch / "swap.cnmlesson").steps.at(0);
        QCOMPARE(saved.view, LessonView::Swap);
        QCOMPARE(saved.results.at(1).trace->model.attention, "aoa");
    }

    void slidesAndAWebPageAreExported()
    {
        Lesson lesson = readLesson(fixture("format2/lesson.cnmlesson"));
        lesson.title = lesson.steps[0].title = lesson.steps[0].text = hostileText;
        writeLesson(m_scratch / "two.cnmlesson", lesson);
        Teaching studio;
        studio.window.open(m_scratch / "two.cnmlesson");
        QCOMPARE(studio.slide().text(), hostileText);
        studio.lessons().saveAs(m_scratch / "two.pdf");
        const QByteArray pdf = QByteArray::fromStdString(readFile(m_scratch / "two.pdf", 1 << 24));
        QVERIFY(pdf.count("/Type /Page\n") == 2);
        QVERIFY(pdf.contains("/FontFile"));
        studio.lessons().saveAs(m_scratch / "two.html");
        QCOMPARE(studio.notice("lessonNotice").tone(), NoticeBar::Tone::Success);

        SKIP_WITHOUT("chromium");
        const Json said = Json::parse(inBrowser(m_scratch / "two.html", R"(
            const seen = {};
            const click = name => {
              [...byId('links').children].find(link => link.ariaLabel.startsWith(name)).click();
              return byId('said').textContent;
            };
            const keepAwake = setInterval(() => {}, 1);
            ready.then(async () => {
              seen.title = document.title;
              seen.first = byId('said').textContent;
              seen.unedited = click('No edits');
              seen.word = click('woman');
              seen.region = click('person');
              await move(1);
              seen.second = byId('said').textContent;
              await byId('slide').decode();
              seen.width = byId('slide').naturalWidth;
              report(JSON.stringify(seen));
            });)"));
        const auto has = [&](const char* key, const char* text) { return qText(said.at(key)).contains(text); };
        QCOMPARE(qText(said.at("title")), hostileText);
        QVERIFY(has("first", "What if: RELATION muted"));
        QVERIFY(has("first", hostileText));
        QVERIFY(!has("unedited", "What if"));
        QVERIFY(has("word", "For “woman”, OBJECT"));
        QVERIFY(has("region", "used for"));
        QVERIFY(has("second", "the baseline"));
        QVERIFY(said.at("width") > 1000);
    }

    void aStepOfWordsHasBoldTextNotesAndAThumbnail()
    {
        Teaching studio;
        studio.press(Qt::Key_L, Qt::ControlModifier);
        studio.goToLessons();
        studio.click("Add Text");
        QTest::keyClicks(QApplication::focusWidget(), "Why <i>modules");
        auto* text = studio.named<QPlainTextEdit>("The step's text");
        text->setFocus();
        QTest::keyClicks(text, "2 * 3 is six");
        QTest::keyClick(text, Qt::Key_B, Qt::ControlModifier);
        QCOMPARE(text->toPlainText(), "2 * 3 is **six**");
        QCOMPARE(markupOfText("2 * 3 is **six**, <b> or \\**a**", {}, {}),
                 "2 * 3 is <b>six</b>, &lt;b&gt; or &#42;*a**");
        QTest::keyClicks(studio.named<QPlainTextEdit>("The speaker's notes"), "Only for me");
        QCOMPARE(studio.slide().description(), "Why <i>modules\n2 * 3 is six");

        const auto* strip = studio.window.findChild<StepStrip*>();
        const auto thumbnail = [strip](int row) { return strip->item(row)->data(Qt::DecorationRole).value<QImage>(); };
        QTRY_VERIFY(!thumbnail(1).isNull());
        const QImage before = thumbnail(1);
        QVERIFY(before != thumbnail(0));
        text->setPlainText("Something else altogether");
        QTRY_VERIFY(thumbnail(1) != before);

        studio.lessons().saveAs(m_scratch / "words.html");
        QCOMPARE(studio.notice("lessonNotice").tone(), NoticeBar::Tone::Success);
        studio.lessons().saveAs(m_scratch / "words.cnmlesson");
        studio.window.open(m_scratch / "words.cnmlesson");
        studio.press(Qt::Key_Right);
        QCOMPARE(studio.named<QLabel>("Notes")->text(), "Only for me");
        QVERIFY(studio.named<QLabel>("Notes")->isVisible());
    }

    void noTextIsCutOff_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("many words") << QString("Some **bold** words. ").repeated(400);
        QTest::newRow("many lines") << QString("A line\n").repeated(60);
        QTest::newRow("one long word") << QString("w").repeated(900);
    }

    void noTextIsCutOff()
    {
        QFETCH(const QString, text);
        LessonStep step = readLesson(fixture("format2/lesson.cnmlesson")).steps.at(0);
        step.title = step.text = text.toStdString();
        for (const LessonView view : {LessonView::Photo, LessonView::Title, LessonView::Text}) {
            step.view = view;
            step.results.resize(step.hasOnlyWords() ? 0 : 1);
            OffscreenSlide slide;
            slide.open({"A lesson", {step}}, 0);
            slide.settle();
            int checked = 0;
            for (const QLabel* label : slide.findChildren<QLabel*>()) {
                if (const auto* words = dynamic_cast<const SlideText*>(label)) {
                    QVERIFY(QRectF(words->rect()).adjusted(0, 0, 1, 1).contains(words->inkRect()));
                    QVERIFY(slide.rect().contains(words->geometry()));
                    ++checked;
                }
            }
            QCOMPARE(checked, 2);
        }
    }

    void f1AlwaysOpensTheBuiltInLesson()
    {
        const std::string title = readLesson(builtInLesson()).title;
        Teaching studio;
        studio.press(Qt::Key_L, Qt::ControlModifier);
        studio.press(Qt::Key_F1);
        QTRY_COMPARE(studio.lessons().lesson().title, title);
        studio.window.open(fixture("format2/lesson.cnmlesson"));
        QVERIFY(studio.lessons().lesson().title != title);
        studio.press(Qt::Key_F1);
        QCOMPARE(studio.lessons().lesson().title, title);
    }

    void starsInAnEarlierLessonStayStars()
    {
        const char* starred = "x**2 + y**2, and a \\*";
        Json json = readJsonFile(fixture("format2/lesson.cnmlesson"));
        json["steps"][0]["text"] = starred;
        writeFileAtomically(m_scratch / "stars.txt", std::string("@format 2\n## One\n") + starred);
        for (const Lesson& lesson : {lessonFromJson(json, "stars"), readLesson(m_scratch / "stars.txt")}) {
            LessonSlide slide;
            slide.showStep(lesson.steps.at(0), {});
            QCOMPARE(slide.text(), starred);
        }
    }

    void storedLessonsOpenAndDamagedOnesAreNamed()
    {
        const Lesson lesson = readLesson(fixture("format2/lesson.cnmlesson"));
        QVERIFY(lesson.steps.size() == 2);
        QVERIFY(lesson.steps[0].results[0].unedited);
        QVERIFY(lesson.steps[1].baseline == 1);
        Json migrated = readJsonFile(fixture("format2/lesson.cnmlesson"));
        migrated["format"] = lessonFormat;
        for (Json& step : migrated["steps"]) {
            step["notes"] = "";
        }
        QVERIFY(nlohmann::json(lessonToJson(lesson)) == nlohmann::json(migrated));
        QCOMPARE(readLesson(fixture("format2/copy-of-built-in.txt")).steps.size(), 4U);
        const Lesson third = readLesson(fixture("format3/lesson.cnmlesson"));
        QVERIFY(lessonToJson(third) == readJsonFile(fixture("format3/lesson.cnmlesson")));
        QVERIFY(third.steps.at(0).results.empty());
        QCOMPARE(third.steps[0].notes, "Welcome them.");
        QCOMPARE(readLesson(fixture("format2/lesson.txt")).steps.at(0).results.size(), 2U);
        const auto readWith = [&](const char* place, const Json& value) {
            Json json = lessonToJson(lesson);
            json[Json::json_pointer(place)] = value;
            writeFileAtomically(m_scratch / "a.cnmlesson", toText(json));
            return readLesson(m_scratch / "a.cnmlesson");
        };
        VERIFY_FAILS_WITH(readWith("/format", 4), "a.cnmlesson: it has format 4");
        VERIFY_FAILS_WITH(readWith("/photos/0/jpeg_base64", "AAAA"), "a.cnmlesson: the file is damaged");
        VERIFY_FAILS_WITH(readWith("/steps/0/results/0/photo", 5), "a photo is missing");
        VERIFY_FAILS_WITH(readWith("/steps/0/results", Json::array()), "a step has no caption");
        VERIFY_FAILS_WITH(readWith("/steps/0/title", 1), "a.cnmlesson: this is not a valid lesson");

        LessonSlide slide;
        for (const char* place : {"/steps/0/word", "/steps/0/layer", "/steps/0/head", "/steps/0/attention_head"}) {
            slide.showStep(readWith(place, 999).steps[0], {});
            QVERIFY(!slide.grab().isNull());
            QVERIFY(slide.frame().word < slide.frame().wordCount());
        }
    }

    void aMistakeInALessonIsReportedWithItsLine()
    {
        const auto read = [this](const std::string& text) {
            writeFileAtomically(m_scratch / "lesson.txt", text);
            return readLesson(m_scratch / "lesson.txt");
        };
        QCOMPARE(read("\xEF\xBB\xBF# T\r\n## One\r\n@View: Beam\r\nfirst\r\nline\r\n\r\n{word}\r\n").steps.at(0).text,
                 "first line\n{word}");
        VERIFY_FAILS_WITH(read("# T\n\n## One\n@veiw beam"), "lesson.txt: line 4: @veiw is not one of");
        VERIFY_FAILS_WITH(read("## One\n@layout F,X"), "line 2: X is not object");
        VERIFY_FAILS_WITH(read("## One\n@mute o\n@layout F,O"), "line 3: the layout uses object");
        VERIFY_FAILS_WITH(read("## One\n@models nonesuch"), "line 2: nonesuch: there is no such model");
        QCOMPARE(read("## One\n@models cnm-names").steps.at(0).results.at(0).modelChoice, ModelChoice());
        VERIFY_FAILS_WITH(read("## One\nIt says {caption2}"), "line 2: {caption2} is not one of");
        VERIFY_FAILS_WITH(read("@format 4\n@new"), "format 4 but this program reads up to format 3");
        VERIFY_FAILS_WITH(read("## One\n@view text\n{word}"), "line 3: a step of only words has no model");
        QCOMPARE(readLesson(fixture("format1/lesson.txt")).steps.at(1).edits.layout.size(), 3U);
    }
};

QTEST_MAIN(TestLessons)
#include "test_lessons.moc"
