#include "base/files.h"
#include "data/data_set.h"
#include "data/photo_metadata.h"
#include "data/sidecars.h"
#include "support/testing.h"

#include <exiv2/exiv2.hpp>
#include <fstream>

using namespace cnm;
using namespace cnm::testing;
namespace fs = std::filesystem;

namespace {

using Fields = std::map<std::string, std::string>;

AuthoredCaption guess(const std::string& text = "a guess")
{
    return {text, ModelNote{"cnm / float32", "nothing was recognised", 0.25F}};
}

std::string xmpWith(const std::string& properties)
{
    return "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'> "
           "<rdf:Description rdf:about='' xmlns:dc='http://purl.org/dc/elements/1.1/' "
           "xmlns:mwg-rs='http://www.metadataworkinggroup.com/schemas/regions/'>" +
           properties + "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

std::string described(const std::string& text, const std::string& language = "x-default")
{
    return "<dc:description><rdf:Alt><rdf:li xml:lang='" + language + "'>" + text +
           "</rdf:li></rdf:Alt></dc:description>";
}

bool holds(const Path& file, const std::string& text)
{
    return readFile(file, 1 << 20).find(text) != std::string::npos;
}

std::vector<std::string> trainingCaptions(const DataSource& data)
{
    std::vector<std::string> captions;
    for (const CaptionedImage& image : readDataSet(data, Split::Train).images) {
        std::ranges::copy(image.captions, std::back_inserter(captions));
    }
    std::ranges::sort(captions);
    return captions;
}

} // namespace

class TestSidecars : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    Path photo(const std::string& name, const Fields& fields = {}, const char* source = "cat.jpg")
    {
        const Path file = m_scratch / name;
        writeFileAtomically(file, readFile(example(source), 1 << 20));
        const auto image = Exiv2::ImageFactory::open(file.string());
        for (const auto& [key, value] : fields) {
            if (key.starts_with("Exif")) {
                image->exifData()[key] = value;
            } else if (key.starts_with("Iptc")) {
                image->iptcData()[key] = value;
            } else {
                image->xmpData()[key] = value;
            }
        }
        image->writeMetadata();
        return file;
    }

    static std::string captionOf(const Path& file) { return Sidecars({file}).captionOf(file).text; }

private Q_SLOTS:
    void aPersonsCaptionIsFoundWhereverItIs()
    {
        for (int folder = 0; const char* name : {"A.TXT", "a.txt", "A.JPG.txt", "A.caption"}) {
            const Path file = photo("text" + std::to_string(folder++) + "/A.JPG");
            writeFileAtomically(file.parent_path() / name, "Tom\n");
            QVERIFY2(Sidecars({file}).captionOf(file).isPersons() && captionOf(file) == "Tom", name);
        }
        writeFileAtomically(m_scratch / "two/a.xmp", xmpWith(described("Tom")));
        writeFileAtomically(m_scratch / "two/a.jpg.xmp", xmpWith(""));
        QCOMPARE(captionOf(photo("two/a.jpg")), "Tom");
        QCOMPARE(captionOf(photo("two/xmp.jpg", {{"Xmp.dc.description", "café"}})), "café");
        QCOMPARE(captionOf(photo("two/iptc.jpg", {{"Iptc.Application2.Caption", "caf\xE9 2"}})), "café 2");
        QCOMPARE(captionOf(photo("two/exif.jpg", {{"Exif.Image.ImageDescription", "caf\xE9 3"}})), "café 3");
        QCOMPARE(trainingCaptions(m_scratch / "two"), (std::vector<std::string>{"Tom", "café", "café 2", "café 3"}));
    }

    void whatACameraWritesIsNoCaption()
    {
        for (const char* filler : {"OLYMPUS DIGITAL CAMERA         ", "SONY DSC", "     ", "DCIM\\100GOPRO", "dav"}) {
            QCOMPARE(captionOf(photo("filler.jpg", {{"Exif.Image.ImageDescription", filler}})), "");
        }
        QCOMPARE(captionOf(photo("filler.jpg", {{"Exif.Image.ImageDescription", "猫"}})), "猫");
    }

    void twoSpellingsOfOneFileAreReported()
    {
        const Path file = photo("both/A.JPG");
        writeFileAtomically(m_scratch / "both/A.TXT", "Tom");
        writeFileAtomically(m_scratch / "both/A.txt", "a guess");
        VERIFY_FAILS_WITH(captionOf(file), "A.TXT: it and A.txt hold different captions");
        Sidecars({file}).write(file, SidecarKind::Text, guess("a cat"));
        QVERIFY(holds(m_scratch / "both/A.TXT", "a cat") && holds(m_scratch / "both/A.txt", "a cat"));
    }

    void aNewXmpSidecarStartsFromThePhoto()
    {
        const Path file = photo("new/a.jpg", {{"Xmp.xmp.Rating", "4"},
                                              {"Exif.Image.Copyright", "\xA9 The owner"},
                                              {"Iptc.Application2.Keywords", "pets"}});
        fs::permissions(file, forOwnerOnly);
        const std::string before = readFile(file, 1 << 20);
        Sidecars({file}).write(file, SidecarKind::Xmp, guess("<b>50% & 猫</b>"));
        const Path sidecar = m_scratch / "new/a.jpg.xmp";
        QVERIFY(holds(sidecar, "xmp:Rating=\"4\"") && holds(sidecar, "© The owner") && holds(sidecar, "pets"));
        QVERIFY(fs::status(sidecar).permissions() == forOwnerOnly && readFile(file, 1 << 20) == before);
        const AuthoredCaption read = readXmpCaption(sidecar);
        QVERIFY(read.text == "<b>50% & 猫</b>" && read.byModel == guess().byModel);
    }

