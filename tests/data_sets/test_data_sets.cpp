#include "base/files.h"
#include "base/json/json.h"
#include "data/held_out.h"
#include "support/testing.h"

using namespace cnm;
using namespace cnm::testing;

namespace {

using CaptionsByPhoto = std::map<std::string, std::vector<std::string>>;

/// By the photo's file name.
CaptionsByPhoto captionsOf(const Path& data, Split split = Split::Train)
{
    CaptionsByPhoto captions;
    for (const CaptionedImage& image : readDataSet(data, split).images) {
        captions[image.photo.filename()] = image.captions;
    }
    return captions;
}

} // namespace

class TestDataSets : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    Path write(const std::string& name, const std::string& contents = "")
    {
        writeFileAtomically(m_scratch / name, contents);
        return m_scratch / name;
    }

    DataSet readCoco(const std::string& json, Split split = Split::Train)
    {
        write("coco/annotations/captions_train2017.json", json);
        return readDataSet(m_scratch / "coco", split);
    }

    CaptionsByPhoto readCsv(const std::string& text)
    {
        write("table/images/a.jpg");
        write("table/b c.png");
        return captionsOf(write("table/captions.csv", text));
    }

private Q_SLOTS:
    void devIsDisjointFromTrain()
    {
        Json json;
        for (int id = 0; id < 200; ++id) {
            json["annotations"].push_back({{"image_id", id}, {"caption", "a dog"}});
            json["images"].push_back({{"id", std::to_string(id)}, {"file_name", "photo.jpg"}});
        }
        write("coco/train2017/photo.jpg");
        const auto dev = readCoco(toText(json), Split::Dev).images;
        const auto rest = readCoco(toText(json)).images;
        QVERIFY(dev.size() >= 4);
        QVERIFY(dev.size() + rest.size() == 200);
        QCOMPARE(std::ranges::count(rest, dev[0].id, &CaptionedImage::id), 0);
    }

    void aBadRecordIsReportedByFileAndLine()
    {
        VERIFY_FAILS_WITH(readCoco("[]"), "no \"images\" list");
        VERIFY_FAILS_WITH(readCoco("{}", Split::Val), "captions_val.json: there is no such file");
        VERIFY_FAILS_WITH(readCoco("{\"images\": [\n{\"id\": 1"), "line 2");
        const std::string image = R"({"id": 1, "file_name": "a.jpg", "extra": {"images": [1]}})";
        VERIFY_FAILS_WITH(readCoco("{\"images\": [" + image + ",\n" + image + "]}"),
                          "line 2: images[1] is not valid (image id 1 is repeated");
        const std::string start = R"({"info": {"images": [2]}, "images": [)" + image + "],\n\"annotations\": [\n";
        VERIFY_FAILS_WITH(readCoco(start + R"({"image_id": 1}]})"),
                          "captions_train2017.json: line 3: annotations[0] is not valid (it has no \"caption\" or "
                          "\"text\", only \"image_id\")");
        VERIFY_FAILS_WITH(readCoco(start + R"({"image_id": 5, "caption": ""}]})"),
                          "line 3: annotations[0] is not valid (there is no image with id 5");
        VERIFY_FAILS_WITH(readCoco(start + "null]}"), "line 3: annotations[0] is not valid");
    }

    void cocoTestImagesNeedNoCaptions()
    {
        write("coco/annotations/image_info_test2014.json", R"({"images": [{"id": 9, "file_name": "t.jpg"}]})");
        write("coco/test2014/t.jpg");
        QCOMPARE(captionsOf(m_scratch / "coco", Split::Test), (CaptionsByPhoto{{"t.jpg", {}}}));
    }

    void karpathyCountsRestvalAsTrainingAndReadsTheRawText()
    {
        Json json = {{"dataset", "coco"}};
        for (int index = 0; const std::string split : {"train", "restval", "val", "test"}) {
            write("karpathy/val2014/" + split + ".jpg");
            json["images"].push_back({{"filepath", "val2014"},
                                      {"filename", split + ".jpg"},
                                      {"imgid", index},
                                      {"cocoid", 100 + index},
                                      {"split", split},
                                      {"sentences", {{{"tokens", {"dogs"}}, {"raw", "A dog's."}}}}});
            ++index;
        }
        const Path file = write("karpathy/dataset_coco.json", toText(json));
        QCOMPARE(captionsOf(file), (CaptionsByPhoto{{"train.jpg", {"A dog's."}}, {"restval.jpg", {"A dog's."}}}));
        QVERIFY(captionsOf(file, Split::Dev).contains("val.jpg"));
        QVERIFY(captionsOf(file, Split::Val).contains("val.jpg"));
        QCOMPARE(readDataSet(file, Split::Test).images.at(0).id, 103);
        json["images"][3].erase("cocoid"); // As in the Flickr files.
        QCOMPARE(readDataSet(write("karpathy/flickr.json", toText(json)), Split::Test).images.at(0).id, 3);
    }

    void aFolderPairsPhotosWithTheirTexts()
    {
        for (const char* photo :
             {"photo.v2.JPG", "trip/b.png", "new.jpg", "._photo.v2.JPG", "a.jpg", "a.png", "film.mp4"}) {
            write(std::string("own/") + photo);
        }
        write("own/photo.v2.txt", "\xEF\xBB\xBFOne.\r\n\r\nTwo.\r\n");
        write("own/trip/b.TXT", "A caf\xE9");
        write("own/a.txt", "The JPEG");
        VERIFY_FAILS_WITH(captionsOf(m_scratch / "own"), "a.txt: it could describe a.jpg or a.png");
        write("own/a.png.txt", "The PNG");
        QCOMPARE(captionsOf(m_scratch / "own"), (CaptionsByPhoto{{"photo.v2.JPG", {"One.", "Two."}},
                                                                 {"b.png", {"A café"}},
                                                                 {"a.jpg", {"The JPEG"}},
                                                                 {"a.png", {"The PNG"}}}));
        QCOMPARE(captionsOf(m_scratch / "own", Split::Test), (CaptionsByPhoto{{"new.jpg", {}}}));
        QVERIFY_THROWS_EXCEPTION(NoSuchSplit, captionsOf(m_scratch / "own", Split::Dev));

        const auto idOfNew = [this] { return readDataSet(m_scratch / "own", Split::Test).images.at(0).id; };
        const int64_t before = idOfNew();
        write("own/new.jpg", "another picture");
        QVERIFY(idOfNew() != before);
    }

    void aCacheKeepsTheShareThatItHeldOut()
    {
        for (int photo = 0; photo < 200; ++photo) {
            write("many/" + std::to_string(photo) + ".jpg");
            write("many/" + std::to_string(photo) + ".txt", "a dog");
        }
        const Path data = m_scratch / "many";
        const auto heldOut = [](const DataSource& source) { return summariseData(source).heldOutImages; };
        QCOMPARE(heldOut(settleHeldOut(data, m_scratch / "cache", {})), 40U);
        QCOMPARE(summariseData(data, true).heldOutPercent, 20);
        QCOMPARE(summariseData(data, true).heldOutImages, 40U);
        write("cache/train/.lock");
        QCOMPARE(summariseData(splitAsCache(data, m_scratch / "cache")).trainingImages, 160U);
        VERIFY_FAILS_WITH(settleHeldOut(data, m_scratch / "cache", 30), "cache: it holds out 20% of the photos");
        QCOMPARE(heldOut(settleHeldOut(data, m_scratch / "none", 0)), 0U);

        write("older/train/.lock"); // It has no record, as an earlier release left it.
        QCOMPARE(heldOut(settleHeldOut(data, m_scratch / "older", {})), 10U);
        QCOMPARE(splitAsCache(data, fixture("format1/held-out")).heldOutPercent, 20);

        const DataSource whole = settleHeldOut(data, m_scratch / "whole", 100);
        QCOMPARE(readDataSet(whole, Split::Dev).images.size(), 200U);
        VERIFY_FAILS_WITH(requireUnseenPhotos(whole, data), "it has 190 photos that the model was trained on");
        write("whole/held-out.json", R"({"format": 1, "percent": 101})");
        VERIFY_FAILS_WITH(splitAsCache(data, m_scratch / "whole"), "held-out.json: its percent must be");
    }

    void thePhotosMayBeInAnotherFolder()
    {
        const Path photo = write("elsewhere/a.jpg");
        write("texts/a.txt", "a dog");
        for (
            DataSource source :
            {write("lists/a.csv", "image,caption\na.jpg,a dog\n"), m_scratch / "texts",
             write(
                 "lists/a.json",
                 R"({"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": [{"image_id": 1, "caption": "a dog"}]})")}) {
            source.photos = photo.parent_path();
            source.heldOutPercent = 0;
            QCOMPARE(readDataSet(source, Split::Train).images.at(0).photo, photo);
            source.photos = m_scratch / "absent";
            VERIFY_FAILS_WITH(readDataSet(source, Split::Train), "absent: there is no such folder");
        }
    }

    void twentyPhotosSpareTwo()
    {
        for (int photo = 0; photo < 20; ++photo) {
            write("twenty/" + std::to_string(photo) + ".jpg");
            write("twenty/" + std::to_string(photo) + ".txt", "a dog");
        }
        QCOMPARE(captionsOf(m_scratch / "twenty", Split::Dev).size(), 2U);
        QCOMPARE(captionsOf(m_scratch / "twenty").size(), 18U);
    }

    void tablesAsPeopleSaveThem_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("clean") << "image,caption\na.jpg,\"One, \"\"big\"\"\"\na.jpg,=2\nb c.png,Three\n";
        QTest::newRow("spreadsheet") << "\uFEFFMy photos;;\r\n;;\r\nNo;File Name;CAPTION\r\n1;a.jpg;One, "
                                        "\"big\"\r\n;;\r\n2;a.jpg;=2;\r\n3;.\\b c.png; Three";
        QTest::newRow("no header") << "a.jpg\tOne, \"big\"\na.jpg\t=2\nb c.png\tThree\n";
        QTest::newRow("a column each")
            << "photo|caption 1|caption_2|comment_number\na.jpg|One, \"big\"|=2|0\nb c.png|Three||0\n";
    }

    void tablesAsPeopleSaveThem()
    {
        QFETCH(QString, text);
        const CaptionsByPhoto expected{{"a.jpg", {"One, \"big\"", "=2"}}, {"b c.png", {"Three"}}};
        QCOMPARE(readCsv(text.toStdString()), expected);
        QCOMPARE(captionsOf(m_scratch / "table"), expected);
    }

    void aRepeatedRowCountsOnceAndAListIsItsCaptions()
    {
        QCOMPARE(readCsv("image,caption\na.jpg,a dog\nb c.png,\"['a cat', 'one cat']\"\nimage,caption\na.jpg,a dog\n"),
                 (CaptionsByPhoto{{"a.jpg", {"a dog"}}, {"b c.png", {"a cat", "one cat"}}}));
        QVERIFY(readDataSet(m_scratch / "table", Split::Train).notes.at(0).find("line 5 repeats") != std::string::npos);
    }

    void theAuthorColumnKeepsAModelsCaptionsOut()
    {
        QCOMPARE(readCsv("image,caption,author\na.jpg,a guess,model\nb c.png,Tom,person\n"),
                 (CaptionsByPhoto{{"b c.png", {"Tom"}}}));
        QCOMPARE(readDataSet({m_scratch / "table", ModelCaptions::Included}, Split::Train).images.size(), 2U);
        VERIFY_FAILS_WITH(readCsv("image,caption,author\na.jpg,a guess,Model\n"), "--model-captions includes them");
    }

    void aBadRowIsReportedByFileAndLine()
    {
        const std::string start = "image,caption\na.jpg,\"two\nlines\"\n";
        VERIFY_FAILS_WITH(readCsv(start + "gone.jpg,x\n"), "captions.csv: line 4: there is no photo \"gone.jpg\"");
        VERIFY_FAILS_WITH(readCsv(start + "a.jpg,red, white\n"), "line 4: it has more cells");
        VERIFY_FAILS_WITH(readCsv(start + "a.jpg,\"open\na.jpg,next\n"), "line 4: a quotation mark is not closed");
        VERIFY_FAILS_WITH(readCsv("image,caption,split\na.jpg,x,later\n"), "line 2: the split \"later\"");
        VERIFY_FAILS_WITH(readCsv("image,age\na.jpg,3\n"), "no row that names an image column");
        VERIFY_FAILS_WITH(readCsv("image,caption,split\na.jpg,x,train\nimages/a.jpg,y,val\n"),
                          "line 3: images/a.jpg is in two splits");
        VERIFY_FAILS_WITH(readCsv("image,caption\na.jpg,一只狗在跑\n"), "without spaces");
    }
};

QTEST_APPLESS_MAIN(TestDataSets)
#include "test_data_sets.moc"
