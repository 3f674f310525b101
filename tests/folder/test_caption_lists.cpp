#include "base/files.h"
#include "data/data_set.h"
#include "folder/caption_list.h"
#include "support/testing.h"

#include <thread>

using namespace cnm;
using namespace cnm::testing;

class TestCaptionLists : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    PhotoRecord guessed(const std::string& name, const std::string& caption)
    {
        writeFileAtomically(m_scratch / name, "photo");
        return {.name = m_scratch / name, .model = {caption, {"cnm / float32", "no object", 0.5F}}};
    }

    static QString textOf(const Path& file) { return QString::fromStdString(readFile(file, 1 << 20)); }

    static void addFormats()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"all.csv", "all.jsonl", "all.json"}) {
            QTest::newRow(name) << name;
        }
    }

    Path fileOfRow() const
    {
        QFETCH(const QString, name);
        return m_scratch / (QTest::currentTestFunction() + name.toStdString());
    }

private Q_SLOTS:
    void aCorrectionSurvivesTheNextRun_data() { addFormats(); }
    void aCorrectionSurvivesTheNextRun()
    {
        const Path file = fileOfRow();
        SharedCaptionList(file, false)
            .add({guessed("a.jpg", "a bear"), guessed("b.jpg", "a bus"), guessed("c.jpg", "a pole")});
        QVERIFY(textOf(file).contains("no object") && textOf(file).contains("float32"));
        const SharedCaptionList running(file, false);
        writeFileAtomically(file, textOf(file).replace("a bear", "A fox").replace("a pole", "").toStdString());
        const std::vector next{guessed("a.jpg", "a dog"), guessed("b.jpg", "a van"), guessed("c.jpg", "a mast")};
        running.add(next);
        QVERIFY(textOf(file).contains("A fox") && textOf(file).contains("a van"));
        QVERIFY(!textOf(file).contains(QRegularExpression("a dog|a bus|a mast")));
        QCOMPARE(SharedCaptionList(file, false).personsCaption(m_scratch / "a.jpg"), "A fox");
        if (file.extension() != ".jsonl") {
            const auto images = readDataSet(file, Split::Train).images;
            QVERIFY(images.size() == 1 && images[0].captions == std::vector<std::string>{"A fox"});
        }
        SharedCaptionList(file, true).add(next);
        QVERIFY(textOf(file).contains("a dog") && !textOf(file).contains("A fox"));
    }

    void shardsShareOneList_data() { addFormats(); }
    void shardsShareOneList()
    {
        const Path file = fileOfRow();
        {
            std::vector<std::jthread> shards(8);
            for (int shard = 0; std::jthread& thread : shards) {
                thread = std::jthread([file, record = guessed(std::to_string(shard++) + ".jpg", "a shard")] {
                    SharedCaptionList(file, false).add({record});
                });
            }
        }
        QCOMPARE(textOf(file).count("a shard"), 8);
    }

    void whatIsNotOursStaysAndNoResultWritesNothing_data() { addFormats(); }
    void whatIsNotOursStaysAndNoResultWritesNothing()
    {
        const Path file = fileOfRow();
        SharedCaptionList(file, false).add({{.name = "failed.jpg"}});
        QVERIFY(!std::filesystem::exists(file));
        for (const char* theirs : {"image,caption\na.jpg,Tom\n", R"({"image": "a.jpg", "caption": "Tom"})", "[1]",
                                   "My list\nimage,caption,author\na.jpg,Tom,person\n"}) {
            writeFileAtomically(file, theirs);
            VERIFY_FAILS_WITH(SharedCaptionList(file, false), "left as it is");
            SharedCaptionList(file, true).add({{.name = "failed.jpg"}});
            QCOMPARE(textOf(file), theirs);
        }
    }

    void aSpreadsheetsColumnsAndAnOlderListsRowsStay()
    {
        const Path file = m_scratch / "sheet.csv";
        writeFileAtomically(file,
                            "\xEF\xBB\xBFImage;Caption;Author;Confidence;My Notes\r\na.jpg;Café;model;0,5;-3, ask\r\n");
        SharedCaptionList(file, false).add({guessed("a.jpg", "a dog"), guessed("b.jpg", "=a van")});
        const QStringList lines = textOf(file).split('\n');
        QCOMPARE(lines.at(0), "Image,Caption,Author,Confidence,My Notes,doubt,made_by,check");
        QCOMPARE(lines.at(1), "a.jpg,Café,model,\"0,5\",\"-3, ask\",,,");
        QVERIFY(lines.at(2).startsWith("b.jpg,'=a van,model,0.500,,no object,cnm / float32,k"));
        QVERIFY(!SharedCaptionList(file, false).personsCaption(m_scratch / "b.jpg"));
    }
};

QTEST_APPLESS_MAIN(TestCaptionLists)
#include "test_caption_lists.moc"
