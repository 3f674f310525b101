#include "base/files.h"
#include "base/json/json.h"
#include "base/local_memory.h"
#include "studio/pages/compare/compare_page.h"
#include "studio/pages/explain/photos/photo_shelf.h"
#include "studio/pages/folder/folder_model.h"
#include "studio/pages/lesson/lesson_page.h"
#include "studio/pages/lesson/lesson_slide.h"
#include "support/fixtures.h"
#include "support/studio.h"

#include <QClipboard>
#include <QComboBox>
#include <QMessageBox>
#include <QSignalSpy>

using namespace cnm;
using namespace cnm::testing;

namespace {

struct Remembering : Studio {
    explicit Remembering(const Path& home, const EngineFactory& engine = noEngine)
        : Studio({.createEngine = engine,
                  .preferencesFile = qt(home / "settings.ini"),
                  .sessionsFolder = home / "sessions"})
    {
    }

    [[nodiscard]] PhotoStrip& strip() const { return page().shelf().strip(); }
    [[nodiscard]] size_t pinCount() const { return window.findChild<ComparePage*>()->pins().size(); }
    [[nodiscard]] FolderModel& cards() const { return *window.findChild<FolderModel*>(); }

    /// Returns whether the window has asked.
    bool quitAnswering(const QString& answer)
    {
        bool hasAsked = false;
        QTimer answerer;
        QObject::connect(&answerer, &QTimer::timeout, [&] {
            if (const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                const auto buttons = box->buttons();
                hasAsked = true;
                (*std::ranges::find_if(buttons, [&](auto* button) {
                    return button->text().remove('&') == answer;
                }))->click();
            }
        });
        answerer.start();
        window.close();
        return hasAsked;
    }
};

constexpr int exampleCount = 6;

} // namespace

class TestSession : public QObject {
    Q_OBJECT
    Scratch m_data;

private Q_SLOTS:
    void initTestCase() { qputenv("XDG_DATA_HOME", (m_data / "data").c_str()); }

    void theFirstLaunchPlaysOn()
    {
        const Scratch home;
        const Remembering studio(home / "a");
        QTRY_VERIFY(studio.playback().isPlaying());
        QSignalSpy ended(&studio.playback(), &Playback::reachedLastWord);
        studio.playback().setSpeed(20);
        QVERIFY(ended.wait());
        QVERIFY(studio.playback().isPlaying());
    }

    void everythingComesBackAfterACrash()
    {
        const Scratch scratch;
        std::filesystem::create_directories(scratch / "folder");
        for (const char* name : {"mine.jpg", "away.jpg", "folder/one.jpg"}) {
            std::filesystem::copy_file(example("dog.jpg"), scratch / name);
        }
        const Edits edits{.muted = {Module::Attribute}, .hiddenRegions = {1}};
        const auto session = [&](const char* name) { return scratch / "live/sessions/1" / name; };
        const auto holds = [&](const char* name, const char* text) {
            return holdsSomething(session(name)) && readFile(session(name), 1 << 24).find(text) != std::string::npos;
        };
        {
            Remembering studio(scratch / "live", fakeEngine);
            QGuiApplication::clipboard()->setImage(QImage(qt(example("cat.jpg"))));
            studio.press(Qt::Key_V, Qt::ControlModifier);
            studio.drop({scratch / "mine.jpg", scratch / "away.jpg", scratch / "mine.jpg"});
            QTRY_VERIFY_WITH_TIMEOUT(studio.shownImage().ends_with("mine.jpg"), patience);
            studio.press(Qt::Key_P);
            studio.page().whatIf().setMuted(Module::Attribute, true, everyWord);
            studio.page().whatIf().setHidden(1, true);
            QTRY_COMPARE_WITH_TIMEOUT(studio.playback().frame().trace->edits, edits, patience);
            studio.playback().seek(3);
            studio.press(Qt::Key_P);
            studio.press(Qt::Key_L, Qt::ControlModifier);
            studio.press(Qt::Key_L, Qt::ControlModifier);
            studio.window.open(scratch / "folder");
            QTRY_COMPARE(studio.cards().rowCount(), 1);
            studio.press(Qt::Key_3, Qt::ControlModifier);
            QTRY_VERIFY(holds("explain.json", R"("word":3)") && holds("compare.json", "unedited") &&
                        holds("lesson.json", R"("my_step":1)") && holds("folder.json", "one.jpg") &&
                        holds("my-lesson.json", "What if"));
            // What a crash would leave: the files as they are while the window is open.
            std::filesystem::copy(scratch / "live", scratch / "crashed", std::filesystem::copy_options::recursive);
        }
        std::filesystem::remove(scratch / "crashed/sessions/1/lock");
        std::filesystem::remove(scratch / "away.jpg");

        const Remembering studio(scratch / "crashed", fakeEngine);
        QVERIFY(studio.window.findChild<LessonPage*>()->isVisible());
        QTRY_COMPARE(studio.named<QListWidget>("Steps")->count(), 2);
        QCOMPARE(studio.named<QListWidget>("Steps")->currentRow(), 1);
        QCOMPARE(studio.pinCount(), 2U);
        QCOMPARE(studio.strip().count(), exampleCount + 3);
        QCOMPARE(studio.strip().entries().at(exampleCount).pasted.size(), QImage(qt(example("cat.jpg"))).size());
        QTRY_COMPARE(studio.cards().rowCount(), 1);
        QTRY_VERIFY_WITH_TIMEOUT(studio.shownImage().ends_with("mine.jpg"), patience);
        QCOMPARE(studio.playback().frame().trace->edits, edits);
        QCOMPARE(studio.playback().frame().word, 3);
    }

