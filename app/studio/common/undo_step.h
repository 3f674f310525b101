#pragma once

#include <QUndoCommand>

#include <functional>

namespace cnm::inline studio_common {

/// A step of an undo stack. Steps that follow each other with the same `topic` become one, as typed letters should.
class UndoStep : public QUndoCommand {
public:
    /// `act` learns whether it is to undo.
    UndoStep(const QString& name, std::function<void(bool)> act, int topic = -1)
        : QUndoCommand(name), m_act(std::move(act)), m_topic(topic)
    {
    }

    void undo() override { m_act(true); }
    void redo() override { m_act(false); }
    [[nodiscard]] int id() const override { return m_topic; }
    bool mergeWith(const QUndoCommand* /*later*/) override { return true; }

private:
    std::function<void(bool)> m_act;
    int m_topic;
};

} // namespace cnm::inline studio_common
