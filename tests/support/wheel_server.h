#pragma once

#include "base/files.h"
#include "gpu/runtime.h"
#include "hub/download.h"
#include "support/mock_server.h"
#include "support/testing.h"

#include <QRegularExpression>
#include <zip.h>

namespace cnm::testing {

/// A GPU runtime of two tiny wheels, and a server on the loopback address that has them.
class WheelServer : public MockServer {
public:
    WheelServer()
    {
        add("torch-1.0-py3-none-any.whl", {"torch/lib/libtorch_cuda.so", "torch/lib/libtorch_cpu.so", "torch/nn.py",
                                           "torch-1.0.dist-info/licenses/LICENSE"});
        add("nvidia_blas-2.0-py3-none-any.whl",
            {"nvidia/blas/lib/libblas.so.12", "nvidia/../../escaped.so", "nvidia_blas-2.0.dist-info/License.txt"});
        settings = {.wheelHost = url(), .token = "secret", .firstRetryDelay = std::chrono::milliseconds(1)};
        respond = [this](const QByteArray& request) { return serve(request); };
    }

    [[nodiscard]] QByteArray serve(const QByteArray& request) const
    {
        const Path file = scratch / Path(request.split(' ').at(1).toStdString()).filename();
        const auto range = QRegularExpression(R"(range: bytes=(\d+)-)").match(request);
        return reply(range.hasMatch() ? 206 : 200,
                     QByteArray::fromStdString(readFile(file, 1 << 20)).mid(range.captured(1).toInt()));
    }

    Scratch scratch;
    GpuRuntime runtime{scratch / "cache" / "runtime"};
    HubSettings settings;

private:
    /// Each entry holds its own name.
    void add(const std::string& name, const std::vector<std::string>& entries)
    {
        const Path file = scratch / name;
        zip_t* archive = zip_open(file.c_str(), ZIP_CREATE, nullptr);
        for (const std::string& entry : entries) {
            zip_file_add(archive, entry.c_str(), zip_source_buffer(archive, entry.data(), entry.size(), 0), 0);
        }
        zip_close(archive);
        runtime.wheels.push_back(
            {sha256Of(file), static_cast<int64_t>(std::filesystem::file_size(file)), 1000, "ab/cd/" + name});
    }
};

} // namespace cnm::testing
