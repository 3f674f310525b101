#include "features/calibrating.h"

#include "base/output_file.h"
#include "vision/detectors/detector.h"

namespace cnm::inline features {

void calibrate(const DataSource& data, size_t count, const Path& output, bool overwrites, const PhotoAccess& photos,
               const Monitor& monitor)
{
    photos.require();
    const auto fileOf = [&](const std::string& network) {
        return OutputFile(output / Calibration::fileName(network), "calibration", overwrites);
    };
    std::vector<OutputFile> files;
    for (const DetectorType& type : detectorTypes()) {
        files.push_back(fileOf(type.name));
    }
    DataSet set = readDataSet(data, Split::Train, Boxes::Skip);
    std::vector<CaptionedImage>& images = set.images;
    std::erase_if(images, [](const CaptionedImage& image) { return image.photo.empty(); });
    if (images.empty()) {
        throw FileError(data.path, "it has no photos for the train split" + (set.seen.empty() ? "" : ". " + set.seen));
    }
    images.resize(std::min(images.size(), count));

    const Compute compute = openCompute({DeviceChoice::Cpu, PrecisionChoice::Float32});
    std::vector<Calibration> calibrations(files.size());
    std::vector<std::unique_ptr<Detector>> detectors;
    for (const DetectorType& type : detectorTypes()) {
        detectors.push_back(type.load({photos.findWeights, compute, &calibrations[detectors.size()]}));
    }
    for (int64_t done = 0; const CaptionedImage& image : images) {
        const PixelSource photo = photos.open(image.photo);
        for (const auto& detector : detectors) {
            (void)detector->detect(photo, 1);
        }
        monitor.progress({"Calibrating", ++done, std::ssize(images)});
        throwIfStopped(monitor.stop);
    }
    for (size_t network = 0; network < files.size(); ++network) {
        files[network].save([&](const Path& file) { calibrations[network].save(file); });
    }
}

} // namespace cnm::inline features
