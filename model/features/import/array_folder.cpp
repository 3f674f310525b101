#include "features/import/feature_source.h"

#include "features/import/npy.h"

namespace cnm::inline features {
namespace {

/// The cells of a feature map, in a picture of side 1.
Tensor cellCorners(int64_t rows, int64_t columns)
{
    const Tensor x = (at::arange(columns, at::kFloat) / columns).repeat({rows});
    const Tensor y = (at::arange(rows, at::kFloat) / rows).repeat_interleave(columns);
    return at::stack({x, y, x + (1 / static_cast<double>(columns)), y + (1 / static_cast<double>(rows))}, 1);
}

class ArrayFolder : public FeatureSource {
public:
    explicit ArrayFolder(const Path& folder) : m_folder((folder / "").parent_path())
    {
        if (const std::string name = m_folder; name.ends_with("_att")) {
            m_boxFolder = name.substr(0, name.size() - 3) + "box";
        }
    }

    [[nodiscard]] bool contains(int64_t id) const override { return std::filesystem::exists(fileOf(id)); }

    [[nodiscard]] ImportedRegions read(int64_t id) const override
    {
        const Path file = fileOf(id);
        NamedTensors arrays =
            file.extension() == ".npy" ? NamedTensors{{"feat", readNpy(file)}} : readNpz(file, {"feat", "z"});
        const Tensor features = arrays[arrays.contains("z") ? "z" : "feat"];
        if (!features.defined() || features.dim() < 2 || features.dim() > 3 || features.numel() == 0) {
            throw FileError(file, "it has no array \"feat\" of regions x channels, or of rows x columns x channels");
        }
        if (features.dim() == 3) {
            return {features.flatten(0, 1), cellCorners(features.size(0), features.size(1)), 1, 1, file};
        }
        ImportedRegions regions{.features = features, .place = file};
        const Path boxFile = m_boxFolder / (std::to_string(id) + ".npy");
        if (!m_boxFolder.empty() && std::filesystem::exists(boxFile)) {
            regions.corners = readNpy(boxFile);
            if (regions.corners.sizes() != at::IntArrayRef{features.size(0), 4}) {
                throw FileError(boxFile, c10::str("its shape is ", regions.corners.sizes(),
                                                  ", but there are features of ", features.size(0), " regions"));
            }
        }
        return regions;
    }

private:
    [[nodiscard]] Path fileOf(int64_t id) const
    {
        const Path packed = m_folder / (std::to_string(id) + ".npz");
        return std::filesystem::exists(packed) ? packed : m_folder / (std::to_string(id) + ".npy");
    }

    Path m_folder;
    Path m_boxFolder;
};

} // namespace

std::unique_ptr<FeatureSource> openArrayFolder(const Path& folder)
{
    return std::make_unique<ArrayFolder>(folder);
}

} // namespace cnm::inline features