    void closedPhotosStayClosed()
    {
        const Scratch home;
        {
            Remembering studio(home / "a");
            studio.drop({example("cat.trace.json"), example("dog.trace.json")});
            QTRY_COMPARE(studio.strip().count(), exampleCount + 2);
            studio.press(Qt::Key_W, Qt::ControlModifier);
        }
        const Remembering studio(home / "a");
        QCOMPARE(studio.strip().count(), exampleCount + 1);
        QCOMPARE(studio.strip().entries().back().name, "dog.trace.json");
    }

    void aSecondWindowKeepsASessionOfItsOwn()
    {
        const Scratch home;
        {
            Remembering first(home / "a");
            QTRY_VERIFY(first.playback().isPlaying());
            first.press(Qt::Key_P);
            const Remembering second(home / "a");
            QCOMPARE(second.pinCount(), 0U);
        }
        QCOMPARE(Remembering(home / "a").pinCount(), 1U);
    }

    void aStoredSessionOpensAndADamagedPartIsSetAside()
    {
        const Scratch home;
        std::filesystem::create_directories(home / "sessions");
        std::filesystem::copy(fixture("format1/session"), home / "sessions/1");
        {
            const Remembering studio(home / "");
            QCOMPARE(studio.notice("windowNotice").text(), "");
            QCOMPARE(studio.pinCount(), 1U);
            QCOMPARE(studio.page().whatIf().keptFor("example dog.jpg").edits, Edits{.muted = {Module::Object}});
            QCOMPARE(studio.window.findChild<LessonPage*>()->lesson().steps.size(), 1U);
        }
        writeFileAtomically(home / "sessions/1/my-lesson.json", R"({"format": 9})");
        const Remembering studio(home / "");
        QVERIFY(studio.notice("windowNotice").text().contains("my-lesson.json: it has format 9"));
        QCOMPARE(QDir(qt(home / "sessions/1")).entryList({"my-lesson.json.unread-*"}).size(), 1);
        QCOMPARE(studio.pinCount(), 1U);
    }

    void aModelOnAnUnpluggedDriveComesBackWithIt()
    {
        const Scratch home;
        const Path model = home / "usb/mine";
        const Path file = home / "sessions/1/explain.json";
        Json session = readJsonFile(fixture("format1/session/explain.json"));
        session["model"]["model"] = model.string();
        writeFileAtomically(file, toText(session));
        const auto work = [&](const std::string& trace, bool isTold) {
            Remembering studio(home / "");
            QCOMPARE(studio.notice("fileNotice").text().contains("stands in"), isTold);
            studio.drop({example(trace + ".trace.json")});
            QTRY_VERIFY(studio.shownImage().ends_with(trace + ".jpg"));
        };
        work("cat", true);
        work("rocket", false);
        QVERIFY(readJsonFile(file)["model"] != session["model"]);
        std::filesystem::create_directories(model.parent_path());
        std::filesystem::create_directory_symlink(findModel(ModelChoice().model).parent_path(), model);
        work("coffee", false);
        QCOMPARE(pathOfPrivateName(readJsonFile(file)["model"]["model"]), model);
    }

    void aLessonOnAnUnpluggedDriveIsNotForgotten()
    {
        const Scratch home;
        const Path file = home / "sessions/1/lesson.json";
        Json session = readJsonFile(fixture("format1/session/lesson.json"));
        session["file"] = (home / "usb/mine.cnmlesson").string();
        writeFileAtomically(file, toText(session));
        for (int start = 0; start < 2; ++start) {
            Remembering studio(home / "");
            studio.press(Qt::Key_3, Qt::ControlModifier);
            // On a small screen the slide is shrunk in a scene, and is then no child of the window.
            QTRY_VERIFY(std::ranges::any_of(QApplication::allWidgets(), [](QWidget* widget) {
                return qobject_cast<LessonSlide*>(widget) != nullptr && widget->isVisible();
            }));
            studio.press(Qt::Key_Right);
        }
        QCOMPARE(toText(readJsonFile(file)["absent_file"]), toText(session["file"]));
    }

    void captionsThatAreInNoFileAreMarkedAndAskedAbout()
    {
        const Scratch scratch;
        std::filesystem::create_directories(scratch / "photos");
        std::filesystem::copy_file(example("dog.jpg"), scratch / "photos/dog.jpg");
        writeFileAtomically(scratch / "photos/dog.txt", "");
        Remembering studio(scratch / "home");
        studio.window.open(scratch / "photos");
        QTRY_COMPARE(studio.cards().rowCount(), 1);
        const auto isMarked = [&] { return studio.cards().index(0).data(FolderModel::unwrittenRole).toBool(); };
        QVERIFY(!isMarked());
        PhotoRecord record = studio.cards().folder().records[0];
        record.corrected = "A hug.";
        studio.cards().setRecord(0, record);
        QVERIFY(isMarked());
        QVERIFY(studio.quitAnswering("Cancel"));
        QVERIFY(studio.window.isVisible());
        QVERIFY(studio.quitAnswering("Save .txt Files"));
        QTRY_VERIFY(!studio.window.isVisible());
        QVERIFY(!isMarked());
        QVERIFY(readFile(scratch / "photos/dog.txt", 99).starts_with("A hug."));
    }
};

QTEST_MAIN(TestSession)
#include "test_session.moc"
