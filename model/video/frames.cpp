#include "video/frames.h"

#include "base/json/json.h"
#include "video/ffmpeg.h"

namespace cnm::inline video {
namespace {

constexpr double microsecondsPerSecond = 1e6;

/// ffprobe writes its numbers as text, and leaves out those that it does not know.
double numberIn(const Json& facts, const std::string& name, double otherwise)
{
    return facts.contains(name) ? QString::fromStdString(facts.value(name, "")).toDouble() : otherwise;
}

QString decimal(double seconds)
{
    return QString::number(seconds, 'f', 6);
}

/// The stamps are the file's own times in seconds, which need not begin at 0.
struct Video {
    VideoFacts facts;
    double fileStamp = 0;    ///< Of its first picture or sound.
    double pictureStamp = 0; ///< Of its first picture.
    std::string container;
    QString toneMapping = "null";
};

/// As ITU-R BT.2408 has it, white is 203 nits, and highlights reach 1,000. Mobius' curve leaves all but the brightest
/// tones as they are.
QString toneMappingOf(const Json& stream)
{
    const std::string transfer = stream.value("color_transfer", "");
    if (transfer != "smpte2084" && transfer != "arib-std-b67") {
        return "null";
    }
    return QString::fromStdString(
        "format=yuv444p16,setparams=color_primaries=" + stream.value("color_primaries", "bt2020") +
        ":colorspace=" + stream.value("color_space", "bt2020nc") +
        ",zscale=transfer=linear:npl=203:primaries=bt709,format=gbrpf32,tonemap=mobius:param=0.75:peak=4.9:desat=0,"
        "zscale=transfer=iec61966-2-1,format=gbrp");
}

Video videoIn(const Path& file)
{
    const Json about = probed(file, "format=duration,start_time,format_name:"
                                    "stream=r_frame_rate,start_time,color_transfer,color_primaries,color_space");
    const Json format = about.value("format", Json::object());
    const Json& stream = about["streams"][0];
    const QString rate = QString::fromStdString(stream.value("r_frame_rate", ""));
    const double fileStamp = numberIn(format, "start_time", 0);
    return {.facts = {numberIn(format, "duration", 0),
                      rate.section('/', 0, 0).toDouble() / std::max(1.0, rate.section('/', 1).toDouble())},
            .fileStamp = fileStamp,
            .pictureStamp = numberIn(stream, "start_time", fileStamp),
            .container = format.value("format_name", ""),
            .toneMapping = toneMappingOf(stream)};
}

/// AVI says only when a frame is decoded, so every picture is stamped as much too late as the first one is.
double stampOfBeginning(const Path& file, const Video& video)
{
    if (video.container != "avi") {
        return video.fileStamp;
    }
    const Json first = probed(file, "frame=best_effort_timestamp_time", {"-read_intervals", "%+#8"});
    return numberIn(first.value("/frames/0"_json_pointer, Json()), "best_effort_timestamp_time", video.fileStamp);
}

/// The stamp that ffmpeg makes 0 when it reads from the beginning. In the containers whose stamps may jump, it closes
/// the gaps, and goes by the picture alone.
double stampTakenForZero(const Video& video)
{
    const bool mayJump = video.container == "mpeg" || video.container == "mpegts" || video.container == "ogg";
    return mayJump ? video.pictureStamp : video.fileStamp;
}

/// Whether a seek to `from` is followed by a key frame no later than `until`.
bool meetsKeyFrame(const Path& file, const Video& video, double from, double until)
try {
    const qint64 packets = qRound64((until - from) * std::clamp(video.facts.framesPerSecond, 1.0, 120.0));
    const Json found = probed(file, "packet=pts_time,dts_time,flags",
                              {"-read_intervals", decimal(video.fileStamp + from) + "%+#" + QString::number(packets)});
    return std::ranges::any_of(found.value("packets", Json::array()), [&](const Json& packet) {
        const double stamp = numberIn(packet, "pts_time", numberIn(packet, "dts_time", HUGE_VAL));
        return packet.value("flags", "").starts_with('K') && stamp <= video.fileStamp + until;
    });
} catch (const FileError&) {
    return false; // Not every file allows seeking.
}

/// Nothing if decoding has to start at the beginning. In a file without an index, such as a camcorder's, a seek lands
/// anywhere, and nothing is seen until the next key frame.
std::optional<double> placeToSeek(const Path& file, const Video& video, double time)
{
    const double until = time - 1; // Frames are shown in another order than they are stored in.
    for (int lead = 1; lead < std::min(until - 1, 1e6); lead *= 4) {
        if (meetsKeyFrame(file, video, until - lead, until)) {
            return until - lead;
        }
    }
    return std::nullopt;
}

} // namespace

VideoFacts probeVideo(const Path& file)
{
    return videoIn(file).facts;
}

bool readVideo(const Path& file, double start, double every, const std::stop_token& stop, const FrameUse& use)
{
    constexpr double roundingOfStamps = 0.001;
    const Video video = videoIn(file);
    const std::optional<double> place = placeToSeek(file, video, start);
    // After a seek, the file's own stamps are kept, since ffmpeg's versions shift them differently.
    const QStringList seeking =
        place ? QStringList{"-copyts", "-noaccurate_seek", "-ss", decimal(*place)} : QStringList();
    const double shift =
        stampOfBeginning(file, video) + start + roundingOfStamps - (place ? 0 : stampTakenForZero(video));
    // Rounding up takes the last frame at or before each moment. By default it would be half an interval late.
    const QString picking = QString("settb=AVTB,setpts=PTS-(%1)/TB,fps=1/%2:start_time=0:round=up")
                                .arg(decimal(shift))
                                .arg(every, 0, 'f', 9);
    // Where the size of the picture changes, ffmpeg would start the filters anew, and they would count from 0 again.
    FramePipe pipe(QStringList{"-reinit_filter", "0"} + seeking + inputOfFile(file), {picking, video.toneMapping},
                   std::nullopt, stop);
    for (int index = 0;; ++index) {
        const VideoFrame frame{pipe.next(),
                               std::round((start + (index * every)) * microsecondsPerSecond) / microsecondsPerSecond};
        if (frame.image.isNull()) {
            const QString complaints = pipe.complaints();
            if (index == 0 && start == 0) {
                throw FileError(file, "no picture can be read from it" +
                                          (complaints.isEmpty() ? "" : " (" + lastComplaint(complaints) + ")"));
            }
            return complaints.isEmpty();
        }
        if (!use(frame)) {
            return true;
        }
    }
}

QImage frameOfVideo(const Path& file, double time)
{
    QImage image;
    readVideo(file, time, 1, {}, [&](const VideoFrame& frame) {
        image = frame.image;
        return false;
    });
    return image.isNull() ? throw FileError(file, "it ends before that frame") : image;
}

} // namespace cnm::inline video
