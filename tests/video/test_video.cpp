#include "support/browser.h"
#include "support/videos.h"
#include "video/frames.h"
#include "video/subtitles.h"

using namespace cnm;
using namespace cnm::testing;

namespace {

std::vector<VideoFrame> framesOf(const Path& file, double every)
{
    std::vector<VideoFrame> frames;
    readVideo(file, 0, every, {}, [&](const VideoFrame& frame) {
        frames.push_back(frame);
        return true;
    });
    return frames;
}

/// Of a frame of the clip, whose grey is eight times its number.
int numberOf(const QImage& frame)
{
    return qRound(qGray(frame.pixel(1, 1)) / 8.0);
}

} // namespace

class TestVideo : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    /// Three seconds, at ten frames a second.
    Path clip(const std::string& name, const QString& size = "64x48", const QStringList& options = {})
    {
        return madeByFfmpeg(m_scratch / name,
                            QStringList{"-f", "lavfi", "-i",
                                        "color=s=" + size + ":r=10:d=3,format=gbrp,geq=r=8*N:g=8*N:b=8*N", "-pix_fmt",
                                        "yuv420p", "-q:v", "1"} +
                                options);
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT("ffmpeg"); }

    void aFrameIsThePictureOnShowAtItsTime_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"a.mp4", "b.MOV", "c.mkv", "d.avi", "e.mts", "-é 猫 'http:#50%d.mp4"}) {
            QTest::newRow(name) << name;
        }
    }

    void aFrameIsThePictureOnShowAtItsTime()
    {
        QFETCH(QString, name);
        const Path file = clip(name.toStdString());
        VERIFY_NEAR(probeVideo(file).seconds, 3, 0.15);
        QList<std::pair<double, int>> found;
        for (const VideoFrame& frame : framesOf(file, 1.25)) {
            found.emplace_back(frame.time, numberOf(frame.image));
        }
        QCOMPARE(found, (QList<std::pair<double, int>>{{0, 0}, {1.25, 12}, {2.5, 25}}));
        QCOMPARE(framesOf(file, 60).size(), 1U);
    }

    void oneFrameIsFoundAgainByItsTime()
    {
        const Path file = clip("again.mp4");
        for (const VideoFrame& frame : framesOf(file, 0.75)) {
            QCOMPARE(numberOf(frameOfVideo(file, frame.time)), numberOf(frame.image));
        }
        VERIFY_FAILS_WITH(frameOfVideo(file, 9), "again.mp4: it ends before that frame");
    }

    void framesAreUprightSquareAndNotTooLarge()
    {
        const Path turned = madeByFfmpeg(m_scratch / "turned.mov",
                                         {"-i", qt(clip("level.mp4")), "-c", "copy", "-metadata:s:v", "rotate=90"});
        QCOMPARE(frameOfVideo(turned, 0).size(), QSize(48, 64));
        QCOMPARE(frameOfVideo(clip("wide.mp4", "64x48", {"-aspect", "8:3"}), 0).size(), QSize(128, 48));
        QCOMPARE(frameOfVideo(clip("large.mp4", "2560x16"), 0).size(), QSize(1280, 8));
    }

    void aBadFileIsNamed()
    {
        VERIFY_FAILS_WITH(probeVideo(m_scratch / "absent.mp4"), "absent.mp4: there is no such file");
        VERIFY_FAILS_WITH(probeVideo(madeByFfmpeg(m_scratch / "song.mp4", {"-f", "lavfi", "-i", "sine=d=1"})),
                          "song.mp4: it has no moving picture");
        writeFileAtomically(m_scratch / "list.mp4",
                            "ffconcat version 1.0\nfile " + clip("other.mp4").filename().string() + "\n");
        VERIFY_FAILS_WITH(probeVideo(m_scratch / "list.mp4"), "list.mp4: it is no video");
        VERIFY_FAILS_WITH(framesOf(m_scratch / "list.mp4", 1), "list.mp4: no picture can be read");

        const std::string whole = readFile(clip("whole.mkv", "64x48", {"-c:v", "mjpeg", "-strict", "-1"}), 1 << 24);
        writeFileAtomically(m_scratch / "cut.mkv", whole.substr(0, whole.size() / 2));
        QVERIFY(!readVideo(m_scratch / "cut.mkv", 0, 1, {}, [](const VideoFrame&) { return true; }));
    }

    void troubleWithACameraIsPutPlainly()
    {
        const auto watch = [this] { readCamera(m_scratch / "camera", {}, [](const VideoFrame&) { return true; }); };
        VERIFY_FAILS_WITH(watch(), "There is no camera at");
        writeFileAtomically(m_scratch / "camera", "a file");
        VERIFY_FAILS_WITH(watch(), "does not work as a camera");
        for (const auto& [script, message] :
             {std::pair("echo 'ioctl(VIDIOC_STREAMON): Device or resource busy' >&2",
                        "Another program is using the camera"),
              std::pair("echo 'Cannot open video device: Permission denied' >&2", "You are not allowed"),
              std::pair(R"(printf 'P6\n1 1\n255\nabcP6\n1 1\n255\na'; echo 'No such device' >&2)",
                        "The camera has stopped")}) {
            const FakeFfmpeg camera(m_scratch / "bin", script);
            VERIFY_FAILS_WITH(watch(), message);
        }
    }

    void subtitlesMergeAndStayText()
    {
        const std::vector<TimedCaption> captions{
            {0, 2, "A dog."}, {2, 4, "A dog."}, {4, 6, ""}, {3599.5, 3601.25, "A <b> & {x}\n-->"}};
        QCOMPARE(subtitlesFor("a.SRT", captions),
                 "1\n00:00:00,000 --> 00:00:04,000\nA dog.\n\n2\n00:59:59,500 --> 01:00:01,250\nA ‹b› & (x) --›\n\n");
        QCOMPARE(subtitlesFor("a.vtt", captions),
                 "WEBVTT\n\n1\n00:00:00.000 --> 00:00:04.000\nA dog.\n\n2\n00:59:59.500 --> 01:00:01.250\nA &lt;b&gt; "
                 "&amp; {x} --&gt;\n\n");
    }
};

QTEST_GUILESS_MAIN(TestVideo)
#include "test_video.moc"
