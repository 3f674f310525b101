#include "train/calibration_run.h"

#include "base/output_file.h"
#include "net/vision/detr.h"
#include "net/vision/dinov2.h"

namespace cnm {

void calibrate(const DataSource& data, size_t count, const Path& output, bool overwrites, const PhotoAccess& photos,
               const Monitor& monitor)
{
    photos.require();
    const OutputFile detectorFile(output / Calibration::fileName(Detr::name), "calibration", overwrites);
    const OutputFile backboneFile(output / Calibration::fileName(Dinov2::name), "calibration", overwrites);
    std::vector<CaptionedImage> images = readDataSet(data, Split::Train, Boxes::Skip).images;
    std::erase_if(images, [](const CaptionedImage& image) { return image.photo.empty(); });
    if (images.empty()) {
        throw FileError(data.path, "it has no photos for the train split");
    }
    images.resize(std::min(images.size(), count));

    const Compute compute = openCompute({DeviceChoice::Cpu, PrecisionChoice::Float32});
    Calibration ofDetector;
    Calibration ofBackbone;
    const TensorFile detectorWeights(photos.findWeights(Detr::name));
    const TensorFile backboneWeights(photos.findWeights(Dinov2::name));
    const Detr detector({.file = &detectorWeights, .compute = compute, .calibration = &ofDetector});
    const Dinov2 backbone({.file = &backboneWeights, .compute = compute, .calibration = &ofBackbone});
    for (int64_t done = 0; const CaptionedImage& image : images) {
        const PixelSource photo = photos.open(image.photo);
        (void)detector.detect(photo, 1);
        (void)backbone.see(photo);
        monitor.progress({"Calibrating", ++done, std::ssize(images)});
        if (monitor.stop.stop_requested()) {
            throw Cancelled();
        }
    }
    detectorFile.save([&](const Path& file) { ofDetector.save(file); });
    backboneFile.save([&](const Path& file) { ofBackbone.save(file); });
}

} // namespace cnm
