#pragma once

#include "base/error.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

namespace cnm::inline studio_common {

/// Runs `work` off the window's thread. Unless `context` is gone by then, the window's thread then calls `done` with
/// the result, or `failed` with what was thrown.
template <typename Work, typename Done>
void inBackground(QObject* context, const Work& work, const Done& done,
                  const std::function<void(const QString&)>& failed, QThreadPool* pool = QThreadPool::globalInstance(),
                  int priority = 0)
{
    const auto task = [=, guard = QPointer(context)] {
        std::function<void()> deliver;
        try {
            deliver = [done, result = work()] { done(result); };
        } catch (const std::exception& error) {
            deliver = [failed, message = QString::fromStdString(firstLine(error))] { failed(message); };
        }
        QMetaObject::invokeMethod(
            QCoreApplication::instance(),
            [guard, deliver] {
                if (guard) {
                    deliver();
                }
            },
            Qt::QueuedConnection);
    };
    pool->start(task, priority);
}

/// Calls `signal` on the thread of `context`, unless `stop` has fired by then. Newer requests are made on that thread
/// too, so nothing stale can slip through.
inline void deliverUnlessStopped(QObject* context, const std::stop_token& stop, std::function<void()> signal)
{
    QMetaObject::invokeMethod(
        context,
        [stop, signal = std::move(signal)] {
            if (!stop.stop_requested()) {
                signal();
            }
        },
        Qt::QueuedConnection);
}

} // namespace cnm::inline studio_common
