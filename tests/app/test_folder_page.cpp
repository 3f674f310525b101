#include "base/json/json.h"
#include "studio/pages/folder/folder_model.h"
#include "studio/pages/folder/folder_page.h"
#include "studio/pages/grid/grid_page.h"
#include "studio/shell/models_dialog.h"
#include "support/command_line.h"
#include "support/served_weights.h"
#include "support/studio.h"
#include "widgets/painters/theme.h"

#include <QAbstractItemModelTester>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QTreeWidget>

#include <csignal>

using namespace cnm;
using namespace cnm::testing;
namespace fs = std::filesystem;

class TestFolderPage : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    /// A cat, a cup, a rocket with a person's caption, a bad file and an archive.
    Path roll(const std::string& name)
    {
        const Path folder = m_scratch / name;
        fs::create_directories(folder);
        for (const char* photo : {"cat.jpg", "coffee.jpg", "rocket.jpg"}) {
            fs::copy_file(example(photo), folder / photo);
        }
        writeFileAtomically(folder / "rocket.txt", "A launch.\n");
        writeFileAtomically(folder / "dud.jpg", "no picture");
        writeFileAtomically(folder / "trip.zip", "PK");
        return folder;
    }

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_UNLESS_SERVED(defaultBackbone);
        qputenv("XDG_DATA_HOME", (m_scratch / "data").c_str());
    }

    void aFolderIsCaptionedCorrectedAndSaved()
    {
        const Path folder = roll("window");
        Studio studio({{folder}, realEngine});
        auto* model = studio.window.findChild<FolderModel*>();
        const QAbstractItemModelTester tester(model);
        const auto& records = model->folder().records;
        QTRY_COMPARE(model->rowCount(), 4);
        studio.named<QLineEdit>("Required beginning")->setText("A photo of");
        studio.named<QLineEdit>("Banned words")->setText("cup, mug");
        studio.click("Caption All");
        studio.click("Pause");
        studio.click("Resume");
        QTRY_VERIFY_WITH_TIMEOUT(!records[2].failure.empty(), patience);
        QVERIFY(records[0].caption().starts_with("A photo of"));
        QVERIFY(records[1].caption().find("cup") == std::string::npos);
        QVERIFY(records[3].caption() == "A launch.");
        QVERIFY(records[3].model.text.empty());
        QVERIFY(studio.named<QListWidget>("Choices")->count() > 1);
        QVERIFY(studio.named<QLineEdit>("Required beginning")->text().isEmpty());

        auto* text = studio.named<QPlainTextEdit>("Caption");
        text->setFocus();
        text->selectAll();
        QTest::keyClicks(text, "Tom");
        QTest::keyClick(text, Qt::Key_Return);
        QVERIFY(records[0].caption() == "Tom");
        QVERIFY(text->toPlainText() == qText(records[1].sentence()));
        QTest::keyClick(text, Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!records[0].corrected);
        QTest::keyClick(text, Qt::Key_Y, Qt::ControlModifier);
        QCOMPARE(PhotoFolder::open(folder, false).records[0].caption(), "Tom");

        model->arrange("", FolderModel::Order::LeastConfident);
        QCOMPARE(model->recordAt(model->index(0)), 1U);
        studio.named<QLineEdit>("Search")->setText("CUP"); // Only the detector says so.
        QVERIFY(model->rowCount() == 1);
        QVERIFY(model->recordAt(model->index(0)) == 1);
        studio.press(Qt::Key_S, Qt::ControlModifier);
        QTRY_COMPARE(studio.notice("folderNotice").text(), "Saved 2 caption files.");
        QCOMPARE(readFile(folder / "cat.txt", 99), "Tom\n");
        QCOMPARE(readFile(folder / "coffee.txt", 999), records[1].sentence() + "\n");
        studio.window.findChild<FolderPage*>()->saveBeside(SidecarKind::Xmp);
        QTRY_VERIFY(studio.notice("folderNotice").text().endsWith(xmpSettingsAdvice));
        QCOMPARE(readFile(folder / "cat.jpg", 1 << 20), readFile(example("cat.jpg"), 1 << 20));

        studio.click("Fine-tune on Corrections");
        QCOMPARE(splitLines(readFile(studio.window.findChild<QLineEdit*>("data")->text().toStdString(), 9999)).size(),
                 3U);
        studio.press(Qt::Key_4, Qt::ControlModifier);
        studio.press(Qt::Key_Return, Qt::ControlModifier);
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownImage(), fs::canonical(folder / "coffee.jpg").string(), patience);
    }

    void aDeletedCaptionStaysDeleted()
    {
        const Path folder = roll("deleting");
        cnmRun({"caption", "--sidecar", qt(folder)});
        Studio studio({{folder}, realEngine});
        const auto* model = studio.window.findChild<FolderModel*>();
        QTRY_COMPARE(model->rowCount(), 4);
        const PhotoRecord& cat = model->folder().records[0];
        QVERIFY(!cat.corrected);
        QVERIFY(!cat.caption().empty());
        auto* text = studio.named<QPlainTextEdit>("Caption");
        text->setFocus();
        text->selectAll();
        QTest::keyClick(text, Qt::Key_Delete);
        QTest::keyClick(text, Qt::Key_Return);
        studio.click("Caption All");
        QTRY_VERIFY_WITH_TIMEOUT(!model->folder().records[2].failure.empty(), patience);
        studio.press(Qt::Key_S, Qt::ControlModifier);
        QTRY_COMPARE(studio.notice("folderNotice").text(), "Saved 0 caption files and 1 deletion.");
        cnmRun({"caption", "--sidecar", qt(folder)});
        QVERIFY(cat.review() == Review::Rejected);
        QVERIFY(readFile(folder / "cat.txt", 99).empty());
    }

    void theCommandLineShardsAndKeepsPeoplesCaptions()
    {
        const Path folder = roll("line");
        const Outcome first = cnmRun({"caption", "--sidecar", "--shard", "1/2", qt(folder)});
        QVERIFY(first.status == 1);
        QVERIFY(first.lines.size() == 2);
        QVERIFY(first.lines[1] == (folder / "dud.jpg").string() + "\t");
        QVERIFY(first.errors.contains("trip.zip: skipped, not a photo"));
        QVERIFY(!fs::exists(folder / "coffee.txt"));
        const Outcome second = cnmRun({"caption", "--sidecar", "--json", qt(folder), "-o", qt(folder / "all.csv")});
        QVERIFY2(second.errors.contains("1 captioned, 2 had a caption already, 1 failed, 1 skipped"),
                 qPrintable(second.errors));
        QVERIFY(Json::parse(second.lines.at(3))["caption"] == "A launch.");
        QCOMPARE(splitLines(readFile(folder / "all.csv", 9999)).size(), 4U);
        const Outcome replaced = cnmRun({"caption", "--sidecar", "--overwrite", qt(folder / "rocket.jpg")});
        QCOMPARE(readFile(folder / "rocket.txt", 999), replaced.lines.at(0) + "\n");
        QCOMPARE(cnmRun({"caption", "--shard", "0/2", qt(folder)}).status, 2);
    }

    void anInterruptedRunContinues()
    {
        const Path folder = m_scratch / "long";
        fs::create_directories(folder);
        for (int photo = 10; photo < 34; ++photo) {
            fs::create_symlink(example("cat.jpg"), folder / (std::to_string(photo) + ".jpg"));
        }
        const QStringList arguments{"caption", qt(folder), "-o", qt(m_scratch / "long.jsonl")};
        QProcess process;
        process.setProcessEnvironment([] {
            auto environment = QProcessEnvironment::systemEnvironment();
            environment.insert("OMP_NUM_THREADS", "2");
            return environment;
        }());
        process.start(qt(installPrefix() / "bin/cnm"), arguments + QStringList{"--device", "cpu"});
        QVERIFY(process.waitForReadyRead(patience));
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        process.waitForFinished(patience);
        QVERIFY(process.exitCode() == 1);
        QVERIFY(process.readAllStandardError().contains("The same command continues"));
        const auto done = process.readAllStandardOutput().count('\n');
        QVERIFY(cnmRun(arguments).errors.contains(QString("%1 captioned, %2 had").arg(24 - done).arg(done)));
        QVERIFY(splitLines(readFile(m_scratch / "long.jsonl", 1 << 20)).size() == 24);
        QVERIFY(!fs::exists(m_scratch / "long.jsonl.progress"));
    }

    void theWindowRemembers()
    {
        const QString file = qt(m_scratch / "settings.ini");
        QVERIFY(QFile::copy(qt(fixture("format1/settings.ini")), file));
        {
            Studio studio({.createEngine = fakeEngine, .preferencesFile = file});
            QVERIFY(Theme(studio.window.palette()).isDark);
            QVERIFY(studio.window.findChild<GridPage*>()->isVisible());
            studio.press(Qt::Key_T, Qt::ControlModifier);
            studio.window.open(example("cat.jpg"));
        }
        const Preferences kept = Preferences::load(file);
        QVERIFY(kept.theme == "light");
        QVERIFY(kept.device == "cpu");
        QVERIFY(!kept.geometry.isEmpty());
        QCOMPARE(kept.recent, (QStringList{qt(example("cat.jpg")), "/photos/a.jpg", "/photos"}));
    }

    void aDownloadCanBeRemoved()
    {
        const auto restore = qScopeGuard([cache = qgetenv("HF_HUB_CACHE")] { qputenv("HF_HUB_CACHE", cache); });
        qputenv("HF_HUB_CACHE", (m_scratch / "hub").c_str());
        const Path repository = m_scratch / "hub/models--timm--densenet161.tv_in1k";
        writeFileAtomically(repository / "refs/main", "abc");
        writeFileAtomically(repository / "blobs/123", std::string(2000, 'x'));
        fs::create_directories(repository / "snapshots/abc");
        fs::create_symlink("../../blobs/123", repository / "snapshots/abc/model.safetensors");
        ModelsDialog dialog(m_scratch / "runs", nullptr);
        const auto* table = dialog.findChild<QTreeWidget*>();
        QVERIFY(table->topLevelItem(0)->text(2) == "Apache-2.0");
        QVERIFY(table->topLevelItem(0)->text(3) == "2.0 kB");
        QTimer::singleShot(0, [&] { dialog.findChild<QMessageBox*>()->buttons().front()->click(); });
        const auto buttons = dialog.findChildren<QPushButton*>();
        QPushButton* remove = *std::ranges::find(buttons, "Remove…", &QPushButton::text);
        remove->click();
        QVERIFY(!fs::exists(repository / "blobs/123"));
        QVERIFY(table->topLevelItem(0)->text(1) == "Shipped");
        QVERIFY(!remove->isEnabled());
    }
};

QTEST_MAIN(TestFolderPage)
#include "test_folder_page.moc"
