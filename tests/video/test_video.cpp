#include "support/browser.h"
#include "support/videos.h"
#include "video/camera.h"
#include "video/frames.h"
#include "video/subtitles.h"

#include <linux/videodev2.h>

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

using Offers = std::vector<std::pair<uint32_t, std::vector<QSize>>>;

/// Of a stand-in that answers as Video4Linux lays down.
std::optional<Camera> cameraWith(const Path& device, const Offers& offers, uint32_t abilities = V4L2_CAP_VIDEO_CAPTURE)
{
    return describeCamera(device, [&](unsigned long request, void* answer) {
        if (request == VIDIOC_QUERYCAP) {
            *static_cast<v4l2_capability*>(answer) = {.capabilities = V4L2_CAP_DEVICE_CAPS | V4L2_CAP_VIDEO_CAPTURE,
                                                      .device_caps = abilities};
            return true;
        }
        if (request == VIDIOC_ENUM_FMT) {
            auto& format = *static_cast<v4l2_fmtdesc*>(answer);
            format.pixelformat = format.index < offers.size() ? offers[format.index].first : 0;
            return format.pixelformat != 0;
        }
        auto& size = *static_cast<v4l2_frmsizeenum*>(answer);
        const auto offer = std::ranges::find(offers, size.pixel_format, &Offers::value_type::first);
        if (offer == offers.end() || size.index >= offer->second.size()) {
            return false;
        }
        size.type = V4L2_FRMSIZE_TYPE_DISCRETE;
        size.discrete.width = offer->second[size.index].width();
        size.discrete.height = offer->second[size.index].height();
        return true;
    });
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

    void seekingFindsTheSameFrame_data()
    {
        QTest::addColumn<QString>("options");
        QTest::newRow("seek.mp4") << "-c:v libx264";
        QTest::newRow("seek.mkv") << "-c:v libx264";
        QTest::newRow("seek.mts") << "-c:v libx264";
        QTest::newRow("one-key-frame.mts") << "-c:v libx264 -g 250";
        QTest::newRow("xvid.avi") << "-c:v libxvid -bf 2";
        QTest::newRow("h264.avi") << "-c:v libx264";
        // Frames that are much smaller than a packet share its one stamp.
        QTest::newRow("seek.mpg") << "-c:v mpeg2video -bf 2 -b:v 200k -minrate 200k -maxrate 200k -bufsize 400k";
        QTest::newRow("seek.wmv") << "-c:v wmv2";
    }

    /// Twelve seconds at five frames a second, with key frames at 0, 4 and 8 seconds.
    void seekingFindsTheSameFrame()
    {
        const QFETCH(QString, options);
        const Path file = madeByFfmpeg(
            m_scratch / QTest::currentDataTag(),
            ("-f lavfi -i color=s=64x48:r=5:d=12,format=gbrp,geq=r=4*N:g=4*N:b=4*N -pix_fmt yuv420p -q:v 1 -g 20 "
             "-sc_threshold 0 " +
             options)
                .split(' '));
        const auto number = [](const QImage& frame) {
            return qRound(qGray(frame.scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation).pixel(0, 0)) / 4.0);
        };
        QList<int> numbers;
        QVERIFY(readVideo(file, 0, 4, {}, [&](const VideoFrame& frame) {
            numbers << number(frame.image);
            return true;
        }));
        QCOMPARE(numbers, (QList{0, 20, 40}));
        QCOMPARE(number(frameOfVideo(file, 7.7)), 38);
        QCOMPARE(number(frameOfVideo(file, 11)), 55);
    }

    void timeCountsFromTheSoundIfThatComesFirst()
    {
        const Path file = clip("late.mts", "64x48", {"-c:v", "libx264", "-g", "5"});
        const Path late = madeByFfmpeg(m_scratch / "sound.mts", {"-itsoffset", "2", "-i", qt(file), "-f", "lavfi", "-i",
                                                                 "sine=d=5", "-c:v", "copy"});
        QCOMPARE(numberOf(framesOf(late, 4.55).at(1).image), 25);
        QCOMPARE(numberOf(frameOfVideo(late, 4.55)), 25);
        VERIFY_FAILS_WITH(frameOfVideo(late, 9), "sound.mts: it ends before that frame");
    }

    void joinedRecordingsOfTwoSizesKeepTheirTimes()
    {
        writeFileAtomically(m_scratch / "joined.mts",
                            readFile(clip("first.mts", "64x48", {"-c:v", "libx264"}), 1 << 24) +
                                readFile(clip("second.mts", "32x32", {"-c:v", "libx264"}), 1 << 24));
        QList<int> numbers;
        for (const VideoFrame& frame : framesOf(m_scratch / "joined.mts", 2.05)) {
            numbers << numberOf(frame.image);
        }
        QCOMPARE(numbers, (QList{0, 20, 11}));
    }

    void hdrHasTheColoursOfAnOrdinaryVideo()
    {
        for (const QString transfer : {"smpte2084", "arib-std-b67"}) {
            const Path file = madeByFfmpeg(
                m_scratch / "hdr.mkv",
                {"-f", "lavfi", "-i", "color=0xC86E32:s=64x48:d=0.1,format=gbrp", "-vf",
                 "zscale=tin=iec61966-2-1:pin=bt709:min=gbr:rin=pc:p=bt2020:m=bt2020nc:r=tv:npl=203:t=" + transfer +
                     ",format=yuv420p10",
                 "-c:v", "ffv1", "-color_primaries", "bt2020", "-colorspace", "bt2020nc", "-color_trc", transfer});
            const QColor found = frameOfVideo(file, 0).pixelColor(1, 1);
            VERIFY_NEAR(found.red(), 0xC8, 4);
            VERIFY_NEAR(found.green(), 0x6E, 4);
            VERIFY_NEAR(found.blue(), 0x32, 4);
        }
    }

    void framesAreUprightSquareAndNotTooLarge()
    {
        // The versions of ffmpeg share no option for this, so the track's matrix is written here.
        QByteArray bytes = QByteArray::fromStdString(readFile(clip("level.mov"), 1 << 24));
        bytes.replace(bytes.indexOf("tkhd") + 44, 20,
                      QByteArray::fromHex("00000000 00010000 00000000 ffff0000 00000000"));
        const Path turned = m_scratch / "turned.mov";
        writeFileAtomically(turned, bytes.toStdString());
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
        VERIFY_FAILS_WITH(framesOf(m_scratch / "list.mp4", 1), "list.mp4: it is no video");

        const std::string whole = readFile(clip("whole.mkv", "64x48", {"-c:v", "mjpeg", "-strict", "-1"}), 1 << 24);
        writeFileAtomically(m_scratch / "cut.mkv", whole.substr(0, whole.size() / 2));
        QVERIFY(!readVideo(m_scratch / "cut.mkv", 0, 1, {}, [](const VideoFrame&) { return true; }));
    }

    void theColourCameraComesFirst()
    {
        const Offers colour{{V4L2_PIX_FMT_YUYV, {{640, 480}, {1280, 720}}}};
        QVERIFY(!cameraWith("metadata", colour, V4L2_CAP_META_CAPTURE));
        QVERIFY(!cameraWith("ipu6", colour, V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_IO_MC));
        std::vector<Camera> cameras;
        for (const auto& [device, offers] :
             std::map<Path, Offers>{{"/dev/video0", {{V4L2_PIX_FMT_GREY, {{1280, 720}}}}},
                                    {"/dev/video2", {{V4L2_PIX_FMT_YUYV, {{340, 340}}}}},
                                    {"/dev/video4", colour},
                                    {"/dev/video10", colour}}) {
            cameras.push_back(cameraWith(device, offers).value_or(Camera()));
        }
        putBestCameraFirst(cameras);
        QStringList order;
        for (const Camera& camera : cameras) {
            order << qt(camera.device.filename());
        }
        QCOMPARE(order.join(' '), "video4 video10 video2 video0");
    }

    void aCameraIsAskedForAModeThatItOffers()
    {
        const auto asked = [](const Offers& offers) {
            return inputOfCamera(cameraWith("/dev/video0", offers).value_or(Camera()))
                .join(' ')
                .section(" -fflags", 0, 0);
        };
        const std::vector<QSize> sizes{{3840, 2160}, {1280, 720}, {160, 120}};
        QCOMPARE(asked({{V4L2_PIX_FMT_YUYV, sizes}, {V4L2_PIX_FMT_MJPEG, sizes}}),
                 "-input_format mjpeg -video_size 1280x720");
        QCOMPARE(asked({{V4L2_PIX_FMT_GREY, sizes}, {V4L2_PIX_FMT_YUYV, {{160, 120}, {640, 480}}}}),
                 "-input_format yuyv422 -video_size 640x480");
        QCOMPARE(asked({{V4L2_PIX_FMT_NV12, {}}}), "-input_format nv12 -video_size 1280x720");
        QCOMPARE(asked({{V4L2_PIX_FMT_GREY, sizes}}), "-video_size 1280x720");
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
