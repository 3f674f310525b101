#pragma once

#include <QUndoCommand>

#include <functional>

namespace cnm::inline studio_common {

/// A step of an undo stack that puts a whole new value in place. Steps that follow each other with the same `topic`
/// become one, as typed letters should.
template <typename Value>
class Snapshot : public QUndoCommand {
public:
    Snapshot(const QString& name, Value& target, Value value, std::function<void()> changed, int topic = -1)
        : QUndoCommand(name), m_target(target), m_other(std::move(value)), m_changed(std::move(changed)), m_topic(topic)
    {
    }

    void undo() override { redo(); }

    void redo() override
    {
        std::swap(m_target, m_other);
        m_changed();
    }

    [[nodiscard]] int id() const override { return m_topic; }
    bool mergeWith(const QUndoCommand* /*later*/) override { return true; }

private:
    Value& m_target;
    Value m_other;
    std::function<void()> m_changed;
    int m_topic;
};

} // namespace cnm::inline studio_common