    void anXmpSidecarKeepsWhatElseItHolds()
    {
        const Path file = photo("kept/a.jpg");
        const Path sidecar = m_scratch / "kept/a.xmp";
        const std::string face =
            "<mwg-rs:Regions rdf:parseType='Resource'><mwg-rs:RegionList><rdf:Bag> <rdf:li rdf:parseType='Resource'>" +
            described("Grandmother") + "</rdf:li></rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>";
        for (const auto& [contents, caption, kept] :
             {std::tuple(readFile(fixture("sidecar.xmp"), 9999), "cat", ">Katze<"),
              std::tuple(xmpWith(described("Katze", "de")), "Katze", "xml:lang=\"de\">Katze<"),
              std::tuple(xmpWith(face), "", ">Grandmother<")}) {
            writeFileAtomically(sidecar, contents);
            QCOMPARE(captionOf(file), caption);
            Sidecars({file}).write(file, SidecarKind::Xmp, guess());
            QCOMPARE(captionOf(file), "a guess");
            QVERIFY2(holds(sidecar, kept) && !fs::exists(m_scratch / "kept/a.jpg.xmp"),
                     readFile(sidecar, 9999).c_str());
        }
        writeFileAtomically(sidecar, "notes");
        VERIFY_FAILS_WITH(Sidecars({file}).write(file, SidecarKind::Xmp, guess()), "a.xmp: this is not an XMP file");
    }

    void weKnowOurOwnUnchangedCaptions()
    {
        const std::vector photos{photo("own/a.jpg"), photo("own/b.jpg", {}, "coffee.jpg"),
                                 photo("own/c.jpg", {}, "rocket.jpg")};
        Sidecars sidecars(photos);
        sidecars.write(photos[0], SidecarKind::Text, guess());
        sidecars.write(photos[1], SidecarKind::Text, guess());
        sidecars.write(photos[2], SidecarKind::Xmp, guess());
        VERIFY_FAILS_WITH(trainingCaptions(m_scratch / "own"),
                          "3 captions that a model wrote and nobody changed are left out");
        QCOMPARE(trainingCaptions({m_scratch / "own", ModelCaptions::Included}).size(), 3U);

        fs::copy(m_scratch / "own", m_scratch / "copy");
        fs::rename(m_scratch / "copy/a.jpg", m_scratch / "copy/z.jpg");
        fs::rename(m_scratch / "copy/a.txt", m_scratch / "copy/z.txt");
        writeFileAtomically(m_scratch / "copy/b.txt", "My cup\n");
        QString xmp = QString::fromStdString(readFile(m_scratch / "copy/c.jpg.xmp", 9999));
        writeFileAtomically(m_scratch / "copy/c.jpg.xmp", xmp.replace("a guess", "Our launch").toStdString());
        QCOMPARE(trainingCaptions(m_scratch / "copy"), (std::vector<std::string>{"My cup", "Our launch"}));

        sidecars.write(photos[0], SidecarKind::Text, {"a guess"}); // A person has chosen it.
        QCOMPARE(trainingCaptions(m_scratch / "own"), std::vector<std::string>{"a guess"});
    }

    void aDeletedCaptionStaysDeletedThoughThePhotoHasIt()
    {
        const Path file = photo("deleted/a.jpg", {{"Xmp.dc.description", "Wrong"}});
        Sidecars({file}).write(file, SidecarKind::Text, {});
        QVERIFY(captionOf(file).empty() && Sidecars({file}).wasDeleted(file));
        Sidecars({file}).write(file, SidecarKind::Xmp, {"Right"});
        QVERIFY(captionOf(file) == "Right" && !Sidecars({file}).wasDeleted(file));
        Sidecars({file}).write(file, SidecarKind::Xmp, {});
        QVERIFY(Sidecars({file}).wasDeleted(file));
        QVERIFY(!Sidecars({file}).wasDeleted(photo("deleted/a.jpg", {}, "rocket.jpg")));
    }

    void authorNotesOfFormat1Open()
    {
        const Path file = photo("old/a.jpg");
        fs::copy_file(fixture("format1/authors.jsonl"), m_scratch / "old" / authorNotesFileName);
        QVERIFY(AuthorNotes(m_scratch / "old").modelOf(file, "a guess").has_value());
    }

    void whatAKilledRunLeftIsRemovedAndNothingElse()
    {
        const Scratch scratch;
        for (const char* name : {"a.txt.3426.tmp", "a.jpg.xmp.7.tmp", "a.txt.old.tmp", "notes.txt.1.tmp"}) {
            std::ofstream(scratch / name) << "half a capt";
        }
        std::ofstream(scratch / ".cnm-12.tmp") << "half a capt";
        Sidecars({scratch / "a.jpg"}).removeLeftovers(scratch / "a.jpg");
        QCOMPARE(QDir(qt(scratch / "")).entryList(QDir::Files | QDir::Hidden),
                 (QStringList{"a.txt.old.tmp", "notes.txt.1.tmp"}));
    }
};

QTEST_APPLESS_MAIN(TestSidecars)
#include "test_sidecars.moc"
