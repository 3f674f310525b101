#include "export/animation.h"

#include "base/files.h"
#include "base/subprocess.h"
#include "base/table.h"
#include "export/figure_files.h"
#include "export/gif_writer.h"

#include <QEasingCurve>
#include <QStandardPaths>

namespace cnm::inline exports {
namespace {

/// Calls `take` with each picture and its milliseconds. `steps` pictures lie between two words.
void forEachPicture(const Animation& animation, double scale, int steps,
                    const std::function<void(const QImage&, int)>& take)
{
    const TraceFrame& frame = animation.frame;
    const int stepTime = static_cast<int>(easingMilliseconds) / (steps + 1);
    for (int word = 0; word < frame.wordCount(); ++word) {
        TraceFrame moment = frame.at(word);
        moment.previousWord = word - 1;
        moment.revealedWords = word + 1;
        const double hold = wordMilliseconds * (word + 1 == frame.wordCount() ? lastWordHold : 1);
        for (int step = word == 0 ? steps + 1 : 1; step <= steps + 1; ++step) {
            moment.blend = QEasingCurve(QEasingCurve::InOutCubic).valueForProgress(step / (steps + 1.0));
            take(figureToImage(animation.figureAt(moment), scale),
                 step <= steps ? stepTime : qRound(hold) - (steps * stepTime));
        }
    }
}

} // namespace

std::string animationToGif(const Animation& animation)
{
    GifWriter gif(animation.figureAt(animation.frame).size);
    // Every picture repeats the photo, so there is only one between two words.
    forEachPicture(animation, 1, 1, [&](const QImage& picture, int time) { gif.add(picture, time); });
    return gif.finish();
}

std::string animationToMp4(const Animation& animation, double scale)
{
    if (QStandardPaths::findExecutable("ffmpeg").isEmpty()) {
        throw Error("MP4 needs the ffmpeg program, so install it (apt install ffmpeg), or export a GIF");
    }
    const TemporaryFolder folder;
    std::string list;
    std::string last;
    int count = 0;
    forEachPicture(animation, scale, 8, [&](const QImage& picture, int time) {
        const std::string name = std::to_string(count++) + ".jpg";
        writeFileAtomically(folder / name, encoded(picture, "jpg", 97).toStdString());
        last = "file " + name + "\n";
        list += last + "duration " + decimal(time / 1000.0, 3) + "\n";
    });
    writeFileAtomically(folder / "list.txt", list + last); // ffmpeg ignores the duration of the last entry.
    if (!runProgram({"ffmpeg", "-loglevel", "error", "-f", "concat", "-i", folder / "list.txt", "-vf",
                     "fps=25,scale=trunc(iw/2)*2:trunc(ih/2)*2:out_range=tv,format=yuv420p", "-c:v", "libx264",
                     "-preset", "veryfast", "-crf", "20", "-movflags", "+faststart", folder / "out.mp4"},
                    folder / "log")) {
        throw Error("ffmpeg failed: " + qText(readFile(folder / "log", 1 << 20)).simplified().toStdString());
    }
    return readFile(folder / "out.mp4", 1 << 30);
}

} // namespace cnm::inline exports
