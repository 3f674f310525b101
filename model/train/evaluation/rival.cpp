#include "train/evaluation/rival.h"

namespace cnm::inline train {

ModelComparison compareWithRival(const Evaluation& own, const EvaluationJob& job, const Path& rival,
                                 const Monitor& monitor)
{
    const Evaluation other = evaluate({.model = rival,
                                       .data = job.data,
                                       .features = job.features,
                                       .tagger = job.tagger,
                                       .split = job.split,
                                       .beamWidth = job.beamWidth,
                                       .compute = job.compute,
                                       .photos = job.photos},
                                      {.progress = monitor.progress, .stop = monitor.stop});
    if (!own.report || !other.report) {
        throw FileError(job.data.path,
                        "its " + splitName(job.split) + " split has no captions to compare two models against");
    }
    const std::vector<ScoreSums>& ofOwn = own.report->images;
    const std::vector<ScoreSums>& ofOther = other.report->images;
    ModelComparison comparison{.rival = other.model.name,
                               .data = std::filesystem::absolute(job.data.path),
                               .metric = own.report->scores[ciderIndex] ? ciderIndex : rougeIndex,
                               .scores = sumOf(ofOwn).scores(),
                               .rivalScores = sumOf(ofOther).scores(),
                               .differences = pairedDifferences(ofOwn, ofOther)};
    for (size_t index = 0; index < own.images.size(); ++index) {
        const CaptionedImage& image = own.images[index];
        if (image.captions.empty()) {
            continue;
        }
        const size_t scored = comparison.photos.size();
        comparison.photos.push_back(
            {image.photo.empty() ? std::to_string(image.id) : image.photo.filename().string(),
             image.photo.empty() ? Path() : std::filesystem::absolute(image.photo).lexically_normal(),
             own.captions[index].caption, other.captions[index].caption, image.captions,
             ofOwn[scored].scores().at(comparison.metric) - ofOther[scored].scores().at(comparison.metric)});
    }
    return comparison;
}

} // namespace cnm::inline train
