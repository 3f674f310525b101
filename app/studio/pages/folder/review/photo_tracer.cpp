#include "studio/pages/folder/review/photo_tracer.h"

#include "folder/journal.h"
#include "folder/photo_request.h"
#include "studio/common/background.h"

namespace cnm::inline studio_pages {

PhotoTracer::PhotoTracer(const Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace)
{
    m_decoder.setMaxThreadCount(1);
}

PhotoTracer::~PhotoTracer()
{
    setFile({});
}

void PhotoTracer::setFile(const Path& file)
{
    cancel();
    m_file = file;
    m_photo.reset();
    m_isUnreadable = false;
    m_decoder.clear();
    if (file != m_prepared) {
        m_stopPreparing.request_stop();
        m_prepared.clear();
    }
    const auto take = [this, file](const Photo& photo) {
        if (file == m_file && !m_photo) {
            m_photo = photo;
            Q_EMIT decoded(photo.image);
            if (const auto waiting = std::exchange(m_waiting, {})) {
                waiting();
            }
        }
    };
    const auto fail = [this, file](const QString& /*cause*/) {
        m_isUnreadable = m_isUnreadable || file == m_file;
        if (file == m_file && m_waiting) {
            std::exchange(m_waiting, {})();
        }
    };
    if (!file.empty()) {
        inBackground(this, [file] { return readPhoto(file); }, take, fail, &m_decoder);
    }
}

void PhotoTracer::cancel()
{
    m_stop.request_stop();
    m_waiting = {};
}

void PhotoTracer::trace(const Edits& edits, Traced done)
{
    cancel();
    m_stop = {};
    if (m_photo) {
        submit(m_file, *m_photo, edits, m_stop.get_token(), done);
    } else if (m_isUnreadable) {
        done(nullptr);
    } else {
        m_waiting = [this, edits, done = std::move(done)] { trace(edits, done); };
    }
}

void PhotoTracer::prepare(const Path& file)
{
    if (std::exchange(m_prepared, file) == file) {
        return;
    }
    m_stopPreparing.request_stop();
    m_stopPreparing = {};
    const auto look = [this, file, stop = m_stopPreparing.get_token()](const Photo& photo) {
        submit(file, photo, {}, stop, [](const auto&) {});
    };
    inBackground(this, [file] { return readPhoto(file); }, look, [](const QString&) {}, &m_decoder);
}

void PhotoTracer::submit(const Path& file, const Photo& photo, const Edits& edits, const std::stop_token& stop,
                         const Traced& done)
{
    CaptionService& service = *m_workspace.service;
    const CaptionRequest request{.edits = edits,
                                 .photoKey = file.string() + PhotoVersion::stampOf(file),
                                 .stop = stop,
                                 .ownNames = service.ownNames()};
    service.submit(
        m_workspace.modelChoice, withPhoto(request, file, photo),
        {.done = [done](const auto& trace, const QString& /*failure*/) { done(trace); }, .mayDownload = false});
}

} // namespace cnm::inline studio_pages
