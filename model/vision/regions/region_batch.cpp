#include "vision/regions/region_batch.h"

#include "tensor/device.h"
#include "text/object_classes.h"

#include <span>

namespace cnm::inline vision {

int RegionBatch::subjectOf(int64_t photo) const
{
    const std::span row(isSubject.accessor<float, 2>()[photo].data(), isSubject.size(1));
    const auto found = std::ranges::find(row, 1);
    return found == row.end() ? -1 : static_cast<int>(found - row.begin());
}

RegionBatch RegionBatch::to(at::Device device) const
{
    RegionBatch moved = *this;
    for (Tensor* tensor :
         {&moved.features, &moved.colours, &moved.boxes, &moved.classes, &moved.kinds, &moved.visible, &moved.standIn,
          &moved.forAttributes, &moved.words, &moved.isSubject, &moved.names.meanings, &moved.names.confidences,
          &moved.names.shares, &moved.names.isOpen, &moved.names.replaced, &moved.names.heads, &moved.names.numbers}) {
        if (tensor->defined()) {
            *tensor = toDevice(*tensor, device);
        }
    }
    return moved;
}

RegionBatch makeRegionBatch(const std::vector<RegionSet>& photos)
{
    const int64_t count = std::ssize(photos);
    int64_t longest = 0;
    for (const RegionSet& photo : photos) {
        longest = std::max<int64_t>(longest, std::ssize(photo.regions));
    }
    const RegionBatch batch{.features = at::zeros({count, longest, photos.at(0).features.size(1)}),
                            .colours = at::zeros({count, longest, photos.at(0).colours.size(1)}),
                            .boxes = at::zeros({count, longest, 4}),
                            .classes = at::zeros({count, longest}, at::kLong),
                            .kinds = at::zeros({count, longest}, at::kLong),
                            .visible = at::zeros({count, longest}),
                            .standIn = at::zeros({count}),
                            .forAttributes = at::zeros({count, longest}),
                            .isSubject = at::zeros({count, longest})};
    for (int64_t index = 0; index < count; ++index) {
        const RegionSet& photo = photos[static_cast<size_t>(index)];
        batch.features[index].slice(0, 0, std::ssize(photo.regions)).copy_(photo.features);
        batch.colours[index].slice(0, 0, std::ssize(photo.regions)).copy_(photo.colours);
        int64_t slot = index * longest;
        for (const Region& region : photo.regions) {
            const Box& box = region.box;
            std::ranges::copy(std::array{box.x, box.y, box.width, box.height},
                              batch.boxes.data_ptr<float>() + (4 * slot));
            batch.classes.data_ptr<int64_t>()[slot] = objectClassId(region.label);
            // Training has no drawn boxes, but it has detected ones whose label was dropped.
            batch.kinds.data_ptr<int64_t>()[slot] =
                static_cast<int64_t>(region.kind == RegionKind::Drawn ? RegionKind::Detected : region.kind);
            batch.visible.data_ptr<float>()[slot] = 1;
            batch.forAttributes.data_ptr<float>()[slot] = photo.isForAttributes(slot - (index * longest)) ? 1 : 0;
            ++slot;
        }
    }
    return batch;
}

} // namespace cnm::inline vision
