#include "captioner/output/own_photo.h"

namespace cnm::inline captioner {

Tensor timesOwnPhoto(const Tensor& rows, const Tensor& matrices, const Tensor& photoOfRow)
{
    if (!rows.is_cpu()) {
        return rows.unsqueeze(2).matmul(matrices.index_select(0, photoOfRow)).squeeze(2);
    }
    // A copy of the matrices for each row would overflow a processor's cache, so the rows go to their photos instead.
    const std::vector<int64_t> photos = toVector<int64_t>(photoOfRow);
    std::vector<int64_t> counts(matrices.size(0));
    std::vector<int64_t> ranks(photos.size());
    std::ranges::transform(photos, ranks.begin(), [&](int64_t photo) { return counts[photo]++; });
    const int64_t most = std::ranges::max(counts);
    const Tensor places = toTensor(ranks).add_(photoOfRow, most);
    const Tensor byPhoto = rows.new_zeros({matrices.size(0) * most, rows.size(1), rows.size(2)})
                               .index_add_(0, places, rows)
                               .unflatten(0, {matrices.size(0), most});
    return byPhoto.transpose(1, 2).matmul(matrices).transpose(1, 2).flatten(0, 1).index_select(0, places);
}

} // namespace cnm::inline captioner
